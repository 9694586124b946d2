import { Chart, Testing } from 'cdk8s';
import { outputsOf } from './outputs';
import { SAMPLES, teamTenant } from './samples';
import { ApplicationForm, apps, Checks, Tenant, TenantProps } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { runProgram } from '../../src/tools/process';
import { inputFile, printed } from '../support/cli';
import { stagedChart, synthesized } from '../support/constructs';
import { ROOT } from '../support/files';

const { kinds } = builtInCatalog();
const svc = (service: string) => `${service}.tenant-shop.svc`;

/** test/upstream holds the same outputs against the charts. */
const OUTPUTS: Record<string, Record<string, string | number>> = {
  Bucket: {
    credentialsOf: 'secret bucket-demo-backup-credentials',
    accessKeyOf: 'secret bucket-demo-backup-credentials accessKey',
    secretKeyOf: 'secret bucket-demo-backup-credentials secretKey',
    endpointOf: 'secret bucket-demo-backup-credentials endpoint',
    bucketNameOf: 'secret bucket-demo-backup-credentials bucketName',
  },
  ClickHouse: {
    host: svc('chendpoint-clickhouse-demo'),
    port: 9000,
    httpPort: 8123,
    credentials: 'secret clickhouse-demo-credentials',
    passwordOf: 'secret clickhouse-demo-credentials app_2nd',
  },
  HTTPCache: { host: svc('http-cache-demo-haproxy'), port: 80 },
  Harbor: {
    publicHost: 'harbor-demo.shop.example.com',
    credentials: 'secret harbor-demo-credentials',
    adminPassword: 'secret harbor-demo-credentials admin-password',
  },
  Ingress: { ingressClassName: 'tenant-shop' },
  Kafka: {
    host: svc('kafka-demo-kafka-bootstrap'),
    port: 9092,
    tlsPort: 9093,
    clusterCa: 'secret kafka-demo-cluster-ca-cert',
  },
  Kubernetes: { publicHost: 'kubernetes-demo.shop.example.com', kubeconfig: 'secret kubernetes-demo-admin-kubeconfig' },
  MariaDB: {
    host: svc('mariadb-demo-primary'),
    readOnlyHost: svc('mariadb-demo-secondary'),
    port: 3306,
    credentials: 'secret mariadb-demo-credentials',
    passwordOf: 'secret mariadb-demo-credentials app_2nd',
  },
  MongoDB: {
    host: svc('mongodb-demo-rs0'),
    port: 27017,
    credentials: 'secret mongodb-demo-credentials',
    credentialsOf: 'secret mongodb-demo-user-app',
    passwordOf: 'secret mongodb-demo-user-app password',
  },
  Monitoring: { publicHost: 'grafana.shop.example.com', credentials: 'secret grafana-admin-password' },
  NATS: {
    host: svc('nats-demo'),
    port: 4222,
    credentials: 'secret nats-demo-credentials',
    passwordOf: 'secret nats-demo-credentials app_2nd',
  },
  OpenBAO: { host: svc('openbao-demo'), port: 8200 },
  OpenSearch: {
    host: svc('opensearch-demo'),
    port: 9200,
    credentials: 'secret opensearch-demo-credentials',
    credentialsOf: 'secret opensearch-demo-user-app',
    passwordOf: 'secret opensearch-demo-user-app password',
  },
  Postgres: {
    host: svc('postgres-demo-rw'),
    readOnlyHost: svc('postgres-demo-ro'),
    port: 5432,
    credentials: 'secret postgres-demo-credentials',
    passwordOf: 'secret postgres-demo-credentials app_2nd',
  },
  Qdrant: {
    host: svc('qdrant-demo'),
    port: 6333,
    grpcPort: 6334,
    credentials: 'secret qdrant-demo-apikey',
    apiKey: 'secret qdrant-demo-apikey api-key',
  },
  RabbitMQ: {
    host: svc('rabbitmq-demo'),
    port: 5672,
    credentials: 'secret rabbitmq-demo-default-user',
    credentialsOf: 'secret rabbitmq-demo-app-2nd-credentials',
    passwordOf: 'secret rabbitmq-demo-app-2nd-credentials password',
  },
  Redis: {
    host: svc('rfrm-redis-demo'),
    readOnlyHost: svc('rfrs-redis-demo'),
    sentinelHost: svc('rfs-redis-demo'),
    port: 6379,
    sentinelPort: 26379,
    credentials: 'secret redis-demo-auth',
    password: 'secret redis-demo-auth password',
  },
  SeaweedFS: { publicHost: 's3.shop.example.com' },
  TCPBalancer: { host: svc('tcp-balancer-demo-haproxy'), httpPort: 80, httpsPort: 443 },
  VMDisk: { dataVolumeName: 'vm-disk-demo' },
  VMInstance: { host: svc('vm-instance-demo') },
  VPN: {
    publicHost: 'vpn-demo.shop.example.com',
    port: 40000,
    credentials: 'secret vpn-demo-urls',
    accessUrlOf: 'secret vpn-demo-urls app_2nd',
  },
  VirtualPrivateCloud: { vpcId: 'vpc-62657a', subnet: 'subnet-1717c23e' },
};

test('every kind of the catalog has a sample', () => {
  expect([...Object.keys(SAMPLES), 'Tenant'].sort()).toEqual(Object.keys(kinds).sort());
});

describe.each(Object.entries(SAMPLES))('%s', (kind, sample) => {
  test('passes the checks, and gives the release that its API object gives on the command line', async () => {
    const { chart } = stagedChart();
    sample(teamTenant(ApplicationForm.HELM_RELEASE, chart));
    expect(Checks.run(chart)).toEqual([]);
    const object = sample(teamTenant(ApplicationForm.API_OBJECT)).apiObject.toJson();
    expect(object).toMatchObject({ apiVersion: 'apps.cozystack.io/v1alpha1', kind });
    expect(synthesized(chart)).toEqual(await printed('synth', '--stdout', '-f', inputFile(object)));
  });

  test('has the outputs of its chart', () => {
    expect(outputsOf(sample(teamTenant()))).toEqual(OUTPUTS[kind] ?? {});
  });
});

test('Tenant has a prop for every key of its schema', () => {
  const spec = {
    host: 'shop.example.com',
    etcd: true,
    monitoring: true,
    ingress: true,
    gateway: false,
    seaweedfs: true,
    schedulingClass: 'fast',
    resourceQuotas: { cpu: 8 },
  } satisfies Partial<TenantProps>;
  const tenant = new Tenant(Testing.chart(), 'Shop', { name: 'shop', ...spec });
  expect(Object.keys(spec).sort()).toEqual(Object.keys(kinds.Tenant.schema.properties ?? {}).sort());
  expect(tenant.apiObject.toJson().spec.values).toEqual(spec);
});

test("only what was set is emitted, under the chart's own spelling", () => {
  const { spec } = SAMPLES.FoundationDB(teamTenant()).apiObject.toJson();
  expect(spec.values).toEqual({ cluster: { processCounts: { cluster_controller: 2 } } });
});

test('a namespace among the props is reported, not dropped', () => {
  const chart = new Chart(Testing.app(), 'chart', { namespace: 'tenant-shop' });
  new apps.Redis(chart, 'Cache', { name: 'cache', ...{ namespace: 'tenant-lab' } });
  expect(Checks.run(chart)).toMatchObject([{ code: 'unknown-key', message: expect.stringContaining('namespace') }]);
});

test('cdk8s-plus is loaded only once an output needs it', async () => {
  const script = `
    const { apps } = require('./lib');
    const loaded = () => Object.keys(require.cache).some((file) => file.includes('cdk8s-plus'));
    const db = new apps.Redis(require('cdk8s').Testing.chart(), 'Db', { name: 'db', tenant: 'tenant-shop' });
    console.log(db.host, loaded(), db.credentials.name, loaded());`;
  const { stdout } = await runProgram(process.execPath, ['-e', script], { cwd: ROOT, env: { FORCE_COLOR: '0' } });
  expect(stdout.toString()).toBe('rfrm-redis-db.tenant-shop.svc false redis-db-auth true\n');
});
