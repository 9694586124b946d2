import { turnsOff } from './changes';
import { isSet } from './values';
import { JsonMap, listAt, valueAt } from '../../../core/json';
import { Opening, ValueConcern } from '../../concern';

/** A count falls below the least that survives the loss of one member. */
export const fallsBelow = (least: number) => (before: unknown, after: unknown) =>
  Number(before) >= least && Number(after) < least;

/** A count becomes smaller. */
export const falls = (before: unknown, after: unknown) => Number(after) < Number(before);

/** A list has an item that it did not have. */
export const gainsItem = (before: unknown, after: unknown) => {
  const earlier = new Set(listAt(before, []).map((item) => JSON.stringify(item)));
  return listAt(after, []).some((item) => !earlier.has(JSON.stringify(item)));
};

/** A list of the only addresses that may connect gets another. While it is empty, it lets no address in. */
export function longerWhitelist(path: RegExp): ValueConcern {
  return { path, when: gainsItem, kind: 'exposure', outcome: 'Addresses that were not listed before can connect.' };
}

/** The same for a list that lets every address in while it is empty. */
export function widerWhitelist(path: RegExp): ValueConcern {
  const isEmpty = (list: unknown) => listAt(list, []).length === 0;
  return {
    ...longerWhitelist(path),
    when: (before, after) => !isEmpty(before) && (isEmpty(after) || gainsItem(before, after)),
  };
}

/** For members that need a majority, and so survive the loss of one only if there are three. */
export function lostMajority(path: RegExp): ValueConcern {
  const outcome = 'Fewer than three members lose their majority, and stop taking writes, when one of them fails.';
  return { path, when: fallsBelow(3), kind: 'redundancy', outcome };
}

/** For the charts in which `tls.enabled` follows `external` while it is unset. */
export function* unencryptedFromOutside(values: JsonMap): Iterable<Opening> {
  if (values.external && valueAt(values, ['tls', 'enabled']) === false)
    yield ['authentication', 'tls.enabled is off, so clients outside the cluster connect without encryption.'];
}

/** What `external` does in every chart that has no words of its own for it. */
export function* externalAddress(values: JsonMap): Iterable<Opening> {
  if (values.external)
    yield ['exposure', 'external is on, so a load balancer opens it to clients outside the cluster.'];
}

const RESTARTS = { kind: 'restart', outcome: 'The pods that this configures restart.' } as const;

/** The values that mean the same in every chart. A kind's own `concerns` go before these. */
export const SHARED_CONCERNS: readonly ValueConcern[] = [
  { path: /^backup\.enabled$/, when: turnsOff, kind: 'backup', outcome: 'The chart takes no more backups.' },
  {
    path: /^backup\.schedule$/,
    while: takesBackups,
    when: turnsOff,
    kind: 'backup',
    outcome: 'The chart schedules no more backups.',
  },
  {
    path: /^backup\.(?:schedule|retentionPolicy|cleanupStrategy)$/,
    while: takesBackups,
    kind: 'backup',
    outcome: 'This changes the points in time that can be restored.',
  },
  {
    path: /^backup\.(?:destinationPath|endpoint|endpointURL|s3Bucket|s3PathOverride|useSystemBucket)$/,
    while: takesBackups,
    kind: 'backup',
    outcome: 'New backups go to another place, which holds none of the earlier ones.',
  },
  {
    path: /(?:^|\.)replicas$/,
    when: (before, after) => Number(before) > 0 && after === 0,
    kind: 'redundancy',
    outcome: 'No instance is left to serve clients.',
  },
  {
    path: /(?:^|\.)replicas$/,
    when: fallsBelow(2),
    kind: 'redundancy',
    outcome: 'No other instance takes over when the last one fails.',
  },
  {
    path: /^users\.[^.]+\.readonly$/,
    when: turnsOff,
    kind: 'authentication',
    outcome: 'A user who could only read can write.',
  },
  {
    path: /^(?:databases|vhosts)\.[^.]+\.roles\.admin$/,
    when: gainsItem,
    kind: 'authentication',
    outcome: 'Another user can change and delete its data.',
  },
  {
    path: /^external$/,
    when: turnsOff,
    kind: 'address',
    outcome: 'Its address outside the cluster is given up, and clients that use that address lose their connection.',
  },
  { path: /^host$/, kind: 'address', outcome: 'Clients, DNS records and certificates must follow the new name.' },
  {
    path: /(?:^|\.)resourcesPreset$/,
    while: (siblings) => !isSet(siblings, 'resources.cpu') || !isSet(siblings, 'resources.memory'),
    ...RESTARTS,
  },
  { path: /(?:^|\.)resources\.(?:(?:limits|requests)\.)?(?:cpu|memory)$/, ...RESTARTS },
  { path: /^(?:cluster\.)?version$/, ...RESTARTS },
];

function takesBackups({ enabled }: JsonMap): boolean {
  return Boolean(enabled);
}
