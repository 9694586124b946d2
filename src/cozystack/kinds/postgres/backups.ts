import { bucketSecretFaults, bucketSecretReference, SecretUse } from '../shared/bucket-secrets';
import { referenceFault } from '../shared/references';
import { isSet } from '../shared/values';
import { BACKUP_PLAN, DEFAULT_BACKUP_CLASS } from '../../backups';
import { BUCKET_KEYS, BucketBackupRequest, BucketBackupRoute } from '../../bucket-backup';
import { Cluster } from '../../cluster';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { memoize } from '../../../core/collections';
import { Fault } from '../../../core/diagnostic';
import { mapAt, valueAt } from '../../../core/json';
import { isType } from '../../../core/manifest';

const KEYS: SecretUse['keys'] = {
  accessKeyIDKey: ['AWS_ACCESS_KEY_ID', BUCKET_KEYS.accessKey],
  secretAccessKeyKey: ['AWS_SECRET_ACCESS_KEY', BUCKET_KEYS.secretKey],
};

/** The chart reads the keys from a Secret, and takes the bucket's name and the endpoint only as text. */
export function bucketBackup(request: BucketBackupRequest): BucketBackupRoute {
  const backup = {
    enabled: true,
    useSystemBucket: false,
    // CloudNativePG's first field is seconds.
    schedule: request.schedule.trim().split(/\s+/).length === 5 ? `0 ${request.schedule.trim()}` : request.schedule,
    destinationPath: `s3://${request.bucketName()}/${request.folder}/`,
    endpointURL: `https://${request.endpoint()}`,
    s3CredentialsSecret: bucketSecretReference(request.secret, KEYS),
  };
  return { values: { backup } };
}

/** The backups go where the values say. */
export function* references(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  yield* bucketFaults(from, declared);
  const { values, application } = from;
  const hasOwnStore = isSet(values, 'backup.enabled') && isSet(values, 'backup.s3CredentialsSecret.name');
  if (!hasOwnStore || isSet(values, 'backup.useSystemBucket')) return;
  if (!withDefaultPlan(declared.cluster).has(`${application.namespace}/${application.name}`)) return;
  // The strategy takes the chart's ObjectStore over: internal/backupcontroller/cnpgstrategy_controller.go.
  const problem = `is replaced with the platform's bucket by a Plan of the class ${DEFAULT_BACKUP_CLASS}`;
  const next = 'Keep one store: remove the Plan, or set backup.useSystemBucket.';
  yield referenceFault('doubtful-value', from, ['backup', 'destinationPath'], problem, next);
}

/** Each Postgres that a Plan backs up to the platform's bucket, as `NAMESPACE/NAME`. */
const withDefaultPlan = memoize(({ declared }: Cluster) => {
  const targets = declared
    .filter((each) => isType(each, BACKUP_PLAN) && valueAt(each, ['spec', 'backupClassName']) === DEFAULT_BACKUP_CLASS)
    .flatMap((plan) => {
      const { kind, name } = mapAt(plan, ['spec', 'applicationRef']);
      return kind === 'Postgres' ? [`${plan.metadata.namespace}/${name}`] : [];
    });
  return new Set(targets);
});

/** Backups and restores with a Bucket's Secret would reach that Bucket. */
function bucketFaults(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  const { values, application } = from;
  const writes = isSet(values, 'backup.enabled');
  if (isSet(values, 'backup.useSystemBucket') || !(writes || isSet(values, 'bootstrap.enabled'))) return [];
  const { destinationPath, endpointURL } = mapAt(values, ['backup']);
  const isGiven = (key: string) => Boolean(valueAt(application.values, ['backup', key]));
  return bucketSecretFaults(from, declared, {
    keys: KEYS,
    writes,
    *further(mistakenNames) {
      const bucket = String(destinationPath).split('/')[2];
      if (!isGiven('destinationPath') || mistakenNames.includes(bucket)) {
        const next = "Cozystack generates the bucket's name in S3. Copy it from the key bucketName of the Secret.";
        yield ['destinationPath', `is "${destinationPath}", which is not in the Bucket whose Secret is used`, next];
      }
      if (!isGiven('endpointURL') || !/^https?:\/\//.test(String(endpointURL))) {
        const next = "Write https:// and then the value of the Secret's key endpoint.";
        yield ['endpointURL', `is "${endpointURL}", which is not the URL of the Bucket whose Secret is used`, next];
      }
    },
  });
}
