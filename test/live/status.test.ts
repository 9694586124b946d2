import { applied, DELIVERY, ready, REVISION, stage } from './support';
import { overlay } from '../../src/core/merge';
import { stageNamesOf } from '../../src/model/stages';
import { viewCluster } from '../../src/model/view-cluster';
import { statusAsText } from '../../src/review/status/format';
import { Expectation, judgeStatus } from '../../src/review/status/status';
import { subjectsOf } from '../../src/review/status/subjects';
import { valuesByCluster } from '../../src/workflows/status/targets';
import { synth } from '../review/support';
import { cozy8s } from '../support/cli';
import { ownedByChart, settled } from '../support/live-cluster';
import { application, pkg, platformPackage, tenant } from '../support/objects';

const SHOP = 'tenant-shop';
const SOURCE = {
  apiVersion: 'source.toolkit.fluxcd.io/v1',
  kind: 'GitRepository',
  metadata: { name: 'fleet', namespace: 'cozy-system' },
  status: { ...ready(), artifact: { revision: REVISION } },
};
const EARLIER = { lastAppliedRevision: 'main@sha1:0000000' };

const part = (apiVersion: string, kind: string, name: string, body: object, of = 'postgres-orders') =>
  ownedByChart({ apiVersion, kind, metadata: { name, namespace: SHOP, generation: 1 }, ...body }, of, SHOP);
const nested = (status: object, spec = {}) =>
  part('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'postgres-orders-system', { spec, status });
const monitor = (of?: string) =>
  part(
    'cozystack.io/v1alpha1',
    'WorkloadMonitor',
    'pods',
    { spec: { minReplicas: 1, selector: { app: 'db' } }, status: { operational: false } },
    of,
  );
const pod = (name: string, status: object, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'Pod',
  metadata: { name, namespace: SHOP, labels: { app: 'db' } },
  spec,
  status,
});
const warning = (kind: string, name: string, message: string, lastTimestamp = '2030-01-01T00:00:00Z') => ({
  apiVersion: 'v1',
  kind: 'Event',
  metadata: { name: message, namespace: SHOP },
  involvedObject: { kind, name, namespace: SHOP },
  message,
  lastTimestamp,
});

let declared: any[];
beforeAll(async () => {
  const users = { app: { password: 'correct-horse' } };
  declared = await synth([
    tenant('shop'),
    application('Postgres', 'orders', { replicas: 2, users }, SHOP),
    application('VMInstance', 'builder', { runStrategy: 'Halted' }, SHOP),
    pkg('cozystack.velero'),
  ]);
});

/** The status of a healthy cluster with changes by name, where `null` deletes, and with more objects. */
function judged(
  changes: Record<string, object | null> = {},
  more: object[] = [],
  expectation: Partial<Expectation> = {},
) {
  const healthy = [
    SOURCE,
    ...['flux', 'packages', 'tenant-root'].map((name) => stage(name)),
    stage(SHOP, [], {}, ['tenant-root']),
    ...declared.map((each) => ({ ...applied(each, 'any'), status: ready() })),
  ];
  const objects = healthy.flatMap((each) =>
    changes[each.metadata.name] === null ? [] : overlay(each, changes[each.metadata.name] ?? {}),
  );
  const cluster = viewCluster(declared);
  const locate = ({ metadata }: any) => ({ file: `${metadata.name}.yaml`, line: 1 });
  return judgeStatus(
    { cluster, subjects: subjectsOf(cluster), delivery: DELIVERY, locate, ...expectation },
    { role: 'provider', objects: [...objects, ...more] as any[] },
  );
}

const causesOf = (...args: Parameters<typeof judged>) =>
  judged(...args).causes.map(({ state, object, message }) => `${state} ${object.name}: ${message}`);

test('a healthy cluster is live, with a revision for each row', () => {
  const { isLive, subjects } = judged();
  expect(isLive).toBe(true);
  expect(subjects.map(({ name, revision }) => `${name} ${revision}`)).toEqual(
    ['platform', 'shop', 'orders', 'builder'].map((name) => `${name} ${REVISION}`),
  );
});

describe('a stage', () => {
  const waiting = { status: { ...ready('False', 'DependencyNotReady'), ...EARLIER } };

  test('that fails is the one cause of all that follow it', () => {
    const { causes, subjects } = judged({
      'cozystack-tenant-root': { status: ready('False', 'ReconciliationFailed', 'denied') },
      'cozystack-tenant-shop': waiting,
      'postgres-orders': null,
    });
    expect(causes).toMatchObject([
      {
        object: { name: 'cozystack-tenant-root' },
        waiting: [{ name: 'postgres-orders' }, { name: 'cozystack-tenant-shop' }],
      },
    ]);
    expect(subjects.map(({ state }) => state)).toEqual(['ready', 'failing', 'failing', 'failing']);
  });

  test("that lacks its namespace waits for the tenant's release", () => {
    const changes = {
      'cozystack-tenant-shop': { status: ready('False', 'ReconciliationFailed', 'namespaces "tenant-shop" not found') },
      'tenant-shop': { status: ready('False', 'InstallFailed', 'bad host') },
    };
    expect(causesOf(changes)).toEqual(['failing tenant-shop: InstallFailed: bad host']);
  });

  test('that Flux is checking again is live, unless the last attempt failed', () => {
    const checking = (lastReconciledStatus: string) => ({
      'cozystack-tenant-shop': { status: { ...ready('Unknown', 'Progressing'), history: [{ lastReconciledStatus }] } },
    });
    expect([
      judged(checking('ReconciliationSucceeded')).isLive,
      judged(checking('ReconciliationFailed')).isLive,
    ]).toEqual([true, false]);
  });

  test.each([
    [
      'is behind its source',
      { 'cozystack-tenant-shop': { status: EARLIER } },
      /^pending cozystack-tenant-shop: it has applied main@sha1:0000000/,
    ],
    [
      'is behind and suspended',
      { 'cozystack-tenant-shop': { spec: { suspend: true }, status: EARLIER } },
      /^failing .*suspended/,
    ],
    ['does not exist', { 'cozystack-tenant-shop': null }, /^pending cozystack-tenant-shop: it does not exist/],
    [
      'has a source that cannot be fetched',
      { fleet: { status: ready('False', 'GitOperationFailed', 'no') } },
      /^failing fleet: GitOperationFailed/,
    ],
  ])('that %s is not live', (_, changes, cause) => {
    expect(causesOf(changes)).toEqual([expect.stringMatching(cause)]);
  });

  test('waits for its source to fetch the wanted commit', () => {
    const revision = { name: 'abcdef0', isIn: () => false };
    expect(causesOf({}, [], { revision })).toEqual([`pending fleet: it has fetched ${REVISION}, and not yet abcdef0`]);
  });
});

describe('a release', () => {
  test('that is ready with other values than the manifests have is not live', () => {
    expect(causesOf({ 'postgres-orders': { spec: { values: { replicas: 1 } } } })).toEqual([
      expect.stringMatching(/^pending postgres-orders: .* at replicas$/),
    ]);
  });

  test('that is ready with an earlier generation is not live', () => {
    expect(
      judged({ 'postgres-orders': { metadata: { generation: 2 }, status: { observedGeneration: 1 } } }).isLive,
    ).toBe(false);
  });

  test("that rolls back is given by its error, without the user's password, and points to what is declared", () => {
    const released = {
      type: 'Released',
      status: 'False',
      reason: 'UpgradeFailed',
      message: 'bad\n correct-horse',
      observedGeneration: 1,
    };
    expect(judged({}, [nested(ready('False', 'RollbackSucceeded', 'rolled back', released))]).causes).toMatchObject([
      { message: 'UpgradeFailed: bad (hidden)', source: { file: 'postgres-orders.yaml' } },
    ]);
  });

  test('that timed out leads to its parts, and one that Helm refused does not', () => {
    const failed = (message: string) => ({ 'postgres-orders': { status: ready('False', 'InstallFailed', message) } });
    const parts = [nested(ready('False', 'InstallFailed', 'inner'))];
    expect(causesOf(failed('timeout waiting for: [HelmRelease]'), parts)).toEqual([
      'failing postgres-orders-system: InstallFailed: inner',
    ]);
    expect(causesOf(failed('template error'), parts)).toEqual([
      'failing postgres-orders: InstallFailed: template error',
    ]);
  });

  test('in a circle of dependencies still has a cause', () => {
    const waits = ready('False', 'DependencyNotReady');
    const changes = { 'postgres-orders': { spec: { dependsOn: [{ name: 'postgres-orders-system' }] }, status: waits } };
    expect(
      judged(changes, [nested(waits, { dependsOn: [{ name: 'postgres-orders' }] })], {
        revision: { name: '', isIn: () => true },
      }).causes,
    ).toHaveLength(1);
  });
});

describe('pods', () => {
  const crashing = { containerStatuses: [{ state: { waiting: { reason: 'CrashLoopBackOff', message: 'back-off' } } }] };

  test('that fail alike are one cause', () => {
    expect(causesOf({}, [monitor(), pod('db-1', crashing), pod('db-2', crashing)])).toEqual([
      'failing db-1: CrashLoopBackOff: back-off',
    ]);
  });

  test("that wait for a volume give its claim's latest event", () => {
    const unbound = {
      conditions: [
        { type: 'PodScheduled', status: 'False', message: 'pod has unbound immediate PersistentVolumeClaims' },
      ],
    };
    const events = [
      warning('PersistentVolumeClaim', 'data', 'no space'),
      warning('PersistentVolumeClaim', 'data', 'older', '2029-01-01T00:00:00Z'),
    ];
    const volumes = [{ persistentVolumeClaim: { claimName: 'data' } }];
    expect(causesOf({}, [monitor(), pod('db-1', unbound, { volumes }), ...events])).toEqual(['failing db-1: no space']);
  });

  test('are not missed in a virtual machine that is halted', () => {
    expect(judged({}, [monitor('vm-instance-builder')]).isLive).toBe(true);
  });
});

test('a ready Package is not live while its release fails', () => {
  const release = {
    ...nested(ready('False', 'InstallFailed', 'no')),
    metadata: { name: 'velero', namespace: 'cozy-velero', labels: { 'cozystack.io/package': 'cozystack.velero' } },
  };
  expect(judged({}, [release]).causes).toMatchObject([{ chain: [{ kind: 'Package' }, { name: 'velero' }] }]);
});

test.each(['expanded', 'managed'])('a platform in %s mode that waits for one Package has one cause', async (mode) => {
  const output = await synth([platformPackage(), tenant('root', { ingress: true })], '--mode', mode);
  const engine = 'cozystack.cozystack-engine';
  const statusOf = ({ kind, metadata }: any) => {
    if (kind === 'Deployment') return { observedGeneration: 1, replicas: 1, updatedReplicas: 1, availableReplicas: 1 };
    if (kind !== 'Package') return ready();
    if (metadata.name === engine) return ready('False', 'VariantNotFound');
    const waiting = { ...ready('False', 'DependenciesNotReady'), dependencies: { [engine]: { ready: false } } };
    return metadata.name === 'cozystack.cozystack-basics' ? waiting : ready();
  };
  const live = settled(output)
    .filter(({ metadata }) => metadata.name !== 'cozystack-basics' && metadata.namespace !== 'tenant-root')
    .map((each) => overlay(each, { metadata: { generation: 1 }, status: statusOf(each) }));
  const root = { status: ready('False', 'ReconciliationFailed', 'namespaces "tenant-root" not found') };
  const stages = ['flux', ...stageNamesOf(output)].map((name) => stage(name, [], name === 'root' ? root : {}));
  const cluster = viewCluster(output);
  const expectation = { cluster, subjects: subjectsOf(cluster), delivery: DELIVERY, locate: () => undefined };
  const { causes } = judgeStatus(expectation, { role: 'provider', objects: [SOURCE, ...stages, ...live] });
  expect(causes.map(({ object }) => object.name)).toEqual([engine]);
  expect(causes[0].waiting.map(({ name }) => name)).toEqual(expect.arrayContaining(['cozystack-root', 'tenant-root']));
});

test("a tenant's role waits for a new tenant below it, and never takes what it cannot read for ready", () => {
  const cluster = viewCluster(declared);
  const causesWith = (status: object) => {
    const namespaces = new Map([
      ['tenant-root', true],
      [SHOP, false],
    ]);
    const expectation = { cluster, subjects: subjectsOf(cluster, 'tenant-root'), locate: () => undefined };
    const { causes } = judgeStatus(expectation, {
      role: 'tenant',
      namespaces,
      objects: [{ ...tenant('shop'), status }],
    });
    return causes.map(({ state, object }) => `${state} ${object.name}`);
  };
  expect(causesWith(ready('Unknown'))).toEqual(['pending shop']);
  expect(causesWith(ready())).toEqual(['unknown orders', 'unknown builder']);
});

test('a long table leaves out what is ready, and a message cannot reach the terminal raw', () => {
  const status = judged({ 'postgres-orders': { status: ready('False', 'Failed', '\x1b[2J') } });
  const subjects = [...status.subjects, ...Array(100).fill(status.subjects[1])];
  const text = statusAsText([{ ...status, subjects, context: 'prod' }]);
  expect(text).toMatch(/^Postgres tenant-shop\/orders +main@1111111 +failing\n102 more/m);
  expect(text).not.toContain('\x1b');
});

test('a message that many objects have is printed once, with all that wait on them', () => {
  const status = judged({}, [nested(ready('False', 'Failed', 'the same words'))]);
  const causes = ['a', 'b', 'c', 'd'].map((name) => ({
    ...status.causes[0],
    object: { kind: 'HelmRelease', name },
    waiting: [{ kind: 'Package', name }],
  }));
  const text = statusAsText([{ ...status, causes, context: 'prod' }]);
  expect(text.match(/the same words/g)).toHaveLength(1);
  expect(text).toMatch(/^failing: HelmRelease a, and 3 more with the same message\n[^]*4 objects wait on them/m);
});

describe('the command line', () => {
  test('gives each cluster of a fleet its value', () => {
    expect(valuesByCluster('--revision', ['abc', 'b=def'], ['a', 'b'], true)).toEqual(['abc', 'def']);
    expect(valuesByCluster('--context', ['user=me'], ['a'], false)).toEqual(['user=me']);
    for (const given of [['one'], ['c=one'], ['a='], ['a=x', 'a=y']])
      expect(() => valuesByCluster('--context', given, ['a', 'b'], false)).toThrow('--context');
  });

  test.each([
    ['--timeout', '1m'],
    ['--revision', ''],
    ['--context', ''],
    ['--tenant', ''],
  ])('refuses %s %j', async (...flag) => {
    expect((await cozy8s('status', '-f', 'output', ...flag)).exitCode).toBe(2);
  });
});
