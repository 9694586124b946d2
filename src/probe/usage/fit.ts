import { Knob, Marked, Setting } from './knobs';
import { Formula, Product } from '../../catalog/usage';
import { groupBy } from '../../core/collections';
import { compact } from '../../core/json';
import { casesOf, evaluate, Figure, Inputs } from '../../model/usage/formulas';

/** What one figure came to under one setting. */
export interface Sighting {
  readonly setting: Setting;
  readonly inputs: Marked<Inputs>;
  readonly figures: Marked<Figure>;
}

/** The formula for a figure that no other explains. */
export const UNKNOWN: Formula = { unknown: true };

const FIRST_POSITION = Symbol('first position');

/**
 * A short formula that gives what was seen.
 * @param turned the knobs that were turned
 * @param all the knobs that it may read
 */
export function fitFormula(sightings: readonly Sighting[], turned: readonly Knob[], all: readonly Knob[]): Formula {
  const plain = [...new Set(sightings.flatMap((each) => guessesFor(each, all).map((guess) => JSON.stringify(guess))))];
  return fit(
    sightings,
    turned,
    plain.map((each) => JSON.parse(each)),
  );
}

function fit(sightings: readonly Sighting[], turned: readonly Knob[], guesses: readonly Formula[]): Formula {
  const plainFor = (some: readonly Sighting[]) => guesses.find((guess) => explains(guess, some));
  const plain = plainFor(sightings);
  if (plain !== undefined) return plain;
  const splits = turned
    .map((knob) => {
      const groups = groupBy(sightings, ({ setting }) => (setting.has(knob) ? setting.get(knob) : FIRST_POSITION));
      const settled = [...groups.values()].filter((group) => plainFor(group) !== undefined).flat().length;
      return { knob, groups, settled };
    })
    .filter(({ groups }) => groups.size > 1);
  if (splits.length === 0) return UNKNOWN;
  const { knob, groups } = splits.reduce((best, each) => (each.settled > best.settled ? each : best));
  const rest = turned.filter((each) => each !== knob);
  const [first] = groups.has(FIRST_POSITION) ? [groups.get(FIRST_POSITION) as Sighting[]] : groups.values();
  const otherwise = fit(first, rest, guesses);
  const cases = [...groups]
    .filter(([, group]) => group !== first && !explains(otherwise, group))
    .map(([value, group]) => [casesOf(value)[0], fit(group, rest, guesses)]);
  return cases.length === 0 ? otherwise : { by: knob.pattern, cases: Object.fromEntries(cases), otherwise };
}

function explains(formula: Formula, sightings: readonly Sighting[]): boolean {
  return sightings.every(({ inputs, figures }) =>
    figures.every((figure, render) => isSame(evaluate(formula, inputs[render]), figure)),
  );
}

/** Charts cut a request down to whole bytes. */
function isSame(a: Figure, b: Figure): boolean {
  return a === b || (typeof a === 'number' && typeof b === 'number' && Math.abs(a - b) <= 1e-7 * Math.abs(b));
}

/** The formulas without cases that explain one sighting. */
function guessesFor(sighting: Sighting, knobs: readonly Knob[]): Formula[] {
  const [figure, other] = sighting.figures;
  if (figure === other) return [figure ?? null];
  const named = (...roles: Knob['role'][]) =>
    knobs.filter(({ role }) => roles.includes(role)).map((each) => each.pattern);
  const counts = named('count');
  const products: Product[] = [
    { of: [] },
    ...named('count', 'amount').map((path) => ({ of: [path] })),
    ...named('preset').flatMap((path) => (['cpu', 'memory'] as const).map((preset) => ({ of: [path], preset }))),
    ...counts.flatMap((path, index) => counts.slice(index + 1).map((second) => ({ of: [path, second] }))),
  ];
  const scaled = products.flatMap((product) =>
    ([undefined, 'cpu', 'memory', 'ephemeral-storage'] as const).map((per) => {
      const times = Number((Number(other) / Number(evaluate({ ...product, per }, sighting.inputs[1]))).toPrecision(12));
      // The sizes of presets are multiples of each other, so with a factor any preset would explain any other.
      return compact({ ...product, times: product.preset || times === 1 ? undefined : times, per });
    }),
  );
  return [...named('name').map((text) => ({ text })), ...scaled].filter((guess) => explains(guess, [sighting]));
}
