import { BACKUP_CRON_JOB, backupCronJob, RESTIC_KEYS } from './shared/backups';
import { databasesWithoutRoles, DROPPED_USERS, undeclaredUsers } from './shared/databases';
import { usersAndGrants } from './shared/names';
import { hasReplicas, releaseSecret, serviceHost } from './shared/outputs';
import { required } from './shared/refusals';
import { isSet } from './shared/values';
import { BACKUP_CLASS } from '../backups';
import { BUCKET_KEYS, BucketBackupRequest, BucketBackupRoute } from '../bucket-backup';
import { KindDescription, OutputSource } from '../kind-description';
import { valueAt } from '../../core/json';
import { APPLICATION_GROUP } from '../../core/kinds';
import { groupOf, manifest } from '../../core/manifest';

const STRATEGY = { apiVersion: 'strategy.backups.cozystack.io/v1alpha1', kind: 'MariaDB' };

/** A single instance has one Service, with no role in its name. */
const hostOfRole = (role: string) => (app: OutputSource) =>
  serviceHost(app, hasReplicas(app) ? `${app.releaseName}-${role}` : app.releaseName);

/** Mirrors packages/apps/mariadb. */
export const description: KindDescription = {
  kind: 'MariaDB',
  summary: 'A MariaDB server with its replicas, users and databases.',
  manualPage: 'applications/mariadb',
  longestName: (values) => (valueAt(values, ['backup', 'enabled']) ? BACKUP_CRON_JOB : undefined),
  derivedNames: (values, release) => usersAndGrants(values, 'databases', release, (name) => name.replaceAll('_', '-')),
  *refusals(values) {
    yield* databasesWithoutRoles(values);
    if (isSet(values, 'backup.enabled')) yield* required(values, RESTIC_KEYS);
  },
  neededKeys: ['backup', 'resourcesPreset', 'users', 'version'],
  doubts: (values) => undeclaredUsers(values, 'databases', 'root'),
  chartObjects: (values) => (isSet(values, 'backup.enabled') ? [backupCronJob(values)] : []),
  risks: [DROPPED_USERS],
  bucketBackup,

  outputs: {
    port: { doc: 'The port of `host` and `readOnlyHost`.', port: 3306 },
    host: {
      doc: 'The in-cluster host name of the primary. The name changes when `replicas` goes from one to more, or back.',
      text: hostOfRole('primary'),
    },
    readOnlyHost: {
      doc: 'The in-cluster host name of the read-only secondaries, or of the primary if there is only one instance.',
      text: hostOfRole('secondary'),
    },
    credentials: {
      doc: "The Secret that has each user's password under the user's name, `root` among them.",
      secret: releaseSecret('-credentials'),
    },
    passwordOf: {
      doc: 'The password of a user, or of `root`, as an environment variable for a container.',
      perUser: true,
      secret: releaseSecret('-credentials'),
      key: (app, user) => app.user(user, 'root'),
    },
  },

  fieldDocs: {
    'users.*.password':
      "The password, in clear text. With `''`, one is generated and kept in the application's Secret.",
    'users.*.maxUserConnections': 'How many connections the user may have open at once.',
  },
  deprecatedFields: {
    paths: [
      'backup',
      'backup.cleanupStrategy',
      'backup.enabled',
      'backup.resticPassword',
      'backup.s3AccessKey',
      'backup.s3Bucket',
      'backup.s3Region',
      'backup.s3SecretKey',
      'backup.schedule',
    ],
    advice: 'Schedule backups with a `BackupPlan`.',
  },
};

/** The chart cannot read a Secret, but a backup strategy can. Mirrors api/backups/strategy/v1alpha1. */
function bucketBackup(request: BucketBackupRequest): BucketBackupRoute {
  if (request.hasOnlyTenantRole) {
    return {
      obstacle:
        "its chart takes S3 keys only as text, and a tenant's role cannot create the BackupClass that would read them from the Secret",
      next: "Use a BackupPlan, which backs up to the platform's bucket, or declare the database in the form helm-release.",
    };
  }
  const { kind, namespace, name: database } = request.application;
  const name = `${namespace}.mariadb-${database}`;
  const s3 = {
    bucket: request.bucketName(),
    endpoint: request.endpoint(),
    prefix: `${request.folder}/`,
    accessKeyIdSecretKeyRef: { name: request.secret, key: BUCKET_KEYS.accessKey },
    secretAccessKeySecretKeyRef: { name: request.secret, key: BUCKET_KEYS.secretKey },
    tls: { enabled: true },
  };
  const strategyRef = { apiGroup: groupOf(STRATEGY), kind: STRATEGY.kind, name };
  const strategies = [{ application: { apiGroup: APPLICATION_GROUP, kind }, strategyRef }];
  return {
    objects: [
      manifest(STRATEGY, { name }, { spec: { template: { storage: { s3 }, compression: 'gzip' } } }),
      manifest(BACKUP_CLASS, { name }, { spec: { strategies } }),
    ],
    backupClass: name,
  };
}
