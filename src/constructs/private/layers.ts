import { Lazy } from 'cdk8s';
import { isMap, JsonMap, setOwn, valueAt } from '../../core/json';
import { overlay } from '../../core/merge';

/** A cdk8s `Lazy`, or a token with a method `resolve`. */
function isLazy(value: unknown): value is Lazy | { resolve(): unknown } {
  return value instanceof Lazy || typeof (value as { resolve?: unknown } | undefined)?.resolve === 'function';
}

function copy(value: unknown, ofLazy: (lazy: Lazy | { resolve(): unknown }) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  if (isLazy(value)) return ofLazy(value);
  if (Array.isArray(value)) return value.map((item) => copy(item, ofLazy));
  if (!isMap(value)) return value;
  const map: JsonMap = {};
  for (const key of Object.keys(value)) setOwn(map, key, copy(value[key], ofLazy));
  return map;
}

/** A copy that the caller's later changes to its own object cannot reach. Lazy parts stay lazy. */
export function snapshot<T>(value: T): T {
  return copy(value, (lazy) => lazy) as T;
}

/** A copy with the lazy parts produced. Maps can be merged only then: a lazy one would replace the others whole. */
export function resolveLazy<T>(value: T): T {
  return copy(value, (lazy) => resolveLazy(unwrapLazy(lazy))) as T;
}

/** What is at a path, with only those lazy parts produced that lie on the way or inside it. */
export function resolveLazyAt(value: unknown, path: readonly string[]): unknown {
  return resolveLazy(path.reduce((outer, key) => valueAt(unwrapLazy(outer), [key]), value));
}

function unwrapLazy(value: unknown): unknown {
  return isLazy(value) ? unwrapLazy(value instanceof Lazy ? value.produce() : value.resolve()) : value;
}

/** A copy without the lazy parts, for what must be decided before they are ready. */
export function withoutLazy<T>(value: T): T {
  return copy(value, () => undefined) as T;
}

/** What a function makes of a value. Where any part of the value is lazy, so is the result. */
export function derivedFrom<T, U>(value: T, derive: (plain: T) => U): U {
  return holdsLazy(value) ? Lazy.any({ produce: () => derive(resolveLazy(value)) }) : derive(value);
}

/** Lays maps over each other, lazily where they have lazy parts. */
export function layered(...layers: readonly (object | undefined)[]): JsonMap {
  return derivedFrom(layers, (plain) => overlay(...plain));
}

/** Whether a value is lazy, or has a lazy part in its maps and lists. */
export function holdsLazy(value: unknown): boolean {
  return isLazy(value) || ((Array.isArray(value) || isMap(value)) && Object.values(value).some(holdsLazy));
}
