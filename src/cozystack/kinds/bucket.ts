import { nearerSeaweedFS } from './shared/buckets';
import { entries, named, systemRelease } from './shared/names';
import { referenceFault } from './shared/references';
import { BUCKET_KEYS, bucketSecretName } from '../bucket-backup';
import { CheckedApplication, DeclaredApplications } from '../declared-applications';
import { KindDescription, OutputSource } from '../kind-description';
import { lineage } from '../tenants';
import { unique } from '../../core/collections';
import { Fault } from '../../core/diagnostic';
import { mapAt } from '../../core/json';
import { didYouMean } from '../../core/suggest';

const secretOf = (app: OutputSource, user: string) => bucketSecretName(app.releaseName, app.user(user));

/** Mirrors packages/apps/bucket and packages/system/bucket. */
export const description: KindDescription = {
  kind: 'Bucket',
  summary: 'An S3 bucket in the nearest SeaweedFS at or above the tenant.',
  manualPage: 'operations/services/object-storage/buckets',
  derivedNames: (values, release) => [named(entries(values, 'users'), (user) => `${release}-${user}`)],
  nestedReleases: systemRelease,
  neededServices: () => [['seaweedfs']],
  references: storagePool,
  riskWordings: [
    {
      paths: ['storagePool', 'locking'],
      derived: 'immutable',
      kind: 'immutable',
      outcome: 'An existing bucket keeps its BucketClass, so it keeps its storage pool and its locking.',
    },
  ],
  indirectRisks: nearerSeaweedFS,

  outputs: {
    credentialsOf: {
      doc: "A user's Secret: `accessKey`, `secretKey`, `endpoint` and `bucketName`.",
      perUser: true,
      secret: secretOf,
    },
    accessKeyOf: {
      doc: "A user's access key, as an environment variable for a container.",
      perUser: true,
      secret: secretOf,
      key: BUCKET_KEYS.accessKey,
    },
    secretKeyOf: {
      doc: "A user's secret key, as an environment variable for a container.",
      perUser: true,
      secret: secretOf,
      key: BUCKET_KEYS.secretKey,
    },
    endpointOf: {
      doc: "The S3 host, without a scheme, from a user's Secret.",
      perUser: true,
      secret: secretOf,
      key: BUCKET_KEYS.endpoint,
    },
    bucketNameOf: {
      doc: "The bucket's name in S3, from a user's Secret. Cozystack generates this name, so it differs from the prop `name`.",
      perUser: true,
      secret: secretOf,
      key: BUCKET_KEYS.bucketName,
    },
  },

  fieldDocs: {
    locking: 'Whether objects can be locked against change.',
    storagePool: 'The SeaweedFS storage pool that holds the bucket. If empty, the main volume servers hold it.',
  },
};

/** `storagePool` is a pool of the nearest SeaweedFS at or above the tenant. */
function* storagePool(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  const { storagePool: wanted } = from.values;
  if (!wanted) return;
  const { tenants } = declared.cluster;
  const provider = lineage(from.application.namespace).find((each) => tenants.runs(each, 'seaweedfs') !== false);
  const store = provider === undefined ? undefined : declared.find('SeaweedFS', provider, 'seaweedfs')?.values;
  if (!store) return;
  const volume = mapAt(store, ['volume']);
  const holders = [volume, ...(store.topology === 'MultiZone' ? Object.values(mapAt(volume, ['zones'])) : [])];
  const pools = unique(holders.flatMap((holder) => Object.keys(mapAt(holder, ['pools']))));
  if (pools.includes(String(wanted))) return;
  const next = didYouMean(String(wanted), pools, "Add it to that SeaweedFS's volume.pools.");
  yield referenceFault(
    'wrong-reference',
    from,
    ['storagePool'],
    `is ${wanted}, and the SeaweedFS in ${provider} has no such pool`,
    next,
  );
}
