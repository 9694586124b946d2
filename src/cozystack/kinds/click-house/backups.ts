import { bucketSecretFaults, bucketSecretReference, SecretUse } from '../shared/bucket-secrets';
import { isSet } from '../shared/values';
import { DEFAULT_BACKUP_CLASS } from '../../backups';
import { BUCKET_KEYS, BucketBackupRequest, BucketBackupRoute } from '../../bucket-backup';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { valueAt } from '../../../core/json';

const KEYS: SecretUse['keys'] = {
  bucketKey: ['bucketName', BUCKET_KEYS.bucketName],
  endpointKey: ['endpoint', BUCKET_KEYS.endpoint],
  // No pod starts unless the key for the region exists, and a Bucket's Secret has none. SeaweedFS verifies a signature
  // with whichever region the client names (weed/s3api/auth_signature_v4.go), so the bucket's name stands in.
  regionKey: ['region', BUCKET_KEYS.bucketName],
  accessKeyIDKey: ['accessKey', BUCKET_KEYS.accessKey],
  secretAccessKeyKey: ['secretKey', BUCKET_KEYS.secretKey],
};

/** The backup sidecar reads all that it needs from the Secret. The platform's strategy only tells it when to start. */
export function bucketBackup({ secret, folder }: BucketBackupRequest): BucketBackupRoute {
  const s3CredentialsSecret = bucketSecretReference(secret, KEYS);
  return {
    values: { backup: { enabled: true, useSystemBucket: false, s3PathOverride: folder, s3CredentialsSecret } },
    backupClass: DEFAULT_BACKUP_CLASS,
  };
}

/** The sidecar can start with a Bucket's Secret, and no CronJob is expected to use that Secret. */
export function references(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  const { values, application } = from;
  if (!isSet(values, 'backup.enabled') || isSet(values, 'backup.useSystemBucket')) return [];
  return bucketSecretFaults(from, declared, {
    keys: KEYS,
    anyKeyFor: ['regionKey'],
    writes: true,
    *further() {
      if (!isSet(values, 'backup.schedule') || valueAt(application.values, ['backup', 's3Bucket'])) return;
      const problem = "starts a CronJob that ignores the Bucket's Secret, and backs up to the chart's example bucket";
      yield ['schedule', problem, 'Remove it, and start the backups with a Plan.'];
    },
  });
}
