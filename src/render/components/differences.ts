import { isMap, own, Path } from '../../core/json';

/** The paths at which two values differ. */
export function differingPaths(a: unknown, b: unknown, path: Path = []): Path[] {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, index) => differingPaths(item, b[index], [...path, index]));
  if (!isMap(a) || !isMap(b)) return a === b ? [] : [path];
  return Object.keys({ ...a, ...b }).flatMap((key) => differingPaths(own(a, key), own(b, key), [...path, key]));
}
