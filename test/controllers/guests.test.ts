/** Workloads in a guest cluster, which is a second API server here. The host has Cozystack's API, tenants and Postgres. */
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { Chart } from 'cdk8s';
import { conditionOf, eventually, get, kubectl, list, MINUTES, reconcile, unready } from './support/cluster';
import { TestFleet } from './support/fleet';
import { apps, Checks, GuestWorkloads, StagedApp, Tenant } from '../../src';
import { synthesize } from '../../src/constructs/private/synthesis';
import { toYamlStream } from '../../src/core/yaml-writer';
import { runProgram } from '../../src/tools/process';
import { addApi, addClaim, addObject, GUEST } from '../guests/support';
import { ApiServer, startApiServer } from '../real/support/api-server';
import { output } from '../real/support/programs';
import { ROOT, tempFolder, writeFiles } from '../support/files';
import { pkg, platformPackage } from '../support/objects';

const TENANT = 'tenant-shop';
const STAGE = 'cozystack-guest-shop--main';
const TIMEOUT = 10 * MINUTES;

const only = (name: string, absent: string[] = [], spec: object = {}) =>
  pkg(`cozystack.${name}`, { ...spec, ignoreDependencies: absent.map((each) => `cozystack.${each}`) });
const off = { enabled: false };
const PLATFORM = [
  platformPackage({}, 'default'),
  only('networking', [], { variant: 'noop' }),
  only('cozystack-engine', [], { components: { dashboard: off, 'lineage-controller-webhook': off } }),
  only('cozystack-basics', ['gateway-api-crds']),
  only(
    'tenant-application',
    ['ingress', 'gateway', 'seaweedfs', 'monitoring', 'etcd'].map((each) => `${each}-application`),
  ),
  only('info-application'),
  only('cert-manager', ['gateway-api-crds']),
  ...['prometheus-operator-crds', 'postgres-operator', 'postgres-application'].map((name) => only(name)),
  only(
    'kubernetes-application',
    ['operator', 'provider-bootstrap-kubeadm', 'provider-core', 'provider-cp-kamaji', 'provider-infra-kubevirt'].map(
      (each) => `capi-${each}`,
    ),
    { variant: 'kubevirt' },
  ),
];

/** The charts of tenants and clusters need the kinds that these programs register, as the stand-in node does for them. */
const LATE_KINDS_POD = {
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name: 'late-kinds', namespace: 'default' },
  spec: { containers: ['cilium', 'cluster-api-operator'].map((name) => ({ name, image: name })) },
};

/** Each would be changed, or be another type, if Flux put it into plain YAML. */
const AWKWARD = {
  number: '1e3',
  octal: '0123',
  yes: 'true',
  comment: 'a #b: {c}, "d\'',
  dollar: '${octal}\\n/$$ ',
  null: '~',
};

const fleet = new TestFleet('expanded');
let guest: ApiServer;
let declared: object[] = [];

/** Commits the shop with `cozy8s sync`. */
async function commitShop({ hasVolume }: { hasVolume: boolean }): Promise<void> {
  const app = new StagedApp();
  const shop = new Tenant(new Chart(app, 'prod'), 'Shop', { name: 'shop' });
  const db = new apps.Postgres(shop, 'Orders', { name: 'orders', users: { app: {}, admin: {} } });
  const annotations = { 'waive.cozy8s/missing-service': 'Its control plane is the second API server.' };
  // No instance type is installed.
  const nodeGroups = {
    md0: { minReplicas: 0, maxReplicas: 1, diskSize: '20Gi', instanceType: '', resources: { cpu: 2, memory: '4Gi' } },
  };
  const cluster = new apps.Kubernetes(shop, 'Cluster', { name: 'main', annotations, nodeGroups });
  const workloads = new GuestWorkloads(shop, 'Workloads', { cluster, namespace: 'shop' });
  addApi(workloads, db);
  addObject(workloads, 'ConfigMap', 'script', { data: { run: 'echo ${app}' } });
  workloads.copySecret('awkward', [...Object.keys(AWKWARD), 'late']);
  if (hasVolume) addClaim(workloads);
  fleet.remove(...declared);
  declared = synthesize(app).stages.flatMap((stage) => stage.objects);
  fleet.declare(...declared);
  await fleet.sync();
}

async function inGuest(kind: string, name: string, namespace = 'shop'): Promise<any> {
  const text = await guest.kubectl(['get', kind, name, '-n', namespace, '--ignore-not-found', '-o', 'json']);
  return text === '' ? undefined : JSON.parse(text);
}

function writeOnHost(name: string, stringData: object): Promise<string> {
  const secret = { apiVersion: 'v1', kind: 'Secret', metadata: { name, namespace: TENANT }, stringData };
  return kubectl(['apply', '-f', '-'], toYamlStream([secret]));
}

/** Asks Flux to apply a guest's stage until its Ready condition is as expected. */
function expectStage(name: string, ready: object): Promise<void> {
  return eventually(async () => {
    await reconcile('kustomization', name, TENANT);
    expect(conditionOf(await get('kustomization', name, TENANT), 'Ready')).toMatchObject(ready);
  }, 3 * MINUTES);
}

const decoded = ({ data }: any) =>
  Object.fromEntries(Object.entries(data).map(([key, value]) => [key, atob(String(value))]));

beforeAll(async () => {
  await eventually(() => kubectl(['apply', '-f', '-'], toYamlStream([LATE_KINDS_POD])));
  // cozystack-basics puts Services there.
  await kubectl(['create', 'namespace', 'cozy-monitoring']);
  await fleet.create();
  fleet.declare(...PLATFORM);
  await commitShop({ hasVolume: true });
  await fleet.bootstrap();
  guest = await startApiServer();
}, TIMEOUT);
afterAll(() => guest?.stop());

describe('with Flux on the host', () => {
  test(
    "the host's stages become ready while the guest's stage waits for its kubeconfig",
    async () => {
      await eventually(async () => {
        const releases = ['postgres-orders', 'kubernetes-main'].map((name) => get('helmrelease', name, TENANT));
        expect(unready(await Promise.all(releases))).toEqual([]);
      }, 2 * TIMEOUT);
      await expectStage(STAGE, {
        status: 'False',
        message: expect.stringContaining('kubernetes-main-admin-kubeconfig'),
      });
      expect(unready((await list('kustomizations')).filter(({ metadata }) => metadata.namespace !== TENANT))).toEqual(
        [],
      );
    },
    3 * TIMEOUT,
  );

  test(
    "once the kubeconfig exists, the objects arrive in the guest as written, with the host's domain",
    async () => {
      const kubeconfig = await guest.kubectl(['config', 'view', '--flatten']);
      await writeOnHost('kubernetes-main-admin-kubeconfig', {
        'admin.conf': kubeconfig,
        'super-admin.conf': kubeconfig,
      });
      await expectStage(STAGE, { status: 'True' });
      const [, domain] =
        /cluster-domain: "?([\w.]+)/.exec(decoded(await get('secret', 'cozystack-values', TENANT))['values.yaml']) ??
        [];
      expect((await inGuest('deployment', 'api')).spec.template.spec.containers[0].env).toEqual([
        { name: 'DB_HOST', value: `postgres-orders-rw.${TENANT}.svc.${domain}` },
        { name: 'DB_PASSWORD', valueFrom: { secretKeyRef: { name: 'postgres-orders-credentials', key: 'app' } } },
      ]);
      expect((await inGuest('configmap', 'script')).data.run).toBe('echo ${app}');
      expect(await get('namespace', 'shop')).toBeUndefined();
    },
    TIMEOUT,
  );

  test(
    "the password that the chart drew is in the guest and not in Git, and the other user's stays on the host",
    async () => {
      await expectStage(`${STAGE}--postgres-orders-credentials`, { status: 'True' });
      const { app } = decoded(await get('secret', 'postgres-orders-credentials', TENANT));
      expect(app).toHaveLength(16);
      expect(decoded(await inGuest('secret', 'postgres-orders-credentials'))).toEqual({ app });
      const history = await output('git', ['log', '--patch'], { cwd: fleet.clone });
      expect(history).toContain('postgres-orders-credentials');
      expect([app, btoa(app)].filter((text) => history.includes(text))).toEqual([]);
    },
    TIMEOUT,
  );

  test(
    'a missing key delivers nothing, awkward values arrive exactly, and a changed value follows',
    async () => {
      await writeOnHost('awkward', AWKWARD);
      await expectStage(`${STAGE}--awkward`, { status: 'False', message: expect.stringContaining('YAMLToJSON') });
      expect(await inGuest('secret', 'awkward')).toBeUndefined();
      for (const late of ['first', 'second']) {
        await writeOnHost('awkward', { ...AWKWARD, late });
        await eventually(async () => {
          await expectStage(`${STAGE}--awkward`, { status: 'True' });
          expect(decoded(await inGuest('secret', 'awkward'))).toEqual({ ...AWKWARD, late });
        }, MINUTES);
      }
    },
    TIMEOUT,
  );

  test(
    'a volume that diff calls deleted in the guest is deleted there',
    async () => {
      expect((await inGuest('pvc', 'uploads')).metadata.deletionTimestamp).toBeUndefined();
      await commitShop({ hasVolume: false });
      expect((await fleet.review()).risks).toMatchObject([
        { id: `delete:PersistentVolumeClaim/shop/uploads:${GUEST}` },
      ]);
      await reconcile('gitrepository', 'fleet');
      // No controller in the guest takes the claim's finalizer off.
      await eventually(async () => expect((await inGuest('pvc', 'uploads')).metadata.deletionTimestamp).toBeDefined());
      expect((await inGuest('deployment', 'api')).metadata.deletionTimestamp).toBeUndefined();
    },
    TIMEOUT,
  );
});

describe("with only a tenant's role", () => {
  const project = tempFolder();
  const env = { KUBECONFIG: path.join(project, 'tenant.kubeconfig') };
  const shell = (script: string) => runProgram('sh', ['-ec', script], { cwd: project, env });

  /** The team's app, with a Deployment in the guest or on the host. */
  function teamApp(outdir: string, isInGuest: boolean): StagedApp {
    const app = new StagedApp({ outdir: path.join(project, outdir) });
    const shop = Tenant.fromNamespace(new Chart(app, 'team', { namespace: TENANT }), 'Shop', TENANT);
    const db = new apps.Postgres(shop, 'Carts', { name: 'carts', users: { app: {} } });
    addApi(isInGuest ? new GuestWorkloads(shop, 'Workloads', { cluster: 'main', namespace: 'carts' }) : shop, db);
    Checks.waive(app, 'api-objects', 'The team has no other form.');
    return app;
  }

  beforeAll(async () => {
    const config = JSON.parse(await kubectl(['config', 'view', '--flatten', '-o', 'json']));
    config.users[0].user = { token: (await kubectl(['create', 'token', TENANT, '-n', TENANT])).trim() };
    writeFiles(project, { 'tenant.kubeconfig': JSON.stringify(config) });
  });

  test(
    "the manual's commands bring the database, the Deployment and the password",
    async () => {
      teamApp('dist', true).synth();
      const page = readFileSync(path.join(ROOT, 'docs/guest-clusters.md'), 'utf8');
      const [, commands] = /## With only a tenant's role[^]*?```sh\n([^]*?)```/.exec(page) ?? [];
      // The last command fails until the database's chart has made its Secret.
      await eventually(async () => expect(await shell(commands)).toMatchObject({ status: 0 }), 3 * MINUTES);
      expect(await inGuest('deployment', 'api', 'carts')).toBeDefined();
      const { data } = await get('secret', 'postgres-carts-credentials', TENANT);
      expect((await inGuest('secret', 'postgres-carts-credentials', 'carts')).data).toEqual({ app: data.app });
    },
    TIMEOUT,
  );

  test('the host refuses the Deployment that beyond-tenant-role reports', async () => {
    const app = teamApp('on-host', false);
    expect(Checks.run(app).map(({ code }) => code)).toEqual(['beyond-tenant-role']);
    Checks.waive(app, 'beyond-tenant-role', 'The test applies it anyway.');
    app.synth();
    expect((await shell('kubectl apply --server-side -k on-host')).stderr).toMatch(/Forbidden.*deployments.apps "api"/);
  });
});
