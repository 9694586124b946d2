import { bucketBackup, references } from './backups';
import { refusals } from './refusals';
import { BACKUP_CRON_JOB, backupCronJob } from '../shared/backups';
import { fewerServers } from '../shared/risks';
import { userKeys } from '../shared/names';
import { releaseSecret, serviceHost, userKey } from '../shared/outputs';
import { DEFAULT_BACKUP_CLASS } from '../../backups';
import { KindDescription } from '../../kind-description';
import { JsonMap, mapAt, valueAt } from '../../../core/json';
import { lostMajority } from '../shared/concerns';

function hasCronJob(values: JsonMap): boolean {
  const { enabled, schedule, useSystemBucket } = mapAt(values, ['backup']);
  return Boolean(enabled && schedule && !useSystemBucket);
}

/** Mirrors packages/apps/clickhouse. */
export const description: KindDescription = {
  kind: 'ClickHouse',
  summary: 'A ClickHouse cluster.',
  manualPage: 'applications/clickhouse',
  longestName: (values) => (hasCronJob(values) ? BACKUP_CRON_JOB : undefined),
  derivedNames: userKeys,
  refusals,
  references,
  bucketBackup,
  backupObstacle(userValues, backupClass) {
    // The platform's backups are taken by a sidecar in ClickHouse's own pods.
    if (backupClass !== DEFAULT_BACKUP_CLASS || valueAt(userValues, ['backup', 'enabled']) === true) return undefined;
    return { problem: 'whose backup sidecar is off', next: 'Set its backup.enabled and backup.useSystemBucket.' };
  },
  neededKeys: ['backup', 'clickhouseKeeper', 'resourcesPreset', 'users'],
  chartObjects: (values) => (hasCronJob(values) ? [backupCronJob(values)] : []),
  riskWordings: [fewerServers('replicas'), { paths: ['shards'], derived: 'shrink', kind: 'drop' }],
  concerns: [lostMajority(/^clickhouseKeeper\.replicas$/)],

  outputs: {
    port: { doc: 'The port of the native protocol.', port: 9000 },
    httpPort: { doc: 'The port of the HTTP interface.', port: 8123 },
    host: {
      doc: 'The in-cluster host name of the servers.',
      text: (app) => serviceHost(app, `chendpoint-${app.releaseName}`),
    },
    credentials: {
      doc: "The Secret that has each user's password under the user's name.",
      secret: releaseSecret('-credentials'),
    },
    passwordOf: {
      doc: "A user's password, as an environment variable for a container.",
      perUser: true,
      secret: releaseSecret('-credentials'),
      key: userKey,
    },
  },

  fieldDocs: {
    shards: 'How many shards the data is split into.',
    logStorageSize: "The size of each replica's second volume, which holds the server's log files.",
    logTTL: 'After how many days ClickHouse deletes rows from `system.query_log` and `system.query_thread_log`.',
    'backup.endpoint': 'The URL of your own S3 service, for the backup sidecar.',
    'backup.s3CredentialsSecret.bucketKey': "The Secret's key that holds the bucket's name. If empty, `bucketName`.",
    'backup.s3CredentialsSecret.endpointKey':
      "The Secret's key that holds the URL of the S3 service. If empty, `endpoint`.",
    'backup.s3CredentialsSecret.regionKey': "The Secret's key that holds the S3 region. If empty, `region`.",
    'backup.s3PathOverride':
      "The folder in the bucket that holds the backups. If empty, the release's name. The chart refuses it beside `useSystemBucket`.",
    clickhouseKeeper: 'ClickHouse Keeper, through which the replicas coordinate replicated tables.',
  },
  deprecatedFields: {
    paths: [
      'backup.endpoint',
      'backup.s3AccessKey',
      'backup.s3Bucket',
      'backup.s3CredentialsSecret',
      'backup.s3PathOverride',
      'backup.s3Region',
      'backup.s3SecretKey',
    ],
    advice: 'Set `backup.useSystemBucket`, and schedule backups with a `BackupPlan`.',
  },
};
