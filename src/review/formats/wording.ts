import { groupBy } from '../../core/collections';
import { describe } from '../../core/manifest';
import { counted, listed } from '../../core/wording';
import { driftVerdict } from '../drift/tally';
import { hasChanges, unacceptedRisks } from '../verdict';
import { MASK } from '../../core/secrets/text';
import { ConcernKind } from '../../cozystack/concern';
import { Action, ACTIONS, Attention, Change, FieldChange, Review } from '../types';

/** The sign of each action. */
export const SIGNS: Readonly<Record<Action, string>> = { added: '+', changed: '~', orphaned: '!', removed: '-' };

/** The heading of each action. */
export const HEADINGS: Readonly<Record<Action, string>> = {
  removed: 'Removed',
  orphaned: 'Orphaned (still running)',
  changed: 'Changed',
  added: 'Added',
};

/** The heading of the changes that destroy nothing and still need a reviewer's eye. */
export const ATTENTION_HEADING = 'Needs attention';

const CONCERN_LABELS: Readonly<Record<ConcernKind, string>> = {
  exposure: 'New exposure',
  authentication: 'Access',
  backup: 'Backups',
  redundancy: 'Less redundancy',
  quota: 'Quota',
  address: 'Address or issuer',
  'house-rule': 'House rule',
  restart: 'Restart',
};

/** A longer list of names is given as a count, and folded where the format can fold. */
export const MOST_NAMES_SHOWN = 5;

const LONGEST_VALUE = 400;

/** An entry of "Needs attention" as people read it. */
export interface AttentionEntry extends Required<Pick<Attention, 'subject' | 'message' | 'names'>> {
  readonly label: string;
}

/** The entries of "Needs attention". Where many objects get the same sentence, they share one entry. */
export function attentionEntries({ attention }: Review): AttentionEntry[] {
  const groups = groupBy(attention, ({ kind, code, message, names }) => JSON.stringify([kind, code, message, names]));
  return [...groups.values()].flatMap((group) => {
    const entries = group.map(({ kind, code, subject, message, names = [] }) => ({
      label: code ?? CONCERN_LABELS[kind],
      subject,
      message,
      names,
    }));
    if (group.length <= MOST_NAMES_SHOWN) return entries;
    return { ...entries[0], subject: `Each of ${group.length} objects`, names: group.map(({ subject }) => subject) };
  });
}

/** A change's fields for people. Those of an application are named as its author writes them: `replicas`. */
export function fieldsAsWritten({ fields, valuesPath }: Change): readonly FieldChange[] {
  const prefix = `${valuesPath}.`;
  return fields.map((field) =>
    valuesPath && field.path.startsWith(prefix) ? { ...field, path: field.path.slice(prefix.length) } : field,
  );
}

/** The changes of each action that has any, worst first. */
export function byAction(changes: readonly Change[]): [Action, Change[]][] {
  const groups = ACTIONS.map((action): [Action, Change[]] => [
    action,
    changes.filter((each) => each.action === action),
  ]);
  return groups.filter(([, members]) => members.length > 0);
}

/** Groups the changes that have the same details. One edit often reaches dozens of releases in the same way. */
export function groupSimilar(changes: readonly Change[]): Change[][] {
  const keyOf = ({ action, kind, fields, notes, readers, command }: Change) =>
    JSON.stringify([action, kind, fields, notes, readers, command]);
  return [...groupBy(changes, keyOf).values()];
}

/** `1 removed, 2 added` */
export function tally(changes: readonly Change[]): string {
  return byAction(changes)
    .map(([action, members]) => `${members.length} ${action}`)
    .join(', ');
}

/** Whether the change may go ahead, in a sentence. */
export function verdict(reviews: readonly Review[]): string {
  if (!reviews.some(hasChanges)) return 'No changes.';
  return [driftVerdict(reviews) ?? [], harmVerdict(reviews)].flat().join(' ');
}

function harmVerdict(reviews: readonly Review[]): string {
  const all = reviews.flatMap((review) => review.risks).length;
  const open = reviews.flatMap(unacceptedRisks).length;
  const unknown = reviews.flatMap((review) => review.uncompared ?? []).length;
  const caveat = unknown > 0 ? `${counted(unknown, 'release')} could not be judged.` : '';
  const concerns = reviews.flatMap((review) => review.attention).length;
  const attention =
    concerns > 0 ? ` ${counted(concerns, 'change')} ${concerns === 1 ? 'needs' : 'need'} attention.` : '';
  if (all === 0) return (caveat || 'Nothing destructive.') + attention;
  return (
    `${counted(all, 'destructive change')}, ${open === 0 ? 'accepted' : open === all ? 'not accepted' : `${open} not accepted`}. ${caveat}`.trim() +
    attention
  );
}

/** The line that says that Helm did not run, where that is so. */
export function unrenderedLines(reviews: readonly Review[]): string[] {
  const line = 'The charts were not rendered. Add --render to judge the objects that Helm makes of them.';
  return reviews.some(({ isRendered }) => isRendered === false) ? [line] : [];
}

/** The counts and the verdict of one review. */
export function summary(review: Review): string {
  const rendered = review.rendered?.length ? `Rendered objects: ${tally(review.rendered)}` : '';
  return [tally(review.changes), rendered, verdict([review])].filter(Boolean).join('. ');
}

/** `Postgres tenant-shop/orders` */
export function titleOf({ apiVersion, kind, namespace, name }: Change): string {
  return describe({ apiVersion, kind, metadata: { name, namespace } });
}

/** Who writes an object, where the manifests do not. */
export function originOf({ writer, kind, package: name, release, guestCluster }: Change): string | undefined {
  if (writer === 'helm') return `from ${release}${guestCluster ? `, in the guest cluster ${guestCluster}` : ''}`;
  if (guestCluster) return `in the guest cluster ${guestCluster}`;
  if (writer === 'platform-chart') return 'from the platform chart';
  return writer === 'operator' ? (kind === 'HelmRelease' ? `from ${name}` : 'from the operator') : undefined;
}

/** A value on one line. */
export function shown(value: unknown, longest = LONGEST_VALUE): string {
  const text = value === undefined ? '(none)' : value === MASK ? MASK : JSON.stringify(value);
  return text.length > longest ? `${text.slice(0, longest).replace(/[\ud800-\udbff]$/, '')}…` : text;
}

/** A field's change as lines, each of which begins with a sign. */
export function fieldLines({ path, before, after, lines }: FieldChange): string[] {
  if (lines) return [`~ ${path}:`, ...lines.map((line) => `${line[0]}  ${line.slice(1)}`)];
  if (before === undefined) return [`+ ${path}: ${shown(after)}`];
  if (after === undefined) return [`- ${path}: ${shown(before)}`];
  return [
    `~ ${path}: ${before === MASK && after === MASK ? `changed ${MASK}` : `${shown(before)} -> ${shown(after)}`}`,
  ];
}

/** What is said about a change beside its fields. A long list of readers is only counted. */
export function remarks({ notes, readers }: Change): string[] {
  if (!readers) return [...notes];
  const names = readers.length > MOST_NAMES_SHOWN ? '.' : `: ${listed(readers)}`;
  return [...notes, `Read by ${counted(readers.length, 'release')}${names}`];
}

/** The line between the names in a group of similar changes and the details that they share. */
export function groupLeadIn(group: readonly Change[]): string[] {
  const { fields, notes, readers, command } = group[0];
  const hasDetails = fields.length + notes.length > 0 || readers || command;
  return group.length > 1 && hasDetails ? [`Each of these ${group.length}:`] : [];
}
