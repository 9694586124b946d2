import { isMap, JsonMap, own, Path, setOwn } from './json';

/** Lays maps over each other. Maps merge; anything else replaces what was there, and `null` stays as a value. */
export function overlay(...layers: readonly (object | undefined)[]): JsonMap {
  const result: JsonMap = {};
  for (const layer of layers) {
    for (const [key, value] of Object.entries(layer ?? {})) {
      if (value === undefined) continue;
      const below = own(result, key);
      setOwn(result, key, isMap(value) ? overlay(isMap(below) ? below : undefined, value) : value);
    }
  }
  return result;
}

/**
 * The values that a chart's templates see, as Helm 4.1 computes them. A `null` removes its key inside any map that
 * the chart's defaults have; at the top level it removes only a key that has a default, and elsewhere it stays.
 */
export function coalesce(defaults: JsonMap, values: JsonMap, nested = false): JsonMap {
  const result = { ...defaults };
  for (const key of Object.keys(values)) {
    const [value, fallback] = [values[key], own(defaults, key)];
    if (value === undefined) continue;
    if (value === null && (nested || fallback !== undefined)) delete result[key];
    else setOwn(result, key, isMap(value) && isMap(fallback) ? coalesce(fallback, value, true) : value);
  }
  return result;
}

/** The paths at which both values set something, so that two writers would contend for it. */
export function overlappingPaths(a: unknown, b: unknown, path: Path = []): Path[] {
  if (a === undefined || b === undefined) return [];
  if (!isMap(a) || !isMap(b)) return [path];
  return Object.keys(a).flatMap((key) => overlappingPaths(a[key], own(b, key), [...path, key]));
}
