import { isFilledInLater } from '../../../core/ciphertext';
import { formatPath, JsonMap, listAt, valueAt } from '../../../core/json';
import { ChartObject, Refusal } from '../../kind-description';
import { chartObject, Field } from '../shared/chart-objects';
import { isSet } from '../shared/values';

const DOMAIN = ['spec', 'template', 'spec', 'domain'];
const TOPOLOGY = ['cpu', 'sockets'];

/** The chart prints the cores and the sockets only if it has both. */
const hasTopology = (values: JsonMap) => TOPOLOGY.every((key) => isSet(values, `resources.${key}`));

/** What the VMInstance chart hands to KubeVirt, and the Service for the outside. */
export function* chartObjects(values: JsonMap): Iterable<ChartObject> {
  const disks = listAt(values, ['disks']).map((disk, index): Field => [
    [...DOMAIN, 'devices', 'disks', index, 'name'],
    ['disks', index, 'name'],
    `disk-${valueAt(disk, ['name'])}`,
  ]);
  // One field is enough to show a conflict, and the instance type is what most users must remove: it has a default.
  const size: Field = hasTopology(values)
    ? [[...DOMAIN, 'cpu', 'sockets'], 'instanceType', valueAt(values, ['resources', 'sockets'])]
    : [[...DOMAIN, 'resources', 'requests', 'memory'], 'instanceType', valueAt(values, ['resources', 'memory'])];
  yield chartObject(values, 'kubevirt.io/v1', 'VirtualMachine', [
    ['spec.instancetype.name', 'instanceType', values.instanceType || undefined],
    size,
    ...disks,
  ]);
  if (!values.external) return;
  const ports = listAt(values, ['externalPorts']).map((port, index): Field => [
    ['spec', 'ports', index],
    ['externalPorts', index],
    { port },
  ]);
  yield chartObject(values, 'v1', 'Service', ports);
}

/** Cores and sockets that do not reach the machine as they are written. */
export function* doubts(values: JsonMap): Iterable<Refusal> {
  for (const key of TOPOLOGY.filter((each) => isSet(values, `resources.${each}`))) {
    const path = ['resources', key];
    const count = String(valueAt(values, path));
    if (!hasTopology(values))
      yield [
        path,
        `sets ${formatPath(path)}, which its chart ignores unless both cpu and sockets are set`,
        'Set both cpu and sockets.',
        'no-effect',
      ];
    else if (!/^\d+(?:\.0+)?$/.test(count) && !isFilledInLater(count))
      yield [path, `has ${count} for ${formatPath(path)}, which its chart reads as 0`, 'Give a whole number.'];
  }
}
