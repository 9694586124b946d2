import { compact, isMap, mapValues, sameJson, unlessEmpty } from '../../../core/json';

// Conditions for the `when` of a risk. Each takes one value before and after a change.

/** An entry is removed, or set to null. */
export const isRemoved = (before: unknown, after: unknown) =>
  before !== undefined && (after === undefined || after === null);

/** A switch goes from on to off. */
export const turnsOff = (before: unknown, after: unknown) => Boolean(before) && !after;

/** A switch goes from off to on. */
export const turnsOn = (before: unknown, after: unknown) => turnsOff(after, before);

/** A switch changes in either direction. */
export const toggles = (before: unknown, after: unknown) => Boolean(before) !== Boolean(after);

/** A period becomes shorter, or `read` returns NaN for one side, so that it may have. */
export const shortens = (read: (value: unknown) => number) => (before: unknown, after: unknown) =>
  !(read(after) >= read(before));

/** A template prints the value differently. Even `20480Mi` for `20Gi` counts, for objects named by a hash of their text. */
export const printsDifferently = (before: unknown, after: unknown) => !sameJson(spelling(before), spelling(after));

/** A value as a template prints it: an empty value prints the same as a missing one. */
function spelling(value: unknown): unknown {
  if (Array.isArray(value)) return unlessEmpty(value.map(spelling));
  if (isMap(value)) return unlessEmpty(compact(mapValues(value, spelling)));
  return value ? String(value) : undefined;
}
