import { acme, orders, usageOf } from './support';
import { findingsIn } from '../support/cli';
import { application, tenant } from '../support/objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

const lab = (resourceQuotas: object = {}) => tenant('lab', { resourceQuotas }, 'tenant-acme');
const inLab = (kind: string, spec: object = {}) => application(kind, 'it', spec, 'tenant-acme-lab');
const disk = (source: object) => application('VMDisk', 'system', { storage: '50Gi', source });
const HTTP = { http: { url: 'https://example.org/os.qcow2' } };
const SERVICES = { seaweedfs: true, ingress: true };
const gpuMachine = application('VMInstance', 'train', { gpus: [{ name: 'nvidia.com/A10' }] });

test.each<RuleCase>([
  [
    'storage',
    [acme({ storage: '299Gi' }), orders(), application('Redis', 'cache')],
    'over-quota',
    'needs 302Gi of storage, but its quota is 299Gi. Largest: Postgres orders 300Gi, Redis cache 2Gi',
  ],
  ['CPU', [acme({ cpu: 1 }), orders()], 'over-quota', 'needs 1.5 CPU'],
  [
    'requests alone',
    [acme({ cpu: 2 }, { ingress: true })],
    'over-quota',
    'its cpu quota allows 0.2 after the allocation ratio',
  ],
  [
    'addresses',
    [acme({ 'services.loadbalancers': 3 }), application('Kafka', 'events', { external: true })],
    'over-quota',
    'needs 4 load balancers',
  ],
  ['GPUs', [acme({ 'nvidia.com/A10': 0 }), gpuMachine], 'over-quota', 'VMInstance train 1'],
  [
    'a tenant below',
    [acme({ storage: '10Gi' }), lab(), orders('tenant-acme-lab')],
    'over-quota',
    'Postgres tenant-acme-lab/orders 300Gi',
  ],
  [
    "a child's quota",
    [acme({ storage: '400Gi' }), lab({ storage: '101Gi' }), orders()],
    'over-quota',
    'child tenants reserve 101Gi',
  ],
  [
    'an import',
    [acme({ storage: '149Gi' }), disk(HTTP)],
    'no-room-to-start',
    'VMDisk system needs 100Gi more while a disk is imported',
  ],
  ['an upload', [acme({ storage: '60Gi' }), disk({ upload: {} })], 'no-room-to-start', 'VMDisk system'],
  ['a hook', [acme({ cpu: 2 }), orders()], 'no-room-to-start', 'Postgres orders needs 1 more while a Job runs'],
  ['a sidecar', [acme({ cpu: 32 }), lab(), inLab('NATS')], 'quota-without-defaults', 'reloader, prom-exporter'],
  [
    'an init container',
    [acme({ memory: '9Gi' }), lab(), inLab('Qdrant')],
    'quota-without-defaults',
    'ensure-dir-ownership',
  ],
  ['a missing CPU limit', [acme({ cpu: 32 }), lab(), inLab('Kafka')], 'quota-without-defaults', 'topicOperator'],
  [
    "Harbor's proxy",
    [acme({ storage: '1Ti' }, SERVICES), application('Harbor', 'images')],
    'default-limit-too-low',
    'nginx to 128Mi',
  ],
])('warns of %s', (...rule) => expectFinding(...rule));

test.each<[string, object[], ...string[]]>([
  ['a quota that is just enough', [acme({ storage: '300Gi', cpu: '2500m' }), orders()]],
  ['an import with room', [acme({ storage: '150Gi' }), disk(HTTP)]],
  ['an empty disk', [acme({ storage: '50Gi' }), disk({})]],
  ['a NATS in a tenant with its own quota', [acme({ cpu: 32 }), lab({ cpu: 8 }), inLab('NATS')]],
  ['a NATS under a quota that demands no limits', [acme({ storage: '1Ti' }), lab(), inLab('NATS')]],
  ['a Kafka under a quota for memory, which it states', [acme({ memory: '32Gi' }), lab(), inLab('Kafka')]],
  ['a NATS in a tenant that is declared elsewhere', [acme({ cpu: 32 }), inLab('NATS')]],
  ['a Harbor under no quota', [acme({}, SERVICES), application('Harbor', 'images')]],
  [
    'node groups that outgrow it only at their maximum',
    [acme({ storage: '50Gi' }, { etcd: true }), application('Kubernetes', 'main')],
  ],
  [
    'a release that shares no quotas',
    [acme({ cpu: 1 }), lab(), inLab('NATS'), orders('tenant-acme-lab')],
    '--cozystack',
    'v1.5.4',
  ],
])('says nothing of %s', async (_, objects, ...flags) => {
  expect(await findingsIn(objects, ...flags)).toEqual([]);
});

test('a quota earns one warning, although it limits both requests and limits', async () => {
  expect(await findingsIn([acme({ cpu: 1 }), orders()])).toMatchObject([{ code: 'over-quota', severity: 'warning' }]);
});

test("a child with a quota for other keys leaves its parent's pool, which the report says", async () => {
  const objects = [acme({ storage: '10Gi' }), lab({ cpu: 8 }), orders('tenant-acme-lab')];
  expect(await findingsIn(objects)).toEqual([]);
  expect((await usageOf(objects)).acme.notes).toEqual([expect.stringContaining('It takes 300Gi of storage')]);
});
