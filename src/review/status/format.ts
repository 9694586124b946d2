import picocolors from 'picocolors';
import { ClusterStatus, FirstCause, ObjectName, State, SubjectStatus } from './types';
import { groupBy, unique } from '../../core/collections';
import { formatLocation, printable } from '../../core/diagnostic';
import { counted, listed } from '../../core/wording';
import { lineage } from '../../cozystack/tenants';

/** The version of the JSON that `status --format json` prints. */
export const STATUS_FORMAT_VERSION = 1;

/** Past this many rows, those that are ready would push the others off the screen. */
const MOST_ROWS = 60;
const MOST_CAUSES = 20;
/** Up to this many causes with one message are each shown with their own source line. */
const MOST_ALIKE = 3;

/** How to print a status for people. */
export interface StatusStyle {
  readonly color?: boolean;
  /** Whether a long report keeps every row and every cause. */
  readonly all?: boolean;
}

type Colors = ReturnType<typeof picocolors.createColors>;

/** Statuses as one JSON document, of the same shape for one cluster and for several. */
export function statusAsJson(clusters: readonly ClusterStatus[]): string {
  const isLive = clusters.every((each) => each.isLive);
  return `${JSON.stringify({ formatVersion: STATUS_FORMAT_VERSION, isLive, clusters }, undefined, 2)}\n`;
}

/** Statuses for a terminal. The causes come last, nearest the prompt. */
export function statusAsText(clusters: readonly ClusterStatus[], { color = false, all }: StatusStyle = {}): string {
  const colors = picocolors.createColors(color);
  const blocks = clusters.flatMap((status) => {
    const groups = all ? status.causes.map((cause) => [cause]) : groupAlike(status.causes);
    const causes = all ? groups : groups.slice(0, MOST_CAUSES);
    const more = groups.slice(causes.length).flat().length;
    return [
      status.cluster === undefined ? [] : [colors.bold(colors.underline(`Cluster ${printable(status.cluster)}`))],
      tableLines(status.subjects, colors, all),
      ...causes.map((cause) => causeLines(cause, colors)),
      more > 0 ? [`${counted(more, 'more cause')}: add --all to see them.`] : [],
      [...status.notes.map((note) => colors.dim(printable(note))), colors.bold(printable(statusSummary(status)))],
    ];
  });
  const live = clusters.filter((each) => each.isLive).length;
  if (clusters.length > 1) blocks.push([colors.bold(`All clusters: ${live} of ${clusters.length} live.`)]);
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

/** `4 of 7 ready` */
export function readyTally(subjects: readonly SubjectStatus[]): string {
  return `${subjects.filter(({ state }) => state === 'ready').length} of ${subjects.length} ready`;
}

function statusSummary({ isLive, subjects, causes }: ClusterStatus): string {
  const tally = readyTally(subjects);
  const revisions = unique(subjects.flatMap(({ revision }) => revision ?? [])).map(shortRevision);
  if (isLive) return `Live${revisions.length > 0 ? ` at ${listed(revisions, 3)}` : ''}: ${tally}.`;
  return `Not live: ${tally}, ${counted(causes.length, 'first cause')}.`;
}

/** `HelmRelease tenant-shop/qdrant-search` */
export function titleOfObject({ kind, namespace, name }: ObjectName): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

function tableLines(subjects: readonly SubjectStatus[], colors: Colors, all = false): string[] {
  const isWhole = all || subjects.length <= MOST_ROWS;
  const shown = isWhole
    ? subjects
    : subjects.filter(({ type, state }) => type === 'platform' || state !== 'ready').slice(0, MOST_ROWS);
  if (shown.length === 0 && isWhole) return [];
  const tenants = new Set(isWhole ? subjects.flatMap(({ type, tenant }) => (type === 'tenant' && tenant) || []) : []);
  const rows = shown.map((each) =>
    [labelOf(each, tenants), each.revision ? shortRevision(each.revision) : '-'].map(printable),
  );
  const [first, second] = ['NAME', 'REVISION'].map((heading, at) =>
    rows.reduce((most, row) => Math.max(most, row[at].length), heading.length),
  );
  const line = (name: string, revision: string, state: string) =>
    `${name.padEnd(first)}  ${revision.padEnd(second)}  ${state}`;
  return [
    colors.bold(line('NAME', 'REVISION', 'STATE')),
    ...shown.map(({ state }, at) => line(rows[at][0], rows[at][1], paintOf(state, colors)(state))),
    ...(isWhole ? [] : [colors.dim(`${subjects.length - shown.length} more: add --all to see them.`)]),
  ];
}

/** A row is indented under the tenants above it, and names its namespace unless that tenant has a row. */
function labelOf(subject: SubjectStatus, tenants: ReadonlySet<string>): string {
  const { type, kind, name, tenant = '' } = subject;
  if (type === 'platform') return kind;
  const depth = tenant ? lineage(tenant).filter((each) => tenants.has(each)).length : 0;
  if (type === 'tenant') return `${'  '.repeat(Math.max(0, depth - 1))}${kind} ${tenant}`;
  return `${'  '.repeat(depth)}${tenants.has(tenant) ? `${kind} ${name}` : titleOfObject(subject)}`;
}

/** One fault can show in many objects in the same words, such as a source that every PackageSource reads. */
function groupAlike(causes: readonly FirstCause[]): FirstCause[][] {
  const groups = groupBy(causes, ({ state, object, message }) => `${state} ${object.kind} ${message}`);
  return [...groups.values()].flatMap((group) => (group.length > MOST_ALIKE ? [group] : group.map((cause) => [cause])));
}

function causeLines(group: readonly FirstCause[], colors: Colors): string[] {
  const [{ state, object, message, chain, source }] = group;
  const waiting = unique(group.flatMap((cause) => cause.waiting.map(titleOfObject)));
  const count = waiting.length === 1 ? '1 object waits' : `${waiting.length} objects wait`;
  const [others, them] =
    group.length > 1 ? [`, and ${group.length - 1} more with the same message`, 'them'] : ['', 'it'];
  const details = [
    message,
    ...(chain.length > 1 ? [`Chain: ${chain.map(titleOfObject).join(' > ')}`] : []),
    ...(waiting.length > 0 ? [`${count} on ${them}: ${listed(waiting, 3)}`] : []),
    ...(source ? [`Declared at ${formatLocation(source)}`] : []),
  ];
  return [
    paintOf(state, colors)(printable(`${state}: ${titleOfObject(object)}${others}`)),
    ...details.map((line) => `  ${printable(line)}`),
  ];
}

function paintOf(state: State, colors: Colors): (text: string) => string {
  return { ready: colors.green, pending: colors.yellow, failing: colors.red, unknown: colors.magenta }[state];
}

function shortRevision(revision: string): string {
  return revision.replace(/sha(?:1|256):([0-9a-f]{7})[0-9a-f]+$/, '$1');
}
