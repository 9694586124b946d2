import { isFilledInLater } from '../../../core/ciphertext';
import { didYouMean } from '../../../core/suggest';
import { roleHolders } from './names';
import { isRemoved } from './changes';
import { Refusal, ValueRisk } from '../../kind-description';
import { formatPath, JsonMap, mapAt, valueAt } from '../../../core/json';

/** The charts read `roles` of every database, and fail where the key is missing. */
export function* databasesWithoutRoles(values: JsonMap): Iterable<Refusal> {
  for (const [name, database] of Object.entries(mapAt(values, ['databases']))) {
    if (valueAt(database, ['roles']) !== undefined) continue;
    const problem = `has a database ${name} without roles, on which its chart fails`;
    yield [
      ['databases', name],
      problem,
      'Give the database roles. To grant none, write roles: {}.',
      'database-without-roles',
    ];
  }
}

/** The users that leave the values are dropped. They hold no data, but what they own and may do goes with them. */
export const DROPPED_USERS: ValueRisk = {
  paths: ['users.*'],
  when: isRemoved,
  kind: 'drop',
  outcome: 'The role is dropped.',
};

/**
 * The users that the databases or virtual hosts under a key give a role, and that `users` does not declare. It is only
 * doubtful, because someone may have created the user by hand.
 */
export function* undeclaredUsers(values: JsonMap, key: string, ...builtIn: string[]): Iterable<Refusal> {
  const users = [...Object.keys(mapAt(values, ['users'])), ...builtIn];
  for (const place of Object.keys(mapAt(values, [key]))) {
    for (const { path, key: user } of roleHolders(values, [key, place])) {
      if (users.includes(user) || [user, ...users].some(isFilledInLater)) continue;
      const problem = `names ${user} in ${formatPath(path.slice(0, -1))}, but declares no such user`;
      yield [path, problem, didYouMean(user, users, 'Add the user under users.'), 'doubtful-reference'];
    }
  }
}
