import { isRemoved, turnsOff, turnsOn } from '../shared/changes';
import { DROPPED_USERS } from '../shared/databases';
import { ValueRisk } from '../../kind-description';

/** What the chart's hook drops, and what the operator passes over. Mirrors packages/apps/postgres/templates/init-script.yaml. */
export const risks: readonly ValueRisk[] = [
  { paths: ['databases.*'], when: isRemoved, kind: 'drop', outcome: 'The database is dropped, with its data.' },
  DROPPED_USERS,
  {
    paths: ['bootstrap.enabled'],
    when: turnsOff,
    kind: 'drop',
    outcome:
      'The chart then drops each database and user that the backed-up application declared, unless these values declare it too.',
  },
  {
    paths: ['bootstrap.enabled'],
    when: turnsOn,
    kind: 'immutable',
    outcome:
      'A backup is restored only when a cluster is created, so this one keeps its data, and the chart stops managing its databases and users.',
  },
];
