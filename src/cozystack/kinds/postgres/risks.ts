import { isOlderVersion, shortens, turnsOff } from '../shared/changes';
import { DROPPED_DATABASES_AND_USERS } from '../shared/databases';
import { daysKept } from '../shared/periods';
import { isSet } from '../shared/values';
import { ValueRisk } from '../../kind-description';

/** The changes to a Postgres that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  ...DROPPED_DATABASES_AND_USERS,
  {
    paths: ['bootstrap.enabled'],
    when: turnsOff,
    kind: 'drop',
    outcome:
      'The chart then drops each database and user that the backed-up application declared, unless these values declare it too.',
  },
  {
    paths: ['backup.retentionPolicy'],
    while: (values) => isSet(values, 'backup.enabled') && !isSet(values, 'backup.useSystemBucket'),
    when: shortens(daysKept),
    kind: 'drop',
    outcome: 'The older backups are deleted.',
  },
  {
    paths: ['version'],
    when: isOlderVersion,
    kind: 'downgrade',
    outcome: 'An older PostgreSQL cannot read the data.',
  },
];
