import { machineObject } from './machine-types';
import { shaped } from './refusals';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Refusal, ValueRisk } from '../../kind-description';
import { Fault } from '../../../core/diagnostic';
import { formatPath, JsonMap, Path, valueAt } from '../../../core/json';

// The workers of a guest cluster. A node group of a Kubernetes and a KubernetesNodes have the same settings.

/** The settings of one group of workers that are printed into its machine template. */
export const MACHINE_SETTINGS = ['diskSize', 'gpus', 'instanceType', 'resources', 'roles', 'storageClass'];

/** The settings that choose the workers' image, which is in the machine template too. */
export const MACHINE_IMAGE = ['talos.imageFactoryURL', 'talos.schematicID', 'talos.version'];

/** The outcome of any change to a machine template. */
export const NEW_WORKERS = 'That makes a new machine template, so the workers are replaced and lose their local disks.';

/** A change of the Kubernetes version. */
export const NEW_VERSION: ValueRisk = {
  paths: ['version'],
  kind: 'replace',
  outcome: 'Workers are not upgraded in place: they are replaced, and lose their local disks.',
};

/** The settings of one group of workers on which the charts fail. */
export function* workerRefusals(values: JsonMap, at: Path): Iterable<Refusal> {
  const path = [...at, 'resources'];
  const [cpu, memory] = ['cpu', 'memory'].map((key) => Boolean(valueAt(values, [...path, key])));
  if (cpu !== memory && valueAt(values, [...at, 'instanceType']))
    yield [path, `sets only ${cpu ? 'cpu' : 'memory'} in ${formatPath(path)}`, 'Set cpu and memory, or neither.'];
  yield* unhealthyLimit(values, at);
}

/** `maxUnhealthy` is a count or a percentage. */
export function unhealthyLimit(values: JsonMap, at: Path): Iterable<Refusal> {
  return shaped(values, [...at, 'maxUnhealthy'], /^\d+%?$/, 'a whole number, or a percentage such as 50%');
}

/** The workers' instance type exists. With both a CPU and memory of their own, the chart never looks it up. */
export function workerInstanceType(
  from: CheckedApplication,
  path: Path,
  declared: DeclaredApplications,
): Iterable<Fault> {
  const isSized = ['cpu', 'memory'].every((key) => valueAt(from.values, [...path, 'resources', key]));
  return isSized ? [] : machineObject(from, [...path, 'instanceType'], declared);
}
