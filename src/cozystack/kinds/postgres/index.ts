import { bucketBackup, references } from './backups';
import { chartObjects } from './objects';
import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { userKeys } from '../shared/names';
import { hasReplicas, releaseService, secretOfUsers, serviceHost, userKey } from '../shared/outputs';
import { KindDescription } from '../../kind-description';
import { falls } from '../shared/concerns';

/** Mirrors packages/apps/postgres. */
export const description: KindDescription = {
  kind: 'Postgres',
  summary: 'A PostgreSQL cluster with its users and databases.',
  manualPage: 'applications/postgres',
  longestName: (values) => (values.external === true ? ['Service', '-external-write'] : undefined),
  derivedNames: userKeys,
  refusals,
  neededKeys: ['backup', 'bootstrap', 'postgresql', 'quorum', 'resourcesPreset', 'size', 'version'],
  doubts,
  chartObjects,
  references,
  bucketBackup,
  risks,
  concerns: [
    {
      path: /^quorum\.(?:min|max)SyncReplicas$/,
      when: falls,
      kind: 'redundancy',
      outcome: 'A commit waits for fewer replicas, so a failover can lose more of the latest writes.',
    },
    {
      path: /^postgresql\.parameters\.(?:max_connections|shared_buffers|max_worker_processes|max_wal_senders|max_prepared_transactions|max_locks_per_transaction)$/,
      kind: 'restart',
      outcome: 'PostgreSQL reads this only when it starts, so the instances restart.',
    },
  ],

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
    postgresql: 'The settings of the PostgreSQL server itself.',
    'quorum.maxSyncReplicas':
      'The most standbys that a commit waits for. It must be below `replicas`. With 0, replication is asynchronous.',
    'quorum.minSyncReplicas': 'The fewest standbys that a commit waits for. While fewer are running, writes wait.',
    'users.*.replication':
      'Whether the role has the attribute `REPLICATION`, which streaming and change data capture need.',
    'databases.*.extensions':
      'The extensions to create in the database, such as `pg_trgm`. One that you remove from this list stays in the database.',
    'backup.endpointCA': 'A Secret with the certificate authority of your S3 service, if that is not publicly trusted.',
    'backup.endpointCA.key': "The Secret's key that holds the certificates. If empty, `ca.crt`.",
    'backup.endpointCA.name': "The Secret's name. If empty, only public certificate authorities are trusted.",
    'bootstrap.oldName':
      'The name of the cluster whose backup is restored, with its prefix, such as `postgres-orders`.',
    'bootstrap.serverName':
      'The folder below `backup.destinationPath` that holds the backups to restore. If empty, `oldName`.',
  },
  deprecatedFields: {
    paths: [
      'backup.destinationPath',
      'backup.endpointCA',
      'backup.endpointURL',
      'backup.s3AccessKey',
      'backup.s3CredentialsSecret',
      'backup.s3SecretKey',
    ],
    advice: 'Set `backup.useSystemBucket`, and schedule backups with a `BackupPlan`.',
  },
};
