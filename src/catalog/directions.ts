import { ANY_VALUE, Direction, Effect, Exceptions, State } from './effects';
import { isMap, Path, sameJson, valueAt } from '../core/json';
import { isTriggered, Trigger } from '../object-kinds';
import { isUnset } from '../object-kinds/differences';
import { parseQuantity } from '../core/quantity';

type Test = (before: unknown, after: unknown) => boolean;

/** Templates read what is missing as off, and print a number as they print its text. */
const OF_VALUES: Partial<Record<Direction, Test>> = {
  comes: (old, now) => isEmpty(old) && !isEmpty(now),
  'turns-on': (old, now) => !old && Boolean(now),
  'turns-off': (old, now) => Boolean(old) && !now,
  'count-rises': (old, now) => Number(now) > Number(old),
  'count-is-or-was-one': (old, now) => (Number(old) === 1) !== (Number(now) === 1),
  changes: (old, now) => isRewritten(old, now) && !isSameQuantity(old, now),
  // An object that is named by a hash of its text changes even from `20Gi` to `20480Mi`.
  'is-rewritten': isRewritten,
  'is-reordered': isReordered,
};

/** Whether the change from one value to another is the one that an effect names. */
export function goesInDirection({ when, steps }: Pick<Effect, 'when' | 'steps'>, before: unknown, after: unknown) {
  if (when === 'steps') return steps?.some((step) => sameJson(step, [before ?? null, after ?? null])) ?? false;
  return OF_VALUES[when]?.(before, after) ?? isTriggered(when as Trigger, before, after);
}

/** A value as conditions tell it from others. */
export function stateOf(value: unknown): State {
  return typeof value === 'number' && value > 1 ? 'several' : ((value ?? null) as State);
}

/**
 * Whether other values keep something from happening.
 * @param at the field that it is about. An exception within the same entry is read from that entry.
 */
export function isExcepted(exceptions: Exceptions = {}, values: unknown, at: Path): boolean {
  return Object.entries(exceptions).some(([path, states]) => {
    const value = valueAt(values, pathBeside(path, at));
    return states.includes(stateOf(value)) || (states.includes(ANY_VALUE) && !isUnset(value));
  });
}

/** A dotted path, with the entries of another path in place of its `*`. */
export function pathBeside(pattern: string, at: Path): Path {
  return pattern.split('.').map((step, index) => (step === '*' ? at[index] : step));
}

/** Whether a dotted path names a field. */
export function namesField(pattern: string, path: Path): boolean {
  const steps = pattern.split('.');
  return steps.length === path.length && steps.every((step, index) => step === '*' || step === String(path[index]));
}

function isEmpty(value: unknown): boolean {
  return isUnset(value) || (isMap(value) && Object.keys(value).length === 0);
}

function isRewritten(before: unknown, after: unknown): boolean {
  const [old, now] = [before, after].map((value) =>
    isUnset(value) ? '' : typeof value === 'object' ? value : String(value),
  );
  return !sameJson(old, now);
}

function isSameQuantity(before: unknown, after: unknown): boolean {
  const [old, now] = [before, after].map(parseQuantity);
  // Without a unit, 1.10 may be a version that differs from 1.1.
  return old !== undefined && old === now && /[a-z]$/im.test(`${before}\n${after}`);
}

function isReordered(before: unknown, after: unknown): boolean {
  const [old, now] = [before, after].map((list) =>
    (Array.isArray(list) ? list : []).map((item) => JSON.stringify(valueAt(item, ['name']) ?? item)),
  );
  return old.some((item, index) => now.includes(item) && now[index] !== item);
}
