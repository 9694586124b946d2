import { RESTIC_KEYS, S3_KEYS } from '../shared/backups';
import { exclusive, required } from '../shared/refusals';
import { isSet } from '../shared/values';
import { Refusal } from '../../kind-description';
import { JsonMap, mapAt } from '../../../core/json';

/** The values on which the templates of the ClickHouse chart fail. */
export function* refusals(values: JsonMap): Iterable<Refusal> {
  const backup = mapAt(values, ['backup']);
  if (!backup.enabled) return;
  if (backup.useSystemBucket) yield* exclusive(values, 'backup.s3PathOverride', 'backup.useSystemBucket');
  else if (backup.schedule) yield* required(values, RESTIC_KEYS);
  if (backup.useSystemBucket || isSet(values, 'backup.s3CredentialsSecret.name')) return;
  yield* required(values, ['backup.s3Region', ...(backup.schedule ? [] : [...S3_KEYS, 'backup.s3Bucket'])]);
}
