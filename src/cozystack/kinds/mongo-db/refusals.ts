import { S3_KEYS } from '../shared/backups';
import { databasesWithoutRoles } from '../shared/databases';
import { required } from '../shared/refusals';
import { isSet } from '../shared/values';
import { Refusal } from '../../kind-description';
import { JsonMap, mapAt } from '../../../core/json';

/** The values on which the templates of the MongoDB chart fail. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  const restores = isSet(values, 'bootstrap.enabled');
  if (restores || isSet(values, 'backup.enabled')) yield* required(values, S3_KEYS);
  if (restores) yield* required(values, ['bootstrap.backupName', 'backup.destinationPath', 'backup.endpointURL']);
  if (isSet(values, 'users')) yield* databasesWithoutRoles(values);
  const withRole = Object.values(mapAt(values, ['databases'])).flatMap((database) =>
    Object.values(mapAt(database, ['roles'])).flat(),
  );
  for (const user of Object.keys(mapAt(values, ['users'])).filter((each) => !withRole.includes(each)))
    yield [['users', user], `gives the user ${user} no role`, "List the user in some database's roles."];
}
