import { S3_KEYS } from '../shared/backups';
import { databasesWithoutRoles, undeclaredUsers } from '../shared/databases';
import { isSet } from '../shared/values';
import { Refusal } from '../../kind-description';
import { JsonMap, listAt, mapAt, valueAt } from '../../../core/json';

/** The parameters that the chart blocks, because they would run programs in the database's pod. */
const BLOCKED_PARAMETER =
  /^(?:(?:archive|archive_cleanup|recovery_end|restore|ssl_passphrase)_command|(?:local|session|shared)_preload_libraries|dynamic_library_path)$/i;

/** Whether the chart refuses a parameter of PostgreSQL. */
export const isBlockedParameter = (name: string) => BLOCKED_PARAMETER.test(name);

/** Whether the chart renders a ScheduledBackup. */
export const schedulesBackups = (values: JsonMap) =>
  isSet(values, 'backup.enabled') && isSet(values, 'backup.schedule') && !isSet(values, 'backup.useSystemBucket');

const hasS3Keys = (values: JsonMap) =>
  isSet(values, 'backup.s3CredentialsSecret.name') || S3_KEYS.every((key) => isSet(values, key));

/** The values on which the templates of the Postgres chart fail. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  for (const key of Object.keys(mapAt(values, ['postgresql', 'parameters']))) {
    if (isBlockedParameter(key))
      yield [['postgresql', 'parameters', key], `sets the parameter ${key}, which its chart blocks`, 'Remove it.'];
  }
  // With bootstrap on, the chart renders no script for users and databases, so the guards in that script do not run.
  if (!isSet(values, 'bootstrap.enabled')) {
    if (valueAt(values, ['users', 'postgres']) !== undefined)
      yield [['users', 'postgres'], 'has a user named postgres', 'Choose another name.'];
    if (isSet(values, 'users')) yield* databasesWithoutRoles(values);
    for (const key of ['users', 'databases'].filter((each) => values[each] === undefined))
      yield [[key], `has nothing after ${key}, on which its chart fails`, 'Write {}, or leave the key out.'];
    yield* unquotedExtensions(values);
  } else if (isSet(values, 'backup.useSystemBucket')) {
    const problem = "cannot bootstrap from the platform's bucket";
    yield [
      ['bootstrap', 'enabled'],
      problem,
      'Switch bootstrap.enabled off, and restore with a RestoreJob of backups.cozystack.io.',
    ];
  } else if (!hasS3Keys(values)) {
    yield [['bootstrap', 'enabled'], 'has no S3 keys to bootstrap with', 'Set backup.s3CredentialsSecret.name.'];
  }
}

/** The chart's script prints an extension's name into SQL as it is, and stops at the first error. */
function* unquotedExtensions(values: JsonMap): Iterable<Refusal> {
  for (const database of Object.keys(mapAt(values, ['databases']))) {
    const at = ['databases', database, 'extensions'];
    for (const [index, name] of listAt(values, at).entries()) {
      if (!/^\w+(?:-\w+)+$/.test(String(name))) continue;
      const problem = `has the extension ${name}, whose dash is a syntax error in its chart's SQL`;
      yield [[...at, index], problem, `Put double quotes into the value: '"${name}"'.`, 'cannot-run'];
    }
  }
}

/** Roles for users that do not exist, and backups that have nowhere to go. */
export function* doubts(values: JsonMap): Iterable<Refusal> {
  if (!isSet(values, 'bootstrap.enabled')) yield* undeclaredUsers(values, 'databases');
  if (!schedulesBackups(values) || (hasS3Keys(values) && isSet(values, 'backup.destinationPath'))) return;
  yield [
    ['backup', 'schedule'],
    'has a backup.schedule, but its chart sets up no store for the backups',
    'Set backup.destinationPath and backup.s3CredentialsSecret.name, or use backup.useSystemBucket and a Plan.',
  ];
}
