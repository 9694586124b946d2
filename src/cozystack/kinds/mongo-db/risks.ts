import { shortens, toggles, turnsOn } from '../shared/changes';
import { isSet } from '../shared/values';
import { ValueRisk } from '../../kind-description';

/** What the operator does on a restore and on a change of sharding, and the chart's own reading of a retention. */
export const risks: readonly ValueRisk[] = [
  {
    paths: ['bootstrap.enabled'],
    when: turnsOn,
    kind: 'replace',
    outcome: 'The backup is restored into the running database, over what it holds.',
  },
  {
    paths: ['backup.retentionPolicy'],
    while: (values) => isSet(values, 'backup.enabled'),
    when: shortens(backupsKept),
    kind: 'drop',
    outcome: 'The older backups are deleted.',
  },
  {
    paths: ['sharding'],
    when: toggles,
    kind: 'replace',
    outcome: 'The replica sets are replaced, and the data is not moved.',
  },
];

/** MongoDB's chart counts backups, and keeps all where it finds no number. Mirrors packages/apps/mongodb/templates/mongodb.yaml. */
function backupsKept(policy: unknown): number {
  return Number(String(policy).replace(/d$/, '')) || Infinity;
}
