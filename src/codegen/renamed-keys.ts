import { isMap, mapValues } from '../core/json';

/** A key that jsii refuses, and so has another name as a property. */
export interface RenamedKey {
  /** The properties that lead to it, and last its own. Null stands for every item or entry. */
  readonly path: readonly (string | null)[];
  /** The key as the chart spells it. */
  readonly key: string;
}

/** Typed props as the chart spells them. Inner keys must come before outer ones, as `emitInterfaces` lists them. */
export function restoreKeys<T>(props: T, renamed: readonly RenamedKey[]): T {
  return renamed.reduce<unknown>((value, { path, key }) => restore(value, path, key), props) as T;
}

function restore(value: unknown, [step, ...rest]: RenamedKey['path'], key: string): unknown {
  if (Array.isArray(value)) return step === null ? value.map((item) => restore(item, rest, key)) : value;
  if (!isMap(value)) return value;
  if (rest.length > 0)
    return mapValues(value, (inner, name) => (step === null || name === step ? restore(inner, rest, key) : inner));
  return Object.fromEntries(Object.entries(value).map(([name, inner]) => [name === step ? key : name, inner]));
}
