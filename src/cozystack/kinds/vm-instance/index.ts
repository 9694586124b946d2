import { chartObjects, doubts } from './objects';
import { references } from './references';
import { releaseService } from '../shared/outputs';
import { isSet } from '../shared/values';
import { KindDescription } from '../../kind-description';
import { listAt } from '../../../core/json';
import { gainsItem } from '../shared/concerns';

/** Mirrors packages/apps/vm-instance. */
export const description: KindDescription = {
  kind: 'VMInstance',
  summary: 'A virtual machine.',
  manualPage: 'virtualization/vm-instance',
  *refusals(values) {
    if (!values.instanceType && !['cpu', 'sockets', 'memory'].every((key) => isSet(values, `resources.${key}`)))
      yield [['instanceType'], 'has no size', 'Set instanceType, or cpu, sockets and memory under resources.'];
  },
  neededKeys: ['external'],
  mayBeStopped: ({ runStrategy = 'Always' }) => runStrategy !== 'Always',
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
  *openings(values) {
    if (!values.external) return;
    if (values.externalMethod === 'WholeIP')
      return yield [
        'exposure',
        'external is on with externalMethod WholeIP, so every port is open to clients outside the cluster.',
      ];
    for (const port of listAt(values, ['externalPorts']))
      yield ['exposure', `external is on, and externalPorts opens the port ${port} to clients outside the cluster.`];
  },
  concerns: [
    { path: /^sshKeys$/, when: gainsItem, kind: 'authentication', outcome: 'Another key can log in to the VM.' },
    { path: /^runStrategy$/, when: (_, after) => after === 'Halted', kind: 'restart', outcome: 'The VM is stopped.' },
    {
      path: /^(?:instanceType|instanceProfile|cpuModel|resources|gpus|disks|networks|subnets)$/,
      kind: 'restart',
      outcome: 'Unless KubeVirt can apply this to the running VM, it takes effect only when the VM restarts.',
    },
  ],

  outputs: {
    host: { doc: 'The in-cluster host name of the virtual machine.', text: releaseService() },
  },

  fieldDocs: {
    cloudInit: 'The user data for cloud-init.',
    disks: "The virtual machine's disks, in boot order. To choose a bus, give `{ name: disk.name, bus }`.",
    'disks.*.name': 'The name of a `VMDisk` in the same tenant.',
    externalMethod: 'Whether the external address forwards `externalPorts` or every port.',
    externalPorts: 'The ports that the external address forwards.',
    instanceProfile: 'The VirtualMachineClusterPreference for the guest operating system, such as `ubuntu`.',
    networks: 'The subnets that the virtual machine joins in addition to the pod network, such as `vpc.subnet(name)`.',
    'networks.*.name': "The name of a network attachment: a subnet's ID, not its name.",
    resources: 'Cores, sockets and memory. Without an instance type, all three are needed.',
    runStrategy: "KubeVirt's run strategy, such as `Always` or `Halted`, which decides when the virtual machine runs.",
    sshKeys: 'The SSH public keys that may log in.',
    subnets: 'The earlier name of `networks`. The chart ignores it if `networks` has entries.',
    externalAllowICMP:
      'Whether the external address also forwards ICMP, such as ping, where `externalMethod` is `PortList`.',
    'disks.*.bus':
      'The bus on which the guest sees the disk, such as `virtio`, `sata` or `scsi`. If not set, the instance profile or KubeVirt chooses.',
    'subnets.*.name': "The name of a network attachment: a subnet's ID, not its name.",
    cpuModel:
      "The processor that the guest sees, such as `host-passthrough`. If empty, KubeVirt's default for the cluster.",
    'resources.cpu': 'How many cores each socket has. It takes effect only together with `sockets`.',
    'resources.memory': "The virtual machine's memory, such as `8Gi`.",
    'resources.sockets': 'How many processor sockets the guest sees. It takes effect only together with `cpu`.',
    cloudInitSeed:
      "Any text, from which the machine's firmware UUID is derived. A new text makes cloud-init run again, as on a new machine.",
  },
  deprecatedFields: { paths: ['subnets'], advice: 'Use `networks`.' },
};
