import { sameRange } from '../../core/address-range';
import { backupsKept, daysKept, topicKeepsLess } from './retention-periods';
import { compact, isMap, JsonMap, mapValues, sameJson, unlessEmpty, valueAt } from '../../core/json';
import { RiskKind } from '../../cozystack/hazard';

/** A change of values that costs something. */
export interface Rule {
  /** The application kinds. */
  readonly of: readonly string[];
  /** Paths with `*` for any key. */
  readonly paths: readonly string[];
  /** What must hold for the values of both sides, since the chart otherwise ignores those paths. */
  readonly while?: (values: JsonMap) => boolean;
  /** Without it, any change at or below a path counts. */
  readonly when?: (before: unknown, after: unknown) => boolean;
  readonly kind: RiskKind;
  readonly outcome: string;
}

const goes = (before: unknown, after: unknown) => before !== undefined && (after === undefined || after === null);
const turnsOff = (before: unknown, after: unknown) => Boolean(before) && !after;
const differs = (before: unknown, after: unknown) => Boolean(before) !== Boolean(after);
const falls = (before: unknown, after: unknown) => Number(after) < Number(before);
const shortens = (read: (value: unknown) => number) => (before: unknown, after: unknown) =>
  !(read(after) >= read(before));
// A machine template is named by a hash of its text, so even `20480Mi` for `20Gi` makes a new one.
const isRespelt = (before: unknown, after: unknown) => !sameJson(spelling(before), spelling(after));
const isOn = (values: JsonMap, path: string) => Boolean(valueAt(values, path.split('.')));

/** Patches of one line share their format. A version that an earlier chart did not let one choose is not known. */
function isOlderLine(before: unknown, after: unknown): boolean {
  const [old, now] = [before, after].map((version) => /^v?(\d+(?:\.\d+)?)/.exec(String(version))?.[1]);
  return old !== undefined && now !== undefined && now.localeCompare(old, 'en', { numeric: true }) < 0;
}

const MACHINE_SETTINGS = ['diskSize', 'gpus', 'instanceType', 'resources', 'roles', 'storageClass'];
const MACHINE_IMAGE = ['talos.imageFactoryURL', 'talos.schematicID', 'talos.version'];
const FEWER_SERVERS = 'The last servers go without handing over their data, so what has no copy on another is lost.';

/** What becomes of a guest cluster whose machines are described anew. */
export const NEW_WORKERS = 'That makes a new machine template, so the workers are replaced and lose their local disks.';

/** What Cozystack's charts, and the operators behind them, do about a change. The first rule that fits decides. */
export const RULES: readonly Rule[] = [
  {
    of: ['Tenant'],
    paths: ['etcd', 'monitoring', 'seaweedfs'],
    when: turnsOff,
    kind: 'delete',
    outcome: 'The module is uninstalled, and a hook deletes its data volumes.',
  },
  {
    of: ['Tenant'],
    paths: ['ingress', 'gateway'],
    when: turnsOff,
    kind: 'uninstall',
    outcome: 'The module is uninstalled, and its address is given up.',
  },
  {
    of: ['Postgres', 'MariaDB'],
    paths: ['databases.*'],
    when: goes,
    kind: 'drop',
    outcome: 'The database is dropped, with its data.',
  },
  { of: ['Postgres', 'MariaDB'], paths: ['users.*'], when: goes, kind: 'drop', outcome: 'The role is dropped.' },
  {
    of: ['Postgres'],
    paths: ['bootstrap.enabled'],
    when: turnsOff,
    kind: 'drop',
    outcome:
      'The chart then drops each database and user that the backup had in its values, unless it is listed here too.',
  },
  {
    of: ['MongoDB'],
    paths: ['bootstrap.enabled'],
    when: (before, after) => turnsOff(after, before),
    kind: 'replace',
    outcome: 'The backup is restored into the running database, over what it holds.',
  },
  {
    of: ['Postgres'],
    paths: ['backup.retentionPolicy'],
    while: (values) => isOn(values, 'backup.enabled') && !isOn(values, 'backup.useSystemBucket'),
    when: shortens(daysKept),
    kind: 'drop',
    outcome: 'The older backups are deleted.',
  },
  {
    of: ['MongoDB'],
    paths: ['backup.retentionPolicy'],
    while: (values) => isOn(values, 'backup.enabled'),
    when: shortens(backupsKept),
    kind: 'drop',
    outcome: 'The older backups are deleted.',
  },
  {
    of: ['Monitoring'],
    paths: ['metricsStorages.*.retentionPeriod', 'logsStorages.*.retentionPeriod'],
    when: shortens(daysKept),
    kind: 'drop',
    outcome: 'What is older than that is deleted.',
  },
  { of: ['Kafka'], paths: ['topics.*'], when: goes, kind: 'drop', outcome: 'The topic is deleted, with its messages.' },
  {
    of: ['Kafka'],
    paths: ['topics.*.config'],
    when: topicKeepsLess,
    kind: 'drop',
    outcome: 'Its retention or its cleanup policy now deletes messages that it kept.',
  },
  {
    of: ['Kafka'],
    paths: ['topics.*.partitions'],
    when: falls,
    kind: 'shrink',
    outcome: 'A topic cannot lose partitions, so the change fails.',
  },
  {
    of: ['RabbitMQ'],
    paths: ['vhosts.*'],
    when: goes,
    kind: 'drop',
    outcome: 'The virtual host is deleted, with its queues.',
  },
  {
    of: ['Monitoring', 'MongoDB', 'SeaweedFS'],
    paths: [
      'metricsStorages.*',
      'logsStorages.*',
      'shardingConfig.shards.*',
      'volume.pools.*',
      'volume.zones.*',
      'volume.zones.*.pools.*',
    ],
    when: goes,
    kind: 'drop',
    outcome: 'Its servers are deleted, and what they store is lost to the application.',
  },
  {
    of: ['ClickHouse'],
    paths: ['shards'],
    when: falls,
    kind: 'drop',
    outcome: 'The last shards are deleted, and their rows are not moved.',
  },
  {
    of: ['ClickHouse', 'OpenSearch', 'Qdrant'],
    paths: ['replicas'],
    when: falls,
    kind: 'drop',
    outcome: FEWER_SERVERS,
  },
  {
    of: ['NATS'],
    paths: ['replicas'],
    while: (values) => isOn(values, 'jetstream.enabled'),
    when: falls,
    kind: 'drop',
    outcome: FEWER_SERVERS,
  },
  {
    of: ['SeaweedFS'],
    paths: ['volume.replicas', 'volume.pools.*.replicas'],
    while: ({ topology }) => topology === 'Simple',
    when: falls,
    kind: 'drop',
    outcome: FEWER_SERVERS,
  },
  {
    of: ['SeaweedFS'],
    paths: ['volume.zones.*.replicas', 'volume.zones.*.pools.*.replicas'],
    when: falls,
    kind: 'drop',
    outcome: FEWER_SERVERS,
  },
  {
    of: ['NATS', 'ClickHouse', 'OpenSearch'],
    paths: ['jetstream.enabled', 'clickhouseKeeper.enabled', 'nodeRoles.data'],
    when: turnsOff,
    kind: 'drop',
    outcome: 'What it stores is lost to the application.',
  },
  {
    of: ['MongoDB'],
    paths: ['sharding'],
    when: differs,
    kind: 'replace',
    outcome: 'The replica sets are replaced, and the data is not moved.',
  },
  {
    of: ['OpenBAO'],
    paths: ['replicas'],
    when: (before, after) => Number(before) > 1 !== Number(after) > 1,
    kind: 'replace',
    outcome: 'One replica stores in files and several in Raft, and the data is not moved between them.',
  },
  {
    of: ['Postgres'],
    paths: ['version'],
    when: isOlderLine,
    kind: 'downgrade',
    outcome: 'An older PostgreSQL cannot read the data.',
  },
  {
    of: ['MariaDB', 'MongoDB', 'OpenSearch', 'RabbitMQ', 'Redis', 'Kubernetes', 'Etcd', 'FoundationDB'],
    paths: ['version', 'cluster.version'],
    when: isOlderLine,
    kind: 'downgrade',
    outcome: 'An older version may not start on what the newer one wrote.',
  },
  {
    of: ['VirtualPrivateCloud'],
    paths: ['subnets.*'],
    when: goes,
    kind: 'delete',
    outcome: 'The subnet is deleted. Under another name it gets another ID, which its machines do not know.',
  },
  {
    of: ['VirtualPrivateCloud'],
    paths: ['subnets.*.cidr'],
    when: (before, after) => !sameRange(before, after),
    kind: 'address-range',
    outcome: 'The machines in the subnet keep addresses from the old range.',
  },
  {
    of: ['Kubernetes'],
    paths: ['nodeGroups.*'],
    when: goes,
    kind: 'delete',
    outcome: 'Its workers are deleted, with their local disks.',
  },
  {
    of: ['Kubernetes'],
    paths: [...MACHINE_SETTINGS.map((key) => `nodeGroups.*.${key}`), ...MACHINE_IMAGE],
    when: isRespelt,
    kind: 'replace',
    outcome: NEW_WORKERS,
  },
  {
    of: ['KubernetesNodes'],
    paths: [...MACHINE_SETTINGS, ...MACHINE_IMAGE, 'cluster'],
    when: isRespelt,
    kind: 'replace',
    outcome: NEW_WORKERS,
  },
  {
    of: ['Kubernetes'],
    paths: ['talos'],
    when: (before) => before === undefined,
    kind: 'replace',
    outcome: 'The workers are replaced by ones that run Talos, and lose their local disks.',
  },
  {
    of: ['Kubernetes', 'KubernetesNodes'],
    paths: ['version'],
    kind: 'replace',
    outcome: 'Workers are not upgraded in place: they are replaced, and lose their local disks.',
  },
  {
    of: ['Kubernetes'],
    paths: ['addons.*.enabled'],
    when: turnsOff,
    kind: 'uninstall',
    outcome: 'The addon is uninstalled from the guest cluster.',
  },
  {
    of: ['VMDisk'],
    paths: ['source'],
    kind: 'immutable',
    outcome: 'A disk that exists ignores its source, and keeps what it holds.',
  },
  {
    of: ['SeaweedFS'],
    paths: ['topology'],
    kind: 'immutable',
    outcome: 'The chart refuses that, so the release fails.',
  },
  {
    of: ['Bucket'],
    paths: ['storagePool', 'locking'],
    kind: 'immutable',
    outcome: 'A bucket that exists stays in its class.',
  },
];

/** A value as a template prints it, where what is empty prints as what is missing. */
function spelling(value: unknown): unknown {
  if (Array.isArray(value)) return unlessEmpty(value.map(spelling));
  if (isMap(value)) return unlessEmpty(compact(mapValues(value, spelling)));
  return value ? String(value) : undefined;
}
