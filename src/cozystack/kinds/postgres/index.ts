import { refusals } from './refusals';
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
  risks,

  outputs: {
    port: { doc: 'The port of every host.', port: 5432 },
    host: { doc: 'The primary, inside the cluster.', text: releaseService('-rw') },
    readOnlyHost: {
      doc: 'The standbys, or the primary where there is only one instance.',
      text: (app) => serviceHost(app, `${app.releaseName}-${hasReplicas(app) ? 'ro' : 'r'}`),
    },
    credentials: { doc: "The Secret that has each user's password under the user's name.", secret: secretOfUsers },
    passwordOf: {
      doc: "A user's password, for a container's environment.",
      perUser: true,
      secret: secretOfUsers,
      key: userKey,
    },
  },

  fieldDocs: {
    databases: 'The databases, by name. One that is removed here is dropped.',
    'postgresql.parameters': 'Settings of `postgresql.conf`.',
    quorum: 'How many standbys must confirm a commit.',
    users: 'The users, by name, which cannot be `postgres`. One that is removed here is dropped.',
  },
};
