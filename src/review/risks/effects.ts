import { goesInDirection, isExcepted, namesField, pathBeside } from '../../catalog/directions';
import { Effect, KindEffects } from '../../catalog/effects';
import { groupBy, memoize, unique } from '../../core/collections';
import { isMap, JsonMap, own, Path, sameJson, valueAt } from '../../core/json';
import { adviceOn, Trigger } from '../../object-kinds';
import { isUnset } from '../../object-kinds/differences';

/** A change of values that one of a kind's effects fits. */
export interface Hit {
  /** An item of a list goes by its name, or else by its position. */
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
  readonly effect: Effect;
}

/** What a kind's effects say of a change of its values. */
export interface Prediction {
  readonly hits: readonly Hit[];
  /** Whether a field is known to reach nothing harmful under these values. */
  isHarmless(path: readonly string[]): boolean;
}

/** One field on both sides. An item of a list may have moved. */
interface Place {
  readonly path: readonly string[];
  readonly sides: readonly [before: Path | undefined, after: Path | undefined];
}

const effectsByPath = memoize(({ changes }: KindEffects) => groupBy(changes, ({ path }) => path));

/** Applies the effects that `import` derived to two sets of effective values. */
export function predict(before: JsonMap, after: JsonMap, effects: KindEffects): Prediction {
  const values = [before, after];
  const hits: Hit[] = [];
  const reaching: Place[] = [];
  for (const [pattern, ofField] of effectsByPath(effects)) {
    const sources = own(effects.inherits, pattern) ?? [];
    for (const place of placesOf(pattern, before, after)) {
      // What applies on one side only belongs to an object that comes or goes, and that is another field's effect.
      const firstOnBothSides = (candidates: readonly Effect[]) => {
        const [old, now] = values.map((side, index) =>
          candidates.find(({ unless }) => !isExcepted(unless, side, place.sides[index] ?? place.path)),
        );
        return now && old;
      };
      if (firstOnBothSides(ofField)) reaching.push(place);
      const [old, now] = place.sides.map((at, index) => at && inherited(values[index], at, sources));
      if (sameJson(old?.value, now?.value)) continue;
      const effect = firstOnBothSides(ofField.filter((each) => goesInDirection(each, old?.value, now?.value)));
      if (!effect) continue;
      // A field that cannot change at all is reported once, where it was edited, and not for each that inherits it.
      const isAnyChange = effect.when === 'changes' || effect.when === 'is-rewritten';
      const source = isAnyChange && old?.from && old.from === now?.from ? old.from : undefined;
      const path = source ? pathBeside(source, place.path).map(String) : place.path;
      hits.push({ path, before: old?.value, after: now?.value, effect });
    }
  }
  const isSource = (path: Path) =>
    Object.values(effects.inherits).some((all) => all.some((each) => namesField(each, path)));
  return {
    hits,
    isHarmless: (path) =>
      isJudged(effects, path) && !isSource(path) && !reaching.some((each) => sameJson(each.path, path)),
  };
}

/** Whether `import` could tell what a change of a field does. */
export function isJudged(effects: KindEffects, path: Path): boolean {
  return [...effects.harmless, ...effectsByPath(effects).keys()].some((pattern) => namesField(pattern, path));
}

/** What will happen, with the rendered object that it befalls. */
export function outcomeOf({ effect, before, after }: Hit): string {
  const { object, field, when, outcome } = effect;
  const target = field
    ? `That changes ${field} of the chart's ${object}.`
    : `The chart then renders one ${object} fewer.`;
  return [target, outcome, adviceOn(when as Trigger, before, after)].filter(Boolean).join(' ');
}

/** A field's value, or else that of the first field that it inherits from and that is set. */
function inherited(values: JsonMap, at: Path, sources: readonly string[]): { value: unknown; from?: string } {
  const candidates = [
    { value: valueAt(values, at) },
    ...sources.map((from) => ({ value: valueAt(values, pathBeside(from, at)), from })),
  ];
  return candidates.find(({ value }) => !isUnset(value)) ?? candidates[candidates.length - 1];
}

/** The fields that a dotted path names. An entry that comes or goes as a whole has no fields to compare. */
function placesOf(pattern: string, before: JsonMap, after: JsonMap): Place[] {
  return pattern.split('.').reduce<Place[]>(
    (places, step) =>
      places.flatMap(({ path, sides: [old, now] }): Place[] => {
        if (!old || !now) return [];
        if (step !== '*')
          return [
            {
              path: [...path, step],
              sides: [
                [...old, step],
                [...now, step],
              ],
            },
          ];
        return pairedEntries(valueAt(before, old), valueAt(after, now)).map(([name, from, to]) => ({
          path: [...path, name],
          sides: [from === undefined ? undefined : [...old, from], to === undefined ? undefined : [...now, to]],
        }));
      }),
    [{ path: [], sides: [[], []] }],
  );
}

type Step = Path[number];

/** The entries of two maps by key, or of two lists by name. Of two items with one name, either may be the one that counts. */
function pairedEntries(...collections: unknown[]): [name: string, before?: Step, after?: Step][] {
  const items = collections.flatMap((each) => (Array.isArray(each) ? each : []));
  const isNamed = items.every((item) => typeof valueAt(item, ['name']) === 'string');
  const [old, now] = collections.map((collection) => {
    const entries: [Step, unknown][] = Array.isArray(collection)
      ? [...collection.entries()]
      : Object.entries(isMap(collection) ? collection : {});
    return groupBy(
      entries.filter(([, entry]) => entry !== null),
      ([step, entry]) => String(typeof step === 'number' && isNamed ? valueAt(entry, ['name']) : step),
    );
  });
  return unique([...old.keys(), ...now.keys()]).flatMap((name) => {
    const [from, to] = [old.get(name) ?? [], now.get(name) ?? []];
    const length = Math.max(from.length, to.length);
    const stepAt = (entries: typeof from, index: number) => (entries[index] ?? entries.at(-1))?.[0];
    return Array.from({ length }, (_, index): [string, Step?, Step?] => [name, stepAt(from, index), stepAt(to, index)]);
  });
}
