import { DEFAULT_API_PORT, parseEndpoint } from './endpoint';
import { PlatformSettings } from './settings';
import { ENGINE_PACKAGE, ROOT_NAMESPACE, TENANT_PREFIX } from '../../catalog/conventions';
import { compact, JsonMap, mapValues, own, unlessEmpty } from '../../core/json';

/** The package whose presence gives KubeVirt its host devices. */
export const GPU_OPERATOR = 'cozystack.gpu-operator';

/** The package that receives the address ranges. */
export const NETWORKING = 'cozystack.networking';

const CONTROL_PLANE = 'node-role.kubernetes.io/control-plane';

interface Context {
  readonly settings: PlatformSettings;
  readonly variant: string;
  /** The GPU operator's variant, where it is installed. */
  readonly gpuVariant?: string;
}

type ByComponent = Record<string, JsonMap | undefined>;

const isGeneric = ({ settings }: Context) => settings.values.bundles.system.variant === 'isp-full-generic';

/** Mirrors packages/core/platform/templates/bundles/system.yaml and iaas.yaml. */
const VALUES_BY_PACKAGE: Readonly<Record<string, (context: Context) => ByComponent>> = {
  [NETWORKING]: networkingValues,
  'cozystack.linstor': (context) => ({ linstor: isGeneric(context) ? { talos: { enabled: false } } : undefined }),
  [ENGINE_PACKAGE]: (context) => ({
    'cozystack-api': isGeneric(context) ? { cozystackAPI: { nodeSelector: { [CONTROL_PLANE]: 'true' } } } : undefined,
  }),
  'cozystack.tenant-application': ({ settings }) => ({
    tenant: { _cluster: { 'oidc-enabled': String(settings.values.authentication.oidc.enabled) } },
  }),
  'cozystack.monitoring-agents': () => ({ 'monitoring-agents': { global: { target: ROOT_NAMESPACE } } }),
  'cozystack.backupstrategy-controller': ({ settings }) => ({
    'backupstrategy-controller': compact({ backupStorage: unlessEmpty(settings.values.backupStorage) }),
  }),
  'cozystack.ouroboros': ({ settings }) => {
    const namespace = settings.values.publishing.ingressName || ROOT_NAMESPACE;
    const tenant = namespace.startsWith(TENANT_PREFIX) ? namespace.slice(TENANT_PREFIX.length) : namespace;
    return {
      ouroboros: { ouroboros: { proxy: { target: { namespace, serviceName: `${tenant}-ingress-controller` } } } },
    };
  },
  'cozystack.kubevirt': (context) => {
    const ratio = Number(context.settings.values.resources.cpuAllocationRatio);
    return {
      kubevirt: compact({ cpuAllocationRatio: ratio ? Math.trunc(ratio) : undefined, ...hostDevices(context) }),
    };
  },
  [GPU_OPERATOR]: (context) => ({ 'gpu-operator': compact({ 'gpu-operator': unlessEmpty(vgpuOverrides(context)) }) }),
};

/** The values that the platform chart passes to a package, by component. */
export function componentValues(name: string, context: Context): Record<string, JsonMap> {
  return compact(mapValues(own(VALUES_BY_PACKAGE, name)?.(context) ?? {}, unlessEmpty)) as Record<string, JsonMap>;
}

/** Whether a variant of the networking package runs Kube-OVN, which is what reads the address ranges. */
export function usesKubeOvn(variant: string | undefined): boolean {
  return Boolean(variant?.startsWith('kubeovn-'));
}

function networkingValues({ settings, variant }: Context): ByComponent {
  if (!variant.includes('cilium')) return {};
  const { networking: ranges, publishing } = settings.values;
  const generic = variant.endsWith('-generic');
  const endpoint = parseEndpoint(publishing.apiServerEndpoint);
  const kubeOvn = compact({
    ipv4: {
      POD_CIDR: ranges.podCIDR,
      POD_GATEWAY: ranges.podGateway,
      SVC_CIDR: ranges.serviceCIDR,
      JOIN_CIDR: ranges.joinCIDR,
    },
    MASTER_NODES: ranges.kubeovn.MASTER_NODES || undefined,
    MASTER_NODES_LABEL: generic ? `${CONTROL_PLANE}=true` : undefined,
  });
  const cilium = {
    k8sServiceHost: generic ? (endpoint?.host ?? '') : 'localhost',
    k8sServicePort: generic ? (endpoint?.port ?? DEFAULT_API_PORT) : '7445',
    cgroup: { autoMount: { enabled: generic } },
  };
  return { kubeovn: usesKubeOvn(variant) ? { 'kube-ovn': kubeOvn } : undefined, cilium: { cilium } };
}

function hostDevices({ settings, gpuVariant }: Context): JsonMap {
  if (gpuVariant !== 'default' && gpuVariant !== 'vgpu') return {};
  const { gpu = {} } = settings.values;
  const { pciHostDevices = [], mediatedDevices = [] } = gpu.permittedHostDevices ?? {};
  const defaults = gpu.replaceDefaults ? { passthrough: [], vgpu: [] } : settings.catalog.platform.gpuDevices;
  const permitted =
    gpuVariant === 'default'
      ? { pciHostDevices: [...defaults.passthrough, ...pciHostDevices] }
      : {
          pciHostDevices,
          mediatedDevices: [...(gpu.vgpuDeviceManager?.enabled ? defaults.vgpu : []), ...mediatedDevices],
        };
  return {
    extraFeatureGates: ['HostDevices'],
    permittedHostDevices: unlessEmpty(compact(mapValues(compact(permitted) as Record<string, unknown[]>, unlessEmpty))),
    mediatedDevicesConfiguration: gpuVariant === 'vgpu' ? unlessEmpty(gpu.mediatedDevicesConfiguration) : undefined,
  };
}

function vgpuOverrides({ settings, variant }: Context): JsonMap {
  if (variant !== 'vgpu') return {};
  const { vgpuManager: manager = {}, vgpuDeviceManager } = settings.values.gpu ?? {};
  const hasOwnImage = manager.image !== undefined && manager.image !== 'vgpu-manager';
  const isCustomized =
    manager.repository || manager.version || hasOwnImage || unlessEmpty(manager.imagePullSecrets as unknown[]);
  return compact({
    vgpuManager: isCustomized ? manager : undefined,
    vgpuDeviceManager: vgpuDeviceManager?.enabled ? { enabled: true } : undefined,
  });
}
