interface Refused {
  readonly problem: string;
  readonly kind: string;
  readonly name?: string;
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
  ...casesOf('MariaDB', { 'backs up to no bucket': { backup: { ...on, s3Bucket: '' } } }),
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
  ...casesOf('Postgres', { 'has nothing after users': { users: null } }, { code: 'empty-entry' }),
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
      'has a zone named as a pool': zones({ a: { pools: { fast: ssd } }, 'a-fast': {} }),
    },
    { name: 'seaweedfs' },
  ),
  ...casesOf('VMDisk', { 'downloads from nowhere': { source: { http: { url: '' } } } }),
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
