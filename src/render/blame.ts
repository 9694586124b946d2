import { isMap, JsonMap, Path, sameJson, valueAt } from '../core/json';
import { Difference, partsOf } from '../object-kinds/differences';

/** What became of a fault in a render with other values. It is `unknown` where something else failed first. */
export type Trial = 'gone' | 'persists' | 'unknown';

/** Each trial runs Helm. Halving needs about one for each doubling of the number of values. */
const MOST_TRIALS = 24;

/**
 * The value that causes a fault, found by taking values back by halves. Undefined where the fault is there without any.
 * @param earlier what the values are taken back to
 * @param attempt renders with these values
 */
export async function blameValue(
  earlier: JsonMap,
  values: JsonMap,
  attempt: (values: JsonMap) => Promise<Trial>,
): Promise<Difference | undefined> {
  const root: Difference = { path: [], before: earlier, after: values };
  let trials = 0;
  const without = (...parts: (readonly Difference[])[]) =>
    ++trials > MOST_TRIALS ? 'unknown' : attempt(takenBack(root, parts.flat()) as JsonMap);

  /** @param back what is taken back already, because the fault is there without it */
  const inside = async (field: Difference, back: readonly Difference[]): Promise<Difference | undefined> => {
    const parts = changedParts(field);
    if (parts.length === 0 || (await without(back, parts)) === 'persists') return undefined;
    return among(parts, back);
  };
  const among = async (parts: readonly Difference[], back: readonly Difference[]): Promise<Difference | undefined> => {
    if (parts.length === 1) return (await inside(parts[0], back)) ?? parts[0];
    const [first, second] = [parts.slice(0, parts.length >> 1), parts.slice(parts.length >> 1)];
    const withoutFirst = await without(back, first);
    if (withoutFirst === 'gone') return among(first, back);
    if (withoutFirst === 'persists') return among(second, [...back, ...first]);
    const withoutSecond = await without(back, second);
    return withoutSecond === 'unknown' ? undefined : among(withoutSecond === 'gone' ? second : first, back);
  };
  return inside(root, []);
}

function changedParts(field: Difference): Difference[] {
  const isContainer = isMap(field.after) || Array.isArray(field.after);
  return isContainer ? partsOf(field).filter(({ before, after }) => !sameJson(before, after)) : [];
}

function takenBack(field: Difference, back: readonly Difference[]): unknown {
  const below = back.filter(({ path }) => field.path.every((step, index) => step === path[index]));
  if (below.length === 0) return field.after;
  if (below.some(({ path }) => path.length === field.path.length)) return field.before;
  const entries = partsOf(field)
    .map((part) => [part.path.at(-1), takenBack(part, below)] as const)
    .filter(([, value]) => value !== undefined);
  return Array.isArray(field.after) ? entries.map(([, value]) => value) : Object.fromEntries(entries);
}

/** A path with positions in place of the names of a list's items. */
export function withPositions(values: unknown, [step, ...rest]: readonly string[]): Path {
  if (step === undefined) return [];
  const named = Array.isArray(values) ? values.findIndex((item) => String(valueAt(item, ['name'])) === step) : -1;
  const key = named >= 0 ? named : Array.isArray(values) ? Number(step) : step;
  return [key, ...withPositions(valueAt(values, [key]), rest)];
}

/** The value that Helm's own error names, where it is among these: Helm 4 and Helm 3 name one that fails the chart's schema. */
export function valueNamedIn(error: string, values: JsonMap): Path | undefined {
  const paths = [
    ...Array.from(error.matchAll(/- at '\/([^']+)':/g), ([, pointer]) => pointer.split('/')),
    ...Array.from(error.matchAll(/ - ([\w.-]+): /g), ([, dotted]) => dotted.split('.')),
    ...Array.from(error.matchAll(/ at <\$?\.Values\.([\w.]+)>/g), ([, dotted]) => dotted.split('.')),
  ];
  return paths.map((path) => withPositions(values, path)).find((path) => valueAt(values, path) !== undefined);
}
