import { CatalogData } from '../../catalog/types';
import { isMap, JsonMap, mapValues, own, Path, valueAt } from '../../core/json';
import { Schema, schemaFromDefaults } from '../../core/schema';

/** The systems that the bundles can be installed on. */
export const SYSTEM_VARIANTS = ['isp-full', 'isp-full-generic', 'isp-hosted'] as const;

/** The platform chart's values, after its defaults. Whatever a `null` can remove is optional. */
export interface PlatformValues {
  readonly sourceRef: { readonly kind: string; readonly name: string; readonly namespace: string };
  readonly migrations: {
    readonly enabled?: boolean;
    readonly image: string;
    readonly targetVersion: number;
    readonly etcdAdoptSkipBackup?: unknown;
  };
  readonly bundles: {
    readonly system: { readonly enabled?: boolean; readonly variant: string };
    readonly iaas: { readonly enabled?: boolean; readonly gpuOperatorVariant?: string };
    readonly paas: { readonly enabled?: boolean };
    readonly naas: { readonly enabled?: boolean };
    readonly enabledPackages?: readonly string[];
    readonly disabledPackages?: readonly string[];
  };
  readonly networking: {
    readonly clusterDomain: string;
    readonly podCIDR: string;
    readonly podGateway: string;
    readonly serviceCIDR: string;
    readonly joinCIDR: string;
    readonly kubeovn: { readonly MASTER_NODES?: string };
  };
  readonly publishing: {
    readonly host: string;
    readonly ingressName: string;
    readonly ingressNameAdmin?: string;
    readonly exposedServices?: readonly string[];
    readonly apiServerEndpoint?: string;
    readonly externalIPs?: readonly string[];
    readonly loadBalancerClass?: string;
    readonly proxyProtocol?: boolean;
    readonly proxyProtocolAcknowledgeUnclean?: boolean;
    readonly certificates: {
      readonly solver: string;
      readonly issuerName: string;
      readonly wildcard?: boolean;
      readonly wildcardSecretName?: string;
      readonly dns01?: JsonMap;
    };
  };
  readonly authentication: {
    readonly oidc: {
      readonly enabled: boolean;
      readonly insecureSkipVerify?: boolean;
      readonly keycloakExtraRedirectUri?: string;
      readonly keycloakInternalUrl?: string;
    };
  };
  readonly gateway: { readonly enabled?: boolean; readonly attachedNamespaces?: readonly string[] };
  readonly monitoring?: { readonly rootEnabled?: boolean };
  readonly backupStorage?: JsonMap;
  readonly scheduling: { readonly globalAppTopologySpreadConstraints?: unknown };
  readonly branding?: JsonMap;
  readonly registries: {
    readonly mirrors?: Readonly<Record<string, { readonly endpoints?: readonly string[] | null }>>;
    readonly config?: Readonly<Record<string, EndpointConfig | null>>;
  };
  readonly resources: Readonly<Record<string, number | string>>;
  readonly gpu?: {
    readonly replaceDefaults?: boolean;
    readonly permittedHostDevices?: { readonly pciHostDevices?: unknown[]; readonly mediatedDevices?: unknown[] };
    readonly mediatedDevicesConfiguration?: JsonMap;
    readonly vgpuManager?: JsonMap;
    readonly vgpuDeviceManager?: { readonly enabled?: boolean };
  };
}

/** How containerd reaches one mirror endpoint. */
export interface EndpointConfig {
  readonly tls?: { readonly insecureSkipVerify?: boolean };
  readonly auth?: { readonly username: string; readonly password: string };
}

const text: Schema = { type: 'string' };
const flag: Schema = { type: 'boolean' };
const texts: Schema = { type: 'array', items: text };
const oneOf = (...choices: string[]): Schema => ({ type: 'string', enum: choices });
const object = (properties: Record<string, Schema>, required?: string[]): Schema => ({
  type: 'object',
  properties,
  required,
});
const removable = (properties: Record<string, Schema>) =>
  mapValues(properties, (each) => ({ ...each, nullable: true }));
const mapOf = (entries: Schema): Schema => ({ type: 'object', entries });
const devices = (selector: string): Schema => ({
  type: 'array',
  items: object({ [selector]: text, resourceName: text, externalResourceProvider: flag }, [selector, 'resourceName']),
});

/** What the defaults alone cannot tell, by the path of the value. The chart has no schema of its own. */
const REFINEMENTS: Readonly<Record<string, Schema>> = {
  'sourceRef.kind': oneOf('OCIRepository', 'GitRepository'),
  'migrations.targetVersion': { type: 'integer', minimum: 0 },
  'migrations.etcdAdoptSkipBackup': {},
  'bundles.system.variant': oneOf(...SYSTEM_VARIANTS),
  'bundles.iaas.gpuOperatorVariant': oneOf('default', 'vgpu', ''),
  'bundles.enabledPackages': texts,
  'bundles.disabledPackages': texts,
  'publishing.exposedServices': texts,
  'publishing.externalIPs': texts,
  'publishing.certificates.solver': oneOf('http01', 'dns01'),
  'publishing.certificates.dns01.provider': oneOf('cloudflare', 'route53', 'digitalocean', 'rfc2136', ''),
  'gateway.attachedNamespaces': texts,
  'scheduling.globalAppTopologySpreadConstraints': {},
  // A ratio may be a number or a number in quotes; a rule checks it.
  'resources.cpuAllocationRatio': {},
  'resources.memoryAllocationRatio': {},
  'resources.ephemeralStorageAllocationRatio': {},
  'gpu.permittedHostDevices.pciHostDevices': devices('pciVendorSelector'),
  'gpu.permittedHostDevices.mediatedDevices': devices('mdevNameSelector'),
  // These are passed on to another chart, where a `null` removes a default.
  backupStorage: object(
    removable({
      provisionBucket: flag,
      namespace: text,
      bucketName: text,
      bucketNameOverride: text,
      endpoint: text,
      region: text,
      forcePathStyle: flag,
      systemSecretName: text,
      systemNamespaces: texts,
      reconcileDefaultObjects: flag,
    }),
  ),
  registries: object({
    mirrors: { ...mapOf(object({ endpoints: { ...texts, nullable: true } })), nullable: true },
    config: {
      ...mapOf({
        ...object({
          tls: object({ insecureSkipVerify: flag }),
          auth: object({ username: text, password: text }, ['username', 'password']),
        }),
        nullable: true,
      }),
      nullable: true,
    },
  }),
};

/** Maps that the templates can do without. Removing any other map fails the render. */
const REMOVABLE_MAPS = /^(?:branding|backupStorage|monitoring|gpu(?:\..*)?|publishing\.certificates\.dns01(?:\..*)?)$/;

/** Scalars that the templates write out unchecked, where an empty one would break the cluster. */
const NEEDED_SCALARS =
  /^(?:sourceRef\..*|migrations\.(?:image|targetVersion)|bundles\.system\.variant|networking\.\w+|resources\..*|authentication\.oidc\.(?:enabled|keycloakExtraRedirectUri)|publishing\.(?:host|ingressName|certificates\.(?:solver|issuerName)))$/;

/** The shape of the platform's values in one release: the keys of its defaults, and no others. */
export function platformSchema(catalog: CatalogData): Schema {
  const shapeOf = (value: unknown, path: Path): Schema => {
    const name = path.join('.');
    const nullable = isMap(value) ? REMOVABLE_MAPS.test(name) : !NEEDED_SCALARS.test(name);
    const implied = schemaFromDefaults(value);
    const properties =
      implied.properties && mapValues(value as JsonMap, (inner, key) => shapeOf(inner, [...path, key]));
    // The chart hands this map to the GPU operator whole, so any of that chart's keys may be in it.
    const entries = name === 'gpu.vgpuManager' ? {} : implied.entries;
    return { ...(own(REFINEMENTS, name) ?? { ...implied, properties, entries }), nullable };
  };
  return shapeOf(catalog.platform.defaults, []);
}

/** The maps that `PlatformValues` promises. They are laid below the values of a chart that may have dropped some. */
export const VALUE_MAPS = {
  sourceRef: {},
  migrations: {},
  bundles: { system: {}, iaas: {}, paas: {}, naas: {} },
  networking: { kubeovn: {} },
  publishing: { certificates: {} },
  authentication: { oidc: {} },
  gateway: {},
  scheduling: {},
  registries: {},
  resources: {},
};

const READ_BY_RULES = [
  'migrations.enabled',
  'bundles.system.variant',
  ...['clusterDomain', 'podCIDR', 'podGateway', 'serviceCIDR', 'joinCIDR'].map((key) => `networking.${key}`),
  ...['host', 'ingressName', 'apiServerEndpoint', 'certificates.solver'].map((key) => `publishing.${key}`),
];

/** The values that the rules rely on, and that a release's chart does not have. */
export function valuesMissingIn({ platform }: CatalogData): string[] {
  return READ_BY_RULES.filter((name) => valueAt(platform.defaults, name.split('.')) === undefined);
}
