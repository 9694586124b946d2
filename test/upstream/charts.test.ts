/**
 * Compares the outputs and the checks with what Helm makes of upstream's charts. It needs a whole checkout:
 * `COZYSTACK_CHECKOUT=../cozystack npm run test:upstream`.
 */
import * as path from 'node:path';
import { Testing } from 'cdk8s';
import { loadAll } from 'js-yaml';
import { catalog, chartOf, CHECKOUT } from './support/checkout';
import { Application, apps, Catalog, Checks, Tenant } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { describeKind } from '../../src/cozystack/describe-kind';
import { TextOutput } from '../../src/cozystack/kind-description';
import { isShown as showsClaim } from '../../src/probe/outputs';
import { runProgram } from '../../src/tools/process';
import { outputsOf, valuesOf } from '../apps/outputs';
import { LONGEST_NAMES, MISNAMED } from '../apps/refused';
import { SAMPLES, teamTenant } from '../apps/samples';
import { ApiServer, startApiServer } from '../real/support/api-server';

const NAMESPACE = 'tenant-shop';
const PLATFORM_VALUES = {
  _cluster: { 'cluster-domain': 'cozy.local', 'root-host': 'example.com', 'oidc-enabled': 'false' },
  _namespace: {
    host: 'shop.example.com',
    ...Object.fromEntries(['etcd', 'ingress', 'monitoring', 'seaweedfs'].map((service) => [service, NAMESPACE])),
  },
};

/** What an operator adds at run time, and so no chart shows. These rest on the operators' own conventions. */
const FROM_OPERATORS = ['RabbitMQ.port', 'Redis.sentinelPort'];

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  await server.kubectl(['create', 'namespace', NAMESPACE]);
  // The bucket's chart copies its credentials from the Secret that the storage driver writes.
  const secretS3 = { accessKeyID: 'a', accessSecretKey: 'b', endpoint: 'https://s3.example.com' };
  const info = JSON.stringify({ spec: { bucketName: 'c', secretS3 } });
  await server.kubectl([
    '-n',
    NAMESPACE,
    'create',
    'secret',
    'generic',
    'bucket-demo-backup',
    `--from-literal=BucketInfo=${info}`,
  ]);
});
afterAll(() => server.stop());

/** Renders a release. The bucket's inner one is given the API server, for its `lookup`. */
function helm(release: string, artifact: string, values: object, namespace = NAMESPACE) {
  const chart = path.join(CHECKOUT, 'packages', chartOf(artifact));
  const args = ['template', release, chart, '-n', namespace, '-f', '-'];
  if (release === 'bucket-demo-system') args.push('--dry-run=server');
  const input = JSON.stringify({ ...values, ...PLATFORM_VALUES });
  return runProgram('helm', args, { input, env: { KUBECONFIG: server.kubeconfig } });
}

/** The objects of a release, and of the releases that it creates in this cluster. */
async function render(release: string, artifact: string, values: object, namespace?: string): Promise<any[]> {
  const { ok, stdout, stderr } = await helm(release, artifact, values, namespace);
  if (!ok) throw new Error(stderr);
  const objects = (loadAll(stdout.toString(), null, { json: true }) as any[]).filter(Boolean);
  const nested = objects.filter(
    (each) => each.kind === 'HelmRelease' && /^(?:bucket|ingress|monitoring|nats|openbao|qdrant)\b/.test(release),
  );
  for (const { metadata, spec } of nested)
    objects.push(...(await render(metadata.name, spec.chartRef.name, spec.values)));
  return objects;
}

function isShown(kind: string, name: string, output: string | number, objects: any[]): boolean {
  if (typeof output === 'number') return showsClaim({ port: output }, objects);
  const [, secret, key] = /^secret (\S+)(?: (\S+))?$/.exec(output) ?? [];
  const described = describeKind(kind).outputs?.[name] as TextOutput | undefined;
  const object = name === 'subnet' ? 'NetworkAttachmentDefinition' : described?.object;
  return showsClaim(secret ? { secret, key } : { text: output, object }, objects);
}

const name = 'demo';
const host = 'own.example.org';
const VARIANTS: [string, (tenant: Tenant) => Application][] = [
  ['Postgres alone', (tenant) => new apps.Postgres(tenant, 'App', { name, replicas: 1, users: { app: {} } })],
  ['MariaDB alone', (tenant) => withValues(SAMPLES.MariaDB(tenant), { replicas: 1 })],
  ['MongoDB in shards', (tenant) => withValues(SAMPLES.MongoDB(tenant), { sharding: true })],
  ...['Harbor', 'Kubernetes', 'Monitoring', 'SeaweedFS', 'VPN'].map((kind): (typeof VARIANTS)[number] => [
    `${kind} with a host`,
    (tenant) => withValues(SAMPLES[kind](tenant), { host }),
  ]),
];

function withValues(application: Application, values: object): Application {
  application.addValues(values);
  return application;
}

test('the checkout gives the built-in catalog of its release', () => {
  expect(JSON.parse(JSON.stringify(catalog))).toEqual(builtInCatalog(catalog.version));
});

// The samples follow the default release, and another may lack some of their kinds.
const SERVED = [...Object.entries(SAMPLES), ...VARIANTS].filter(
  ([, sample]) => sample(teamTenant()).kind in catalog.kinds,
);

test.each(SERVED)('%s renders, and shows every output', async (_, sample) => {
  const application = sample(teamTenant());
  const { kind, releaseName, namespace } = application;
  // These charts name the port only in the Service for the outside.
  if (['Postgres', 'Redis', 'OpenSearch'].includes(kind)) application.addValues({ external: true });
  const objects = await render(releaseName, catalog.kinds[kind].chartRef.name, valuesOf(application), namespace);
  const outputs = Object.entries(outputsOf(application)).filter(([key]) => !FROM_OPERATORS.includes(`${kind}.${key}`));
  expect(outputs.filter(([key, output]) => !isShown(kind, key, output, objects))).toEqual([]);
});

/** Why the API server refuses the objects, where it is for a name, a label or a key. It has no operator's kinds. */
async function refusalOf(kind: string, given: string, values: object): Promise<string> {
  const { prefix, chartRef } = catalog.kinds[kind];
  const objects = await render(prefix + given, chartRef.name, values);
  const items = objects.map((each) =>
    /^(?:v1|(?:apps|batch)\/v1)$/.test(each.apiVersion)
      ? each
      : { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: each.metadata.name, labels: each.metadata.labels } },
  );
  const input = JSON.stringify({ apiVersion: 'v1', kind: 'List', items });
  const args = ['create', '--dry-run=server', '-n', NAMESPACE, '-f', '-'];
  return (await runProgram('kubectl', args, { input, env: { KUBECONFIG: server.kubeconfig } })).stderr;
}

test.each(MISNAMED.map(([kind, values, refused, given = name]) => ({ kind, values, refused, given })))(
  'the API server too refuses $refused in $kind',
  async ({ kind, values, refused, given }) => {
    expect(await refusalOf(kind, given, values)).toContain(`Invalid value: "${refused}"`);
  },
);

test.each(LONGEST_NAMES)(
  'the API server and the checks allow %s the same longest name',
  async (kind, values, usual) => {
    const isRefused = (length: number) => {
      const chart = Testing.chart();
      Catalog.builtIn(catalog.version).useIn(chart.node.root);
      new Application(teamTenant(undefined, chart), 'App', { kind, name: 'a'.repeat(length), values });
      return Checks.run(chart).some(({ code }) => code !== 'nested-release-name');
    };
    let longest = usual;
    while (!isRefused(longest + 1)) longest++;
    expect(await refusalOf(kind, 'a'.repeat(longest), values)).toBe('');
    expect(await refusalOf(kind, 'a'.repeat(longest + 1), values)).toMatch(/no more than \d+/);
  },
);

test('the comparison notices an output that the chart does not give', async () => {
  const application = SAMPLES.MariaDB(teamTenant());
  const objects = await render(application.releaseName, catalog.kinds.MariaDB.chartRef.name, valuesOf(application));
  const wrong = [
    3307,
    'secret mariadb-demo',
    'secret mariadb-demo-credentials other',
    'mariadb-demo-rw.tenant-shop.svc',
  ];
  expect(wrong.filter((output) => isShown('MariaDB', 'host', output, objects))).toEqual([]);
});
