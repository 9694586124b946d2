import { amountsOfUnit, largestOf, multiplied, sumOf, Surroundings } from './amounts';
import { unique } from '../../core/collections';
import type { Amounts, Workload } from '../../object-kinds/workloads';

/** What some workloads take together. */
export interface Footprint {
  /** With each node group at its minimum. */
  readonly use: Amounts;
  /** With each node group at its maximum. */
  readonly maximum: Amounts;
  /** The most that one Job or one import takes on top of `use` while it runs. */
  readonly temporary: Amounts;
  /** What is not counted, in sentences. */
  readonly unseen: readonly string[];
  /** Whether that may include volumes, addresses and devices, and not only CPU and memory. */
  readonly isOpaque: boolean;
  readonly bareContainers: readonly BareContainer[];
}

/** A container that leaves some of its CPU and memory to a LimitRange. */
export interface BareContainer {
  readonly name: string;
  /** What it does not state, such as `limits.cpu`. */
  readonly lacks: readonly string[];
}

/** A ResourceQuota for one of these admits only the pods in which every container states it, or its limit. */
const DEMANDED = ['cpu', 'memory'].flatMap((name) =>
  ['limits', 'requests'].map((side) => [`${side}.${name}`, `limits.${name}`]),
);

/** Adds workloads up. */
export function footprintOf(workloads: readonly Workload[], surroundings: Surroundings): Footprint {
  const units = workloads.map((workload) => ({ ...workload, unit: amountsOfUnit(workload, surroundings) }));
  const lasting = units.filter(({ isTemporary }) => !isTemporary);
  const running = units.filter(({ count }) => count > 0);
  const unknown = units.filter(({ count, maximum, unit }) =>
    [count, maximum, ...Object.values(unit)].some(Number.isNaN),
  );
  return {
    use: sumOf(lasting.map(({ unit, count }) => multiplied(unit, count))),
    maximum: sumOf(lasting.map(({ unit, count, maximum }) => multiplied(unit, Math.max(count, maximum || 0)))),
    temporary: largestOf(running.filter(({ isTemporary }) => isTemporary).map(({ unit }) => multiplied(unit, 1))),
    unseen: unique([...running.flatMap(({ unseen }) => unseen || []), ...unknown.map(whyUnknown)]),
    isOpaque: unknown.length > 0 || running.some(({ isOpaque }) => isOpaque),
    bareContainers: running.flatMap(bareContainersOf),
  };
}

/** The footprint of something about which nothing is known. */
export function unknownFootprint(reason: string): Footprint {
  return { use: {}, maximum: {}, temporary: {}, unseen: [reason], isOpaque: true, bareContainers: [] };
}

function whyUnknown({ name, machine }: Workload): string {
  return machine?.instanceType
    ? `The size of the instance type ${machine.instanceType} is not known.`
    : `The size of its ${name} does not follow from the values.`;
}

function bareContainersOf({ containers = {} }: Workload): BareContainer[] {
  return Object.entries(containers).flatMap(([name, { resources = {} }]) => {
    const lacks = DEMANDED.flatMap(([resource, fallback]) =>
      (resources[resource] ?? resources[fallback]) === undefined ? resource : [],
    );
    return lacks.length > 0 ? { name, lacks } : [];
  });
}
