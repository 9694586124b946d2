import { DESTROY, diff, diffOutputs, object, synth } from './support';
import { builtInCatalog } from '../../src/catalog/built-in';
import { application, tenant } from '../support/objects';

const group = { instanceType: 'u1.medium', diskSize: '20Gi', minReplicas: 0, maxReplicas: 5 };
const workers = (more: object = {}) => ({ nodeGroups: { work: { ...group, ...more } } });
const subnet = (name: string, cidr = '10.0.0.0/24') => ({ subnets: [{ name, cidr }] });
const topic = (name: string) => ({ name, partitions: 1, replicas: 1, config: {} });
const configured = (config: object) => ({ topics: [{ ...topic('a'), config }] });
const backup = (retentionPolicy: string, enabled = true, more: object = {}) => ({
  backup: { enabled, retentionPolicy, ...more },
});
const zone = (settings: object, more: object = {}) => ({
  topology: 'MultiZone',
  volume: { zones: { z: settings }, ...more },
});
const store = (name: string, more: object = {}) => ({ name, retentionPeriod: '1', ...more });
const changeValues = (kind: string, before: object, after: object) =>
  diff([application(kind, 'x', before)], [application(kind, 'x', after)]);

describe('a change of values', () => {
  test.each<[string, object, object, string]>([
    ['Postgres', { databases: { a: {}, b: {} } }, { databases: { a: {} } }, 'drop databases.b'],
    ['Postgres', { databases: { a: {} } }, {}, 'drop databases.a'],
    ['Postgres', { databases: { a: {} } }, { databases: { a: null } }, 'drop databases.a'],
    ['Postgres', { databases: { a: {} } }, { databases: null }, 'drop databases.a'],
    ['Postgres', { users: { app: {} } }, { users: { other: {} } }, 'drop users.app'],
    ['Postgres', { users: { app: {} } }, { users: { app: null } }, 'drop users.app'],
    ['SeaweedFS', zone({ pools: { a: {} } }), zone({ pools: { a: null } }), 'drop volume.zones.z.pools.a'],
    ['Postgres', { bootstrap: { enabled: true } }, {}, 'drop bootstrap.enabled'],
    ['Postgres', {}, { bootstrap: { enabled: true } }, 'immutable bootstrap.enabled'],
    ['MongoDB', {}, { bootstrap: { enabled: true, backupName: 'b' } }, 'replace bootstrap.enabled'],
    ['Postgres', backup('2m'), backup('8w'), 'drop backup.retentionPolicy'],
    ['Postgres', backup(''), backup('90d'), 'drop backup.retentionPolicy'],
    ['MongoDB', backup('30d'), backup('7'), 'drop backup.retentionPolicy'],
    [
      'Monitoring',
      {},
      { logsStorages: [store('generic', { retentionPeriod: '7d' })] },
      'drop logsStorages.generic.retentionPeriod',
    ],
    ['Kafka', configured({}), configured({ 'retention.ms': 60_000 }), 'drop topics.a.config'],
    ['Kafka', configured({ 'retention.ms': '-1' }), configured({}), 'drop topics.a.config'],
    ['Kafka', configured({}), configured({ 'retention.bytes': 1e9 }), 'drop topics.a.config'],
    ['Kafka', configured({ 'cleanup.policy': 'compact' }), configured({}), 'drop topics.a.config'],
    ['Kafka', { topics: [{ ...topic('a'), partitions: 3 }] }, configured({}), 'shrink topics.a.partitions'],
    ['Qdrant', { replicas: 3 }, {}, 'drop replicas'],
    ['OpenSearch', {}, { replicas: 2 }, 'drop replicas'],
    ['OpenSearch', {}, { nodeRoles: { data: false } }, 'drop nodeRoles.data'],
    ['ClickHouse', {}, { replicas: 1 }, 'drop replicas'],
    ['NATS', {}, { replicas: 1 }, 'drop replicas'],
    ['SeaweedFS', { volume: { replicas: 4 } }, {}, 'drop volume.replicas'],
    ['SeaweedFS', zone({ replicas: 4 }), zone({}), 'drop volume.zones.z.replicas'],
    ['Etcd', {}, { version: '3.5.21' }, 'downgrade version'],
    ['FoundationDB', {}, { cluster: { version: '7.1.67' } }, 'downgrade cluster.version'],
    ['Kubernetes', { version: 'v1.34' }, { version: 'v1.31' }, 'downgrade version'],
    ['Kubernetes', { version: 'v1.33' }, { version: 'v1.34' }, 'replace version'],
    ['KubernetesNodes', { version: 'v1.33' }, { version: 'v1.34' }, 'replace version'],
    ['Kubernetes', workers(), workers({ diskSize: '20480Mi' }), 'replace nodeGroups.work.diskSize'],
    ['Postgres', { size: '50Gi' }, {}, 'shrink size'],
    ['Postgres', { size: '10Gi' }, { size: '10G' }, 'shrink size'],
    ['Postgres', { size: '10Gi' }, { size: 'ENC[AES256_GCM,data:x]' }, 'shrink size'],
    ['Postgres', {}, { storageClass: 'local' }, 'immutable storageClass'],
    ['Postgres', { version: 'v17' }, { version: 'v16' }, 'downgrade version'],
    ['Redis', { version: 'v8' }, { version: 'v7' }, 'downgrade version'],
    ['RabbitMQ', { version: 'v4.2' }, { version: 'v4.1' }, 'downgrade version'],
    ['MariaDB', { databases: { a: {} } }, {}, 'drop databases.a'],
    ['Kafka', {}, { zookeeper: { size: '1Gi' } }, 'shrink zookeeper.size'],
    ['Kafka', { topics: [topic('a'), topic('b')] }, { topics: [topic('b')] }, 'drop topics.a'],
    ['RabbitMQ', { vhosts: { a: {} } }, {}, 'drop vhosts.a'],
    ['ClickHouse', {}, { logStorageSize: '1Gi' }, 'shrink logStorageSize'],
    ['ClickHouse', { shards: 2 }, {}, 'drop shards'],
    [
      'MongoDB',
      { sharding: true },
      { sharding: true, shardingConfig: { configServerSize: '1Gi' } },
      'shrink shardingConfig.configServerSize',
    ],
    ['MongoDB', {}, { sharding: true }, 'replace sharding'],
    ['NATS', {}, { jetstream: { enabled: false } }, 'drop jetstream.enabled'],
    ['OpenBAO', {}, { replicas: 3 }, 'replace replicas'],
    ['Bucket', {}, { storagePool: 'cold' }, 'immutable storagePool'],
    ['VMDisk', { storage: '9Gi' }, {}, 'shrink storage'],
    ['VMDisk', { source: { image: { name: 'a' } } }, { source: { image: { name: 'b' } } }, 'immutable source'],
    ['VMDisk', {}, { source: { upload: {} } }, 'immutable source'],
    ['SeaweedFS', {}, { topology: 'MultiZone' }, 'immutable topology'],
    [
      'SeaweedFS',
      { volume: { pools: { a: {} } } },
      { volume: { pools: { a: { size: '5Gi' } } } },
      'shrink volume.pools.a.size',
    ],
    [
      'Monitoring',
      { logsStorages: [store('a')] },
      { logsStorages: [store('a', { storage: '5Gi' })] },
      'shrink logsStorages.a.storage',
    ],
    ['VirtualPrivateCloud', subnet('a'), subnet('b'), 'delete subnets.a'],
    ['VirtualPrivateCloud', subnet('a'), subnet('a', '10.0.0.0/23'), 'address-range subnets.a.cidr'],
    ['Kubernetes', workers(), workers({ instanceType: 'u1.large' }), 'replace nodeGroups.work.instanceType'],
    ['Kubernetes', workers(), workers({ diskSize: '40Gi' }), 'replace nodeGroups.work.diskSize'],
    ['Kubernetes', workers(), workers({ resources: { cpu: 4 } }), 'replace nodeGroups.work.resources'],
    ['Kubernetes', workers(), workers({ gpus: [{ name: 'a' }] }), 'replace nodeGroups.work.gpus'],
    ['Kubernetes', {}, workers(), 'delete nodeGroups.md0'],
    ['Kubernetes', { addons: { certManager: { enabled: true } } }, {}, 'uninstall addons.certManager.enabled'],
    ['KubernetesNodes', {}, { instanceType: 'u1.large' }, 'replace instanceType'],
    ['Tenant', { monitoring: true }, {}, 'delete monitoring'],
    ['Tenant', { seaweedfs: true }, { seaweedfs: null }, 'delete seaweedfs'],
    ['Tenant', { ingress: true }, { ingress: false }, 'uninstall ingress'],
    ['Tenant', { gateway: true }, {}, 'uninstall gateway'],
  ])('of %s from %j to %j is destructive', async (kind, before, after, expected) => {
    const { ids, exitCode } = await changeValues(kind, before, after);
    expect(ids).toEqual([expected.replace(' ', `:${kind}/tenant-acme/x:`)]);
    expect(exitCode).toBe(3);
  });

  test.each<[string, object, object]>([
    ['Postgres', {}, { size: '20Gi', replicas: 1, databases: { a: {} }, users: { app: {} } }],
    ['Postgres', { resources: { memory: '4Gi' } }, { resources: { memory: '1Gi' } }],
    ['Postgres', { databases: { a: { extensions: ['x'] } } }, { databases: { a: {} } }],
    ['Postgres', { version: 'v16' }, { version: 'v17' }],
    ['Postgres', backup('30d'), backup('5w')],
    ['Postgres', backup('30d', false), backup('7d')],
    ['Postgres', backup('30d', true, { useSystemBucket: true }), backup('7d', true, { useSystemBucket: true })],
    ['Etcd', { version: '3.6.11' }, { version: '3.6.10' }],
    ['FoundationDB', { cluster: { version: '7.3.63' } }, { cluster: { version: '7.3.57' } }],
    ['SeaweedFS', zone({ replicas: 2 }, { replicas: 4 }), zone({ replicas: 2 })],
    ['MongoDB', { bootstrap: { enabled: true } }, {}],
    ['Monitoring', {}, { logsStorages: [store('generic', { retentionPeriod: '1y' })] }],
    ['Kafka', configured({}), configured({ 'retention.ms': -1, 'min.insync.replicas': 2 })],
    [
      'Kafka',
      configured({ 'cleanup.policy': 'compact,delete' }),
      configured({ 'cleanup.policy': 'compact', 'retention.ms': 1 }),
    ],
    ['NATS', { jetstream: { enabled: false } }, { jetstream: { enabled: false }, replicas: 1 }],
    ['SeaweedFS', zone({ replicas: 4 }), zone({}, { replicas: 4 })],
    ['MongoDB', { databases: { a: {} } }, {}],
    ['Kafka', { topics: [topic('a'), topic('b')] }, { topics: [topic('b'), topic('c'), topic('a')] }],
    ['FoundationDB', {}, { cluster: { processCounts: { storage: 2 } } }],
    ['OpenBAO', { replicas: 3 }, { replicas: 5 }],
    ['Kubernetes', workers(), workers({ maxReplicas: 2, gpus: [], storageClass: '', resources: {} })],
    ['Kubernetes', workers(), { nodeGroups: { work: group, more: { ...group, storageClass: 'local' } } }],
    ['Kubernetes', {}, { nodeGroups: { md0: { ...group, roles: ['ingress-nginx'] } } }],
    ['SeaweedFS', {}, { volume: { pools: { a: { size: '1Gi', storageClass: 'local' } } } }],
    ['Tenant', { resourceQuotas: { storage: '100Gi' } }, { resourceQuotas: { storage: '50Gi' }, etcd: true }],
  ])('of %s from %j to %j is not', async (kind, before, after) => {
    expect(await changeValues(kind, before, after)).toMatchObject({
      exitCode: 0,
      ids: [],
      listing: [`changed ${kind} x`],
    });
  });

  test.each<[string, object, object]>([
    ['Postgres', {}, { size: '10240Mi', replicas: 2, storageClass: '' }],
    ['Postgres', { resources: { cpu: 1 } }, { resources: { cpu: '1000m' } }],
    ['VMDisk', {}, { storageClass: 'replicated' }],
    ['Kubernetes', workers({ resources: { cpu: 2 } }), workers({ resources: { cpu: '2' } })],
    ['Tenant', { etcd: false }, {}],
  ])('of %s from %j to %j is none', async (kind, before, after) => {
    expect(await changeValues(kind, before, after)).toMatchObject({ exitCode: 0, changes: [] });
  });

  const classes = [
    'ClickHouse',
    'Harbor',
    'HTTPCache',
    'Kubernetes',
    'MariaDB',
    'MongoDB',
    'NATS',
    'OpenBAO',
    'OpenSearch',
    'Qdrant',
    'RabbitMQ',
    'Redis',
    'VMDisk',
  ];
  test.each<[string, object]>([
    ...classes.map((kind): [string, object] => [kind, { storageClass: 'other' }]),
    ['FoundationDB', { storage: { storageClass: 'other' } }],
    ['Kafka', { kafka: { storageClass: 'other' } }],
    ['Kafka', { zookeeper: { storageClass: 'other' } }],
  ])('cannot move the volumes of %s with %j', async (kind, values) => {
    expect((await changeValues(kind, {}, values)).risks).toMatchObject([{ kind: 'immutable' }]);
  });

  test('shows the default of a key that is left out', async () => {
    const { change } = await diffOutputs(
      [application('Postgres', 'x')],
      [application('Postgres', 'x', { replicas: 3 })],
    );
    expect(change('Postgres', 'x').fields).toEqual([{ path: 'spec.values.replicas', before: 2, after: 3 }]);
  });
});

describe('an application that leaves the manifests', () => {
  const orders = application('Postgres', 'orders');
  const doomed = application('Postgres', 'orders', {}, 'tenant-acme', DESTROY);

  test.each([
    ['helm-release', 'kubectl delete -n tenant-acme helmrelease.helm.toolkit.fluxcd.io/postgres-orders'],
    ['api-object', 'kubectl delete -n tenant-acme postgres.apps.cozystack.io/orders'],
  ])('as %s is orphaned, or deleted where the earlier side allows it', async (form, command) => {
    const orphaned = await diffOutputs([orders], [], '--application-form', form);
    expect(orphaned).toMatchObject({ exitCode: 0, changes: [{ action: 'orphaned', name: 'orders', command }] });
    const removed = await diffOutputs([doomed], [], '--application-form', form);
    expect(removed).toMatchObject({
      exitCode: 3,
      ids: ['delete:Postgres/tenant-acme/orders'],
      listing: ['removed Postgres orders'],
    });
  });

  test('is deleted where plain files do not retain it, unless they are the input of synth', async () => {
    expect((await diff([orders], [])).listing).toEqual(['removed Postgres orders']);
    expect((await diff([orders], [], '--synth')).listing).toEqual(['orphaned Postgres orders']);
  });

  test('loses its retention in a change that is harmless, and says so', async () => {
    const { exitCode, changes } = await diffOutputs([orders], [doomed]);
    expect(exitCode).toBe(0);
    expect(changes[0].notes).toEqual([expect.stringContaining('no longer retained')]);
  });

  test.each([[[]], [[orders]]])(
    'goes with its tenant, although it is retained (still declared: %#)',
    async (staying) => {
      const nested = application('Redis', 'cache', {}, 'tenant-acme-dev');
      const input = [tenant('acme', {}, 'tenant-root', DESTROY), tenant('dev', {}, 'tenant-acme'), orders, nested];
      const { ids, changes } = await diffOutputs(
        [...input, application('Redis', 'cache', {}, 'tenant-acmecorp')],
        staying,
      );
      expect(ids).toEqual([
        'delete:Postgres/tenant-acme/orders',
        'delete:Redis/tenant-acme-dev/cache',
        'delete:Tenant/tenant-acme/dev',
        'delete:Tenant/tenant-root/acme',
      ]);
      expect(changes.filter((each) => each.action === 'orphaned')).toMatchObject([{ namespace: 'tenant-acmecorp' }]);
    },
  );
});

test("an upgrade of every kind's defaults is stopped only for the workers that move to Talos", async () => {
  const all = Object.values(builtInCatalog('v1.5.4').kinds).map(({ kind }) =>
    application(kind, kind.toLowerCase(), {}),
  );
  const { ids } = await diff(all, all, '--base-cozystack', 'v1.5.4', '--cozystack', 'v1.6.2');
  expect(ids).toEqual(['replace:Kubernetes/tenant-acme/kubernetes:talos']);
});

describe.each(['Bucket', 'Harbor'])('a %s', (kind) => {
  const under = (acme: object, dev: object) => [
    tenant('acme', acme),
    tenant('dev', dev, 'tenant-acme'),
    application(kind, 'x', {}, 'tenant-acme-dev'),
  ];
  const on = { seaweedfs: true };

  test('cannot follow a nearer SeaweedFS that is switched on', async () => {
    const ids = [`immutable:${kind}/tenant-acme-dev/x:seaweedfs`];
    expect(await diff(under({}, {}), under(on, {}))).toMatchObject({ ids });
    expect(await diff(under(on, {}), under(on, on))).toMatchObject({ ids });
  });

  test('is not touched by one further up', async () => {
    expect((await diff(under({}, on), under(on, on))).ids).toEqual([]);
  });
});

describe('a change of form', () => {
  const forms = (metadata: object, values: object = {}) =>
    Promise.all([
      synth([application('Postgres', 'x', {}, 'tenant-acme', metadata)], '--application-form', 'api-object'),
      synth([application('Postgres', 'x', values, 'tenant-acme', metadata)]),
    ]);

  test('keeps a retained application', async () => {
    expect(await diff(...(await forms({})))).toMatchObject({ ids: [], listing: ['changed Postgres x'] });
  });

  test('deletes one that is not retained, in either direction', async () => {
    const [a, b] = await forms(DESTROY);
    expect((await diff(a, b)).ids).toEqual(['delete:Postgres/tenant-acme/x:handover']);
    expect((await diff(b, a)).ids).toEqual(['delete:Postgres/tenant-acme/x:handover']);
  });

  test('does not hide a change of values', async () => {
    expect((await diff(...(await forms({}, { size: '1Gi' })))).ids).toEqual(['shrink:Postgres/tenant-acme/x:size']);
  });
});

describe('a likely rename', () => {
  const db = (name: string, values: object, namespace?: string) => application('Postgres', name, values, namespace);

  test.each([
    ['under a new name', db('sales', { size: '50Gi', replicas: 3 })],
    ['with an edit', db('sales', { size: '50Gi', replicas: 5 })],
    ['with a similar name and other values', db('orders-v2', { size: '1Ti' })],
    ['into another tenant', db('orders', { size: '60Gi' }, 'tenant-other')],
    ['into another tenant under a new name', db('sales', { size: '50Gi', replicas: 3 }, 'tenant-other')],
  ])('%s is destructive', async (_, successor) => {
    const { ids, risks } = await diffOutputs([db('orders', { size: '50Gi', replicas: 3 })], [successor]);
    expect(ids).toEqual(['rename:Postgres/tenant-acme/orders']);
    expect(risks[0].message).toContain(successor.metadata.name);
  });

  test.each([
    ['another kind', application('MariaDB', 'orders', { size: '50Gi' })],
    ['nothing in common', db('analytics', { size: '1Ti', external: true })],
  ])('is not seen in a newcomer of %s', async (_, newcomer) => {
    expect((await diffOutputs([db('orders', { size: '50Gi' })], [newcomer])).ids).toEqual([]);
  });

  test('of a tenant is destructive', async () => {
    expect((await diffOutputs([tenant('acme')], [tenant('ajax')])).ids).toEqual(['rename:Tenant/tenant-root/acme']);
  });
});

describe('a release of which we own only the values', () => {
  const acme = tenant('acme', { etcd: true });
  const etcd = (values: object) => application('Etcd', 'etcd', values);

  test.each(['helm-release', 'api-object'])('as %s is orphaned without a command', async (form) => {
    const input = [tenant('root', { etcd: true }), acme, etcd({ replicas: 5 })];
    const { changes, ids } = await diffOutputs(input, [acme], '--application-form', form);
    expect(changes.map(({ action, command }) => [action, command])).toEqual([
      ['orphaned', undefined],
      ['orphaned', undefined],
    ]);
    expect(ids).toEqual([]);
  });

  test('loses its modules when the values are emptied', async () => {
    const { ids } = await diffOutputs([tenant('root', { monitoring: true })], [tenant('root')]);
    expect(ids).toEqual(['delete:Tenant/tenant-root/root:monitoring']);
  });

  test('is not called still running once its module is off', async () => {
    const { ids, listing } = await diffOutputs([acme, etcd({ replicas: 5 })], [tenant('acme')]);
    expect(ids).toEqual(['delete:Tenant/tenant-root/acme:etcd']);
    expect(listing).toContain('removed Etcd etcd');
  });

  test('is compared with the defaults when a running module is first tuned', async () => {
    const tuned = [acme, etcd({ size: '1Gi' })];
    expect((await diffOutputs([acme], tuned)).ids).toEqual(['shrink:Etcd/tenant-acme/etcd:size']);
    expect((await diffOutputs([tenant('acme')], tuned)).ids).toEqual([]);
    expect((await diffOutputs([], tuned)).ids).toEqual([]);
  });
});

describe('a third-party kind', () => {
  const schema = {
    type: 'object',
    properties: {
      size: { type: 'string', default: '8Gi' },
      engine: { type: 'string', default: 'a', 'x-kubernetes-validations': [{ rule: 'self == oldSelf' }] },
    },
  };
  const spec = {
    application: { kind: 'Ledger', singular: 'ledger', plural: 'ledgers', openAPISchema: JSON.stringify(schema) },
    release: { prefix: 'ledger-', chartRef: builtInCatalog().kinds.Redis.chartRef },
  };
  const definition = object('cozystack.io/v1alpha1', 'ApplicationDefinition', 'ledger', { spec });

  test('is judged by its definition', async () => {
    const sides = [{}, { size: '4Gi', engine: 'b' }].map((values) => [definition, application('Ledger', 'x', values)]);
    expect((await diffOutputs(sides[0], sides[1])).ids).toEqual([
      'shrink:Ledger/tenant-acme/x:size',
      'immutable:Ledger/tenant-acme/x:engine',
    ]);
  });

  test('without a definition is judged by its values, and the report says what is not known', async () => {
    const { ids, notes } = await changeValues('Ledger', { size: '8Gi' }, { size: '4Gi' });
    expect(ids).toEqual(['shrink:Ledger/tenant-acme/x:size']);
    expect(notes).toEqual([expect.stringContaining('Ledger')]);
  });
});
