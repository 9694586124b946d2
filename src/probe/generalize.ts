import { Field } from './fields';
import { isChoice } from './samples';
import { goesInDirection } from '../catalog/directions';
import { Direction, Effect, State } from '../catalog/effects';
import { groupBy, unique } from '../core/collections';
import { Harm } from '../object-kinds';
import { isUnset } from '../object-kinds/differences';

/** A change of one field from one value to another, with the harms that the table sees in the rendered objects. */
export interface Trial {
  readonly before: unknown;
  readonly after: unknown;
  readonly harms: readonly Harm[];
}

/** A way of changing a field that is harmful, with one change that shows it. */
export interface Finding extends Pick<Effect, 'path' | 'when' | 'steps'> {
  readonly harm: Harm;
  readonly witness: Trial;
}

type Way = Pick<Effect, 'when' | 'steps'>;

const ANY_CHANGE: readonly Direction[] = ['changes', 'is-rewritten'];

/** Says which ways of changing a field explain its trials. Where none fits exactly, it takes one that says too much. */
export function findingsOf(field: Field, trials: readonly Trial[]): Finding[] {
  if (field.role === 'entries') return entryFindings(field, trials);
  const seen = trials.flatMap((trial) => trial.harms.map((harm) => ({ trial, harm })));
  return [...groupBy(seen, ({ harm }) => `${harm.kind} ${harm.when} ${harm.outcome}`).values()].flatMap((group) => {
    const [{ harm }] = group;
    const harmful = unique(group.map(({ trial }) => trial));
    return waysOf(field, harm, harmful, trials).map((way) => {
      // A count of 0 and an unset value are special cases in many charts, and would show the wrong conditions.
      const shown = harmful.filter((trial) => fits(way, trial));
      const witness = shown.filter(({ before, after }) => before && after).at(-1) ?? shown[0];
      return { ...way, path: field.pattern, harm, witness };
    });
  });
}

function waysOf({ schema }: Field, harm: Harm, harmful: readonly Trial[], trials: readonly Trial[]): Way[] {
  const isDirected = !['changes', 'changes-once-set', 'comes-or-goes', 'goes', 'turns-off'].includes(harm.when);
  const isNumber = schema.type === 'integer' || schema.type === 'number';
  const directions: Direction[] = [
    ...(schema.type === 'boolean' ? (['turns-off', 'turns-on'] as const) : []),
    ...(isDirected && schema.type !== 'boolean' ? [harm.when] : []),
    ...(harm.kind === 'shrink' && !isNumber && !isChoice(schema) ? (['size-falls'] as const) : []),
    ...(isNumber ? (['count-reaches-zero', 'count-falls', 'count-rises', 'count-is-or-was-one'] as const) : []),
    // A chart may turn a period into a number, such as that of the backups to keep.
    ...(isDirected && schema.type === 'string' ? (['retention-falls'] as const) : []),
    ...ANY_CHANGE,
  ];
  const ways = directions.map((when) => ({ when }));
  const isExact = (way: Way) => trials.every((trial) => trial.harms.length > 0 || !fits(way, trial));
  if (isChoice(schema)) {
    const exact = ways.find((way) => isExact(way) && harmful.every((trial) => fits(way, trial)));
    const steps = harmful.map(({ before, after }) => [before ?? null, after ?? null] as [State, State]);
    // A wider way would lend this harm's words to the changes that only have another harm.
    const isOwn = exact && trials.every((trial) => harmful.includes(trial) || !fits(exact, trial));
    return [isOwn ? exact : { when: 'steps', steps }];
  }
  const betweenValues = harmful.filter(({ before, after }) => !isUnset(before) && !isUnset(after));
  const covering = betweenValues.length > 0 ? ways.filter((way) => betweenValues.every((each) => fits(way, each))) : [];
  const chosen = covering.find((way) => !ANY_CHANGE.includes(way.when) && isExact(way)) ?? covering[0];
  const rest = harmful.filter((trial) => !chosen || !fits(chosen, trial));
  const ofUnset = (['goes', 'comes'] as const).map((when) => ({ when }));
  return [...(chosen ? [chosen] : []), ...ofUnset.filter((way) => rest.some((trial) => fits(way, trial)))];
}

function fits(way: Way, { before, after }: Trial): boolean {
  return goesInDirection(way, before, after);
}

/** A renamed entry is one that goes and one that comes. */
function entryFindings({ pattern, samples }: Field, trials: readonly Trial[]): Finding[] {
  const [none, first, both, second, reversed] = samples;
  const finding = (path: string, when: Direction, ...changes: unknown[][]): Finding[] => {
    const witness = changes
      .map(([before, after]) => trials.find((trial) => trial.before === before && trial.after === after))
      .find((trial) => trial?.harms.length);
    // The loss of an object says more than what follows from it in the others.
    const harm = witness?.harms.find((each) => each.when === 'goes') ?? witness?.harms[0];
    return witness && harm ? [{ path, when, harm, witness }] : [];
  };
  const comes = finding(`${pattern}.*`, 'comes-or-goes', [first, both]);
  return [
    ...finding(`${pattern}.*`, 'goes', [both, first], [first, none], [both, second]),
    ...(comes.length > 0 ? comes : finding(pattern, 'comes', [none, first])),
    ...finding(pattern, 'is-reordered', [both, reversed]),
  ];
}
