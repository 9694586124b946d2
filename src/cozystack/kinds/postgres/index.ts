import { chartObjects } from './objects';
import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { userKeys } from '../shared/names';
import { hasReplicas, releaseService, secretOfUsers, serviceHost, userKey } from '../shared/outputs';
import { KindDescription } from '../../kind-description';

/** Mirrors packages/apps/postgres. */
export const description: KindDescription = {
  kind: 'Postgres',
  summary: 'A PostgreSQL cluster with its users and databases.',
  longestName: (values) => (values.external === true ? ['Service', '-external-write'] : undefined),
  derivedNames: userKeys,
  refusals,
  neededKeys: ['backup', 'bootstrap', 'postgresql', 'quorum', 'resourcesPreset', 'size', 'version'],
  doubts,
  chartObjects,
  risks,

  outputs: {
    port: { doc: 'The port of `host` and `readOnlyHost`.', port: 5432 },
    host: { doc: 'The in-cluster host name of the primary.', text: releaseService('-rw') },
    readOnlyHost: {
      doc: 'The in-cluster host name of the read-only standbys, or of the primary if there is only one instance.',
      text: (app) => serviceHost(app, `${app.releaseName}-${hasReplicas(app) ? 'ro' : 'r'}`),
    },
    credentials: { doc: "The Secret that has each user's password under the user's name.", secret: secretOfUsers },
    passwordOf: {
      doc: "A user's password, as an environment variable for a container.",
      perUser: true,
      secret: secretOfUsers,
      key: userKey,
    },
  },

  fieldDocs: {
    databases: 'The databases, by name. Removing a database from this map drops it, with its data.',
    'postgresql.parameters': 'Settings of `postgresql.conf`.',
    quorum: 'How many standbys must confirm a commit.',
    users: 'The users, by name. The name `postgres` is not allowed. Removing a user from this map drops the role.',
  },
};
