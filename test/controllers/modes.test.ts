/** One small cluster goes from managed to expanded mode and back: first without a repository, and then with Flux. */
import { eventually, get, kubectl, list, reconcile } from './support/cluster';
import { Mode, TestFleet } from './support/fleet';
import { readyReleases, ReleaseState, smallPlatform, unusedCharts } from './support/small-platform';
import { writeFiles } from '../support/files';
import { pkg } from '../support/objects';

const PLATFORM_RELEASE = 'cozy-system/cozystack-platform';
const INSTALLED = ['gateway-api-crds', 'networking', 'redis-operator'];
const RELEASES = [
  'cozy-cilium/cilium',
  'cozy-cilium/cilium-networkpolicy',
  'cozy-gateway-api/gateway-api-crds',
  'cozy-kubeovn/kubeovn',
  'cozy-redis-operator/redis-operator',
];

const fleet = new TestFleet('managed', unusedCharts(INSTALLED));
let expectedReleases: Record<string, ReleaseState>;
let uids: Record<string, string>;

/** The objects that change their writer. */
async function platformObjects(): Promise<any[]> {
  const named = [
    'secret/cozystack-values',
    'secret/patch-containerd',
    'ocirepository/cozystack-packages',
    'validatingadmissionpolicy/cozystack-no-delete-guardrail',
    'validatingadmissionpolicybinding/cozystack-no-delete-guardrail',
  ];
  const objects = [
    ...JSON.parse(await kubectl(['get', ...named, '-n', 'cozy-system', '--show-managed-fields', '-o', 'json'])).items,
    ...(await list('packages.cozystack.io,packagesources.cozystack.io', '--show-managed-fields')),
  ];
  return objects.filter((each) => each.metadata.name !== 'cozystack.cozystack-platform');
}

const labelOf = ({ kind, metadata }: any) => `${kind} ${metadata.name}`;
const uidsOf = (objects: any[]) => Object.fromEntries(objects.map((each) => [labelOf(each), each.metadata.uid]));

/** The packages' releases, once each has looked at the cluster values as they are now. */
async function settledReleases(): Promise<Record<string, ReleaseState>> {
  const textOf = async (namespace: string) => (await get('secret', 'cozystack-values', namespace))?.data['values.yaml'];
  await readyReleases(...RELEASES);
  await Promise.all(
    RELEASES.map(async (release) => {
      const [namespace, name] = release.split('/');
      await eventually(async () => expect(await textOf(namespace)).toBe(await textOf('cozy-system')));
      await reconcile('helmrelease', name, namespace);
    }),
  );
  const { [PLATFORM_RELEASE]: _platform, ...releases } = await readyReleases(...RELEASES);
  return releases;
}

async function expectSwitched(mode: Mode, applier: string): Promise<void> {
  expect(await settledReleases()).toEqual(expectedReleases);
  const objects = await platformObjects();
  expect(uidsOf(objects)).toEqual(uids);

  const writersOf = ({ metadata }: any) =>
    metadata.managedFields.flatMap((entry: any) =>
      entry.subresource || entry.manager === 'source-controller' ? [] : entry.manager,
    );
  const expectedWriters = ({ metadata, kind }: any) => {
    const isTuned = kind === 'Package' && metadata.name === 'cozystack.networking';
    return mode === 'expanded' ? [applier] : ['helm-controller', ...(isTuned ? [applier] : [])];
  };
  const table = (of: (object: any) => string[]) => objects.map((each) => `${labelOf(each)}: ${of(each).sort()}`);
  expect(table(writersOf)).toEqual(table(expectedWriters));

  const ofChart = [
    await get('packages.cozystack.io', 'cozystack.cozystack-platform'),
    await get('helmrelease', 'cozystack-platform', 'cozy-system'),
    (await list('secrets', '--selector', 'owner=helm,name=cozystack-platform'))[0],
  ];
  expect(ofChart.map(Boolean)).toEqual(ofChart.map(() => mode === 'managed'));
}

/** Does as the command says: starts it, and merges once it waits for Flux. */
async function switchWithFlux(...flags: string[]): Promise<string> {
  const first = await eventually(async () => {
    const { stderr } = await fleet.switchMode('--timeout=1ms', ...flags);
    expect(stderr).toMatch(/switch-incomplete.*Flux still applies/);
    return stderr;
  });
  await fleet.sync();
  await reconcile('gitrepository', 'fleet');
  expect(await fleet.switchMode('--timeout=10m', ...flags)).toMatchObject({ status: 0 });
  await fleet.applied();
  return first;
}

beforeAll(async () => {
  await fleet.create();
  const mirror = 'https://mirror.example.com';
  const registries = {
    mirrors: { 'docker.io': { endpoints: [mirror] } },
    config: { [mirror]: { tls: { insecureSkipVerify: true } } },
  };
  fleet.declare(
    smallPlatform(INSTALLED, { registries }),
    // In managed mode the manifests hold this one value, and only the chart holds the Package's variant.
    pkg('cozystack.networking', { components: { cilium: { values: { cilium: { debug: { enabled: true } } } } } }),
  );
  await fleet.bootstrap('--no-repository');
  expectedReleases = await settledReleases();
  uids = uidsOf(await platformObjects());
  writeFiles(fleet.folder, { 'ca.crt': (await get('configmap', 'kube-root-ca.crt', 'kube-system')).data['ca.crt'] });
}, 20 * 60_000);

describe('without a repository', () => {
  test('a switch that would drop the CA names the releases that it would upgrade, and writes nothing', async () => {
    fleet.configure({ mode: 'expanded' });
    const { status, stderr } = await fleet.switchMode();
    expect(status).toBe(1);
    expect(stderr).toContain(
      `kube-root-ca leaves the cluster values, so Helm upgrades 5 releases: cozy-cilium/cilium,`,
    );
    expect((await get('helmrelease', 'cozystack-platform', 'cozy-system')).spec.suspend).toBeFalsy();
  });

  test('managed to expanded upgrades nothing, uninstalls nothing, and leaves one writer', async () => {
    fleet.configure({ clusterCa: 'ca.crt' });
    expect(await fleet.switchMode()).toMatchObject({ status: 0, stderr: expect.stringContaining('No release is') });
    await expectSwitched('expanded', 'kubectl-cozy8s');
  });

  test('so does expanded to managed', async () => {
    fleet.configure({ mode: 'managed', clusterCa: undefined });
    expect(await fleet.switchMode()).toMatchObject({ status: 0, stderr: expect.stringContaining('No release is') });
    await expectSwitched('managed', 'kubectl-cozy8s');
  });
});

describe('with Flux', () => {
  beforeAll(async () => {
    await fleet.sync();
    await fleet.bootstrap();
    await fleet.applied();
  });

  test('managed to expanded upgrades nothing, uninstalls nothing, and leaves one writer', async () => {
    fleet.configure({ mode: 'expanded', clusterCa: 'ca.crt' });
    expect(await switchWithFlux()).toContain('No release is upgraded');
    await expectSwitched('expanded', 'kustomize-controller');
    const { risks, changes } = await fleet.review();
    expect(risks.map((risk: any) => risk.id)).toEqual(['mode:platform']);
    expect(changes.filter((change: any) => change.command || change.readers)).toEqual([]);
  });

  test("bootstrap without a repository sees no conflict in the defaults of Flux's deletion guard", async () => {
    await expect(fleet.bootstrap('--no-repository')).resolves.toBeUndefined();
    for (const stage of ['sources', 'packages']) await reconcile('kustomization', `cozystack-${stage}`);
  });

  test('expanded to managed without the CA upgrades the releases that it names, once each', async () => {
    fleet.configure({ clusterCa: undefined });
    await fleet.deliver();
    const before = await settledReleases();
    expectedReleases = Object.fromEntries(
      Object.entries(before).map(([name, state]) => [name, { ...state, revision: state.revision + 1 }]),
    );
    fleet.configure({ mode: 'managed' });
    expect((await fleet.switchMode()).stderr).toMatch(/switch-upgrades-releases.*kube-root-ca enters/);
    const { stderr } = await fleet.switchMode('--allow-upgrades', '--dry-run');
    for (const release of RELEASES) expect(stderr).toContain(release);
    await switchWithFlux('--allow-upgrades');
    await expectSwitched('managed', 'kustomize-controller');
    expect((await fleet.review()).risks.map((risk: any) => risk.id)).toContain('mode:platform:kube-root-ca');
  });
});
