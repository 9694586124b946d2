/** What `backUpTo` writes, against the charts of the databases, of the Bucket and of SeaweedFS, and the backup CRDs. */
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import { chartOf, CHECKOUT } from './support/checkout';
import { Application, apps, Tenant } from '../../src';
import { visit } from '../../src/core/json';
import { toYamlStream } from '../../src/core/yaml-writer';
import { ApiServer, startApiServer } from '../real/support/api-server';
import { output } from '../real/support/programs';
import { addPlatform, stagedChart, synthesized } from '../support/constructs';

const NAMESPACE = 'tenant-shop';
const bucketName = 'bucket-0b0e6c5e-5d6c-4f0e-9a41-7c2a1f3d9e88';
const options = { user: 'writer', schedule: '0 3 * * *', bucketName };
const PLATFORM_VALUES = {
  _cluster: { 'cluster-domain': 'cozy.local', 'root-host': 'cloud.example.com' },
  _namespace: { host: 'shop.cloud.example.com', ingress: NAMESPACE, seaweedfs: NAMESPACE },
};

const platform = addPlatform(stagedChart().chart);
const tenant = new Tenant(platform.rootTenant, 'Shop', { name: 'shop', seaweedfs: true, ingress: true });
const bucket = new apps.Bucket(tenant, 'Bucket', { name: 'backups', users: { writer: {} } });

let server: ApiServer;
let endpoint: string;
let secret: any;

async function render({ metadata, spec }: any, ...flags: string[]): Promise<any[]> {
  const chart = path.join(CHECKOUT, 'packages', chartOf(spec.chartRef.name));
  const text = await output('helm', ['template', metadata.name, chart, '-n', NAMESPACE, '-f', '-', ...flags], {
    input: JSON.stringify({ ...spec.values, ...PLATFORM_VALUES }),
    env: { KUBECONFIG: server.kubeconfig },
  });
  return (loadAll(text, null, { json: true }) as any[]).filter(Boolean);
}

const renderApplication = (application: Application) => render(application.apiObject.toJson());
const ofKind = (objects: any[], kind: string) => objects.find((each) => each.kind === kind);

/** What a pod gets for a key of a Secret. It must be the Bucket's. */
function read({ name, key }: { name: string; key: string }): string | undefined {
  expect(name).toBe(secret.metadata.name);
  return secret.stringData[key];
}

function environmentOf(objects: any[]): Record<string, any> {
  const variables: Record<string, any> = {};
  visit(objects, (value: any, at) => void (at.at(-2) === 'env' && (variables[value.name] = value)));
  return variables;
}

beforeAll(async () => {
  server = await startApiServer();
  await server.kubectl(['create', 'namespace', NAMESPACE]);
  const store = await renderApplication(new Application(addPlatform(stagedChart().chart), 'Store', STORE));
  endpoint = environmentOf(await render(store.find(({ metadata }) => metadata.name === 'store-system'))).ENDPOINT.value;
  // The storage driver writes this Secret, and the Bucket's inner chart makes the user's from it.
  const info = { spec: { bucketName, secretS3: { accessKeyID: 'the ID', accessSecretKey: 'the key', endpoint } } };
  const objects = await renderApplication(bucket);
  const { credentialsSecretName } = ofKind(objects, 'BucketAccess').spec;
  const literal = `--from-literal=BucketInfo=${JSON.stringify(info)}`;
  await server.kubectl(['-n', NAMESPACE, 'create', 'secret', 'generic', credentialsSecretName, literal]);
  const inner = await render(ofKind(objects, 'HelmRelease'), '--dry-run=server');
  secret = inner.find((each) => each.stringData?.accessKey);
});
afterAll(() => server.stop());

const STORE = { kind: 'SeaweedFS', name: 'store', tenant: NAMESPACE };

test("Postgres archives to the Bucket's endpoint with the Bucket's keys", async () => {
  const db = new apps.Postgres(tenant, 'Postgres', { name: 'orders' });
  db.backUpTo(bucket, options);
  const objects = await renderApplication(db);
  const { destinationPath, endpointURL, s3Credentials } = ofKind(objects, 'ObjectStore').spec.configuration;
  expect([destinationPath, endpointURL]).toEqual([`s3://${secret.stringData.bucketName}/postgres-orders/`, endpoint]);
  expect([s3Credentials.accessKeyId, s3Credentials.secretAccessKey].map(read)).toEqual(['the ID', 'the key']);
  expect(ofKind(objects, 'ScheduledBackup').spec.schedule).toBe('0 0 3 * * *');
  expect(ofKind(objects, 'Cluster').spec.plugins).toHaveLength(1);
});

test("every key that ClickHouse's sidecar reads is in the Bucket's Secret", async () => {
  const db = new apps.ClickHouse(tenant, 'ClickHouse', { name: 'events' });
  db.backUpTo(bucket, { user: 'writer', schedule: '@daily' });
  const objects = await renderApplication(db);
  const variables = Object.values(environmentOf(objects)).filter(({ name }) => name.startsWith('S3_'));
  expect(
    Object.fromEntries(variables.map(({ name, value, valueFrom }) => [name, value ?? read(valueFrom.secretKeyRef)])),
  ).toEqual({
    S3_ACCESS_KEY: 'the ID',
    S3_SECRET_KEY: 'the key',
    S3_BUCKET: bucketName,
    S3_REGION: bucketName,
    S3_ENDPOINT: endpoint.replace('https://', ''),
    S3_PATH: 'clickhouse-events',
    S3_FORCE_PATH_STYLE: 'true',
  });
  expect(ofKind(objects, 'CronJob')).toBeUndefined();
});

test("the backup CRDs accept MariaDB's strategy, class and Plan", async () => {
  new apps.MariaDB(tenant, 'MariaDB', { name: 'blog' }).backUpTo(bucket, options);
  for (const file of [
    'backupstrategy-controller/definitions/strategy.backups.cozystack.io_mariadbs.yaml',
    'backup-controller/definitions/backups.cozystack.io_backupclasses.yaml',
    'backup-controller/definitions/backups.cozystack.io_plans.yaml',
  ])
    await server.kubectl(['create', '-f', '-'], readFileSync(path.join(CHECKOUT, 'packages/system', file), 'utf8'));
  await server.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  const objects = synthesized(tenant).filter((each) => each.apiVersion.includes('backups.cozystack.io'));
  await server.kubectl(['create', '--validate=strict', '-f', '-'], toYamlStream(objects));
  const { s3 } = ofKind(objects, 'MariaDB').spec.template.storage;
  expect([s3.accessKeyIdSecretKeyRef, s3.secretAccessKeySecretKeyRef].map(read)).toEqual(['the ID', 'the key']);
  expect([s3.bucket, s3.endpoint]).toEqual([secret.stringData.bucketName, secret.stringData.endpoint]);
});

test('MongoDB still has no route: its chart fails without keys as text, and no strategy is for it', async () => {
  const db = new apps.MongoDB(addPlatform(stagedChart().chart), 'MongoDB', { name: 'docs', tenant: NAMESPACE });
  db.addValues({ backup: { enabled: true, s3CredentialsSecret: { name: secret.metadata.name } } });
  await expect(renderApplication(db)).rejects.toThrow(/backup\.s3\w+Key is required/);
  const strategies = readdirSync(path.join(CHECKOUT, 'packages/system/backupstrategy-controller/definitions'));
  expect(strategies.filter((file) => /mongo|mariadb/.test(file))).toEqual([expect.stringContaining('mariadb')]);
});
