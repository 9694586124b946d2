/** The words of a drift report, which every format shares. */
import { byVerdict, VERDICT_WORDS } from './tally';
import { Author, DriftedField, DriftEntry, Remedy } from './types';
import { shown } from '../formats/wording';
import { Review } from '../types';
import { describe } from '../../core/manifest';
import { MASK } from '../../core/secrets/text';

/** An entry as people read it. */
export interface DriftItem {
  readonly title: string;
  /** Lines with users' values, to be shown as they are. */
  readonly fields: readonly string[];
  readonly sentences: readonly string[];
  readonly remedies: readonly Remedy[];
}

/** The entries of each verdict that has any, under their heading. */
export function driftSections({ drift = [] }: Review): [heading: string, items: DriftItem[]][] {
  return byVerdict(drift).map(([verdict, entries]) => [VERDICT_WORDS[verdict].heading, entries.map(itemOf)]);
}

function itemOf({
  verdict,
  apiVersion,
  kind,
  namespace,
  name,
  fields,
  setBy,
  notes,
  keep,
  undo,
}: DriftEntry): DriftItem {
  const labelled = (label: string, remedy?: Remedy) =>
    remedy ? [{ ...remedy, advice: `${label}: ${remedy.advice[0].toLowerCase()}${remedy.advice.slice(1)}` }] : [];
  const authors = verdict === 'pending' ? [] : setBy.map(authorText);
  return {
    title: describe({ apiVersion, kind, metadata: { name, namespace } }),
    fields: fields.map(fieldLine),
    sentences: [...(authors.length > 0 ? [`Set by ${authors.join(' and by ')}.`] : []), ...notes],
    remedies: [
      ...labelled('To keep it', keep),
      ...labelled(verdict === 'pending' ? 'To apply it' : 'To undo it', undo),
    ],
  };
}

function fieldLine({ path, inGit: before, onCluster: after }: DriftedField): string {
  if (before === MASK && after === MASK) return `${path}: differs from Git ${MASK}`;
  const side = (value: unknown) => (value === undefined ? 'not set' : shown(value));
  return `${path}: ${side(after)} on the cluster, ${side(before)} in Git`;
}

function authorText({ manager, time }: Author): string {
  const name = manager === 'cozystack-api' ? "cozystack-api (Cozystack's dashboard or API)" : manager;
  return time ? `${name} at ${time}` : name;
}
