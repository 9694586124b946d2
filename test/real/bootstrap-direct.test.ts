/** One cluster's life without a repository, told in order: bootstrap, adoption, drift. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { ApiServer, startApiServer } from './support/api-server';
import { logKubectl } from './support/kubectl-log';
import { StandIn } from './support/stand-in';
import { viewCluster } from '../../src/model/view-cluster';
import { advisedFlags } from '../adopt/support';
import { CLI, cozy8s, inputFile, printed } from '../support/cli';
import { readTree, tempFile, tempFolder } from '../support/files';
import { chartsRelease, ownedByChart } from '../support/live-cluster';
import { application, packageSource, pkg, platformPackage, tenant } from '../support/objects';

const source = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  metadata: { name: 'acme', namespace: 'cozy-system' },
  spec: { url: 'https://git.example.com/acme.git', interval: '5m' },
};
const objects = [
  platformPackage(),
  pkg('cozystack.velero', { components: { velero: { values: { debug: true, gone: null } } } }),
  source,
  packageSource('acme.meter'),
  pkg('acme.meter', { variant: 'default' }),
  tenant('root', { ingress: true }),
  tenant('acme', { etcd: true }),
  application('Etcd', 'etcd', { size: '8Gi' }),
  application('Postgres', 'orders', { users: { app: {} }, databases: { orders: { roles: {} } } }),
];
const installer = tempFile('cozystackOperator: {disableTelemetry: true, helmReleaseInterval: 2m}');
const input = ['-f', inputFile(...objects), '--mode', 'managed', '--installer-values', installer];

let server: ApiServer;
let standIn: StandIn;
let calls: () => string[];

beforeAll(async () => {
  server = await startApiServer();
  standIn = new StandIn(server);
  calls = await logKubectl();
});
afterAll(() => server.stop());

const bootstrap = (...flags: string[]) => cozy8s('bootstrap', '--kubeconfig', server.kubeconfig, ...flags);
/** Goes as far as it can without waiting. */
const attempt = (...flags: string[]) => bootstrap(...flags, '--timeout', '1ms');

describe('bootstrap', () => {
  test('a context that does not exist is refused', async () => {
    const { exitCode, stderr } = await attempt(...input, '--context', 'other');
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/cluster-unreachable.*other/);
    expect(await standIn.get('namespace', 'cozy-system')).toBeUndefined();
  });

  test('names the context, applies the operator, and is killed while it waits', async () => {
    const child = spawn(process.execPath, [CLI, 'bootstrap', '--kubeconfig', server.kubeconfig, ...input], {
      env: process.env,
    });
    let progress = '';
    child.stderr.on('data', (piece) => (progress += piece).includes('operator: waiting') && child.kill('SIGKILL'));
    await once(child, 'close');
    expect(progress).toMatch(
      /Context local, at https:\/\/127\.0\.0\.1:\d+\noperator: applied 6 of 6\noperator: waiting/,
    );
  });

  test('on a time-out says what is not ready and why', async () => {
    await standIn.status('deployment', 'cozystack-operator', 'cozy-system', { replicas: 1, updatedReplicas: 1 });
    await standIn.apply('kube-controller-manager', {
      apiVersion: 'v1',
      kind: 'Pod',
      metadata: { name: 'operator-1', namespace: 'cozy-system', labels: { app: 'cozystack-operator' } },
      spec: { containers: [{ name: 'operator', image: 'operator' }] },
    });
    const state = { waiting: { reason: 'ImagePullBackOff', message: 'no route to the registry' } };
    const container = { name: 'operator', image: 'operator', imageID: '', ready: false, restartCount: 0, state };
    await standIn.status('pod', 'operator-1', 'cozy-system', { containerStatuses: [container] });

    const { exitCode, stderr } = await attempt(...input);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/cozystack-operator: 0 of 1 pods.*operator-1: ImagePullBackOff: no route to the registry/);
    expect(stderr).toContain('Deployment cozy-fluxcd/flux: it does not exist yet');
    expect(stderr).toContain('these steps have not started: sources, packages, root, tenant-root, tenant-acme');
  });

  test("leaves the operator's CRDs alone, and does not create a Package that is the chart's", async () => {
    await server.kubectl(['annotate', 'crd', 'packages.cozystack.io', 'kustomize.toolkit.fluxcd.io/ssa-']);
    await standIn.startOperator();
    const { stderr } = await attempt(...input);
    expect(stderr).toContain('Package cozystack.velero: its chart has not created it yet');
    expect(await standIn.get('package', 'cozystack.cozystack-platform')).toBeDefined();
    expect(await standIn.get('package', 'cozystack.velero')).toBeUndefined();
    const crd = await standIn.get('crd', 'packages.cozystack.io');
    expect(crd.metadata.annotations).not.toHaveProperty(['kustomize.toolkit.fluxcd.io/ssa']);
  });

  test("waits for the root's release, and names a release that fails", async () => {
    const { fromChart } = viewCluster(await printed('synth', '--stdout', ...input));
    const ofChart = [...fromChart.values()].filter(({ kind }) => ['Package', 'OCIRepository'].includes(kind));
    await standIn.apply('helm-controller', ...ofChart.map((object) => ownedByChart(object, 'cozystack-platform')));
    await standIn.apply('cozystack-operator', {
      ...chartsRelease('Info', 'cozystack-basics', 'cozy-system'),
      metadata: { name: 'cozystack-basics', namespace: 'cozy-system', labels: { 'cozystack.io/package': 'basics' } },
    });
    await standIn.ready('helmrelease', 'cozystack-basics', 'cozy-system', 'the webhook is down');

    const { stderr } = await attempt(...input);
    expect(stderr).toContain('HelmRelease tenant-root/tenant-root: its chart has not created it yet');
    expect(stderr).toContain('HelmRelease cozy-system/cozystack-basics is failing: Failed: the webhook is down');
    expect((await standIn.get('package', 'cozystack.velero')).spec).toEqual({
      variant: 'default',
      components: { velero: { values: { debug: true, gone: null } } },
    });
  });

  test("goes on by itself as the tenants' namespaces and modules appear", async () => {
    await standIn.namespace('tenant-root');
    await standIn.apply('helm-controller', chartsRelease('Tenant', 'tenant-root', 'tenant-root'));
    const running = bootstrap(...input, '--timeout', '5m');
    await server.kubectl(['wait', '--for=create', '--timeout=5m', '-n', 'tenant-root', 'helmrelease/tenant-acme']);
    await standIn.namespace('tenant-acme');
    await standIn.apply('helm-controller', chartsRelease('Etcd', 'etcd', 'tenant-acme'));

    const { exitCode, stdout, stderr } = await running;
    expect({ exitCode, stdout }).toEqual({ exitCode: 0, stdout: '' });
    expect(stderr.match(/^\S+(?=: done)/gm)).toEqual([
      'operator',
      'sources',
      'packages',
      'root',
      'tenant-root',
      'tenant-acme',
    ]);
    const etcd = await standIn.get('helmrelease', 'etcd', 'tenant-acme');
    expect(etcd.spec).toMatchObject({ values: { size: '8Gi' }, chartRef: { kind: 'ExternalArtifact' } });
  });

  test('a second run changes nothing, and no run is a dry run', async () => {
    const generations = () =>
      server.kubectl([
        'get',
        'packages,helmreleases,deployments',
        '-A',
        '-o',
        'jsonpath={.items[*].metadata.generation}',
      ]);
    const before = await generations();
    expect((await attempt(...input)).exitCode).toBe(0);
    expect(await generations()).toBe(before);
    const applies = calls().filter((line) => line.includes('--field-manager=kubectl-cozy8s'));
    expect(applies.length).toBeGreaterThan(5);
    expect(applies.filter((line) => line.includes('dry-run') || !line.includes('--context=local'))).toEqual([]);
  });

  test.each([
    ['release', ['--cozystack', 'v1.5.4'], 'the cluster runs Cozystack v1.6.2, and the input is for v1.5.4'],
    ['mode', ['--mode', 'expanded'], 'is in managed mode, and the input is for expanded mode'],
  ])('a cluster of another %s is refused', async (_, flags, words) => {
    calls();
    const { exitCode, stderr } = await attempt(...input, ...flags);
    expect(exitCode).toBe(1);
    expect(stderr).toContain(words);
    expect(calls().filter((line) => line.includes(' apply '))).toEqual([]);
  });

  test("another writer's value stops it at once, unless it is forced", async () => {
    const patch = '{"spec":{"values":{"size":"9Gi"}}}';
    await server.kubectl(['patch', 'helmrelease', 'etcd', '-n', 'tenant-acme', '--type=merge', '-p', patch]);
    const etcd = ['-f', inputFile(application('Etcd', 'etcd', { size: '8Gi' }))];
    const { exitCode, stderr } = await bootstrap(...etcd);
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/bootstrap-refused.*\.spec\.values\.size\n.*--force/);
    expect((await bootstrap(...etcd, '--force')).exitCode).toBe(0);
    expect((await standIn.get('helmrelease', 'etcd', 'tenant-acme')).spec.values).toEqual({ size: '8Gi' });
  });

  test("the server's defaults in another writer's field are no conflict, but that writer's own values are", async () => {
    const policy = (name: string, match: object = {}, labels?: object) => ({
      apiVersion: 'admissionregistration.k8s.io/v1',
      kind: 'ValidatingAdmissionPolicy',
      metadata: { name, labels },
      spec: {
        matchConstraints: {
          resourceRules: [{ apiGroups: [''], apiVersions: ['v1'], operations: ['DELETE'], resources: ['pods'] }],
          ...match,
        },
        validations: [{ expression: 'true' }],
      },
    });
    await standIn.apply('kustomize-controller', policy('same'), policy('other', { matchPolicy: 'Exact' }));
    const input = inputFile(policy('same', {}, { team: 'ops' }), policy('other'));
    const { exitCode, stderr } = await bootstrap('-f', input);
    expect(exitCode).toBe(1);
    expect(stderr.match(/bootstrap-refused.*matchConstraints/g)).toHaveLength(1);
    expect((await standIn.get('validatingadmissionpolicy', 'same')).metadata.labels).toEqual({ team: 'ops' });
    expect((await standIn.get('validatingadmissionpolicy', 'other')).spec.matchConstraints.matchPolicy).toBe('Exact');
  });

  test('a refused Secret is not quoted, and a stage that waits holds up no other', async () => {
    const metadata = { name: 'db', namespace: 'cozy-system' };
    const refused = await bootstrap(
      '-f',
      inputFile({ apiVersion: 'v1', kind: 'Secret', metadata, data: { pin: 48151623 } }),
    );
    expect(refused.stderr).toContain('[bootstrap-refused]');
    expect(refused.stderr).not.toContain('48151623');

    const pool = {
      apiVersion: 'metallb.io/v1beta1',
      kind: 'IPAddressPool',
      metadata,
      spec: { addresses: ['192.0.2.128/25'] },
    };
    const note = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'note', namespace: 'tenant-acme' } };
    const { stderr } = await attempt('-f', inputFile(pool, note));
    expect(stderr).toMatch(/extras-metallb is not ready.*no matches for kind "IPAddressPool"/);
    expect(stderr).toContain('tenant-acme: done');
  });

  test('objects are found although the server drops their namespace, or adds one', async () => {
    const annotations = { 'cozy8s/stage': 'mine', 'cozy8s/stage-wait': 'true' };
    const metadata = { name: 'viewer', namespace: 'acme', annotations };
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata };
    const note = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'note', annotations } };
    expect((await attempt('-f', inputFile(role, note))).stderr).toContain('mine: done');
  });
});

describe('adopt', () => {
  const dump = async () =>
    tempFile(
      await server.kubectl([
        'get',
        'packages,packagesources,helmreleases,gitrepositories,ocirepositories,deployments',
        '-A',
        '-o',
        'yaml',
        '--show-managed-fields',
      ]),
    );
  const output = tempFolder();

  test('only reads, and gives back the input that the cluster was made from', async () => {
    calls();
    const folder = tempFolder();
    const { exitCode, stderr } = await cozy8s('adopt', '--kubeconfig', server.kubeconfig, '-o', folder);
    expect(exitCode).toBe(0);
    expect(stderr).not.toContain('warning');
    expect(calls().filter((line) => !/ (?:get|config view) /.test(line) || /secret/i.test(line))).toEqual([]);
    const flags = advisedFlags({ stderr, folder });
    expect(await printed('synth', '--stdout', ...flags)).toEqual(await printed('synth', '--stdout', ...input));
    await cozy8s('synth', ...flags, '-o', output);

    const fromDump = tempFolder();
    await cozy8s('adopt', '-f', await dump(), '-o', fromDump);
    expect(readTree(fromDump)).toEqual(readTree(folder));
  });

  test('writes nothing where it may not read everything', async () => {
    const config = JSON.parse(await server.kubectl(['config', 'view', '--raw', '-o', 'json']));
    config.users[0].user.as = 'nobody';
    const folder = tempFolder();
    const { exitCode, stderr } = await cozy8s('adopt', '--kubeconfig', tempFile(JSON.stringify(config)), '-o', folder);
    expect({ exitCode, files: readTree(folder) }).toEqual({ exitCode: 1, files: {} });
    expect(stderr).toMatch(/cluster-unreachable.*Forbidden/);
  });

  test('its output shows no change against a dump, and later shows drift', async () => {
    const compare = async () => cozy8s('diff', await dump(), output);
    expect(await compare()).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/no change/i) });

    const patch = '{"spec":{"values":{"databases":{"reports":{"roles":{}}}}}}';
    await server.kubectl(['patch', 'helmrelease', 'postgres-orders', '-n', 'tenant-acme', '--type=merge', '-p', patch]);
    expect(await compare()).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('reports') });
  });
});
