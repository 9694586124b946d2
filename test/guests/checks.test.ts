import { ApiObject } from 'cdk8s';
import { addApi, addObject, GUEST, shop } from './support';
import { apps, BackupPlan, Checks, GuestWorkloads, Stage } from '../../src';
import { synthesize } from '../../src/constructs/private/synthesis';
import { plaintextCredentials } from '../../src/fleet/secrets/plaintext';
import { viewCluster } from '../../src/model/view-cluster';
import { findingsIn } from '../support/cli';
import { codesIn } from '../support/constructs';
import { application, platformPackage } from '../support/objects';

function inGuest(kind: string, annotations: object = {}, body: object = {}) {
  const metadata = { name: 'a', namespace: 'shop', annotations: { 'cozy8s/guest-cluster': GUEST, ...annotations } };
  return { apiVersion: 'v1', kind, metadata, ...body };
}
const codesOf = async (objects: object[], ...flags: string[]) =>
  (await findingsIn(objects, ...flags)).map(({ code }) => code);

describe('lands-on-host', () => {
  test('an object created inside a cluster is reported with its construct', () => {
    const { app, cluster, db } = shop();
    addApi(cluster, db);
    expect(Checks.run(app)).toMatchObject([{ code: 'lands-on-host', location: 'chart/Shop/Cluster/Api' }]);
  });

  test("a cluster's node pool, its backups and its GuestWorkloads are not", () => {
    const { app, cluster, db } = shop();
    new apps.KubernetesNodes(cluster, 'Gpu', { name: 'main-gpu', cluster });
    new BackupPlan(cluster, 'Nightly', { name: 'nightly', applicationRef: db, schedule: { cron: '0 3 * * *' } });
    addApi(new GuestWorkloads(cluster, 'Workloads', { cluster }), db);
    expect(codesIn(app)).not.toContain('lands-on-host');
  });
});

describe('beyond-tenant-role', () => {
  const configMap = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a', namespace: 'tenant-root' } };
  const redis = application('Redis', 'carts', {}, 'tenant-root');

  test('each object that the host would refuse a team is reported, and none of the guest', () => {
    const { app, chart, tenant, guest, db } = shop({ isTeam: true });
    addApi(guest, db);
    addApi(tenant, db);
    new apps.Redis(chart, 'Carts', { name: 'carts', tenant: 'tenant-shop' });
    new BackupPlan(tenant, 'Nightly', { name: 'nightly', applicationRef: db, schedule: { cron: '0 3 * * *' } });
    const found = Checks.run(app).filter(({ code }) => code === 'beyond-tenant-role');
    expect(found.map(({ location }) => location).sort()).toEqual(['chart/Carts', 'chart/Shop/Api']);
  });

  test("YAML gets it in the API form alone, and never beside a platform, which is an administrator's", async () => {
    const apiForm = ['--application-form', 'api-object'];
    expect(await codesOf([redis, configMap], ...apiForm)).toContain('beyond-tenant-role');
    expect(await codesOf([redis, configMap])).toEqual([]);
    expect(await codesOf([platformPackage(), redis, configMap], ...apiForm)).toEqual(['api-objects']);
  });

  test('a misspelt kind, which has no HelmRelease to become, is not a choice of the API form', async () => {
    expect(await codesOf([redis, application('Redsi', 'typo', {}, 'tenant-root')])).toEqual(['unknown-kind']);
  });
});

describe("a guest's objects", () => {
  test("are not judged by the host's kinds, namespaces and packages", async () => {
    const { metadata } = inGuest('');
    const objects = [
      { apiVersion: 'v1', kind: 'Namespace', metadata: { ...metadata, name: 'tenant-root', namespace: undefined } },
      { apiVersion: 'helm.toolkit.fluxcd.io/v2beta2', kind: 'HelmRelease', metadata },
      { apiVersion: 'cert-manager.io/v1', kind: 'Certificate', metadata, spec: { issuerRef: { name: 'mine' } } },
      inGuest(
        'PersistentVolumeClaim',
        {},
        {
          spec: {
            accessModes: ['ReadWriteOnce'],
            storageClassName: 'replicatd',
            resources: { requests: { storage: '1Gi' } },
          },
        },
      ),
    ];
    expect(await codesOf([platformPackage(), ...objects])).toEqual([]);
  });

  test('get the checks that hold in any cluster', async () => {
    const faulty = { ...inGuest('ConfigMap'), metadata: { ...inGuest('').metadata, labels: { a: 'not valid' } } };
    expect(await findingsIn([faulty])).toMatchObject([
      { code: 'invalid-label', message: expect.stringContaining(`ConfigMap shop/a in the guest cluster ${GUEST}`) },
    ]);
    const secret = inGuest('Secret', {}, { stringData: { token: 'abc' } });
    expect([...plaintextCredentials(viewCluster([secret]), new Set())]).toHaveLength(1);
  });

  test('hold no credential in a copy, and no reference that was turned into text', () => {
    const { app, guest, db } = shop({ workloads: { kubeconfigKey: 'admin.svc' } });
    addApi(guest, db);
    expect(synthesize(app, (cluster) => plaintextCredentials(cluster, new Set())).diagnostics).toEqual([]);
    addObject(guest, 'ConfigMap', 'a', { data: { url: `postgres://app:${db.passwordOf('app')}@${db.host}` } });
    expect(codesIn(app)).toEqual(['reference-as-text']);
  });

  test('are seen by house rules, with their cluster', () => {
    const { app, guest, db } = shop();
    addApi(guest, db);
    const seen: unknown[] = [];
    const check = (context: any) => seen.push(...context.objects('Deployment').map((each: any) => each.guestCluster));
    Checks.add(app, { code: 'acme.look', severity: 'warning', next: 'None.', check });
    Checks.run(app);
    expect(seen).toEqual([GUEST]);
  });

  test.each([
    ['a malformed cluster', [inGuest('ConfigMap', { 'cozy8s/guest-cluster': 'main' })]],
    [
      'a cluster with a path in it',
      [inGuest('ConfigMap', { 'cozy8s/guest-cluster': `${GUEST}/x`, 'cozy8s/stage': 'a' })],
    ],
    ['copied keys on a ConfigMap', [inGuest('ConfigMap', { 'cozy8s/copied-entries': 'a' })]],
    ['a key that no Secret can have', [inGuest('Secret', { 'cozy8s/copied-entries': 'a"b' })]],
  ])('%s is invalid-guest', async (_, objects) => expect(await codesOf(objects)).toContain('invalid-guest'));

  test('cannot be applications, or share a stage with the host', () => {
    const first = shop();
    new apps.Redis(first.guest, 'Carts', { name: 'carts' });
    expect(codesIn(first.app)).toEqual(['invalid-guest']);
    const { app, chart, guest } = shop();
    new Stage(chart, 'Both', { name: guest.stageName }).add(
      addObject(chart, 'ConfigMap', 'a'),
      addObject(guest, 'ConfigMap', 'b'),
    );
    expect(codesIn(app)).toEqual(['invalid-guest']);
  });

  test('for a misspelt cluster earn a suggestion', () => {
    const { app, tenant } = shop();
    new ApiObject(new GuestWorkloads(tenant, 'Typo', { cluster: 'mian' }), 'A', {
      apiVersion: 'v1',
      kind: 'ConfigMap',
    });
    expect(Checks.run(app)).toMatchObject([{ code: 'doubtful-reference', next: 'Did you mean main?' }]);
  });

  test("that are encrypted need the key in the tenant's namespace", async () => {
    const stringData = { token: 'ENC[AES256_GCM,data:abc,iv:abc,tag:abc,type:str]' };
    expect(await codesOf([inGuest('Secret', {}, { stringData })])).toEqual(['guest-needs-key']);
  });
});

test('GuestWorkloads refuses what is no cluster', () => {
  const { app, tenant, db } = shop();
  expect(() => new GuestWorkloads(tenant, 'A', { cluster: db })).toThrow('the prop cluster is a Postgres');
  expect(() => new GuestWorkloads(app, 'B', { cluster: 'main' })).toThrow('Give it the prop tenant');
});
