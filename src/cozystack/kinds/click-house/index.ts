import { refusals } from './refusals';
import { BACKUP_CRON_JOB, backupCronJob } from '../shared/backups';
import { fewerServers } from '../shared/risks';
import { userKeys } from '../shared/names';
import { releaseSecret, serviceHost, userKey } from '../shared/outputs';
import { DEFAULT_BACKUP_CLASS } from '../../backups';
import { KindDescription } from '../../kind-description';
import { JsonMap, mapAt, valueAt } from '../../../core/json';

function hasCronJob(values: JsonMap): boolean {
  const { enabled, schedule, useSystemBucket } = mapAt(values, ['backup']);
  return Boolean(enabled && schedule && !useSystemBucket);
}

/** Mirrors packages/apps/clickhouse. */
export const description: KindDescription = {
  kind: 'ClickHouse',
  summary: 'A ClickHouse cluster.',
  longestName: (values) => (hasCronJob(values) ? BACKUP_CRON_JOB : undefined),
  derivedNames: userKeys,
  refusals,
  backupObstacle(userValues, backupClass) {
    // The platform's backups are taken by a sidecar in ClickHouse's own pods.
    if (backupClass !== DEFAULT_BACKUP_CLASS || valueAt(userValues, ['backup', 'enabled']) === true) return undefined;
    return { problem: 'whose backup sidecar is off', next: 'Set its backup.enabled and backup.useSystemBucket.' };
  },
  neededKeys: ['backup', 'clickhouseKeeper', 'resourcesPreset', 'users'],
  chartObjects: (values) => (hasCronJob(values) ? [backupCronJob(values)] : []),
  riskWordings: [fewerServers('replicas'), { paths: ['shards'], derived: 'shrink', kind: 'drop' }],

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
  },
};
