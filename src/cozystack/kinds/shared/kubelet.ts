import { isFilledInLater } from '../../../core/ciphertext';
import { MachineSize } from './machine-types';
import { shaped } from './refusals';
import { formatPath, JsonMap, mapAt, Path } from '../../../core/json';
import { amountOf } from '../../../core/quantity';
import { Refusal } from '../../kind-description';

// What a worker keeps back from pods. Mirrors packages/apps/kubernetes/templates/cluster.yaml, which
// packages/apps/kubernetes-nodes/templates/nodegroup.yaml repeats.

const MEBIBYTE = 2 ** 20;
const BYTES = /^\d+(?:\.\d+)?(?:[eE][+-]?\d+)?(?:[KMGTPE]i|[kMGTPE])?$/;
const CORES = /^(?:\d+m|\d+(?:\.\d+)?)$/;
const PERCENTAGE = /^\d+(?:\.\d+)?%$/;

const RESERVED_MEMORY = ['systemReservedMemory', 'kubeReservedMemory'];
const RESERVED_CPU = ['systemReservedCpu', 'kubeReservedCpu'];
const DEFAULT_THRESHOLDS = { evictionHardMemory: '7%', evictionSoftMemory: '10%' };

const bytesOf = (text: unknown) => amountOf(text) ?? NaN;
const millicoresOf = (text: unknown) => Math.trunc(Number(((amountOf(text) ?? NaN) * 1000).toFixed(6)));
const isPercentage = (text: string) => text.endsWith('%');

/** The kubelet settings of the workers at a path that are wrong on a machine of any size. */
export function* kubeletRefusals(values: JsonMap, workers: Path): Iterable<Refusal> {
  const at = [...workers, 'kubelet'];
  const kubelet = mapAt(values, at);
  for (const key of [...RESERVED_MEMORY, ...RESERVED_CPU].filter((each) => kubelet[each])) {
    const [pattern, read, expected] = RESERVED_CPU.includes(key)
      ? [CORES, millicoresOf, 'whole millicores such as 100m, or cores such as 0.5']
      : [BYTES, bytesOf, 'an amount of memory such as 512Mi'];
    const path = [...at, key];
    yield* shaped(values, path, pattern, expected);
    if (read(kubelet[key]) === 0)
      yield [path, `reserves nothing in ${formatPath(path)}`, 'Reserve more than zero, or leave the key out.'];
  }
  yield* evictionRefusals(kubelet, at);
}

function* evictionRefusals(kubelet: JsonMap, at: Path): Iterable<Refusal> {
  const [hard, soft] = Object.entries(DEFAULT_THRESHOLDS).map(([key, usual]) => {
    const text = String(kubelet[key] || usual);
    const amount = PERCENTAGE.test(text) ? parseFloat(text) : BYTES.test(text) ? bytesOf(text) : NaN;
    const isValid = isPercentage(text) ? amount > 0 && amount <= 100 : amount >= 0;
    return { path: [...at, key], text, amount, isValid, isDefault: text === usual };
  });
  for (const { path, text } of [hard, soft].filter((each) => !each.isValid && !isFilledInLater(each.text))) {
    const next = 'It must be a percentage above 0% and up to 100%, or an amount of memory such as 500Mi.';
    yield [path, `has ${text} for ${formatPath(path)}`, next];
  }
  if (!hard.isValid || !soft.isValid) return;
  const { path } = hard.isDefault ? soft : hard;
  const problem = `has the evictionHardMemory ${hard.text} and the evictionSoftMemory ${soft.text} in ${formatPath(at)}`;
  if (isPercentage(hard.text) !== isPercentage(soft.text))
    yield [path, problem, 'Give both as percentages, or both as amounts of memory.'];
  else if (hard.amount >= soft.amount) yield [path, problem, 'Set evictionHardMemory below evictionSoftMemory.'];
}

/**
 * The reservations of the workers at a path that leave nothing of a machine.
 * @param kubelet the settings as the user wrote them: the chart tells those from its own defaults
 * @param size has no member where neither `resources` nor an instance type gives one
 */
export function* capacityRefusals(kubelet: JsonMap, size: MachineSize, workers: Path): Iterable<Refusal> {
  const at = [...workers, 'kubelet'];
  const nodes = workers.length > 0 ? `the nodes of ${formatPath(workers)}` : 'its nodes';
  const limits = [
    { resource: 'memory', keys: [...RESERVED_MEMORY, ...Object.keys(DEFAULT_THRESHOLDS)], excess: memoryExcess },
    { resource: 'cpu', keys: RESERVED_CPU, excess: cpuExcess },
  ] as const;
  for (const { resource, keys, excess } of limits) {
    const given = keys.find((key) => kubelet[key]);
    const path = given ? [...at, given] : workers;
    const reserved = size[resource] && excess(kubelet, size[resource]);
    if (reserved) {
      const problem = `reserves ${reserved} on ${nodes}, whose ${resource} is ${size[resource]}`;
      yield [path, problem, 'Choose larger nodes, or reserve less under kubelet.'];
    } else if (given && !size[resource]) {
      const next = 'Set instanceType, or cpu and memory under resources.';
      yield [path, `sets ${formatPath(path)}, but does not say how much ${resource} ${nodes} have`, next];
    }
  }
}

/** A reservation that is not given is a twentieth of the machine, within bounds. */
function usualShare(whole: number, least: number, most: number): number {
  return Math.min(Math.max(Math.trunc(whole / 20), least), most);
}

/** The memory that is reserved, if that is all of the machine's. */
function memoryExcess(kubelet: JsonMap, memory: string | number): string | undefined {
  const whole = bytesOf(memory);
  const usual = usualShare(Math.trunc(whole / MEBIBYTE), 256, 1024) * MEBIBYTE;
  const hard = String(kubelet.evictionHardMemory || DEFAULT_THRESHOLDS.evictionHardMemory);
  const reserved = RESERVED_MEMORY.reduce(
    (sum, key) => sum + (kubelet[key] ? bytesOf(kubelet[key]) : usual),
    isPercentage(hard) ? (whole * parseFloat(hard)) / 100 : bytesOf(hard),
  );
  return reserved >= whole ? `${Math.ceil(reserved / MEBIBYTE)}Mi` : undefined;
}

/** The CPU that is reserved, if that is all of the machine's. */
function cpuExcess(kubelet: JsonMap, cpu: string | number): string | undefined {
  const whole = millicoresOf(cpu);
  const usual = usualShare(whole, 50, 500);
  const reserved = RESERVED_CPU.reduce((sum, key) => sum + (kubelet[key] ? millicoresOf(kubelet[key]) : usual), 0);
  return reserved >= whole ? `${reserved}m` : undefined;
}
