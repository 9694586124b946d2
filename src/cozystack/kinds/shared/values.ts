import { JsonMap, Path, unlessEmpty, valueAt } from '../../../core/json';

/** Whether a template's `if` is true for a key such as `backup.enabled`. An empty map or list is false. */
export function isSet(values: JsonMap, key: string): boolean {
  const value = valueAt(values, key.split('.'));
  return Boolean(typeof value === 'object' ? unlessEmpty(value) : value);
}

/** The host that a key such as `host` gives, if it is set, for `publishedHosts`. `prefix` is what the chart puts before it. */
export function hostAt(values: JsonMap, key: string, prefix = ''): [Path, string][] {
  const path = key.split('.');
  return isSet(values, key) ? [[path, `${prefix}${valueAt(values, path)}`]] : [];
}
