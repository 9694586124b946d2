import { hideInKey } from './secrets/text';

/** A map as JSON and YAML have it. */
export type JsonMap = Record<string, unknown>;

/** The keys and list indexes that lead to a value. */
export type Path = readonly (string | number)[];

/** Whether a value is a plain map, and so not a list, a cdk8s `Lazy` or another class instance. */
export function isMap(value: unknown): value is JsonMap {
  if (typeof value !== 'object' || value === null) return false;
  const prototype = Object.getPrototypeOf(value);
  // A map from another realm, such as a jest sandbox, has another Object.prototype.
  return prototype === Object.prototype || prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** Reads a key that a user chose: `constructor` must not find what every object inherits. */
export function own<T>(map: Readonly<Record<string, T>> | undefined, key: string): T | undefined {
  return map && Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Writes a key that a user chose: plain assignment would swallow `__proto__`. */
export function setOwn(map: JsonMap, key: string, value: unknown): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

/** The value at a path, if the path leads anywhere. */
export function valueAt(root: unknown, path: Path): unknown {
  let value = root;
  for (const step of path) {
    if (!isMap(value) && !Array.isArray(value)) return undefined;
    value = own(value as JsonMap, String(step));
  }
  return value;
}

/** The map at a path, or an empty one. */
export function mapAt(root: unknown, path: Path): JsonMap {
  const value = valueAt(root, path);
  return isMap(value) ? value : {};
}

/** The list at a path, or an empty one. */
export function listAt(root: unknown, path: Path): unknown[] {
  const value = valueAt(root, path);
  return Array.isArray(value) ? value : [];
}

/** A copy with a value at a path. Maps and lists on the way are created, and a list is filled up with nulls. */
export function withValueAt(root: unknown, [step, ...rest]: Path, value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === 'number') {
    const list = Array.isArray(root) ? root : [];
    return Array.from({ length: Math.max(list.length, step + 1) }, (_, index) =>
      index === step ? withValueAt(list[index], rest, value) : (list[index] ?? null),
    );
  }
  const map = isMap(root) ? { ...root } : {};
  setOwn(map, step, withValueAt(own(map, step), rest, value));
  return map;
}

/** A copy without the value at a path, which must exist. Later items of a list move up. */
export function withoutValueAt(root: unknown, path: Path): unknown {
  const [last, above] = [path.at(-1), path.slice(0, -1)];
  const parent = valueAt(root, above);
  const rest = Array.isArray(parent)
    ? parent.filter((_, index) => index !== last)
    : Object.fromEntries(Object.entries(mapAt(root, above)).filter(([key]) => key !== last));
  return withValueAt(root, above, rest);
}

/** Nests a value under a path of map keys. */
export function nest(path: readonly string[], value: unknown): JsonMap {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as JsonMap;
}

/** A copy with every value transformed. */
export function mapValues<T, U>(map: Readonly<Record<string, T>>, change: (value: T, key: string) => U) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)])) as Record<string, U>;
}

/** A map's keys in order. Most are so already, and seeing that is far quicker than sorting. */
export function sortedKeys(map: object): string[] {
  const keys = Object.keys(map);
  return keys.every((key, index) => index === 0 || keys[index - 1] < key) ? keys : keys.sort();
}

/** A copy without the keys whose value is undefined. */
export function compact<T extends object>(map: T): T {
  const result: JsonMap = {};
  for (const key of Object.keys(map)) {
    const value = (map as JsonMap)[key];
    if (value !== undefined) setOwn(result, key, value);
  }
  return result as T;
}

/** The list, map or text itself, or undefined where it holds nothing: for fields that are omitted when empty. */
export function unlessEmpty<T extends object | string>(value: T | undefined | null): T | undefined {
  if (value === undefined || value === null) return undefined;
  for (const _ in Object(value)) return value;
  return undefined;
}

/** Calls back for a value and for everything inside it. The path is reused, so copy it to keep it. */
export function visit(root: unknown, callback: (value: unknown, path: Path) => void): void {
  const path: (string | number)[] = [];
  const walk = (value: unknown): void => {
    callback(value, path);
    if (typeof value !== 'object' || value === null) return;
    if (Array.isArray(value)) value.forEach(walkAt);
    else for (const key in value) walkAt((value as JsonMap)[key], key);
  };
  const walkAt = (value: unknown, step: string | number) => {
    path.push(step);
    walk(value);
    path.pop();
  };
  walk(root);
}

/** Whether two JSON values are equal, whatever the order of their keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (Array.isArray(a) && Array.isArray(b)) return a.length === b.length && a.every((v, i) => sameJson(v, b[i]));
  if (!isMap(a) || !isMap(b)) return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => sameJson(a[key], own(b, key)));
}

/** The paths at which two values differ. */
export function differingPaths(a: unknown, b: unknown, path: Path = []): Path[] {
  if (Array.isArray(a) && Array.isArray(b) && a.length === b.length)
    return a.flatMap((item, index) => differingPaths(item, b[index], [...path, index]));
  if (!isMap(a) || !isMap(b)) return a === b ? [] : [path];
  return Object.keys({ ...a, ...b }).flatMap((key) => differingPaths(own(a, key), own(b, key), [...path, key]));
}

/** A path as people write it: `nodeGroups.md0.roles[0]`. */
export function formatPath(path: Path): string {
  const format = (step: string | number, index: number) => {
    if (typeof step === 'number') return `[${step}]`;
    // No credential is a short word, and nearly every key is.
    const key = /^[\w-]{1,20}$/.test(step) ? step : hideInKey(step);
    if (!/^[\w-]+$/.test(key)) return `[${JSON.stringify(key)}]`;
    return index === 0 ? key : `.${key}`;
  };
  return path.map(format).join('');
}

/** Reads a path as `formatPath` writes it. Returns nothing for text that is not one. */
export function parsePath(text: string): Path | undefined {
  const steps = [...`.${text}`.replace(/^\.\[/, '[').matchAll(/\.([^.[\]]+)|\[(\d+|"(?:[^"\\]|\\["\\])*")\]|$/gy)];
  if (steps.pop()?.[0] !== '') return undefined;
  return steps.map(([, key, literal]) => key ?? JSON.parse(literal));
}
