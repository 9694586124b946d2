import { groupBy, unique } from '../../core/collections';
import { JsonMap, mapAt, sameJson } from '../../core/json';
import { Schema } from '../../core/schema';
import { Masker } from '../../core/secrets/masker';
import { Concern, Opening, ValueConcern } from '../../cozystack/concern';
import { describeDifference, Difference, differsInEffect, partsOf } from '../risks/values';

/** Two sets of values, or two objects. */
export interface ValuesChange {
  readonly before: JsonMap;
  readonly after: JsonMap;
  readonly schema?: Schema;
  /** The paths whose change is reported as destructive already. */
  readonly destructive?: readonly (readonly string[])[];
}

/** What the rules say about a change. For each value the first rule that fits decides. Equal outcomes share an entry. */
export function valueConcerns(change: ValuesChange, rules: readonly ValueConcern[], masker: Masker): Concern[] {
  const { before, after, schema, destructive = [] } = change;
  const found: { difference: Difference; rule: ValueConcern }[] = [];
  const judge = (difference: Difference): void => {
    if (sameJson(difference.before, difference.after)) return;
    const { path } = difference;
    if (destructive.some((other) => sameJson(other, path))) return;
    const rule = rules.find(
      (each) =>
        each.path.test(path.join('.')) &&
        (each.when ? each.when(difference.before, difference.after) : differsInEffect(difference)) &&
        [before, after].every((values) => each.while?.(mapAt(values, path.slice(0, -1))) ?? true),
    );
    if (rule) found.push({ difference, rule });
    else partsOf(difference).forEach(judge);
  };
  judge({ path: [], before, after, schema });
  return Array.from(
    groupBy(found, ({ rule }) => rule.outcome),
    ([outcome, members]) => ({
      kind: members[0].rule.kind,
      message: `${members.map(({ difference }) => describeDifference(difference, masker)).join(', and ')}. ${outcome}`,
    }),
  );
}

/** The ways in that are new, as one entry for each kind. */
export function newOpenings(before: Iterable<Opening>, after: Iterable<Opening>): Concern[] {
  const known = new Set(Array.from(before, ([, sentence]) => sentence));
  const added = [...after].filter(([, sentence]) => !known.has(sentence));
  return Array.from(
    groupBy(added, ([kind]) => kind),
    ([kind, members]) => ({
      kind,
      message: unique(members.map(([, sentence]) => sentence)).join(' '),
    }),
  );
}
