import { Field, governs, hasPlaceFor, withField } from './fields';
import { isChoice, isCount } from './samples';
import { isExcepted, stateOf } from '../catalog/directions';
import { ANY_VALUE, Exceptions, State } from '../catalog/effects';
import { JsonMap, valueAt } from '../core/json';

/** Some values with one switch, choice or count in another state. */
export interface Flip {
  readonly field: Field;
  readonly value: unknown;
  readonly values: JsonMap;
}

/** Something that happens to one field under some values and not under others. */
export interface Observation {
  readonly field: Field;
  /** Undefined where the chart fails, which shows nothing. */
  holds(values: JsonMap): Promise<boolean | undefined>;
  /** Whether other values differ from these in a way that could matter. It saves most of the renders. */
  mayDiffer(values: JsonMap, other: JsonMap): Promise<boolean>;
  /** Optional fields that may prevent it by having any value. */
  readonly rivals?: readonly Field[];
}

/** Each way to put one switch, choice or count of some values into another state. */
export function flipsOf(fields: readonly Field[], values: JsonMap): Flip[] {
  return fields.flatMap((field) => {
    const { role, schema, samples, path } = field;
    if (role !== 'value' || !(isChoice(schema) || isCount(schema)) || !hasPlaceFor(field, values)) return [];
    const byState = new Map(samples.map((value) => [stateOf(value), value]));
    byState.delete(stateOf(valueAt(values, path)));
    return Array.from(byState.values(), (value) => ({ field, value, values: withField(values, path, value) }));
  });
}

/**
 * Finds the conditions of an observation. It holds where at least one of the results makes no exception.
 * @param starts the values to look at. Under the first ones it is known to hold.
 * @param gates the fields that decide which objects there are, and so may lift an exception that another field makes
 */
export async function exceptionsOf(
  observation: Observation,
  starts: readonly JsonMap[],
  fields: readonly Field[],
  gates: readonly Field[],
): Promise<Exceptions[]> {
  const { field, holds, mayDiffer, rivals = [] } = observation;
  const [governing, lifting, overriding] = [fields, gates, rivals].map((list) =>
    list.filter((each) => governs(each, field)),
  );
  const found: Exceptions[] = [];
  let candidates = starts.filter((values) => hasPlaceFor(field, values));
  while (candidates.length > 0) {
    const [values] = candidates;
    const stoppers = await filterAsync(
      flipsOf(governing, values),
      async (flip) => (await mayDiffer(values, flip.values)) && (await holds(flip.values)) === false,
    );
    const exceptions: Record<string, State[]> = {};
    for (const flip of stoppers) (exceptions[flip.field.pattern] ??= []).push(stateOf(flip.value));
    const isOverriding = async ({ path, samples }: Field) =>
      (await holds(withField(values, path, samples[0]))) === false;
    for (const rival of await filterAsync(overriding, isOverriding)) exceptions[rival.pattern] = [ANY_VALUE];
    found.push(exceptions);
    const further = stoppers.flatMap((flip) => flipsOf(lifting, flip.values).map((each) => each.values));
    const unexplained = [...candidates.slice(1), ...further].filter((each) =>
      found.every((known) => isExcepted(known, each, field.path)),
    );
    candidates = await filterAsync(unexplained, async (each) => (await holds(each)) === true);
  }
  return found;
}

/** The fields that make a test fail, found by trying them in ever smaller groups. */
export async function culpritsAmong<T>(
  fields: readonly T[],
  fails: (group: readonly T[]) => Promise<boolean>,
): Promise<T[]> {
  if (fields.length === 0 || !(await fails(fields))) return [];
  if (fields.length === 1) return [...fields];
  // Each round starts Helm again, so few wide rounds cost less than many narrow ones.
  const size = fields.length <= 8 ? 1 : Math.ceil(Math.sqrt(fields.length));
  const groups = Array.from({ length: Math.ceil(fields.length / size) }, (_, index) =>
    fields.slice(index * size, (index + 1) * size),
  );
  return (await Promise.all(groups.map((group) => culpritsAmong(group, fails)))).flat();
}

/** Tests all items at once, so that their renders share one run of Helm. */
export async function filterAsync<T>(items: readonly T[], test: (item: T) => Promise<boolean>): Promise<T[]> {
  const results = await Promise.all(items.map(test));
  return items.filter((_, index) => results[index]);
}
