import { chartObject } from './chart-objects';
import { JsonMap } from '../../../core/json';
import { ChartObject, LongestName } from '../../kind-description';

/** The credentials that a chart needs to write backups to S3. */
export const S3_KEYS = ['backup.s3AccessKey', 'backup.s3SecretKey'];

/** What a chart needs to take backups with restic. */
export const RESTIC_KEYS = [...S3_KEYS, 'backup.s3Bucket', 'backup.resticPassword', 'backup.cleanupStrategy'];

/** The CronJob that takes those backups. Its name has at most 52 characters, because the Jobs' names add to it. */
export const BACKUP_CRON_JOB: LongestName = ['CronJob', '-backup', 52];

/** That CronJob's schedule. */
export function backupCronJob(values: JsonMap): ChartObject {
  return chartObject(values, 'batch/v1', 'CronJob', [['spec.schedule', 'backup.schedule']]);
}
