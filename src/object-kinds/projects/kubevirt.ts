import { isUnset } from '../differences';
import { byName, duplicates, itemsAt, refuseIf, spec } from '../rows';
import { Project, Refusal } from '../types';
import { valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { isDnsLabel } from '../../core/names';

const ADMITTERS = 'pkg/virt-api/webhooks/validating-webhook/admitters';
const DOMAIN = ['spec', 'template', 'spec', 'domain'];
const SET_BY_INSTANCE_TYPE = [
  'cpu.sockets',
  'cpu.cores',
  'cpu.threads',
  'memory.guest',
  'resources.requests.cpu',
  'resources.limits.cpu',
  'resources.requests.memory',
  'resources.limits.memory',
];

export const project: Project = {
  name: 'KubeVirt',
  repository: 'kubevirt/kubevirt',
  version: 'v1.8.4',
  groups: {
    'kubevirt.io': {
      kinds: {
        VirtualMachine: {
          holds: 'its running state and the disks that it owns',
          changes: [
            {
              fields: spec('dataVolumeTemplates.*'),
              when: 'goes',
              kind: 'drop',
              outcome: 'The machine gives up the disk.',
            },
          ],
          refusals: [
            {
              what: 'CPU or memory together with an instance type',
              source: 'pkg/instancetype/apply',
              find: conflictsWithInstanceType,
            },
            {
              what: 'Both `running` and `runStrategy`',
              source: `${ADMITTERS}/vms-admitter.go`,
              find: (machine) =>
                refuseIf(
                  ['running', 'runStrategy'].every((key) => !isUnset(valueAt(machine, ['spec', key]))),
                  'spec.running',
                  'The machine has both running and runStrategy.',
                  'Remove running.',
                ),
            },
            {
              what: 'Two disks of one name, or a name that is not an RFC 1123 label',
              source: 'pkg/storage/admitters/disks.go',
              find: badDisks,
            },
          ],
        },
        VirtualMachineInstance: { holds: 'its running state' },
      },
    },
    'instancetype.kubevirt.io': { settings: 'all' },
  },
};

function conflictsWithInstanceType(machine: Manifest): Refusal[] {
  if (!valueAt(machine, ['spec', 'instancetype'])) return [];
  return SET_BY_INSTANCE_TYPE.flatMap((field) => {
    const path = [...DOMAIN, ...field.split('.')];
    return refuseIf(
      valueAt(machine, path),
      path,
      `The machine has an instance type, and sets ${field} too. KubeVirt takes only one of them.`,
      'Remove the instance type, or the CPU and memory settings.',
    );
  });
}

function badDisks(machine: Manifest): Refusal[] {
  const list = [...DOMAIN, 'devices', 'disks'];
  return [
    ...duplicates(machine, list, byName),
    ...itemsAt(machine, list).flatMap(({ item: { name }, path }) =>
      refuseIf(
        typeof name === 'string' && !isDnsLabel(name),
        [...path, 'name'],
        `"${name}" cannot be the name of a disk.`,
        'Use at most 63 lower-case letters, digits and hyphens.',
      ),
    ),
  ];
}
