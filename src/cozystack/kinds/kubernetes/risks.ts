import { newMachineTemplate } from '../shared/workers';
import { RiskWording, ValueRisk } from '../../kind-description';

/** The changes that replace the workers, beside those in the catalog's effects. */
export const risks: readonly ValueRisk[] = [
  newMachineTemplate('nodeGroups.*.'),
  {
    paths: ['talos'],
    when: (before) => before === undefined,
    kind: 'replace',
    outcome: 'The workers are replaced by ones that run Talos, and lose their local disks.',
  },
];

/** The names of the effects on a guest cluster. */
export const riskWordings: readonly RiskWording[] = [
  {
    paths: ['nodeGroups.*'],
    derived: 'drop',
    kind: 'delete',
    outcome: 'Its workers are deleted, with their local disks.',
  },
  { paths: ['version'], derived: 'refused', kind: 'replace' },
  {
    paths: ['addons.*.enabled'],
    derived: 'drop',
    kind: 'uninstall',
    outcome: 'The addon is uninstalled from the guest cluster.',
  },
];
