/** The kinds that programs register when they start. No chart shows them, so they are listed here by hand. */
import { JsonMap } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { manifest, Manifest } from '../../core/manifest';
import { pluralOf } from '../../core/plural';

/** By component, then by a group and its versions. The kinds after the `|` have no namespace. */
const REGISTERED: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  // Cilium 1.19: pkg/k8s/apis/cilium.io/client/crds
  cilium: {
    'cilium.io v2':
      'CiliumEndpoint CiliumEnvoyConfig CiliumLocalRedirectPolicy CiliumNetworkPolicy | CiliumClusterwideEnvoyConfig CiliumClusterwideNetworkPolicy CiliumEgressGatewayPolicy CiliumIdentity CiliumNode',
    'cilium.io v2 v2alpha1':
      'CiliumNodeConfig | CiliumBGPAdvertisement CiliumBGPClusterConfig CiliumBGPNodeConfig CiliumBGPNodeConfigOverride CiliumBGPPeerConfig CiliumCIDRGroup CiliumLoadBalancerIPPool',
    'cilium.io v2alpha1': 'CiliumGatewayClassConfig | CiliumEndpointSlice CiliumL2AnnouncementPolicy CiliumPodIPPool',
  },
  // KubeVirt 1.8: pkg/virt-operator/resource/generate/components/crds.go
  kubevirt: {
    'kubevirt.io v1 v1alpha3':
      'VirtualMachine VirtualMachineInstance VirtualMachineInstanceMigration VirtualMachineInstancePreset VirtualMachineInstanceReplicaSet',
    'backup.kubevirt.io v1alpha1': 'VirtualMachineBackup VirtualMachineBackupTracker',
    'clone.kubevirt.io v1beta1 v1alpha1': 'VirtualMachineClone',
    'export.kubevirt.io v1beta1 v1alpha1': 'VirtualMachineExport',
    'instancetype.kubevirt.io v1beta1':
      'VirtualMachineInstancetype VirtualMachinePreference | VirtualMachineClusterInstancetype VirtualMachineClusterPreference',
    'migrations.kubevirt.io v1alpha1': '| MigrationPolicy',
    'pool.kubevirt.io v1beta1 v1alpha1': 'VirtualMachinePool',
    'snapshot.kubevirt.io v1beta1 v1alpha1':
      'VirtualMachineRestore VirtualMachineSnapshot VirtualMachineSnapshotContent',
  },
  // CDI 1.64: pkg/operator/resources/crds_generated.go
  'kubevirt-cdi': {
    'cdi.kubevirt.io v1beta1':
      'DataImportCron DataSource DataVolume VolumeCloneSource VolumeImportSource VolumeUploadSource | CDIConfig ObjectTransfer StorageProfile',
    'forklift.cdi.kubevirt.io v1beta1': 'OpenstackVolumePopulator OvirtVolumePopulator',
  },
};

/** The kinds of Cozystack's own API server, beside the applications. A release has those whose group it registers. */
const AGGREGATED: Readonly<Record<string, string>> = {
  'core.cozystack.io v1alpha1': 'Option TenantModule TenantSecret | TenantNamespace',
  'sdn.cozystack.io v1alpha1': 'SecurityGroup',
};

const text = { type: 'string' };
const listOf = (items: JsonMap) => ({ type: 'array', items });
const mapOf = (properties: JsonMap) => ({ type: 'object', properties });
const applications = listOf({ ...mapOf({ apiGroup: text, kind: text, name: text }), required: ['kind', 'name'] });
const toPorts = listOf(mapOf({ ports: listOf(mapOf({ port: text, protocol: text })) }));

/** Mirrors pkg/apis/sdn/v1alpha1/securitygroup_types.go. */
const SCHEMAS: Readonly<Record<string, JsonMap>> = {
  SecurityGroup: mapOf({
    spec: mapOf({
      attachments: applications,
      egress: listOf(
        mapOf({
          toApp: applications,
          toCIDR: listOf(text),
          toFQDNs: listOf(mapOf({ matchName: text, matchPattern: text })),
          toPorts,
          toSG: listOf(text),
        }),
      ),
      ingress: listOf(mapOf({ fromApp: applications, fromCIDR: listOf(text), fromSG: listOf(text), toPorts })),
    }),
  }),
};

/** Whether a component's program registers kinds. */
export function registersKinds(component: string): boolean {
  return Object.hasOwn(REGISTERED, component);
}

/**
 * CRDs that stand for what a component's programs register.
 * @param aggregatedGroups the groups of the APIServices in its chart
 */
export function runTimeCrds(component: string, aggregatedGroups: readonly string[]): Manifest[] {
  const aggregated = Object.entries(AGGREGATED).filter(([api]) => aggregatedGroups.includes(api.split(' ')[0]));
  const registered = registersKinds(component) ? Object.entries(REGISTERED[component]) : [];
  return [...registered, ...aggregated].flatMap(([api, kinds]) => {
    const [group, ...versions] = api.split(' ');
    return kinds.split('|').flatMap((names, part) =>
      (names.match(/\w+/g) ?? []).map((kind) => {
        const spec = {
          group,
          names: { kind, plural: pluralOf(kind) },
          scope: part === 0 ? 'Namespaced' : 'Cluster',
          versions: versions.map((name) => ({ name, schema: { openAPIV3Schema: SCHEMAS[kind] } })),
        };
        return manifest(Kinds.CustomResourceDefinition, { name: `${spec.names.plural}.${group}` }, { spec });
      }),
    );
  });
}
