import { Hazard } from './hazard';
import { unique } from '../../core/collections';
import { formatPath, isMap, JsonMap, mapAt, mapValues, valueAt } from '../../core/json';
import { parseQuantity } from '../../core/quantity';
import { Schema } from '../../core/schema';
import { itemsByName, sameMeaning, schemaUnder } from '../fields';
import { Masker } from '../secrets';
import { RiskKind } from '../types';
import { sameRange } from './ranges';

/** One value that differs. An item of a list goes by its name. */
interface Difference {
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
  readonly schema?: Schema;
}

interface Rule {
  /** The application kinds. */
  readonly of: readonly string[];
  /** Paths with `*` for any key. */
  readonly paths: readonly string[];
  /** Without it, any change at or below a path counts. */
  readonly when?: (before: unknown, after: unknown) => boolean;
  readonly kind: RiskKind;
  readonly outcome: string;
}

const goes = (before: unknown, after: unknown) => before !== undefined && (after === undefined || after === null);
const turnsOff = (before: unknown, after: unknown) => Boolean(before) && !after;
const differs = (before: unknown, after: unknown) => Boolean(before) !== Boolean(after);
const falls = (before: unknown, after: unknown) => Number(after) < Number(before);
const major = (version: unknown) => parseInt(String(version).replace(/^v/, ''));

const MACHINE_SETTINGS = ['diskSize', 'gpus', 'instanceType', 'resources', 'roles', 'storageClass'];
const MACHINE_IMAGE = ['talos.imageFactoryURL', 'talos.schematicID', 'talos.version'];
const NEW_WORKERS = 'That makes a new machine template, so the workers are replaced and lose their local disks.';

/** What Cozystack's charts, and the operators behind them, do about a change. The first rule that fits decides. */
const RULES: readonly Rule[] = [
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
  { of: ['Kafka'], paths: ['topics.*'], when: goes, kind: 'drop', outcome: 'The topic is deleted, with its messages.' },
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
    of: ['NATS', 'ClickHouse'],
    paths: ['jetstream.enabled', 'clickhouseKeeper.enabled'],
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
    when: (before, after) => major(after) < major(before),
    kind: 'downgrade',
    outcome: 'An older PostgreSQL cannot read the data.',
  },
  {
    of: ['MariaDB', 'MongoDB', 'OpenSearch', 'RabbitMQ', 'Redis', 'Kubernetes'],
    paths: ['version'],
    when: (before, after) => String(after).localeCompare(String(before), 'en', { numeric: true }) < 0,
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
    kind: 'replace',
    outcome: NEW_WORKERS,
  },
  {
    of: ['KubernetesNodes'],
    paths: [...MACHINE_SETTINGS, ...MACHINE_IMAGE, 'cluster'],
    kind: 'replace',
    outcome: NEW_WORKERS,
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

const VOLUME_KEY = /^(?:size|storage)$|(?:Storage|Server|[dD]isk|[vV]olume)Size$/;
const NEAR_VOLUME = /persist|volume|storage|pvc|disk/i;
const PERSISTENCE_SWITCH = /(?:^|\.)persisten(?:ce|tVolume)\.enabled$/;
const CLASS_KEY = /^storageClass(?:Name)?$/;

/** What is known about the values that are compared. */
export interface ValuesContext {
  /** The application's kind. Without it, these are the values of any chart, or the spec of any object. */
  readonly kind?: string;
  readonly schema?: Schema;
  readonly masker: Masker;
}

/** The destructive changes between two sets of effective values. */
export function valueHazards(before: JsonMap, after: JsonMap, context: ValuesContext): Hazard[] {
  const [old, now] = context.kind === 'SeaweedFS' ? [before, after].map(withInheritedSizes) : [before, after];
  const rules = RULES.filter((rule) => context.kind !== undefined && rule.of.includes(context.kind));
  const hazards: Hazard[] = [];
  const judge = (difference: Difference): void => {
    if (sameMeaning(difference.before, difference.after, difference.path.at(-1) ?? '', difference.schema)) return;
    const verdict = verdictOn(difference, rules, context);
    if (!verdict) return partsOf(difference).forEach((part) => judge(part));
    const message = `${describeDifference(difference, context.masker)}. ${verdict.outcome}`;
    hazards.push({ kind: verdict.kind, detail: difference.path, message });
  };
  judge({ path: [], before: old, after: now, schema: context.schema });
  return hazards;
}

function verdictOn(difference: Difference, rules: readonly Rule[], context: ValuesContext) {
  const { path, before, after, schema } = difference;
  const fits = (pattern: string) => {
    const steps = pattern.split('.');
    return steps.length === path.length && steps.every((step, index) => step === '*' || step === path[index]);
  };
  const rule = rules.find(
    (each) => each.paths.some(fits) && (each.when ? each.when(before, after) : differsInEffect(difference)),
  );
  if (rule) return rule;
  const key = path.at(-1) ?? '';
  if (before === true && after === false && PERSISTENCE_SWITCH.test(path.join('.'))) {
    return { kind: 'drop' as const, outcome: 'The volume is given up, and what it holds is lost to the application.' };
  }
  if (CLASS_KEY.test(key) && differsInEffect(difference)) {
    return { kind: 'immutable' as const, outcome: 'The volumes that exist stay in their class: no data moves.' };
  }
  if (schema?.immutable && differsInEffect(difference)) {
    return { kind: 'immutable' as const, outcome: 'The field cannot change once the application exists.' };
  }
  return VOLUME_KEY.test(key) ? volumeVerdict(difference, context) : undefined;
}

function volumeVerdict({ path, before, after, schema }: Difference, context: ValuesContext) {
  // A quota or a default for other people's claims is no volume.
  if (path.some((step) => /^(?:resourceQuotas|hard|limits)$/.test(step)) || [before, after].some(isMap))
    return undefined;
  const [old, now] = [before, after].map(parseQuantity);
  const isTyped = schema?.type !== undefined;
  const looksLikeVolume =
    [before, after].some((value) => /^[\d.]+[MGTP]i?$/.test(String(value))) &&
    (context.kind !== undefined || path.length === 1 || path.some((step) => NEAR_VOLUME.test(step)));
  if (isTyped ? schema.type !== 'quantity' && schema.type !== 'string' && !looksLikeVolume : !looksLikeVolume)
    return undefined;
  if (old !== undefined && now !== undefined) {
    const outcome = 'A volume cannot shrink: the change fails, or is ignored.';
    return now < old ? { kind: 'shrink' as const, outcome } : undefined;
  }
  // A size that a known chart did not have before belongs to a new volume.
  if (before === undefined && (isTyped || context.kind === undefined)) return undefined;
  return { kind: 'shrink' as const, outcome: 'The two sizes cannot be compared, and a volume cannot shrink.' };
}

/** The differences one level down. What is new as a whole has no volumes or machines yet, and so has none. */
function partsOf({ path, before, after, schema }: Difference, entersNew = false): Difference[] {
  const isNew = before === undefined || before === null;
  if (isNew && !entersNew) return [];
  const [old, now] = entriesOf(before, after);
  const isList = [before, after].some(Array.isArray);
  return unique([...old.keys(), ...now.keys()]).map((key) => ({
    path: [...path, key],
    before: old.get(key),
    after: now.get(key),
    schema: isList ? schema?.items : schemaUnder(schema, key),
  }));
}

/** Two maps by key, or two lists by name where they have names and otherwise by position. */
function entriesOf(...values: unknown[]): Map<string, unknown>[] {
  const named = values.map((value) => itemsByName(Array.isArray(value) ? value : []));
  if (values.some(Array.isArray) && named.every(Boolean)) return named as Map<string, unknown>[];
  return values.map((value) => new Map(typeof value === 'object' ? Object.entries(value ?? {}) : []));
}

/** Templates treat what is empty as they treat what is missing. An empty map inside a source still chooses it. */
function differsInEffect(difference: Difference): boolean {
  const { path, before, after, schema } = difference;
  if (path.at(-1) === 'upload') return differs(before, after);
  if ([before, after].some((value) => typeof value === 'object' && value !== null)) {
    return partsOf(difference, true).some(differsInEffect);
  }
  return !sameMeaning(before || undefined, after || undefined, path.at(-1) ?? '', schema);
}

function describeDifference({ path, before, after }: Difference, masker: Masker): string {
  const name = formatPath(path);
  const isPlain = (value: unknown) => typeof value !== 'object' || value === null;
  if (after === undefined && !isPlain(before)) return `${name} is removed`;
  if (!isPlain(before) || !isPlain(after)) return `${name} changes`;
  const shown = (value: unknown) =>
    value === undefined ? 'unset' : JSON.stringify(valueAt(masker.value({ [name]: value }), [masker.name(name)]));
  return `${name} changes from ${shown(before)} to ${shown(after)}`;
}

/** A pool or a zone without a size has that of the level above. Mirrors packages/extra/seaweedfs/templates. */
function withInheritedSizes(values: JsonMap): JsonMap {
  const inherit = (level: JsonMap, above: unknown): JsonMap => {
    const size = level.size || above;
    const below = (key: string) => mapValues(mapAt(level, [key]), (inner) => inherit(mapAt(inner, []), size));
    return { ...level, size, pools: below('pools'), zones: below('zones') };
  };
  return { ...values, volume: inherit(mapAt(values, ['volume']), undefined) };
}
