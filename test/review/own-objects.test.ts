import { diff, object } from './support';
import { cozy8s, inputFile } from '../support/cli';

const FORCED = { annotations: { 'kustomize.toolkit.fluxcd.io/force': 'Enabled' } };

const storageClass = (copies: string, metadata = {}) =>
  object(
    'storage.k8s.io/v1',
    'StorageClass',
    'replicated',
    { provisioner: 'linstor.csi.linbit.com', parameters: { autoPlace: copies } },
    { namespace: undefined, ...metadata },
  );
const claim = (storageClassName: string, storage = '10Gi') => ({
  storageClassName,
  resources: { requests: { storage } },
});
const volume = (spec: object, metadata = {}) => object('v1', 'PersistentVolumeClaim', 'data', { spec }, metadata);
const servers = (spec: object) =>
  object('apps/v1', 'StatefulSet', 'db', { spec: { volumeClaimTemplates: [{ metadata: { name: 'data' }, spec }] } });
const pools = (device: string) =>
  object(
    'piraeus.io/v1',
    'LinstorSatelliteConfiguration',
    'pools',
    { spec: { storagePools: [{ name: 'data', zfsPool: {}, source: { hostDevices: [device] } }] } },
    { namespace: undefined },
  );
const postgres = (spec: object, metadata = {}) =>
  object('postgresql.cnpg.io/v1', 'Cluster', 'db', { spec: { instances: 2, ...spec } }, metadata);
const controlPlane = (version: string) =>
  object('kamaji.clastix.io/v1alpha1', 'TenantControlPlane', 'main', { spec: { kubernetes: { version } } });

describe("diff judges the user's own objects by the table", () => {
  test.each<[string, object, object]>([
    ['immutable:StorageClass/replicated:parameters.autoPlace', storageClass('3'), storageClass('1')],
    [
      'immutable:LinstorSatelliteConfiguration/pools:storagePools.data.source.hostDevices',
      pools('/dev/sdb'),
      pools('/dev/sda'),
    ],
    [
      'immutable:StatefulSet/shop/db:volumeClaimTemplates.0.spec.resources.requests.storage',
      servers(claim('fast')),
      servers(claim('fast', '20Gi')),
    ],
    ['replace:PersistentVolumeClaim/shop/data:storageClassName', volume(claim('fast')), volume(claim('slow'), FORCED)],
    // The first release printed these, so they may be stored in a workflow.
    [
      'shrink:StatefulSet/shop/db:volumeClaimTemplates.0.spec.resources.requests.storage',
      servers(claim('fast')),
      servers(claim('fast', '5Gi')),
    ],
    ['immutable:PersistentVolumeClaim/shop/data:storageClassName', volume(claim('fast')), volume(claim('slow'))],
    ['shrink:Cluster/shop/db:walStorage.size', postgres({ walStorage: { size: '1Gi' } }), postgres({})],
  ])('%s', async (id, before, after) => {
    expect(await diff([before], [after])).toMatchObject({ ids: [id], exitCode: 3 });
  });

  test('an object without data may be replaced by force, or left as it is', async () => {
    const ifNotPresent = { annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' } };
    expect((await diff([storageClass('3')], [storageClass('1', FORCED)])).ids).toEqual([]);
    expect((await diff([storageClass('3')], [storageClass('1', ifNotPresent)])).ids).toEqual([]);
  });

  test('a skipped version names the one in between', async () => {
    const { risks } = await diff([controlPlane('v1.32.0')], [controlPlane('v1.34.0')]);
    expect(risks[0].message).toContain('Upgrade to v1.33 first.');
  });

  test('the data of an immutable Secret is not shown', async () => {
    const secret = (word: string) => object('v1', 'Secret', 'login', { immutable: true, stringData: { word } });
    const review = await diff([secret('old-sesame')], [secret('new-sesame')]);
    expect(review.ids).toEqual(['immutable:Secret/shop/login:stringData']);
    expect(JSON.stringify(review)).not.toContain('sesame');
  });

  test('a kind that is not known holds data, whatever its name suggests', async () => {
    expect((await diff([object('example.com/v1', 'InsurancePolicy', 'a')], [])).ids).toEqual([
      'delete:InsurancePolicy/shop/a',
    ]);
  });
});

describe("check reports the table's refusals", () => {
  const check = async (input: object) => {
    const { exitCode, stdout } = await cozy8s('check', '-f', inputFile(input), '--format', 'json');
    return [exitCode, ...JSON.parse(stdout).findings.map((finding: any) => finding.code)];
  };
  const backup = (schedule: string) =>
    object('postgresql.cnpg.io/v1', 'ScheduledBackup', 'nightly', { spec: { schedule } });

  test('as an error that can be waived', async () => {
    const waiver = { annotations: { 'waive.cozy8s/object-refused': 'Our operator is patched.' } };
    expect(await check(postgres({ maxSyncReplicas: 2 }))).toEqual([1, 'object-refused']);
    expect(await check(postgres({ maxSyncReplicas: 2 }, waiver))).toEqual([0]);
  });

  test('as a warning where the cluster accepts the object', async () => {
    expect(await check(backup('30 4 * * *'))).toEqual([0, 'object-doubtful']);
  });

  test('once for a bad name', async () => {
    expect(await check(object('v1', 'ConfigMap', 'Audit_Log'))).toEqual([1, 'object-refused']);
    expect(await check(object('v1', 'ConfigMap', 'a/b'))).toEqual([1, 'invalid-name']);
  });

  test('but not in a value that Flux fills in', async () => {
    expect(await check(backup('${SCHEDULE}'))).toEqual([0]);
  });

  const mariadb = (replicas: unknown, enabled: unknown) =>
    object('k8s.mariadb.com/v1alpha1', 'MariaDB', 'db', { spec: { replicas, replication: { enabled } } });
  const web = { selector: { matchLabels: { app: 'web' } }, template: { metadata: { labels: { app: '${APP}' } } } };

  test.each([
    postgres({ instances: '${INSTANCES}', maxSyncReplicas: 1 }),
    postgres({ minSyncReplicas: 1, maxSyncReplicas: '${MOST}' }),
    mariadb('${REPLICAS}', true),
    mariadb(3, '${REPLICATED}'),
    object('apps/v1', 'Deployment', 'web', { spec: web }),
  ])('nor in a field that is compared with such a value: $kind $spec', async (input) => {
    expect(await check(input)).toEqual([0]);
  });
});

test.each([
  ['ssa', 'Ignore', 'orphaned'],
  ['reconcile', 'disabled', 'orphaned'],
  ['ssa', 'IfNotPresent', 'removed'],
])("a volume with Flux's %s: %s that leaves the manifests is %s", async (key, value, action) => {
  const annotations = { [`kustomize.toolkit.fluxcd.io/${key}`]: value };
  const { listing, exitCode } = await diff([volume(claim('fast'), { annotations })], []);
  expect([listing, exitCode]).toEqual([[`${action} PersistentVolumeClaim data`], action === 'removed' ? 3 : 0]);
});
