import { findingsIn } from '../support/cli';
import { application, platformPackage, tenant } from '../support/objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

// Values that Helm renders, and that fail or mislead later.

const EARLIER = ['--cozystack', 'v1.5.4'];
const app = (kind: string, spec: object, name = 'demo') => [application(kind, name, spec)];
const on = { enabled: true };
const GROUP = { minReplicas: 1, maxReplicas: 2, instanceType: 'u1.medium', diskSize: '20Gi', resources: {} };
const cluster = (group: object, more: object = {}) =>
  app('Kubernetes', { nodeGroups: { md0: { ...GROUP, ...group } }, ...more });
const GPUS = { gpus: [{ name: 'nvidia.com/A10' }] };
const GPU_ADDON = { addons: { gpuOperator: on } };
const ROOT = tenant('root', { etcd: true, ingress: true, monitoring: true, seaweedfs: true });
const PLATFORM = [platformPackage(), ROOT, tenant('acme')];
const publishing = (host: string) => [
  ...PLATFORM,
  ...app('Kubernetes', { addons: { ingressNginx: { ...on, hosts: [host] } } }),
];
const backup = (schedule: string, more: object = {}) => ({ backup: { ...on, schedule, ...more } });
const STORE = { s3CredentialsSecret: { name: 's3' } };
const KEYS = { s3AccessKey: '${ID}', s3SecretKey: '${KEY}' };
const SIZE = { cpu: 2, sockets: 1, memory: '4Gi' };
const quota = (resourceQuotas: object) => [tenant('acme', { resourceQuotas })];
const instanceType = (name: string, memory: string) => ({
  apiVersion: 'instancetype.kubevirt.io/v1beta1',
  kind: 'VirtualMachineClusterInstancetype',
  metadata: { name },
  spec: { cpu: { guest: 1 }, memory: { guest: memory } },
});
const exposing = platformPackage({ publishing: { exposedServices: ['dashboard'] } });

const CASES: RuleCase[] = [
  [
    'a shipped instance type below the reservations',
    cluster({ instanceType: 'u1.nano' }),
    'refused-by-chart',
    'reserves 548Mi',
  ],
  ['the same in v1.5.4', cluster({ instanceType: 'u1.nano' }), 'refused-by-chart', 'whose memory is 512Mi', EARLIER],
  [
    'a declared instance type below the reservations',
    [instanceType('own', '500Mi'), ...cluster({ instanceType: 'own' })],
    'refused-by-chart',
    '500Mi',
  ],
  ['a node with half a core', cluster({ resources: { cpu: '500m', memory: '4Gi' } }), 'cannot-run', 'whole number'],
  [
    'a node that must start at once',
    cluster({ nodeStartupTimeout: '15s' }),
    'object-refused',
    'md0.nodeStartupTimeout',
  ],
  ['GPUs on the stock image', cluster(GPUS, GPU_ADDON), 'doubtful-value', 'talos.schematicID'],
  [
    'GPUs of a pool on the stock image',
    [...cluster({}, GPU_ADDON), ...app('KubernetesNodes', { cluster: 'demo', ...GPUS }, 'demo-gpu')],
    'doubtful-value',
    'demo-gpu',
  ],

  ...['MariaDB', 'MongoDB', 'Postgres', 'RabbitMQ'].map((kind): RuleCase => [
    `an undeclared user of ${kind}`,
    app(kind, { [kind === 'RabbitMQ' ? 'vhosts' : 'databases']: { shop: { roles: { readonly: ['report'] } } } }),
    'doubtful-reference',
    'names report in',
  ]),

  [
    'a range with too many bits',
    app('Ingress', { whitelist: ['10.0.0.0/33'] }, 'ingress'),
    'invalid-address',
    'whitelist[0]',
  ],
  [
    'a range of a balancer',
    app('TCPBalancer', { whitelistHTTP: true, whitelist: ['10.0.0.1-10.0.0.9'] }),
    'invalid-address',
    'CIDR',
  ],
  [
    'a range of a filer',
    app('SeaweedFS', { filer: { grpcHost: 'a.example.com', whitelist: ['all'] } }),
    'invalid-address',
    'CIDR',
  ],
  [
    'a range of BootBox',
    [application('BootBox', 'bootbox', { whitelist: ['10.0.0/8'] }, 'tenant-root')],
    'invalid-address',
    'CIDR',
  ],
  [
    'a subnet without its bits',
    app('VirtualPrivateCloud', { subnets: [{ name: 'a', cidr: '10.0.0.0' }] }),
    'object-refused',
    'subnets[0].cidr',
  ],
  [
    'a range as the next hop',
    app('VirtualPrivateCloud', { routes: [{ cidr: '0.0.0.0/0', nextHopIP: '10.0.0.0/24' }] }),
    'invalid-address',
    'nextHopIP',
  ],
  ["a name as a VPN's address", app('VPN', { externalIPs: ['vpn.example.com'] }), 'invalid-address', 'IP address'],
  ['an empty whitelist', app('TCPBalancer', { whitelistHTTP: true }), 'cannot-run', 'HAProxy does not start'],

  ['five fields for Postgres', app('Postgres', backup('30 4 * * *', STORE)), 'object-doubtful', 'Write "0 30 4 * * *"'],
  ...['ClickHouse', 'MariaDB', 'MongoDB'].map((kind): RuleCase => [
    `six fields for ${kind}`,
    app(kind, backup('0 30 4 * * *', KEYS)),
    'object-refused',
    'five fields',
  ]),
  ['a schedule without a store', app('Postgres', backup('0 30 4 * * *')), 'doubtful-value', 'no store'],

  ['memory in thousandths', app('Postgres', { resources: { memory: '512m' } }), 'wrong-unit', 'Write 512Mi'],
  ['memory in bytes', app('Harbor', { core: { resources: { memory: 512 } } }), 'wrong-unit', 'core.resources.memory'],
  ['a volume in thousandths', app('Kafka', { kafka: { size: '500m' } }), 'wrong-unit', 'Write 500Mi'],
  ['a volume in bytes', app('Redis', { size: 10 }), 'doubtful-value', 'less than 1Mi'],
  ['a CPU in a unit of memory', app('Redis', { resources: { cpu: '500M' } }), 'wrong-unit', 'millicores'],
  ['millicores without their unit', app('Redis', { resources: { cpu: 500 } }), 'doubtful-value', 'whole cores'],
  [
    'a size that is no quantity',
    app('Monitoring', { alerta: { storage: '10GB' } }, 'monitoring'),
    'wrong-unit',
    '10Gi',
  ],
  [
    'a wrong unit in a part that is off',
    app('Harbor', { trivy: { enabled: false, size: '5m' } }),
    'doubtful-value',
    'trivy.size',
  ],
  ['a quota of a few bytes', quota({ memory: 64 }), 'doubtful-value', 'resourceQuotas.memory'],
  ['a size from which etcd gets no quota', app('Etcd', { size: '10G' }, 'etcd'), 'doubtful-value', 'Mi or Gi'],
  [
    'millicores for a machine',
    app('VMInstance', { instanceType: '', resources: { ...SIZE, cpu: '2000m' } }),
    'doubtful-value',
    'reads as 0',
  ],
  ['cores without sockets', app('VMInstance', { resources: { cpu: 2 } }), 'no-effect', 'both cpu and sockets'],
  [
    'a broker of 128Mi',
    app('Kafka', { kafka: { resourcesPreset: 't1.nano' } }),
    'doubtful-value',
    'kafka.resourcesPreset',
  ],

  [
    'as many standbys as instances',
    app('Postgres', { quorum: { maxSyncReplicas: 2 } }),
    'object-refused',
    'quorum.maxSyncReplicas',
  ],
  [
    "buffers above the preset's memory",
    app('Postgres', { postgresql: { parameters: { shared_buffers: '1GB' } } }),
    'object-refused',
    'memory request 256Mi',
  ],
  [
    'an extension with a dash',
    app('Postgres', { databases: { a: { extensions: ['uuid-ossp'] } } }),
    'cannot-run',
    '"uuid-ossp"',
  ],
  ['a size beside the default instance type', app('VMInstance', { resources: SIZE }), 'object-refused', 'instanceType'],
  [
    'a disk that is attached twice',
    app('VMInstance', { disks: [{ name: 'a' }, { name: 'a' }] }),
    'object-refused',
    'disks[1]',
  ],
  [
    'a port that does not exist',
    app('VMInstance', { external: true, externalPorts: [70000] }),
    'object-refused',
    'externalPorts[0]',
  ],
  [
    'more copies than brokers',
    app('Kafka', { topics: [{ name: 'a', partitions: 1, replicas: 5, config: {} }] }),
    'cannot-run',
    '3 brokers',
  ],
  [
    'accounts beside users',
    app('NATS', { users: { a: {} }, config: { merge: { accounts: { SYS: {} } } } }),
    'cannot-run',
    'twice',
  ],
  [
    'a factor that the master does not read',
    app('SeaweedFS', { replicationFactor: 1 }),
    'doubtful-value',
    'only the filer',
  ],
  ['a quota with its prefix', quota({ 'limits.cpu': 8 }), 'cannot-run', 'limits.cpu'],
  ['a quota that Kubernetes lacks', quota({ gpu: 1 }), 'object-refused', 'no quota named limits.gpu'],
  ['a quota of half a pod', quota({ pods: '500m' }), 'object-refused', 'whole number'],
  ['a quota that limits nothing', quota({ 'count/jobs.batch': 5 }), 'no-effect', 'limits nothing'],
  ['nothing after a key that the chart needs', app('MariaDB', { backup: null }), 'refused-by-chart', 'backup is empty'],

  ['a foreign wildcard', publishing('*.example.net'), 'host-denied', 'hosts[0]'],
  [
    "a host in another tenant's domain",
    [...PLATFORM, ...app('Harbor', { host: 'a.lab.cloud.example.com' })],
    'host-denied',
    'under acme.cloud.example.com',
  ],
  [
    "a tenant's host in an API object",
    [tenant('dev', { host: 'dev.example.net' })],
    'doubtful-value',
    'admission',
    ['--application-form', 'api-object'],
  ],
  [
    'a module without its operator',
    [platformPackage({ bundles: { disabledPackages: ['cozystack.etcd-operator'] } }), ROOT],
    'kind-not-installed',
    'etcd-operator',
  ],
  [
    'an exposed service without an ingress',
    [exposing, tenant('root', { monitoring: true })],
    'no-effect',
    'exposes dashboard',
  ],

  [
    'a retired key that asks for the default',
    app('VMInstance', { running: true }),
    'retired-setting',
    'happens anyway',
  ],
  ["a tenant's retired isolation", [tenant('acme', { isolated: true })], 'retired-setting', 'Every tenant is isolated'],
  ['a retired key that is not obeyed', app('VMInstance', { running: false }), 'unknown-key', 'runStrategy'],
  [
    "etcd's retired backup, switched off",
    app('Etcd', { backup: { enabled: false } }, 'etcd'),
    'retired-setting',
    'Remove it',
  ],
];

test.each(CASES.map((each) => [each[0], each] as const))('%s is found', (_, each) => expectFinding(...each));

test.each<[string, object[], string[]?]>([
  ['the smallest node that the reservations allow', cluster({ resources: { cpu: 1, memory: '551Mi' } })],
  ['thresholds as amounts', cluster({ kubelet: { evictionHardMemory: '1G', evictionSoftMemory: '1Gi' } })],
  [
    'reservations that are left to Flux',
    cluster({ kubelet: { kubeReservedCpu: '${CPU}', evictionHardMemory: '${HARD}' } }),
  ],
  [
    "a pool of no size, whose schema has defaults that its chart's values lack",
    app('KubernetesNodes', { cluster: 'a', instanceType: '' }, 'a-b'),
  ],
  ['GPUs on an image of their own', cluster(GPUS, { ...GPU_ADDON, talos: { schematicID: 'abc' } })],
  ['GPUs in a release without Talos', cluster(GPUS, GPU_ADDON), EARLIER],
  ["a role for MariaDB's own user", app('MariaDB', { databases: { a: { roles: { admin: ['root'] } } } })],
  ['ranges of every form', app('Ingress', { whitelist: ['10.0.0.1', '10.0.0.0/8, fd00::/8', '${OFFICE}'] }, 'ingress')],
  [
    "HAProxy's own forms",
    app('TCPBalancer', { whitelistHTTP: true, whitelist: ['a.example.com', '10.0.0.0/255.0.0.0'] }),
  ],
  ['six fields for Postgres', app('Postgres', backup('0 30 4 * * *', STORE))],
  ['a schedule that is switched off', app('MariaDB', { backup: { schedule: 'never' } })],
  ['a machine with a size of its own', app('VMInstance', { instanceType: '', resources: SIZE })],
  ['quotas of every form', quota({ cpu: '500m', storage: '1Ti', 'services.loadbalancers': 2, 'nvidia.com/gpu': 1 })],
  ["a wildcard in the tenant's domain", publishing('*.acme.cloud.example.com')],
  ['a single foreign host', publishing('shop.example.net')],
  ['a foreign wildcard in a release without the policy', publishing('*.example.net'), EARLIER],
  ['an exposed service with an ingress', [exposing, ROOT]],
])('nothing is found in %s', async (...[, objects, flags = []]) => {
  expect(await findingsIn(objects, ...flags)).toEqual([]);
});
