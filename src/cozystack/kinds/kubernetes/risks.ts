import { isRemoved, printsDifferently, turnsOff } from '../shared/changes';
import { DOWNGRADE } from '../shared/risks';
import { MACHINE_IMAGE, MACHINE_SETTINGS, NEW_VERSION, NEW_WORKERS } from '../shared/workers';
import { ValueRisk } from '../../kind-description';

/** The changes to a Kubernetes that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  DOWNGRADE,
  {
    paths: ['nodeGroups.*'],
    when: isRemoved,
    kind: 'delete',
    outcome: 'Its workers are deleted, with their local disks.',
  },
  {
    paths: [...MACHINE_SETTINGS.map((key) => `nodeGroups.*.${key}`), ...MACHINE_IMAGE],
    when: printsDifferently,
    kind: 'replace',
    outcome: NEW_WORKERS,
  },
  {
    paths: ['talos'],
    when: (before) => before === undefined,
    kind: 'replace',
    outcome: 'The workers are replaced by ones that run Talos, and lose their local disks.',
  },
  NEW_VERSION,
  {
    paths: ['addons.*.enabled'],
    when: turnsOff,
    kind: 'uninstall',
    outcome: 'The addon is uninstalled from the guest cluster.',
  },
];
