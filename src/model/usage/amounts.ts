import { InstanceSize } from '../../catalog/types';
import { Ratios } from '../../catalog/usage';
import { memoizeByText } from '../../core/collections';
import { amountOf } from '../../core/quantity';
import { inMillicores, LIMIT_RANGE } from '../../cozystack/quotas';
import type { Amounts, Container, Machine, Workload } from '../../object-kinds/workloads';

/** What decides how much a workload takes, apart from itself. */
export interface Surroundings {
  readonly ratios: Ratios;
  readonly hasLimitRange: boolean;
  sizeOf(instanceType: string): InstanceSize | undefined;
}

const MEBIBYTE = 2 ** 20;

/** The sum of some amounts. */
export function sumOf(all: Iterable<Amounts>): Amounts {
  const sum: Record<string, number> = {};
  for (const amounts of all) {
    // Thousandths are the finest unit, and adding them as fractions would not be exact.
    for (const name in amounts) sum[name] = roundedToThousandths((sum[name] ?? 0) + amounts[name]);
  }
  return sum;
}

/** A number without the noise of adding fractions. */
export function roundedToThousandths(amount: number): number {
  return Number.isInteger(amount) ? amount : Math.round(amount * 1e3) / 1e3;
}

/** Amounts for several units. What is zero or could not be worked out is left out. */
export function multiplied(amounts: Amounts, count: number): Amounts {
  const products: Record<string, number> = {};
  for (const name in amounts)
    if (amounts[name] * count > 0) products[name] = roundedToThousandths(amounts[name] * count);
  return products;
}

/** The larger amount of each resource. */
export function largestOf(all: Iterable<Amounts>): Amounts {
  const largest: Record<string, number> = {};
  for (const amounts of all) for (const name in amounts) largest[name] = Math.max(largest[name] ?? 0, amounts[name]);
  return largest;
}

/** What one unit of a workload takes, as a ResourceQuota counts it. An amount that cannot be worked out is `NaN`. */
export function amountsOfUnit(workload: Workload, surroundings: Surroundings): Amounts {
  const { containers, machine, volumes = {}, loadBalancers, device, hasUnseenPod } = workload;
  return sumOf([
    containers ? podAmounts(Object.values(containers), surroundings) : {},
    machine ? machineAmounts(machine, surroundings) : {},
    containers || machine || hasUnseenPod ? { pods: 1 } : {},
    ...Object.values(volumes).map((size) => ({ 'requests.storage': size, persistentvolumeclaims: 1 })),
    loadBalancers ? { 'services.loadbalancers': loadBalancers } : {},
    device ? { [`requests.${device}`]: 1 } : {},
  ]);
}

/** A container's resources after the API server has given each limit as the request that it lacks. */
function statedBy({ resources = {} }: Container): Amounts {
  const stated: Record<string, number> = {};
  for (const name in resources) {
    stated[name] = name.endsWith('.cpu') ? inMillicores(resources[name]) : Math.trunc(resources[name]);
    stated[requestOf(name)] ??= stated[name];
  }
  return stated;
}

const requestOf = memoizeByText((name) => name.replace(/^limits\./, 'requests.'));

function podAmounts(containers: readonly Container[], { hasLimitRange }: Surroundings): Amounts {
  const amountsOf = (container: Container) => Object.assign({}, hasLimitRange ? LIMIT_RANGE : {}, statedBy(container));
  const [early, lasting] = [true, false].map((isInit) => containers.filter((each) => each.isInit === isInit));
  return largestOf([sumOf(lasting.map(amountsOf)), ...early.map(amountsOf)]);
}

/**
 * Mirrors pkg/virt-controller/services of KubeVirt v1.8, under a quota. A tenant's namespace has KubeVirt set the memory
 * limit to the request.
 */
function machineAmounts(machine: Machine, { ratios, sizeOf }: Surroundings): Amounts {
  const { instanceType, cores = 1, sockets = 1, threads = 1 } = machine;
  const size = instanceType === undefined ? undefined : sizeOf(instanceType);
  const [cpu, guest] = instanceType
    ? [amountOf(size?.cpu) ?? NaN, amountOf(size?.memory) ?? NaN]
    : [cores * sockets * threads, machine.memory ?? NaN];
  const { gpus = [], hugepages, hasDedicatedCpu, overcommit = 0 } = size ?? {};
  const fixed = 260 + 8 * cpu + (hasDedicatedCpu ? 100 : 0) + (machine.hasDevices || gpus.length > 0 ? 1024 : 0);
  const asked = Math.trunc((guest * (100 - overcommit)) / 100);
  const memory = Math.ceil(fixed * MEBIBYTE + asked / 512) + (hugepages ? 0 : asked);
  return sumOf([
    {
      'limits.cpu': cpu,
      'requests.cpu': hasDedicatedCpu ? cpu : inMillicores(cpu / (Math.trunc(ratios.cpu) || 1)),
      'limits.memory': memory,
      'requests.memory': memory,
    },
    hugepages ? { [`requests.hugepages-${hugepages}`]: guest } : {},
    ...gpus.map((gpu) => ({ [`requests.${gpu}`]: 1 })),
  ]);
}
