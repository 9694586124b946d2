import { ChangeRule, Refusal, Trigger } from './types';
import { isFilledInLater } from '../core/ciphertext';
import { isMap, listAt, mapAt, Path, valueAt } from '../core/json';
import { Manifest } from '../core/manifest';
import { isDnsLabel } from '../core/names';
import { parseQuantity } from '../core/quantity';

/** The source of a row that comes from the CustomResourceDefinition that Cozystack ships. */
export const CRD = 'CRD';

/** Dotted paths under `spec`, from a list that spaces separate. */
export function spec(fields: string): string[] {
  return fields.split(' ').map((field) => `spec.${field}`);
}

/** Fields whose change the API server or a webhook rejects. */
export function immutable(fields: readonly string[], source: string, more: Partial<ChangeRule> = {}): ChangeRule {
  const outcome = 'The field cannot change once the object exists, so the update is rejected.';
  return { fields, when: 'changes', kind: 'immutable', outcome, source, isRejected: true, ...more };
}

/** The sizes of volumes, where a smaller one is rejected. */
export function shrinkRejected(fields: readonly string[], source: string): ChangeRule {
  const outcome = 'A volume cannot shrink, so the update is rejected.';
  return { fields, when: 'size-falls', kind: 'shrink', outcome, source, isRejected: true };
}

/** The sizes of volumes, where a smaller one is accepted and never takes effect. */
export function shrinkIgnored(fields: readonly string[], source?: string): ChangeRule {
  const outcome = 'A volume cannot shrink: the change fails, or is ignored.';
  return { fields, when: 'size-falls', kind: 'shrink', outcome, source };
}

/** The version of a server that nothing keeps from starting on a newer one's files. */
export function olderServer(fields: readonly string[], server: string, when: Trigger = 'minor-falls'): ChangeRule {
  return {
    fields,
    when,
    kind: 'downgrade',
    outcome: `An older ${server} may not read the data that a newer one wrote.`,
  };
}

/** The number of servers that each have all of the data, so that only the last one matters. */
export function lastServer(fields: readonly string[]): ChangeRule {
  return { fields, when: 'count-reaches-zero', kind: 'shrink', outcome: 'No server is left to serve the data.' };
}

/** Whether Flux substitutes or decrypts the value at a path, so that no other field can be compared with it. */
export function isUnknownAt(object: unknown, path: Path): boolean {
  const value = valueAt(object, path);
  return typeof value === 'string' && isFilledInLater(value);
}

/** The number at a dotted path. One that Flux fills in is NaN, which is neither above nor below any other. */
export function numberAt(object: unknown, field: string): number | undefined {
  const value = valueAt(object, field.split('.'));
  if (typeof value === 'number') return value;
  return isUnknownAt(object, field.split('.')) ? NaN : undefined;
}

/** The maps of a list, each with its path. */
export function itemsAt(object: Manifest, path: Path): { item: Record<string, unknown>; path: Path }[] {
  return listAt(object, path).flatMap((item, index) => (isMap(item) ? [{ item, path: [...path, index] }] : []));
}

/** One refusal where a condition holds. */
export function refuseIf(condition: unknown, field: string | Path, problem: string, next: string): Refusal[] {
  return condition ? [{ path: typeof field === 'string' ? field.split('.') : field, problem, next }] : [];
}

/** Refuses a name that is longer than a limit. */
export function longName({ kind, metadata: { name } }: Manifest, limit: number): Refusal[] {
  const problem = `The name has ${name.length} characters, and a ${kind} takes at most ${limit}.`;
  return refuseIf(name.length > limit, 'metadata.name', problem, 'Choose a shorter name.');
}

/** Refuses a name that is no RFC 1035 label. */
export function nameUnfitForService({ kind, metadata: { name } }: Manifest): Refusal[] {
  const problem = `"${name}" cannot be the name of a ${kind}.`;
  const next = 'Begin with a letter, and use at most 63 lower-case letters, digits and hyphens.';
  return refuseIf(!isDnsLabel(name) || !/^[a-z]/.test(name), 'metadata.name', problem, next);
}

/** Refuses each request that is above its limit, in the `resources` at a path. */
export function requestsAboveLimits(object: Manifest, path: Path): Refusal[] {
  return Object.entries(mapAt(object, [...path, 'requests'])).flatMap(([resource, request]) => {
    const limit = valueAt(object, [...path, 'limits', resource]);
    const [asked, allowed] = [request, limit].map(parseQuantity);
    return refuseIf(
      asked && allowed && asked > allowed,
      [...path, 'requests', resource],
      `The ${resource} request ${request} is above the limit ${limit}.`,
      'Lower the request, or raise the limit.',
    );
  });
}

/** Refuses each item of a list that has the same key as an earlier one. */
export function duplicates(
  object: Manifest,
  list: Path,
  keyOf: (item: Record<string, unknown>) => string | undefined,
): Refusal[] {
  const items = itemsAt(object, list);
  const keys = items.map(({ item }) => keyOf(item));
  return items.flatMap(({ path }, index) =>
    refuseIf(
      keys[index] !== undefined && keys.indexOf(keys[index]) < index,
      path,
      `The list has ${keys[index]} twice.`,
      'Remove or change one of them.',
    ),
  );
}

/** The key of an item for `duplicates`, where names must differ. */
export function byName({ name }: Record<string, unknown>): string | undefined {
  return typeof name === 'string' && name !== '' ? `the name "${name}"` : undefined;
}
