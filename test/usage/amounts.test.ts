import { acme, Gi, Mi, orders, usageOf } from './support';
import { BUILT_IN_VERSIONS, builtInCatalog, builtInEffects } from '../../src/catalog/built-in';
import { application, platformPackage, tenant } from '../support/objects';

async function itemOf(kind: string, spec: object, ...others: object[]) {
  const { items } = (await usageOf([tenant('acme'), application(kind, 'it', spec), ...others])).acme;
  return items.find(({ name }) => name === 'it')!;
}

test.each(BUILT_IN_VERSIONS)('every figure of every kind of %s has a formula', (version) => {
  for (const kind of Object.keys(builtInCatalog(version).kinds)) {
    const workloads = builtInEffects(version)?.[kind].workloads;
    expect([kind, JSON.stringify(workloads)]).toEqual([kind, expect.stringMatching(/^\[(?!.*"unknown")/)]);
  }
});

test.each<[string, string, object, object]>([
  [
    'a preset',
    'Postgres',
    { replicas: 3, resourcesPreset: 'u1.large' },
    { 'limits.cpu': 12, 'requests.cpu': 1.2, 'limits.memory': 48 * Gi, pods: 3 },
  ],
  [
    'a retired preset',
    'Postgres',
    { replicas: 1, resourcesPreset: 'medium' },
    { 'limits.cpu': 1, 'limits.memory': Gi },
  ],
  [
    'resources over a preset',
    'Postgres',
    { resources: { cpu: '300m' } },
    { 'limits.cpu': 0.6, 'limits.memory': 512 * Mi },
  ],
  ['shards and keepers', 'ClickHouse', { shards: 3, replicas: 2 }, { pods: 9, 'requests.storage': (6 * 12 + 3) * Gi }],
  ['an address for each broker', 'Kafka', { external: true, kafka: { replicas: 5 } }, { 'services.loadbalancers': 6 }],
  [
    'each shard',
    'MongoDB',
    {
      sharding: true,
      shardingConfig: {
        shards: [
          { name: 'a', replicas: 3, size: '1Gi' },
          { name: 'b', replicas: 1, size: '20Gi' },
        ],
      },
    },
    { pods: 9, 'requests.storage': 32 * Gi },
  ],
  [
    'an instance type',
    'VMInstance',
    { instanceType: 'u1.large' },
    { 'limits.cpu': 2, 'requests.cpu': 0.2, 'limits.memory': 8 * Gi + 292 * Mi },
  ],
  [
    'sockets',
    'VMInstance',
    { instanceType: '', resources: { cpu: 2, sockets: 3, memory: '4Gi' } },
    { 'limits.cpu': 6 },
  ],
  [
    'GPUs',
    'VMInstance',
    { gpus: [{ name: 'nvidia.com/A10' }, { name: 'nvidia.com/A10' }] },
    { 'requests.nvidia.com/A10': 2 },
  ],
  ["an instance type's GPU", 'VMInstance', { instanceType: 'gn1.xlarge' }, { 'requests.nvidia.com/A400': 1 }],
  ['huge pages', 'VMInstance', { instanceType: 'cx1.medium' }, { 'requests.hugepages-2Mi': 2 * Gi, 'requests.cpu': 1 }],
])('counts %s', async (_, kind, spec, expected) => {
  expect((await itemOf(kind, spec)).use).toMatchObject(expected);
});

test('a halted machine takes nothing, and one that is started by hand counts at its maximum', async () => {
  expect(await itemOf('VMInstance', { runStrategy: 'Halted' })).toBeUndefined();
  const { use, maximum } = await itemOf('VMInstance', { runStrategy: 'Manual' });
  expect([use['limits.cpu'], maximum['limits.cpu']]).toEqual([undefined, 1]);
});

test('node groups count at their minimum, and show their maximum', async () => {
  const group = { instanceType: 'u1.xlarge', diskSize: '50Gi', minReplicas: 2, maxReplicas: 5, resources: {} };
  const [none, two] = await Promise.all(
    [{ ...group, minReplicas: 0 }, group].map((big) => itemOf('Kubernetes', { nodeGroups: { big } })),
  );
  expect(two.use['limits.cpu'] - none.use['limits.cpu']).toBeCloseTo(8);
  expect(two.maximum['limits.cpu'] - none.use['limits.cpu']).toBeCloseTo(20);
  expect([two.use['requests.storage'], two.maximum['requests.storage']]).toEqual([100 * Gi, 250 * Gi]);
});

test('a cluster that lists no node group has the default one', async () => {
  expect((await itemOf('Kubernetes', {})).maximum['requests.storage']).toBe(200 * Gi);
});

test("requests and quotas follow the platform's allocation ratios", async () => {
  const platform = platformPackage({ resources: { cpuAllocationRatio: 4, memoryAllocationRatio: 2 } });
  const { use, quotas } = (await usageOf([platform, acme({ cpu: 10 }), orders()])).acme;
  expect(use).toMatchObject({ 'limits.cpu': 1.5, 'requests.cpu': 0.375, 'requests.memory': 384 * Mi });
  expect(quotas.map(({ resource, limit }) => [resource, limit])).toEqual([
    ['limits.cpu', 10],
    ['requests.cpu', 2.5],
  ]);
});

test("containers without limits get those of the LimitRange, which only a tenant's own quota brings", async () => {
  const [free, limited] = await Promise.all(
    [{}, { pods: 9 }].map((quotas) => usageOf([acme(quotas), application('NATS', 'bus')])),
  );
  expect([free, limited].map((each) => each.acme.use['limits.cpu'])).toEqual([0.5, 1.75]);
});

test('modules count with their defaults or their values, once they are switched on', async () => {
  const { items } = (
    await usageOf([
      tenant('acme', { etcd: true, ingress: true, gateway: true }),
      application('Etcd', 'etcd', { size: '8Gi' }),
    ])
  ).acme;
  expect(items).toMatchObject([
    { kind: 'Etcd', use: { 'requests.storage': 24 * Gi } },
    { kind: 'Ingress', use: { 'services.loadbalancers': 1, pods: 3 } },
    { kind: 'Tenant', use: { 'services.loadbalancers': 1 } },
  ]);
});

test('the ingress that publishes the platform on external IPs takes no load balancer', async () => {
  const platform = platformPackage({ publishing: { externalIPs: ['192.0.2.1'] } });
  const { root, acme: child } = await usageOf([
    platform,
    tenant('root', { ingress: true }),
    tenant('acme', { ingress: true }),
  ]);
  expect([root.own, child.own].map((own) => own['services.loadbalancers'])).toEqual([undefined, 1]);
});

test('plain objects count too, with the largest of their init containers', async () => {
  const container = (name: string, cpu: number) => ({ name, image: 'shop', resources: { limits: { cpu } } });
  const spec = { initContainers: [container('migrate', 4)], containers: [container('web', 1), container('log', 1)] };
  const labels = { app: 'web' };
  const deployment = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name: 'web', namespace: 'tenant-acme' },
    spec: { replicas: 2, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
  expect((await usageOf([tenant('acme'), deployment])).acme.use).toEqual({
    'limits.cpu': 8,
    'requests.cpu': 8,
    pods: 2,
  });
});

describe('what is not known', () => {
  test.each<[string, object, string]>([
    ['MariaDB', {}, 'adds an agent'],
    ['VMInstance', { instanceType: 'ours.large' }, 'instance type ours.large is not known'],
  ])('is said of a %s', async (kind, spec, words) => {
    expect((await itemOf(kind, spec)).unseen.join()).toContain(words);
  });

  test('never reads as fitting', async () => {
    const quotas = { cpu: 99, storage: '1Ti', secrets: 5 };
    const verdicts = async (object: object) =>
      (await usageOf([acme(quotas), object])).acme.quotas.map(({ key, verdict }) => `${key} ${verdict}`);
    const unknownKind = {
      apiVersion: 'example.org/v1',
      kind: 'Widget',
      metadata: { name: 'w', namespace: 'tenant-acme' },
    };
    expect(await verdicts(orders())).toEqual(['cpu fits', 'cpu fits', 'secrets unknown', 'storage fits']);
    expect(await verdicts(application('MariaDB', 'blog'))).toEqual([
      'cpu unknown',
      'cpu unknown',
      'secrets unknown',
      'storage fits',
    ]);
    expect(await verdicts(unknownKind)).toContain('storage unknown');
  });
});
