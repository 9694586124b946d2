import { printsDifferently } from '../shared/changes';
import { MACHINE_IMAGE, MACHINE_SETTINGS, NEW_VERSION, NEW_WORKERS } from '../shared/workers';
import { ValueRisk } from '../../kind-description';

/** The changes to a KubernetesNodes that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  {
    paths: [...MACHINE_SETTINGS, ...MACHINE_IMAGE, 'cluster'],
    when: printsDifferently,
    kind: 'replace',
    outcome: NEW_WORKERS,
  },
  NEW_VERSION,
];
