import { unique } from '../core/collections';
import { isMap, sameJson, valueAt } from '../core/json';
import { parseQuantity } from '../core/quantity';

/** The two values of one field. */
export interface Difference {
  readonly path: readonly string[];
  readonly before: unknown;
  readonly after: unknown;
}

/** The value that a field has while it is unset. */
export type Defaults = (path: readonly string[]) => unknown;

/** The keys by which operators tell a list's items apart. */
const ITEM_KEYS = ['name', 'component', 'id'];
const QUANTITY_KEY = /^(?:cpu|memory|storage|size|ephemeral-storage|sizeLimit)$|[a-z]Size$/;

/** Whether Go reads a value as it reads a missing one. */
export function isUnset(value: unknown): boolean {
  return value === undefined || value === null || value === '' || (Array.isArray(value) && value.length === 0);
}

/** Whether a path is the one that a dotted pattern names, or lies under it. */
export function isWithin(path: readonly string[], pattern: string): boolean {
  const steps = pattern.split('.');
  return steps.length <= path.length && steps.every((step, index) => step === '*' || step === path[index]);
}

/** The fields one level down. */
export function partsOf({ path, before, after }: Difference): Difference[] {
  const lists = [before, after].map((value) => (Array.isArray(value) ? value : []));
  const itemKey = ITEM_KEYS.find((key) => lists.every((list) => hasDistinct(list, key)));
  const [old, now] = [before, after].map((value) => {
    if (!Array.isArray(value)) return new Map(isMap(value) ? Object.entries(value) : []);
    return new Map(value.map((item, index) => [String(itemKey ? item[itemKey] : index), item]));
  });
  // Identifiers name an item by its position unless it has a name, whichever key pairs it.
  const stepOf = (key: string) =>
    itemKey === 'name' || !lists.flat().length ? key : String([...(old.has(key) ? old : now).keys()].indexOf(key));
  return unique([...old.keys(), ...now.keys()]).map((key) => ({
    path: [...path, stepOf(key)],
    before: old.get(key),
    after: now.get(key),
  }));
}

function hasDistinct(list: readonly unknown[], key: string): boolean {
  const values = list.map((item) => valueAt(item, [key]));
  return values.every((value) => ['string', 'number'].includes(typeof value)) && new Set(values).size === list.length;
}

/** The fields that a dotted pattern names. An item that comes or goes as a whole has no fields to compare. */
export function fieldsAt(root: Difference, pattern: string): Difference[] {
  const descend = (fields: Difference[], step: string, index: number, steps: string[]) =>
    fields.flatMap((field) => {
      if (step !== '*') {
        const [before, after] = [field.before, field.after].map((value) => valueAt(value, [step]));
        return [{ path: [...field.path, step], before, after }];
      }
      return partsOf(field).filter((part) => index === steps.length - 1 || ![part.before, part.after].some(isUnset));
    });
  return pattern.split('.').reduce(descend, [root]);
}

/** A field with its default in place of each unset value. */
export function withDefault(field: Difference, defaults: Defaults): Difference {
  const [before, after] = [field.before, field.after].map((value) => (isUnset(value) ? defaults(field.path) : value));
  return { path: field.path, before, after };
}

/** The innermost values in a field that differ in meaning. `1Gi` is `1024Mi`, and an empty map is a missing one. */
export function differencesIn(field: Difference, defaults: Defaults = () => undefined): Difference[] {
  const { path, before, after } = withDefault(field, defaults);
  if (sameJson(before, after)) return [];
  const containers = [before, after].filter((value) => isMap(value) || Array.isArray(value));
  if (containers.length === 0) {
    const [old, now] = QUANTITY_KEY.test(path.at(-1) ?? '') ? [before, after].map(parseQuantity) : [];
    return old !== undefined && old === now ? [] : [{ path, before, after }];
  }
  const inner = partsOf({ path, before, after }).flatMap((part) => differencesIn(part, defaults));
  if (containers.length === 2 && inner.length > 0) return inner;
  const isScalarOnOneSide = containers.length === 1 && ![before, after].some(isUnset);
  return inner.length > 0 || isScalarOnOneSide || isReordered(before, after) ? [{ path, before, after }] : [];
}

function isReordered(before: unknown, after: unknown): boolean {
  if (!Array.isArray(before) || !Array.isArray(after)) return false;
  return before.some((item, index) => valueAt(item, ['name']) !== valueAt(after[index], ['name']));
}
