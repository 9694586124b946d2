import { isRemoved } from './changes';
import { Refusal, ValueRisk } from '../../kind-description';
import { JsonMap, mapAt, valueAt } from '../../../core/json';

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

/** The chart drops the databases and the users that leave its values. */
export const DROPPED_DATABASES_AND_USERS: readonly ValueRisk[] = [
  { paths: ['databases.*'], when: isRemoved, kind: 'drop', outcome: 'The database is dropped, with its data.' },
  { paths: ['users.*'], when: isRemoved, kind: 'drop', outcome: 'The role is dropped.' },
];
