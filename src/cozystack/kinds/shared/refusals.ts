import { isFilledInLater } from '../../../core/ciphertext';
import { isSet } from './values';
import { Refusal } from '../../kind-description';
import { formatPath, JsonMap, Path, valueAt } from '../../../core/json';
import { show } from '../../../core/sensitive';

// Building blocks for mirroring `fail` and `required` in a chart's templates.

/** Each of these keys must be set. */
export function required(values: JsonMap, keys: readonly string[]): Refusal[] {
  return keys.filter((key) => !isSet(values, key)).map((key) => [key.split('.'), `has no ${key}`, 'Set it.']);
}

/** At most one of two keys may be set. */
export function* exclusive(values: JsonMap, key: string, other: string): Iterable<Refusal> {
  if (isSet(values, key) && isSet(values, other)) yield [key.split('.'), `sets both ${key} and ${other}`, 'Keep one.'];
}

/** A value must match a pattern, if it is there. `expected` completes "It must be". */
export function* shaped(values: JsonMap, path: Path, pattern: RegExp, expected: string): Iterable<Refusal> {
  const value = valueAt(values, path);
  if (value === undefined || pattern.test(String(value)) || isFilledInLater(String(value))) return;
  yield [path, `has ${show(value, path)} for ${formatPath(path)}`, `It must be ${expected}.`];
}
