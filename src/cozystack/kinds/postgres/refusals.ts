import { S3_KEYS } from '../shared/backups';
import { databasesWithoutRoles } from '../shared/databases';
import { isSet } from '../shared/values';
import { Refusal } from '../../kind-description';
import { JsonMap, mapAt, valueAt } from '../../../core/json';

/** The parameters that the chart blocks, because they would run programs in the database's pod. */
const BLOCKED_PARAMETER =
  /^(?:(?:archive|archive_cleanup|recovery_end|restore|ssl_passphrase)_command|(?:local|session|shared)_preload_libraries|dynamic_library_path)$/i;

/** The values on which the templates of the Postgres chart fail. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  for (const key of Object.keys(mapAt(values, ['postgresql', 'parameters']))) {
    if (BLOCKED_PARAMETER.test(key))
      yield [['postgresql', 'parameters', key], `sets the parameter ${key}, which its chart blocks`, 'Remove it.'];
  }
  // With bootstrap on, the chart renders no script for users and databases, so the guards in that script do not run.
  if (!isSet(values, 'bootstrap.enabled')) {
    if (valueAt(values, ['users', 'postgres']) !== undefined)
      yield [['users', 'postgres'], 'has a user named postgres', 'Choose another name.'];
    if (isSet(values, 'users')) yield* databasesWithoutRoles(values);
  } else if (isSet(values, 'backup.useSystemBucket')) {
    const problem = "cannot bootstrap from the platform's bucket";
    yield [
      ['bootstrap', 'enabled'],
      problem,
      'Switch bootstrap.enabled off, and restore with a RestoreJob of backups.cozystack.io.',
    ];
  } else if (!isSet(values, 'backup.s3CredentialsSecret.name') && !S3_KEYS.every((key) => isSet(values, key))) {
    yield [['bootstrap', 'enabled'], 'has no S3 keys to bootstrap with', 'Set backup.s3CredentialsSecret.name.'];
  }
}
