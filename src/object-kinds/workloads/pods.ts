import { Amounts, Container, Part } from './types';
import { isMap, listAt, mapAt, valueAt } from '../../core/json';
import { amountOf } from '../../core/quantity';

/** The value at a dotted path. */
export function at(root: unknown, path: string): unknown {
  return valueAt(root, path.split('.'));
}

/** The quantity at a dotted path. It is `NaN` where something else stands there. */
export function amountAt(root: unknown, path: string): number | undefined {
  const value = at(root, path);
  return value === undefined || value === null || value === '' ? undefined : (amountOf(value) ?? NaN);
}

/** A container with the `resources` of a part of a manifest. */
export function containerOf(holder: unknown, isInit = false): Container {
  const resources: Amounts = Object.fromEntries(
    ['limits', 'requests'].flatMap((side) =>
      Object.entries(mapAt(holder, ['resources', side])).map(([name, value]) => [
        `${side}.${name}`,
        amountOf(value) ?? NaN,
      ]),
    ),
  );
  return { isInit, resources };
}

/** A list of containers, by name. An init container that restarts always is a sidecar, and runs with the others. */
export function containersIn(list: readonly unknown[], areInit = false): Record<string, Container> {
  return Object.fromEntries(
    list.map((each) => [at(each, 'name'), containerOf(each, areInit && at(each, 'restartPolicy') !== 'Always')]),
  );
}

/** The containers of a pod's `spec`. */
export function containersOfPod(spec: unknown): Record<string, Container> {
  return { ...containersIn(listAt(spec, ['initContainers']), true), ...containersIn(listAt(spec, ['containers'])) };
}

/** The volumes of the sizes that are set. */
export function volumesOf(sizes: Record<string, number | undefined>): Record<string, number> {
  return Object.fromEntries(Object.entries(sizes).filter((entry): entry is [string, number] => entry[1] !== undefined));
}

/** The size that the `spec` of a PersistentVolumeClaim at a dotted path asks for. */
export function claimAt(root: unknown, path: string): number | undefined {
  return amountAt(root, `${path}.resources.requests.storage`);
}

/** The volumes of some claim templates. Their names often hold the release's, so they go by position. */
export function claimsOf(templates: readonly unknown[]): Record<string, number> {
  return volumesOf(Object.fromEntries(templates.map((each, index) => [index, claimAt(each, 'spec')])));
}

/** The addresses that a Service of this type takes. */
export function addresses(type: unknown, name = 'address', count = 1): Part[] {
  return type === 'LoadBalancer' ? [{ name, count, loadBalancers: 1 }] : [];
}

/** The parts for a section of a manifest that may be absent. */
export function ifPresent(section: unknown, parts: (section: unknown) => Part[]): Part[] {
  return isMap(section) ? parts(section) : [];
}
