import { listAt, valueAt } from './json';
import { Kinds } from './kinds';
import { groupOf, isType, Manifest, ObjectType } from './manifest';
import { pluralOf } from './plural';

/** A kind as an API server lists it. */
export interface ApiResource extends ObjectType {
  readonly plural: string;
  readonly namespaced: boolean;
}

/** Kubernetes' own kinds. Those after the `|` have no namespace. */
const BUILT_IN: Record<string, string> = {
  v1: 'ConfigMap Endpoints Event LimitRange PersistentVolumeClaim Pod PodTemplate ReplicationController ResourceQuota Secret Service ServiceAccount | Namespace Node PersistentVolume',
  'admissionregistration.k8s.io/v1':
    '| MutatingWebhookConfiguration ValidatingAdmissionPolicy ValidatingAdmissionPolicyBinding ValidatingWebhookConfiguration',
  'apiextensions.k8s.io/v1': '| CustomResourceDefinition',
  'apiregistration.k8s.io/v1': '| APIService',
  'apps/v1': 'ControllerRevision DaemonSet Deployment ReplicaSet StatefulSet',
  'autoscaling/v1': 'HorizontalPodAutoscaler',
  'autoscaling/v2': 'HorizontalPodAutoscaler',
  'batch/v1': 'CronJob Job',
  'certificates.k8s.io/v1': '| CertificateSigningRequest',
  'coordination.k8s.io/v1': 'Lease',
  'discovery.k8s.io/v1': 'EndpointSlice',
  'flowcontrol.apiserver.k8s.io/v1': '| FlowSchema PriorityLevelConfiguration',
  'networking.k8s.io/v1': 'Ingress NetworkPolicy | IngressClass',
  'node.k8s.io/v1': '| RuntimeClass',
  'policy/v1': 'PodDisruptionBudget',
  'rbac.authorization.k8s.io/v1': 'Role RoleBinding | ClusterRole ClusterRoleBinding',
  'scheduling.k8s.io/v1': '| PriorityClass',
  'storage.k8s.io/v1': 'CSIStorageCapacity | CSIDriver CSINode StorageClass VolumeAttachment',
};

/** Kinds without a namespace whose CRDs an operator creates at run time, so that no chart shows their scope. */
const CLUSTER_SCOPED_NAME =
  /^Cluster[A-Z](?!lass$|esourceSet)|Clusterwide|^VirtualMachineCluster|^CDI$|^Cilium(?:BGP|L2|LoadBalancer|CIDR|Egress)/;

/** Cozystack's own, and those of Kubernetes that not every cluster serves. */
const OTHER_CLUSTER_SCOPED =
  /^(?:(?:ApplicationDefinition|Package|PackageSource)\.cozystack\.io|(?:MutatingAdmissionPolicy\w*|IPAddress|ServiceCIDR|DeviceClass|ResourceSlice|VolumeAttributesClass)\.\w+\.k8s\.io)\//;

/** The other kinds without a namespace that the CRDs in Cozystack's charts define. */
const CLUSTER_SCOPED_OF_CHARTS = [
  /^(?:Backup|Bucket|BucketAccess|Gateway|Scheduling|Volume(?:Group)?Snapshot)Class\./,
  /^(?:Volume(?:Group)?SnapshotContent|NodeFeatureRule|NVIDIADriver|Bucket\.objectstorage|Peer\.kilo)\./,
  /^(?:DataStore|KubeconfigGenerator)\.kamaji\./,
  /^(?!VpcEgressGateway)\w+\.(?:kubeovn\.io|piraeus\.io|strategy\.backups\.cozystack\.io)\//,
];

/** What every cluster serves. */
export const BUILT_IN_RESOURCES: readonly ApiResource[] = Object.entries(BUILT_IN).flatMap(([apiVersion, kinds]) =>
  kinds
    .split('|')
    .flatMap((names, part) =>
      (names.match(/\w+/g) ?? []).map((kind) => ({ apiVersion, kind, plural: pluralOf(kind), namespaced: part === 0 })),
    ),
);

/** The resources that these objects define, where they are CRDs. */
export function definedResources(objects: Iterable<Manifest>): ApiResource[] {
  const definitions = [...objects].filter((object) => isType(object, Kinds.CustomResourceDefinition));
  return definitions.flatMap(({ spec }) =>
    listAt(spec, ['versions'])
      .filter((version) => valueAt(version, ['served']) !== false)
      .map((version) => ({
        apiVersion: `${valueAt(spec, ['group'])}/${valueAt(version, ['name'])}`,
        kind: String(valueAt(spec, ['names', 'kind'])),
        plural: String(valueAt(spec, ['names', 'plural'])),
        namespaced: valueAt(spec, ['scope']) !== 'Cluster',
      })),
  );
}

/** The best guess for a kind that nothing defines. */
export function guessedResource({ apiVersion, kind }: ObjectType): ApiResource {
  const namespaced =
    !CLUSTER_SCOPED_NAME.test(kind) &&
    ![OTHER_CLUSTER_SCOPED, ...CLUSTER_SCOPED_OF_CHARTS].some((each) => each.test(`${kind}.${apiVersion}`));
  return { apiVersion, kind, plural: pluralOf(kind), namespaced };
}

/** Gives objects the namespace that the API server would: the release's where they have none, and none by kind. */
export function namespacer(defined: readonly ApiResource[]): (object: Manifest, namespace: string) => Manifest {
  const keyOf = (type: ObjectType) => `${type.kind}.${groupOf(type)}`;
  const known = new Map([...BUILT_IN_RESOURCES, ...defined].map((resource) => [keyOf(resource), resource]));
  return (object, fallback) => {
    const { namespace: given, ...metadata } = object.metadata;
    const { namespaced } = known.get(keyOf(object)) ?? guessedResource(object);
    const namespace = namespaced ? String(given || fallback) : undefined;
    if (namespace === given) return object;
    return { ...object, metadata: namespace === undefined ? metadata : { ...metadata, namespace } };
  };
}
