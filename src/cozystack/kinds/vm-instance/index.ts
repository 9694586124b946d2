import { chartObjects, doubts } from './objects';
import { references } from './references';
import { releaseService } from '../shared/outputs';
import { isSet } from '../shared/values';
import { KindDescription } from '../../kind-description';
import { listAt } from '../../../core/json';

/** Mirrors packages/apps/vm-instance. */
export const description: KindDescription = {
  kind: 'VMInstance',
  summary: 'A virtual machine.',
  *refusals(values) {
    if (!values.instanceType && !['cpu', 'sockets', 'memory'].every((key) => isSet(values, `resources.${key}`)))
      yield [['instanceType'], 'has no size', 'Set instanceType, or cpu, sockets and memory under resources.'];
  },
  neededKeys: ['external'],
  doubts,
  chartObjects,
  references,
  retiredKeys: [
    {
      path: /^running$/,
      isHarmless: (running, { runStrategy }) =>
        typeof running === 'boolean' && runStrategy === (running ? 'Always' : 'Halted'),
      advice: 'It was replaced by runStrategy: Always or Halted.',
    },
  ],
  *deprecations(userValues) {
    if (listAt(userValues, ['subnets']).length === 0) return;
    const isShadowed = listAt(userValues, ['networks']).length > 0;
    yield [['subnets'], isShadowed ? 'is ignored beside networks' : 'is retired', 'Put its entries under networks.'];
  },
  constructFields: { 'disks.*': 'VMDisk', 'networks.*': 'Subnet' },
  repairs: [
    {
      kind: 'Service',
      field: 'spec.clusterIP',
      harm: 'immutable',
      reason: 'A hook deletes the Service when its type changes: templates/vm-update-hook.yaml.',
    },
  ],

  outputs: {
    host: { doc: 'The in-cluster host name of the virtual machine.', text: releaseService() },
  },

  fieldDocs: {
    cloudInit: 'The user data for cloud-init.',
    disks: 'Its disks, in the order of booting. To choose a bus, give `{ name: disk.name, bus }`.',
    'disks.*.name': 'The name of a `VMDisk` in the same tenant.',
    externalMethod: 'Whether the outside address forwards `externalPorts` or every port.',
    externalPorts: 'The ports that the outside address forwards.',
    instanceProfile: 'The VirtualMachineClusterPreference that suits the guest, such as `ubuntu`.',
    networks: 'The subnets that it joins beside the pod network, such as `vpc.subnet(name)`.',
    'networks.*.name': "The name of a network attachment: a subnet's ID, not its name.",
    resources: 'Cores, sockets and memory. Without an instance type, all three are needed.',
    runStrategy: 'When the machine runs.',
    sshKeys: 'The public keys that may log in.',
    subnets: 'The earlier name of `networks`. Use that.',
  },
};
