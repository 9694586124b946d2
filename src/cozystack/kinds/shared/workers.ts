import { faultsOfRefusals } from '../../refusal-faults';
import { isFilledInLater } from '../../../core/ciphertext';
import { chartObject } from './chart-objects';
import { Schema, schemaAt } from '../../../core/schema';
import { capacityRefusals, kubeletRefusals } from './kubelet';
import { machineObject, MachineSize } from './machine-types';
import { sizeOfInstanceType } from '../../instance-types';
import { shaped } from './refusals';
import { printsDifferently } from './changes';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { ChartObject, Refusal, ValueRisk } from '../../kind-description';
import { Fault } from '../../../core/diagnostic';
import { formatPath, JsonMap, listAt, mapAt, Path, valueAt } from '../../../core/json';

// The workers of a guest cluster. A node group of a Kubernetes and a KubernetesNodes have the same settings.

/** The outcome of any change to a machine template. */
export const NEW_WORKERS = 'That makes a new machine template, so the workers are replaced and lose their local disks.';

/**
 * A change to a group's machine template, for the settings that are reported as a whole. A smaller disk or another
 * class is no fault of a volume here: it is a new machine like any other.
 * @param prefix the path of the group
 */
export function newMachineTemplate(prefix = ''): ValueRisk {
  return {
    paths: ['diskSize', 'gpus', 'resources', 'roles', 'storageClass'].map((key) => prefix + key),
    when: printsDifferently,
    kind: 'replace',
    outcome: NEW_WORKERS,
  };
}

/** The settings of one group of workers on which the charts fail. */
export function* workerRefusals(values: JsonMap, at: Path): Iterable<Refusal> {
  const path = [...at, 'resources'];
  const [cpu, memory] = ['cpu', 'memory'].map((key) => Boolean(valueAt(values, [...path, key])));
  if (cpu !== memory && valueAt(values, [...at, 'instanceType']))
    yield [path, `sets only ${cpu ? 'cpu' : 'memory'} in ${formatPath(path)}`, 'Set cpu and memory, or neither.'];
  const cores = String(valueAt(values, [...path, 'cpu']));
  if (cpu && !Number.isInteger(Number(cores)) && !isFilledInLater(cores)) {
    const problem = `has ${cores} for ${formatPath([...path, 'cpu'])}, but a virtual machine needs a whole number of cores`;
    yield [[...path, 'cpu'], problem, 'Give a whole number.', 'cannot-run'];
  }
  yield* unhealthyLimit(values, at);
  yield* kubeletRefusals(values, at);
}

/** `maxUnhealthy` is a count or a percentage. */
export function unhealthyLimit(values: JsonMap, at: Path): Iterable<Refusal> {
  return shaped(values, [...at, 'maxUnhealthy'], /^\d+%?$/, 'a whole number, or a percentage such as 50%');
}

/** The MachineHealthCheck that takes its timeout from the settings at a path. */
export function healthCheck(values: JsonMap, at: Path): ChartObject {
  return chartObject(values, 'cluster.x-k8s.io/v1beta1', 'MachineHealthCheck', [
    ['spec.nodeStartupTimeout', [...at, 'nodeStartupTimeout']],
  ]);
}

/** The workers' instance type exists, and their machines are larger than what the kubelet reserves. */
export function* workerMachines(from: CheckedApplication, at: Path, declared: DeclaredApplications): Iterable<Fault> {
  const { application, values } = from;
  const { instanceType } = mapAt(values, at);
  let size: MachineSize | undefined = mapAt(values, [...at, 'resources']);
  // With both a CPU and memory of their own, the chart never looks the instance type up.
  if (instanceType && !(size.cpu && size.memory)) {
    yield* machineObject(from, [...at, 'instanceType'], declared);
    size = sizeOfInstanceType(String(instanceType), declared.cluster);
  }
  const kubelet = mapAt(application.values, [...at, 'kubelet']);
  if (size) yield* faultsOfRefusals(application, capacityRefusals(kubelet, size, at));
}

/** The GPU operator builds its driver on the node, which Talos does not allow, and the stock image has none built in. */
export function* gpusWithoutDriver(values: JsonMap, at: Path, schema: Schema): Iterable<Refusal> {
  const image = ['talos', 'schematicID'];
  const stock = schemaAt(schema, image)?.default;
  const path = [...at, 'gpus'];
  if (listAt(values, path).length === 0 || !stock || valueAt(values, image) !== stock) return;
  yield [
    path,
    `has GPUs in ${formatPath(path)}, but the stock Talos image has no driver for the addon gpuOperator`,
    "Set talos.schematicID to an image with NVIDIA's extensions, and switch off the addon's own driver in its valuesOverride.",
  ];
}
