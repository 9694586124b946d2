import { mapValues } from '../../src/core/json';

/** An application that its chart refuses. */
export interface Refused {
  readonly problem: string;
  readonly kind: string;
  readonly name?: string;
  readonly namespace?: string;
  readonly values: Record<string, unknown>;
  readonly code: string;
  /** A key that only the releases with this guard have. */
  readonly since?: string;
}

const code = 'refused-by-chart';
const on = { enabled: true };
const group = { minReplicas: 1, maxReplicas: 2, instanceType: 'u1.large', diskSize: '20Gi' };
const sized = { ...group, resources: { cpu: 2, memory: '8Gi' } };
const secretRef = { name: 'sso' };
const ssd = { diskType: 'ssd' };

/** Cases of one kind, by their problem. */
function casesOf(kind: string, cases: Record<string, Refused['values']>, more: Partial<Refused> = {}): Refused[] {
  return Object.entries(cases).map(([problem, values]) => ({
    problem: `${kind} ${problem}`,
    kind,
    values,
    code,
    ...more,
  }));
}

const apiServer = (settings: object) => ({ controlPlane: { apiServer: settings } });
const zones = (map: object) => ({ topology: 'MultiZone', volume: { zones: map } });

const inZone = (pools: object) => zones({ a: { pools }, b: {} });
const reserving = (kubelet: object) => ({ ...sized, kubelet });
const evicting = (evictionHardMemory: string, evictionSoftMemory: string) =>
  reserving({ evictionHardMemory, evictionSoftMemory });
const unsized = (kubelet: object) => ({ ...group, instanceType: '', resources: {}, kubelet });

/** A node group of a Kubernetes and a KubernetesNodes have the same settings, and the same guards. */
const WORKERS: Record<string, object> = {
  'has memory and no CPU': { ...group, resources: { memory: '8Gi' } },
  'reserves memory in MB': reserving({ systemReservedMemory: '512MB' }),
  'reserves a fraction of a millicore': reserving({ kubeReservedCpu: '1.5m' }),
  'reserves no memory': reserving({ kubeReservedMemory: '0Mi' }),
  'reserves no CPU': reserving({ systemReservedCpu: '0.0001' }),
  'has a hard threshold in words': evicting('low', '1Gi'),
  'has a soft threshold in words': evicting('100Mi', 'low'),
  'has a hard percentage in words': evicting('five%', '10%'),
  'has a soft percentage in words': evicting('5%', 'ten%'),
  'has a hard threshold of nothing': evicting('0%', '10%'),
  'has a hard threshold above the whole': evicting('101%', '10%'),
  'has a soft threshold of nothing': evicting('5%', '0%'),
  'has a soft threshold above the whole': evicting('5%', '101%'),
  'has a hard percentage as high as the default soft one': reserving({ evictionHardMemory: '10%' }),
  'has a hard amount above the soft one': evicting('1Gi', '1G'),
  'has thresholds in two units': reserving({ evictionHardMemory: '500Mi' }),
  'is smaller than the default reservations': { ...group, resources: { cpu: 1, memory: '550Mi' } },
  'reserves all of its memory': reserving({ systemReservedMemory: '4Gi', kubeReservedMemory: '3523Mi' }),
  'reserves all of its CPU': reserving({ systemReservedCpu: '1.9' }),
  'reserves memory on machines of no size': unsized({ evictionSoftMemory: '15%' }),
  'reserves CPU on machines of no size': unsized({ kubeReservedCpu: '100m' }),
};
const HEALTH_CHECKS: Record<string, object> = {
  'limits sick nodes by a word': { ...sized, maxUnhealthy: 'half' },
  'limits sick nodes by a fraction of a percent': { ...sized, maxUnhealthy: '0.5%' },
};
const asGroups = (cases: Record<string, object>) => mapValues(cases, (md0) => ({ nodeGroups: { md0 } }));
const restic = (without: string) => ({
  backup: { ...on, schedule: '@daily', s3CredentialsSecret: { name: 's3' }, [without]: '' },
});
const RESTIC_KEYS = ['s3AccessKey', 's3SecretKey', 's3Bucket', 'resticPassword', 'cleanupStrategy'];
const lacking = (keys: string[], values: (key: string) => Refused['values']) =>
  Object.fromEntries(keys.map((key) => [`has an empty ${key}`, values(key)]));

/** Values that fit their schema, and on which the chart's templates fail. */
export const REFUSED_BY_CHART: Refused[] = [
  { problem: 'ExternalDNS has no provider', kind: 'ExternalDNS', values: {}, code },
  { problem: 'a Postgres user is postgres', kind: 'Postgres', values: { users: { postgres: {} } }, code },
  { problem: 'a MongoDB user has no role', kind: 'MongoDB', values: { users: { app: {} } }, code },
  {
    problem: 'logs have no store',
    kind: 'Monitoring',
    name: 'monitoring',
    values: { logsStorages: [] },
    code,
    since: 'oidc',
  },
  {
    problem: 'a disk has two sources',
    kind: 'VMDisk',
    values: { source: { upload: {}, disk: { name: 'other' } } },
    code,
  },
  { problem: 'a machine has no size', kind: 'VMInstance', values: { instanceType: '', instanceProfile: '' }, code },
  { problem: 'a pool names no cluster', kind: 'KubernetesNodes', values: {}, code },
  { problem: 'a pool is not named after its cluster', kind: 'KubernetesNodes', values: { cluster: 'main' }, code },
  {
    problem: 'nodes have a CPU and no memory',
    kind: 'Kubernetes',
    values: { nodeGroups: { md0: { ...group, resources: { cpu: 4 } } } },
    code,
  },
  { problem: 'hami is on alone', kind: 'Kubernetes', values: { addons: { hami: on } }, code: 'missing-addon' },
  {
    problem: 'ouroboros is on alone',
    kind: 'Kubernetes',
    values: { addons: { ouroboros: on } },
    code: 'missing-addon',
  },
  {
    problem: 'ouroboros watches Gateways that the cluster lacks',
    kind: 'Kubernetes',
    values: {
      addons: {
        ingressNginx: on,
        ouroboros: { ...on, valuesOverride: { ouroboros: { controller: { gatewayApi: on } } } },
      },
    },
    code: 'missing-addon',
  },
  ...casesOf('ClickHouse', {
    'has two places for backups': { backup: { ...on, useSystemBucket: true, s3PathOverride: 'a' } },
    'backs up to no region': { backup: { ...on, s3Region: '' } },
    'backs up on a schedule without a password': { backup: { ...on, schedule: '@daily', resticPassword: '' } },
  }),
  ...casesOf(
    'Ingress',
    { 'is behind two kinds of proxy': { cloudflareProxy: true, proxyProtocol: true } },
    { name: 'ingress' },
  ),
  ...casesOf(
    'Kubernetes',
    {
      'signs in with no provider': { oidc: { mode: 'CustomConfig' } },
      'signs in with two providers': { oidc: { mode: 'CustomConfig', customConfig: { config: 'a: 1', secretRef } } },
      'has OIDC flags beside a mode': {
        oidc: { mode: 'CustomConfig', customConfig: { secretRef } },
        ...apiServer({ extraArgs: ['--oidc-client-id=a'] }),
      },
      "takes a name of the chart's for a volume": apiServer({ extraVolumes: [{ name: 'talos-ca', secret: {} }] }),
      'has a volume of the host': apiServer({ extraVolumes: [{ name: 'a', hostPath: {} }] }),
      'mounts an unknown volume': apiServer({ extraVolumeMounts: [{ name: 'a' }] }),
      'limits sick nodes by a fraction': { nodeHealthCheck: { maxUnhealthy: '0.5' } },
    },
    { since: 'oidc' },
  ),
  ...casesOf('MariaDB', { 'has a bare database': { databases: { shop: {} } } }, { code: 'database-without-roles' }),
  ...casesOf('MongoDB', {
    'backs up without a secret key': { backup: { ...on, s3AccessKey: '${ID}' } },
    'restores no backup': { bootstrap: on, backup: { s3AccessKey: '${ID}', s3SecretKey: '${KEY}' } },
  }),
  ...casesOf(
    'MongoDB',
    { 'has a bare database': { users: { app: {} }, databases: { a: { roles: { admin: ['app'] } }, b: {} } } },
    { code: 'database-without-roles' },
  ),
  ...casesOf(
    'Monitoring',
    {
      'signs in with no provider': { oidc: { mode: 'CustomConfig' } },
      'has a user without an address': { oidc: { users: [{ email: 'ann', role: 'Admin' }] } },
      'has users beside a Secret': {
        oidc: { customConfig: { secretRef }, users: [{ email: 'a@example.com', role: 'Admin' }] },
      },
      'stores alerts nowhere': { alerta: { storage: '' } },
    },
    { name: 'monitoring', since: 'oidc' },
  ),
  ...casesOf('OpenSearch', {
    'has nodes without a role': { nodeRoles: { master: false, data: false, ingest: false } },
  }),
  ...casesOf('Postgres', {
    'preloads a library': { postgresql: { parameters: { Shared_Preload_Libraries: 'pg_cron' } } },
    'restores without keys': { bootstrap: on },
    "restores from the platform's bucket": { bootstrap: on, backup: { useSystemBucket: true } },
  }),
  ...casesOf('Postgres', { 'has nothing after users': { users: null } }),
  ...casesOf(
    'Postgres',
    { 'has a bare database': { users: { app: {} }, databases: { shop: {} } } },
    { code: 'database-without-roles' },
  ),
  ...casesOf(
    'SeaweedFS',
    {
      'is a client of nothing': { topology: 'Client' },
      'keeps no copy': { replicationFactor: 0 },
      'has fewer zones than copies': zones({ a: {} }),
      'has pools outside its zones': {
        topology: 'MultiZone',
        volume: { zones: { a: {}, b: {} }, pools: { fast: ssd } },
      },
      'has a pool with a reserved ending': { volume: { pools: { 'a-lock': ssd } } },
      'has a disk type in capitals': { volume: { pools: { fast: { diskType: 'SSD' } } } },
      'has a pool on its main disks': { volume: { ...ssd, pools: { fast: ssd } } },
      'has a pool of two disk types': zones({
        a: { pools: { fast: ssd } },
        b: { pools: { fast: { diskType: 'nvme' } } },
      }),
      'has no zones': zones({}),
      'is a client with pools': {
        topology: 'Client',
        filer: { grpcHost: 'a.example.com' },
        volume: { pools: { a: ssd } },
      },
      'has main disks in capitals': { volume: { diskType: 'SSD' } },
      'has a pool with an underscore': { volume: { pools: { a_b: ssd } } },
      'has a pool of no disk type': { volume: { pools: { a: { diskType: '' } } } },
      'has a pool with a long name': { volume: { pools: { ['a'.repeat(55)]: ssd } } },
      "has an underscore in a zone's pool": inZone({ a_b: ssd }),
      "has a reserved ending in a zone's pool": inZone({ 'a-readonly': ssd }),
      "has no disk type in a zone's pool": inZone({ a: { diskType: '' } }),
      "has capitals in a zone's disk type": inZone({ a: { diskType: 'SSD' } }),
      "has a zone's pool on its main disks": {
        topology: 'MultiZone',
        volume: { ...inZone({ a: ssd }).volume, ...ssd },
      },
      'has a zone named as a pool': zones({ a: { pools: { fast: ssd } }, 'a-fast': {} }),
    },
    { name: 'seaweedfs' },
  ),
  ...casesOf('VMDisk', {
    'downloads from nowhere': { source: { http: { url: '' } } },
    'copies no image': { source: { image: { name: '' } } },
    'copies no disk': { source: { disk: { name: '' } } },
  }),
  ...casesOf('Kubernetes', asGroups(WORKERS)),
  ...casesOf(
    'Kubernetes',
    {
      ...asGroups(HEALTH_CHECKS),
      'has a volume named as its OIDC settings': {
        oidc: { mode: 'CustomConfig', customConfig: { secretRef } },
        ...apiServer({ extraVolumes: [{ name: 'authentication-config', secret: {} }] }),
      },
      'has a second OIDC file': {
        oidc: { mode: 'CustomConfig', customConfig: { secretRef } },
        ...apiServer({ extraArgs: ['--authentication-config=/a'] }),
      },
    },
    { since: 'oidc' },
  ),
  ...casesOf(
    'Kubernetes',
    {
      'sets up ouroboros for Gateways while it is off': {
        addons: { ouroboros: { valuesOverride: { ouroboros: { controller: { gatewayApi: on } } } } },
      },
    },
    { code: 'missing-addon' },
  ),
  ...casesOf(
    'KubernetesNodes',
    mapValues({ ...WORKERS, ...HEALTH_CHECKS }, (pool) => ({ ...pool, cluster: 'main' })),
    { name: 'main-pool' },
  ),
  ...casesOf('ClickHouse', lacking(RESTIC_KEYS, restic)),
  ...casesOf(
    'ClickHouse',
    lacking(['s3AccessKey', 's3SecretKey', 's3Bucket'], (key) => ({ backup: { ...on, [key]: '' } })),
  ).map((each) => ({ ...each, problem: `${each.problem} for its sidecar` })),
  ...casesOf(
    'MariaDB',
    lacking(RESTIC_KEYS, (key) => ({ backup: { ...on, [key]: '' } })),
  ),
  ...casesOf('Etcd', { 'has a size in bytes': { size: 4294967296 } }, { name: 'etcd' }),
  ...casesOf('Tenant', { 'has a quota named limits': { resourceQuotas: { limits: 1 } } }),
];

/** Applications that both their chart and their schema or Cozystack's API refuse. */
export const REFUSED_TWICE: Refused[] = [
  ...['BootBox', 'Etcd', 'Ingress', 'Monitoring'].flatMap((kind) =>
    casesOf(kind, { 'has another name': {} }, { code: 'invalid-name', namespace: 'tenant-root' }),
  ),
  ...casesOf('BootBox', { 'is not in the root': {} }, { name: 'bootbox', code: 'not-a-tenant-namespace' }),
  ...casesOf('Tenant', { 'has a dash': {} }, { name: 'a-b', code: 'invalid-name' }),
  ...casesOf('Tenant', { 'is in no tenant': {} }, { namespace: 'default', code: 'not-a-tenant-namespace' }),
  ...casesOf(
    'VirtualPrivateCloud',
    { 'is in no tenant': {} },
    { namespace: 'default', code: 'not-a-tenant-namespace' },
  ),
  ...['Kubernetes', 'KubernetesNodes', 'MariaDB', 'MongoDB', 'OpenSearch', 'Postgres', 'RabbitMQ', 'Redis'].flatMap(
    (kind) =>
      casesOf(
        kind,
        {
          'has an unknown version': { version: 'v0', ...(kind === 'KubernetesNodes' && { ...sized, cluster: 'main' }) },
        },
        { name: 'main-pool', code: 'invalid-value' },
      ),
  ),
  ...casesOf('Redis', { 'has an unknown preset': { resourcesPreset: 'huge' } }, { code: 'invalid-value' }),
  ...casesOf('Postgres', { 'has an empty size': { size: '' } }, { code: 'invalid-value' }),
  ...casesOf('SeaweedFS', { 'has an unknown topology': { topology: 'Ring' } }, { code: 'invalid-value' }),
  ...casesOf('TCPBalancer', { 'has an unknown mode': { httpAndHttps: { mode: 'udp' } } }, { code: 'invalid-value' }),
];

const roles = {};
const mariaUser = { password: '', maxUserConnections: 5 };
const store = { name: 'Logs', retentionPeriod: '1', storage: '1Gi', storageClassName: '' };

/** Values that their chart renders, with a name that Kubernetes refuses. */
export const MISNAMED: [kind: string, values: Refused['values'], refused: string, name?: string][] = [
  ['Bucket', { users: { ci_bot: {} } }, 'bucket-demo-ci_bot'],
  ['Kafka', { topics: [{ name: 'a/b', partitions: 1, replicas: 1, config: {} }] }, 'kafka-demo-a/b'],
  ['Kubernetes', { nodeGroups: { md0: sized, gpuNodes: sized } }, 'kubernetes-demo-gpuNodes'],
  ['MariaDB', { users: { App: mariaUser } }, 'mariadb-demo-App'],
  ['MariaDB', { databases: { My_Shop: { roles } } }, 'mariadb-demo-My-Shop'],
  ['MariaDB', { databases: { shop: { roles: { admin: ['App'] } } } }, 'mariadb-demo-shop-App'],
  ['MongoDB', { users: { a_b: {} }, databases: { a: { roles: { admin: ['a_b'] } } } }, 'mongodb-demo-user-a_b'],
  ['Monitoring', { logsStorages: [store] }, 'Logs', 'monitoring'],
  ['OpenSearch', { users: { a_b: {} } }, 'opensearch-demo-user-a_b'],
  ['RabbitMQ', { vhosts: { '/': { roles } } }, 'rabbitmq-demo-/'],
  ['VirtualPrivateCloud', { subnets: [{ name: 'front end', cidr: '10.0.0.0/24' }] }, 'front end'],
  ...['ClickHouse', 'NATS', 'Postgres', 'VPN'].map((kind): (typeof MISNAMED)[number] => [
    kind,
    { users: { 'ann@example.com': {} } },
    'ann@example.com',
  ]),
];

/** The longest name that a kind can have with these values, where that is less than Cozystack's API allows. */
export const LONGEST_NAMES: [kind: string, values: Refused['values'], longest: number][] = [
  ['ClickHouse', { backup: { ...on, schedule: '@daily' } }, 34],
  ['HTTPCache', {}, 38],
  ['Kubernetes', { nodeGroups: { md0: sized } }, 29],
  ['MariaDB', { backup: on }, 37],
  ['OpenSearch', { external: true, dashboards: on }, 32],
  ['Postgres', { external: true }, 39],
  ['Redis', { external: true }, 45],
];
