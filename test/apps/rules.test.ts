import { LONGEST_NAMES, MISNAMED, REFUSED_BY_CHART, REFUSED_TWICE } from './refused';
import { builtInCatalog } from '../../src/catalog/built-in';
import { cronFault } from '../../src/core/cron';
import { Manifest } from '../../src/core/manifest';
import { Application, applicationOf } from '../../src/cozystack/applications';
import { inlineCredentials } from '../../src/model/rules/inline-credentials';
import { subnetIdOf } from '../../src/cozystack/kinds/virtual-private-cloud/subnets';
import { findingsIn } from '../support/cli';
import { application, pkg, platformPackage, tenant } from '../support/objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

const EARLIER = ['--cozystack', 'v1.5.4'];
const OTHER = 'tenant-lab';
const disk = (name: string, namespace?: string) => application('VMDisk', name, {}, namespace);
const machine = (spec: object) => application('VMInstance', 'vm', spec);
const vpc = (name: string, spec: object = {}, namespace?: string) =>
  application('VirtualPrivateCloud', name, { subnets: [{ name: 'front' }], ...spec }, namespace);
const subnet = (namespace = 'tenant-acme') => subnetIdOf({ name: 'net', namespace }, 'front');
const peers = (vpcName: string, tenantNamespace = 'tenant-acme') => ({ peers: [{ tenantNamespace, vpcName }] });
const cluster = (spec: object = {}) => application('Kubernetes', 'main', spec);
const pool = (name: string, spec: object = {}) => application('KubernetesNodes', name, { cluster: 'main', ...spec });
const bucket = (storagePool: string) => application('Bucket', 'files', { storagePool });
const store = (spec: object, namespace = 'tenant-root') => application('SeaweedFS', 'seaweedfs', spec, namespace);
const POOLS = { pools: { fast: { diskType: 'ssd' } } };
const GROUP = { minReplicas: 1, maxReplicas: 2, instanceType: 'u1.large', diskSize: '20Gi' };
const ROOT = tenant('root', { etcd: true, ingress: true, monitoring: true, seaweedfs: true });
const PLATFORM = [platformPackage(), ROOT, tenant('acme')];
const plan = (kind: string, name: string, spec: object = {}, namespace = 'tenant-acme') => ({
  apiVersion: 'backups.cozystack.io/v1alpha1',
  kind: 'Plan',
  metadata: { name: 'nightly', namespace },
  spec: { applicationRef: { kind, name }, backupClassName: 'cozy-default', schedule: { cron: '@daily' }, ...spec },
});
const backupClass = (kind: string) => ({
  apiVersion: 'backups.cozystack.io/v1alpha1',
  kind: 'BackupClass',
  metadata: { name: 'own' },
  spec: { strategies: [{ application: { kind }, strategyRef: { kind: 'Job', name: 'dump' } }] },
});

const CASES: RuleCase[] = [
  ...[...REFUSED_BY_CHART, ...REFUSED_TWICE].map(
    ({ problem, kind, name = 'demo', namespace, values, code }): RuleCase => [
      problem,
      [application(kind, name, values, namespace)],
      code,
      kind,
    ],
  ),
  ...MISNAMED.map(([kind, values, refused, name = 'demo']): RuleCase => [
    `the name ${refused} in ${kind}`,
    [application(kind, name, values)],
    'invalid-name',
    `${refused}, which Kubernetes refuses`,
  ]),
  ...LONGEST_NAMES.map(([kind, values, longest]): RuleCase => [
    `a name too long for the chart of ${kind}`,
    [application(kind, 'a'.repeat(longest + 1), values)],
    'invalid-name',
    `at most ${longest} characters.`,
  ]),
  [
    'a name too long for a cluster without Talos',
    [application('Kubernetes', 'a'.repeat(34))],
    'invalid-name',
    'at most 33 characters.',
    EARLIER,
  ],
  [
    'a user with two roles, which the chart gives one object',
    [application('MariaDB', 'a', { databases: { shop: { roles: { admin: ['app'], readonly: ['app'] } } } })],
    'chart-name-clash',
    'mariadb-a-shop-app, the same name that databases.shop.roles.admin[0] gives',
  ],
  [
    'two users with one Secret',
    [application('RabbitMQ', 'a', { users: { myApp: {}, my_app: {} } })],
    'chart-name-clash',
    'rabbitmq-a-my-app',
  ],
  [
    'the PROXY protocol on the publishing ingress',
    [...PLATFORM, application('Ingress', 'ingress', { proxyProtocol: true }, 'tenant-root')],
    'refused-by-chart',
    'publishing.proxyProtocol',
  ],
  [
    'a backup of etcd to a path without a scheme',
    [application('Etcd', 'etcd', { backup: { enabled: true, destinationPath: 'backups' } })],
    'refused-by-chart',
    's3://BUCKET/PATH',
    EARLIER,
  ],
  [
    "a name that ExternalDNS's inner release takes",
    ['dns', 'dns-system'].map((name) => application('ExternalDNS', name, { provider: 'aws' })),
    'release-collision',
    'dns-system',
  ],
  [
    'a misspelt disk',
    [disk('ubuntu'), machine({ disks: [{ name: 'ubunut' }] })],
    'doubtful-reference',
    'Did you mean ubuntu?',
  ],
  [
    "a disk's release name",
    [disk('os'), machine({ disks: [{ name: 'vm-disk-os' }] })],
    'doubtful-reference',
    'Did you mean os?',
  ],
  ["another tenant's disk", [disk('os', OTHER), machine({ disks: [{ name: 'os' }] })], 'doubtful-reference', OTHER],
  [
    'a disk that copies itself',
    [application('VMDisk', 'os', { source: { disk: { name: 'os' } } })],
    'wrong-reference',
    'itself',
  ],
  ["a subnet's name for its ID", [vpc('net'), machine({ networks: [{ name: 'front' }] })], 'wrong-reference', subnet()],
  [
    "another tenant's subnet",
    [vpc('net', {}, OTHER), machine({ networks: [{ name: subnet(OTHER) }] })],
    'wrong-reference',
    OTHER,
  ],
  [
    'a mistyped subnet ID',
    [vpc('net'), machine({ networks: [{ name: subnet().slice(0, -1) }] })],
    'doubtful-reference',
    subnet(),
  ],
  [
    'an unknown instance type',
    [machine({ instanceType: 'u1.meduim' })],
    'doubtful-reference',
    'Did you mean u1.medium?',
  ],
  ['an unknown profile', [machine({ instanceProfile: 'ubunto' })], 'doubtful-reference', 'Did you mean ubuntu?'],
  [
    'an unknown node type',
    [cluster({ nodeGroups: { a: { ...GROUP, instanceType: 'large' } } })],
    'doubtful-reference',
    'nodeGroups.a',
  ],
  ['peering from one side', [vpc('a', peers('b', OTHER)), vpc('b', {}, OTHER)], 'one-sided-peering', 'vpcName: a'],
  ["a pool named as the cluster's default group", [cluster(), pool('main-md0')], 'wrong-reference', 'node group md0'],
  ['a pool of another version', [cluster({ version: 'v1.33' }), pool('main-gpu')], 'version-skew', 'Set it to v1.33'],
  [
    'an unknown storage pool',
    [ROOT, tenant('acme'), store({ volume: POOLS }), bucket('fats')],
    'wrong-reference',
    'Did you mean fast?',
  ],
  [
    'a pool of a SeaweedFS that a nearer one hides',
    [ROOT, tenant('acme', { seaweedfs: true }), store({ volume: POOLS }), store({}, 'tenant-acme'), bucket('fast')],
    'wrong-reference',
    'SeaweedFS in tenant-acme',
  ],
  [
    'System OIDC on a platform without',
    [...PLATFORM, cluster({ oidc: { mode: 'System' } })],
    'missing-platform-feature',
    'authentication.oidc',
  ],
  [
    'a VPC without Kube-OVN',
    [pkg('cozystack.networking', { variant: 'cilium' }), vpc('net')],
    'missing-platform-feature',
    'Kube-OVN',
  ],
  [
    'a stock image without its package',
    [...PLATFORM, application('VMDisk', 'os', { source: { image: { name: 'debian-13' } } })],
    'kind-not-installed',
    'cozystack.vm-default-images',
  ],
  [
    'a pool without its package',
    [...PLATFORM, cluster(), pool('main-gpu')],
    'kind-not-installed',
    'kubernetes-nodes-application',
  ],

  [
    'a retired preset',
    [application('Harbor', 'a', { core: { resourcesPreset: 'medium' } })],
    'retired-setting',
    'Use c1.small',
  ],
  ['the retired subnets', [machine({ subnets: [{ name: 'x' }] })], 'retired-setting', 'under networks'],
  [
    'subnets beside networks',
    [machine({ subnets: [{ name: 'x' }], networks: [{ name: 'z' }] })],
    'retired-setting',
    'ignored',
  ],
  [
    'the group that v1.6 drops',
    [cluster({ nodeGroups: { a: { ...GROUP, resources: {} } } })],
    'retired-setting',
    'List md0',
    EARLIER,
  ],
  ["etcd's retired backup", [application('Etcd', 'etcd', { backup: { enabled: true } })], 'unknown-key', 'Plan'],

  [
    'an inline password',
    [application('Postgres', 'a', { users: { app: { password: 'p' } } })],
    'inline-password',
    'as in app: {}',
  ],
  [
    'an inline password where the key is required',
    [application('MariaDB', 'a', { users: { app: { password: 'p', maxUserConnections: 5 } } })],
    'inline-password',
    'Write password: ""',
  ],
  [
    'an inline S3 key',
    [application('Postgres', 'a', { backup: { s3SecretKey: 'k' } })],
    'inline-password',
    's3CredentialsSecret',
  ],

  [
    'a plan with a bad schedule',
    [plan('Postgres', 'a', { schedule: { cron: '0 24 * * *' } })],
    'invalid-value',
    'hour takes 0 to 23',
  ],
  ['a plan with no schedule', [plan('Postgres', 'a', { schedule: {} })], 'invalid-value', 'five fields'],
  ['a plan for a kind that the stock class lacks', [plan('Redis', 'a')], 'no-backup-strategy', 'Postgres, MariaDB'],
  [
    'a plan for a kind that its own class lacks',
    [backupClass('Redis'), plan('Postgres', 'a', { backupClassName: 'own' })],
    'no-backup-strategy',
    'strategies for Redis',
  ],
  ['a plan for a retired kind', [plan('MySQL', 'a')], 'no-backup-strategy', 'renamed to MariaDB'],
  [
    'a plan that names a release',
    [application('Postgres', 'a'), plan('Postgres', 'postgres-a')],
    'doubtful-reference',
    'Did you mean a?',
  ],
  [
    'a plan for ClickHouse without its sidecar',
    [application('ClickHouse', 'a'), plan('ClickHouse', 'a')],
    'no-backup-strategy',
    'backup.enabled',
  ],
  [
    'a plan outside the tenants',
    [plan('Postgres', 'a', {}, 'default')],
    'not-a-tenant-namespace',
    'in the namespace of the application',
  ],
];

test.each(CASES.map((each) => [each[0], each] as const))('%s is found', (_, each) => expectFinding(...each));

test.each<[string, object[]]>([
  [
    'disks and networks that are not declared',
    [disk('os'), vpc('net'), machine({ disks: [{ name: 'scratch' }], networks: [{ name: 'vlan7' }] })],
  ],
  [
    'a declared disk and subnet',
    [disk('os'), vpc('net'), machine({ disks: [{ name: 'os' }], networks: [{ name: subnet() }] })],
  ],
  [
    'a restored Postgres, for which the chart creates no users',
    [
      application('Postgres', 'a', {
        users: { postgres: {} },
        bootstrap: { enabled: true },
        backup: { s3CredentialsSecret: { name: 's3' } },
      }),
    ],
  ],
  [
    "the PROXY protocol on a tenant's own ingress",
    [platformPackage(), tenant('acme', { ingress: true }), application('Ingress', 'ingress', { proxyProtocol: true })],
  ],
  ['a name that is left to Flux', [application('VirtualPrivateCloud', 'a', { subnets: [{ name: '${ZONE}' }] })]],
  ['a peer that is not declared', [vpc('a', peers('hub', OTHER))]],
  ['peers that list each other', [vpc('a', peers('b', OTHER)), vpc('b', peers('a'), OTHER)]],
  ['a cluster that is not declared', [pool('main-md0', { version: 'v1.33' })]],
  ['a pool md0 beside other groups', [cluster({ nodeGroups: { a: GROUP } }), pool('main-md0')]],
  ['a storage pool of a SeaweedFS that is not declared', [ROOT, tenant('acme'), bucket('fast')]],
  ['a storage pool below a tenant that is not declared', [ROOT, store({}), bucket('fast')]],
  [
    'a storage pool of a zone',
    [ROOT, tenant('acme'), store({ topology: 'MultiZone', volume: { zones: { a: POOLS, b: {} } } }), bucket('fast')],
  ],
  ['System OIDC on a platform that is not declared', [cluster({ oidc: { mode: 'System' } })]],
  ['a VPC on the full platform', [...PLATFORM, vpc('net'), plan('Postgres', 'a')]],
  ['an addon with what it needs', [cluster({ addons: { hami: { enabled: true }, gpuOperator: { enabled: true } } })]],
  [
    'a declared instance type',
    [
      {
        apiVersion: 'instancetype.kubevirt.io/v1beta1',
        kind: 'VirtualMachineClusterInstancetype',
        metadata: { name: 'own' },
      },
      machine({ instanceType: 'own' }),
    ],
  ],
  [
    'a password that is generated, or left to Flux',
    [application('Postgres', 'a', { users: { a: { password: '' }, b: { password: '${B}' } } })],
  ],
  ['a plan whose class is not declared', [plan('Redis', 'a', { backupClassName: 'own' })]],
])('nothing is found in %s', async (_, objects) => {
  expect(await findingsIn(objects)).toEqual([]);
});

test('the longest names are no error, though a guest cluster then lacks one of its releases', async () => {
  const objects = LONGEST_NAMES.map(([kind, values, longest]) => application(kind, 'a'.repeat(longest), values));
  expect(await findingsIn(objects)).toMatchObject([{ code: 'nested-release-name', severity: 'warning' }]);
});

test('a release whose chart takes an empty logsStorages may have one', async () => {
  expect(await findingsIn([application('Monitoring', 'monitoring', { logsStorages: [] })], ...EARLIER)).toEqual([]);
});

test('a password that SOPS encrypted is not in clear text', () => {
  const password = 'ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]';
  const database = applicationOf(application('Postgres', 'a', { users: { app: { password } } }) as Manifest);
  expect(inlineCredentials(database as Application, builtInCatalog().kinds.Postgres)).toEqual([]);
});

test('no finding shows an inline password', async () => {
  const findings = await findingsIn([application('NATS', 'a', { users: { app: { password: 'hunter2' } } })]);
  expect(findings).toHaveLength(1);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
});

test('schedules are read as the backup controller reads them', () => {
  const good = ['*/15 0-6,22 ? jan-MAR mon-fri', '5/10 * 31 12 0', '@every 1h30m', 'CRON_TZ=Europe/Rome @weekly'];
  const bad = [
    '* * * * * *',
    '60 * * * *',
    '* * 0 * *',
    '* * * * 7',
    '5-1 * * * *',
    '*/0 * * * *',
    '@reboot',
    '@every day',
  ];
  expect([...good, ...bad].filter(cronFault)).toEqual(bad);
});
