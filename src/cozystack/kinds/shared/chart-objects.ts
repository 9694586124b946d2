import { JsonMap, Path, valueAt, withValueAt } from '../../../core/json';
import { Manifest } from '../../../core/manifest';
import { ChartObject } from '../../kind-description';

// Building blocks for `chartObjects`.

/** A field of an object: the value that causes it, and what the chart prints if that is not the value itself. */
export type Field = [field: string | Path, from: string | Path, printed?: unknown];

const pathOf = (path: string | Path) => (typeof path === 'string' ? path.split('.') : path);

/**
 * The part of an object that the chart fills from these values. A field whose value is not given is left out.
 *
 * @example
 * chartObject(values, 'batch/v1', 'CronJob', [['spec.schedule', 'backup.schedule']])
 */
export function chartObject(values: JsonMap, apiVersion: string, kind: string, fields: readonly Field[]): ChartObject {
  // `longestName` and `derivedNames` judge the real names.
  let object: unknown = { apiVersion, kind, metadata: { name: 'any' } };
  for (const [field, from, ...printed] of fields) {
    const value = printed.length > 0 ? printed[0] : valueAt(values, pathOf(from));
    if (value !== undefined) object = withValueAt(object, pathOf(field), value);
  }
  return { object: object as Manifest, origins: fields.map(([field, from]) => [pathOf(field), pathOf(from)]) };
}
