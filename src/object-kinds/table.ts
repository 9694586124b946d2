import { KindEntry, Project, Refusal } from './types';
import { own, sameJson } from '../core/json';
import { groupOf, Manifest, ObjectType } from '../core/manifest';
import { isDnsSubdomain } from '../core/names';

const NAME = ['metadata', 'name'];
/** Some kinds of these take other names, as a ClusterRole takes `system:view`. */
const GROUPS_WITH_FREE_NAMES = /^(?:policy|(?:rbac\.authorization|certificates|networking|apiregistration)\.k8s\.io)$/;

/** The files of `projects/`, each with the API groups that it describes. A file is loaded when one of them is met. */
export const PROJECT_FILES: Readonly<Record<string, readonly string[]>> = {
  kubernetes: [
    '',
    'apps',
    'batch',
    'storage.k8s.io',
    'rbac.authorization.k8s.io',
    'networking.k8s.io',
    'scheduling.k8s.io',
    'node.k8s.io',
    'apiextensions.k8s.io',
    'admissionregistration.k8s.io',
    'apiregistration.k8s.io',
    'autoscaling',
    'certificates.k8s.io',
    'coordination.k8s.io',
    'discovery.k8s.io',
    'events.k8s.io',
    'flowcontrol.apiserver.k8s.io',
    'policy',
    'resource.k8s.io',
  ],
  'cloudnative-pg': ['postgresql.cnpg.io', 'barmancloud.cnpg.io'],
  strimzi: ['kafka.strimzi.io'],
  rabbitmq: ['rabbitmq.com'],
  'rabbitmq-topology': ['rabbitmq.com'],
  mariadb: ['k8s.mariadb.com'],
  'percona-mongodb': ['psmdb.percona.com'],
  clickhouse: ['clickhouse.altinity.com', 'clickhouse-keeper.altinity.com'],
  redis: ['databases.spotahome.com'],
  opensearch: ['opensearch.opster.io'],
  foundationdb: ['apps.foundationdb.org'],
  etcd: ['etcd-operator.cozystack.io'],
  kubevirt: ['kubevirt.io', 'instancetype.kubevirt.io'],
  cdi: ['cdi.kubevirt.io'],
  'cluster-api': ['cluster.x-k8s.io', 'bootstrap.cluster.x-k8s.io'],
  'cluster-api-kubevirt': ['infrastructure.cluster.x-k8s.io'],
  'cluster-api-talos': ['bootstrap.cluster.x-k8s.io'],
  kamaji: ['kamaji.clastix.io', 'controlplane.cluster.x-k8s.io'],
  'victoria-metrics': ['operator.victoriametrics.com'],
  cosi: ['objectstorage.k8s.io'],
  'kube-ovn': ['kubeovn.io'],
  flux: [
    'helm.toolkit.fluxcd.io',
    'kustomize.toolkit.fluxcd.io',
    'source.toolkit.fluxcd.io',
    'source.extensions.fluxcd.io',
    'notification.toolkit.fluxcd.io',
    'image.toolkit.fluxcd.io',
  ],
  piraeus: ['piraeus.io'],
  'cert-manager': ['cert-manager.io', 'acme.cert-manager.io', 'trust.cert-manager.io'],
  metallb: ['metallb.io', 'frrk8s.metallb.io'],
  snapshots: ['snapshot.storage.k8s.io', 'groupsnapshot.storage.k8s.io'],
  'platform-settings': [
    'cozystack.io',
    'sdn.cozystack.io',
    'gateway.cozystack.io',
    'backups.cozystack.io',
    'strategy.backups.cozystack.io',
    'cilium.io',
    'monitoring.coreos.com',
    'autoscaling.k8s.io',
    'externaldns.k8s.io',
    'k8s.cni.cncf.io',
    'kilo.squat.ai',
    'tinkerbell.org',
    'gateway.networking.k8s.io',
    'gateway.networking.x-k8s.io',
    'grafana.integreatly.org',
    'v1.edp.epam.com',
  ],
};

/** Whether a kind is of one of Kubernetes' own API groups. */
export function isKubernetesKind(type: ObjectType): boolean {
  return PROJECT_FILES.kubernetes.includes(groupOf(type));
}

/** Loads one file of `projects/`. */
export function loadProject(file: string): Project {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- most runs meet few of the operators
  return (require(`./projects/${file}`) as { project: Project }).project;
}

const entries = new Map<string, KindEntry | undefined>();

/** What the table says of a kind, in any version of its group. */
export function entryOf(type: ObjectType): KindEntry | undefined {
  const group = groupOf(type);
  const key = `${type.kind}.${group}`;
  if (!entries.has(key)) entries.set(key, findEntry(group, type.kind));
  return entries.get(key);
}

function findEntry(group: string, kind: string): KindEntry | undefined {
  return Object.keys(PROJECT_FILES)
    .filter((file) => PROJECT_FILES[file].includes(group))
    .map((file) => {
      const { kinds, settings } = loadProject(file).groups[group];
      return own(kinds, kind) ?? (settings === 'all' || settings?.includes(kind) ? {} : undefined);
    })
    .find(Boolean);
}

/** Whether the table has a kind. Of any other, only sizes and classes are judged, by the names of their fields. */
export function isKnownKind(type: ObjectType): boolean {
  return entryOf(type) !== undefined;
}

/** What the API server, a webhook or the operator does not accept in an object. */
export function refusals(object: Manifest): Refusal[] {
  const entry = entryOf(object);
  if (!entry) return [];
  const found = entry.refusals?.flatMap((rule) => rule.find(object)) ?? [];
  return found.some(({ path }) => sameJson(path, NAME)) ? found : [...badName(object), ...found];
}

/** Mirrors `ValidateObjectMeta` with the rule for names that custom resources and workloads have. */
function badName(object: Manifest): Refusal[] {
  const { name } = object.metadata;
  if (GROUPS_WITH_FREE_NAMES.test(groupOf(object)) || typeof name !== 'string' || isDnsSubdomain(name)) return [];
  const next = 'Use lower-case letters, digits, dots and inner hyphens.';
  return [{ path: NAME, problem: `"${name}" cannot be the name of a ${object.kind}.`, next }];
}
