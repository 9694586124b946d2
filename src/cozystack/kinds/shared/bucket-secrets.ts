import { usersIn } from './outputs';
import { referenceFault } from './references';
import { BUCKET_KEYS, bucketSecretName } from '../../bucket-backup';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { mapAt, valueAt } from '../../../core/json';
import { didYouMean } from '../../../core/suggest';

const SECRET = ['backup', 's3CredentialsSecret'];
const NAME = [...SECRET, 'name'];
const USER_SECRET = /^bucket-.+-.+-credentials$/;

/** What a chart reads from the Secret that `backup.s3CredentialsSecret` names. */
export interface SecretUse {
  /** For each setting that names a key: the key that the chart reads by default, and the Bucket's key to read instead. */
  readonly keys: Readonly<Record<string, readonly [usual: string, wanted: string]>>;
  /** The settings for which any key of the Secret will do. */
  readonly anyKeyFor?: readonly string[];
  /** Whether the application writes to the bucket, and does not only restore from it. */
  readonly writes: boolean;
  /** What else is wrong if the Secret is a Bucket's. It is given the names that people mistake for the bucket's in S3. */
  readonly further?: (mistakenNames: readonly string[]) => Iterable<[key: string, problem: string, next: string]>;
}

/** The value of `backup.s3CredentialsSecret` that reads a Bucket's Secret. */
export function bucketSecretReference(name: string, keys: SecretUse['keys']): Record<string, string> {
  return { name, ...Object.fromEntries(Object.entries(keys).map(([setting, [, wanted]]) => [setting, wanted])) };
}

/** Where `backup.s3CredentialsSecret` names a Bucket's Secret: it exists, has the keys that the chart reads, and may write. */
export function* bucketSecretFaults(
  from: CheckedApplication,
  declared: DeclaredApplications,
  use: SecretUse,
): Iterable<Fault> {
  const name = valueAt(from.values, NAME);
  if (typeof name !== 'string' || !name.startsWith('bucket-') || declared.objectNames('Secret').has(name)) return;
  const { namespace } = from.application;
  const users = [...declared.named('Bucket', namespace).keys()]
    .filter((bucket) => name.startsWith(`bucket-${bucket}-`))
    .flatMap((bucket) => declared.find('Bucket', namespace, bucket) ?? [])
    .map((bucket) => ({ bucket, release: `bucket-${bucket.application.name}` }))
    .flatMap((each) => usersIn(each.bucket.values).map((user) => ({ ...each, user })));
  const secrets = users.map(({ release, user }) => bucketSecretName(release, user));
  const owner = users[secrets.indexOf(name)];

  if (!owner && secrets.includes(`${name}-credentials`)) {
    const problem = `is ${name}, a Secret whose only key is BucketInfo`;
    yield referenceFault('wrong-reference', from, NAME, problem, `Use ${name}-credentials.`);
    return;
  }
  if (!owner && !USER_SECRET.test(name)) return;
  if (!owner) yield* missingSecret(from, name, secrets, declared);
  if (owner && use.writes && valueAt(owner.bucket.values, ['users', owner.user, 'readonly']) === true) {
    const problem = `is the Secret of the user ${owner.user}, who may only read the Bucket`;
    yield referenceFault('wrong-reference', from, NAME, problem, 'Back up as a user without readonly.');
  }

  // A Secret that only looks like a Bucket's may have been made by hand, with other keys.
  const code = owner ? 'wrong-reference' : 'doubtful-reference';
  const given = mapAt(from.values, SECRET);
  for (const [setting, [usual, wanted]] of Object.entries(use.keys)) {
    const key = String(given[setting] || usual);
    const exists = Object.hasOwn(BUCKET_KEYS, key);
    if (key === wanted || (exists && use.anyKeyFor?.includes(setting))) continue;
    const problem = `reads the key ${key}, which ${exists ? 'holds something else in' : 'is not in'} a Bucket's Secret`;
    const next = `Set ${setting} to ${wanted}. In a program, backUpTo() sets all the keys.`;
    yield referenceFault(code, from, given[setting] ? [...SECRET, setting] : SECRET, problem, next);
  }
  for (const [key, problem, next] of use.further?.(owner ? [owner.bucket.application.name, owner.release] : []) ?? [])
    yield referenceFault(code, from, ['backup', key], problem, next);
}

function* missingSecret(
  from: CheckedApplication,
  name: string,
  neighbours: readonly string[],
  { cluster }: DeclaredApplications,
): Iterable<Fault> {
  const { namespace } = from.application;
  const buckets = cluster.applications.filter(
    (each) => each.kind === 'Bucket' && name.startsWith(`bucket-${each.name}-`),
  );
  if (buckets.length === 0) return;
  const next = buckets.some((each) => each.namespace === namespace)
    ? didYouMean(name, neighbours, "Declare the user under the Bucket's users.")
    : `The Bucket in ${buckets[0].namespace} cannot be used from another namespace. Declare a Bucket in this one.`;
  const problem = `is ${name}, and no Bucket that is declared in ${namespace} creates that Secret`;
  yield referenceFault('doubtful-reference', from, NAME, problem, next);
}
