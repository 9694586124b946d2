/**
 * Compares `usage` and `check` with the cluster's own ResourceQuotas. Helm renders upstream's charts, Kubernetes creates
 * their pods and counts them, and Cozystack's controller shares the quotas. No Flux is needed for that.
 */
import { ChildProcess, spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { eventually, get, kubectl, list, MINUTES } from './support/cluster';
import { PACKAGES } from './support/fleet';
import { mapValues } from '../../src/core/json';
import { amountOf } from '../../src/core/quantity';
import { cozy8s, findingsIn, inputFile, objectsIn, printed } from '../support/cli';
import { catalog, chartOf } from '../upstream/support/checkout';
import { runHelm } from '../upstream/support/guards';

const application = (kind: string, name: string, namespace: string, spec: object = {}) => ({
  apiVersion: 'apps.cozystack.io/v1alpha1',
  kind,
  metadata: { name, namespace },
  spec,
});

const ROOMY = {
  cpu: 100,
  memory: '200Gi',
  storage: '900Gi',
  'ephemeral-storage': '400Gi',
  pods: 90,
  persistentvolumeclaims: 40,
  'services.loadbalancers': 9,
};
const TENANTS = [
  application('Tenant', 'shop', 'tenant-root', { resourceQuotas: ROOMY }),
  application('Tenant', 'staging', 'tenant-shop'),
  application('Tenant', 'team', 'tenant-shop', { resourceQuotas: { cpu: 10, memory: '8Gi' } }),
  application('Tenant', 'exact', 'tenant-root', { resourceQuotas: { cpu: '750m' } }),
  application('Tenant', 'short', 'tenant-root', { resourceQuotas: { cpu: '749m' } }),
];

/** The kinds whose pods Kubernetes creates without an operator. */
const APPLICATIONS = [
  application('NATS', 'bus', 'tenant-shop', { replicas: 3, external: true, resourcesPreset: 's1.small' }),
  application('Qdrant', 'search', 'tenant-shop', { replicas: 2, size: '7Gi', resources: { cpu: '333m' } }),
  application('HTTPCache', 'cdn', 'tenant-shop', {
    external: true,
    nginx: { replicas: 3 },
    endpoints: ['10.0.0.1:80'],
  }),
  application('VPN', 'door', 'tenant-shop', { resourcesPreset: 'c1.small' }),
  application('OpenBAO', 'vault', 'tenant-shop', { replicas: 1, external: true }),
  application('TCPBalancer', 'front', 'tenant-shop-staging', { replicas: 3 }),
  application('NATS', 'bus', 'tenant-shop-team', { jetstream: { size: '3Gi' } }),
  application('TCPBalancer', 'front', 'tenant-exact', { replicas: 3 }),
  application('TCPBalancer', 'front', 'tenant-short', { replicas: 3 }),
];
const REFUSED = application('NATS', 'bus', 'tenant-shop-staging', { jetstream: { enabled: false } });

const COUNTED =
  /^(?:Namespace|ResourceQuota|LimitRange|ServiceAccount|Service|PersistentVolumeClaim|Deployment|StatefulSet)$/;
const PLATFORM_VALUES = {
  _cluster: { 'root-host': 'example.org', 'cluster-domain': 'cozy.local' },
  _namespace: { host: 'example.org' },
};

let controller: ChildProcess;

async function install({ kind, metadata: { name, namespace }, spec }: any): Promise<void> {
  const { chartRef, prefix } = catalog.kinds[kind];
  const only = kind === 'Tenant' ? ['namespace.yaml', 'quota.yaml'] : undefined;
  const release = { chart: chartOf(chartRef.name), name: prefix + name, namespace, only };
  const { objects, failure } = await runHelm({ ...release, values: { ...PLATFORM_VALUES, ...spec } });
  expect(failure).toBeUndefined();
  const counted = objects.filter(
    (each) => COUNTED.test(each.kind) && !each.metadata.annotations?.['helm.sh/hook']?.match(/test|delete/),
  );
  await apply(counted, ...(only ? [] : ['-n', namespace]));
}

function apply(items: object[], ...flags: string[]): Promise<string> {
  return kubectl(
    ['apply', '--server-side', '-f', '-', ...flags],
    JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
  );
}

async function usageOf(namespace: string): Promise<any> {
  const { stdout } = await cozy8s('usage', '--format', 'json', '-f', inputFile(...TENANTS, ...APPLICATIONS));
  return JSON.parse(stdout).clusters[0].tenants.find((each: any) => each.namespace === namespace);
}

async function quotaStatus(name: string, namespace: string, part: 'used' | 'hard') {
  return mapValues((await get('resourcequota', name, namespace)).status[part], amountOf);
}

async function refusalsIn(namespace: string): Promise<string> {
  const events = await list('events', `--field-selector=reason=FailedCreate,metadata.namespace=${namespace}`);
  return events.map(({ message }) => message).join('\n');
}

async function podsIn(namespace: string): Promise<string[]> {
  return (await list('pods', `--field-selector=metadata.namespace=${namespace}`)).map(({ metadata }) => metadata.name);
}

/** The kinds that the controller watches. Their schemas do not matter here. */
async function defineWatchedKinds(): Promise<void> {
  const flux = objectsIn(readFileSync(path.join(PACKAGES, '../internal/fluxinstall/manifests/fluxcd.yaml'), 'utf8'));
  await apply(flux.filter((each) => each.metadata.name === 'helmreleases.helm.toolkit.fluxcd.io'));
  const folders = ['system/cozystack-controller/definitions', 'system/application-definition-crd/definition'];
  await kubectl(['apply', '--server-side', ...folders.flatMap((folder) => ['-f', path.join(PACKAGES, folder)])]);
  for (const chart of ['system/gateway-api-crds', 'system/cert-manager-crds']) {
    const { objects } = await runHelm({ chart, name: 'crds', namespace: 'default', values: {} });
    await apply(objects.filter((each) => each.kind === 'CustomResourceDefinition'));
  }
  await kubectl(['wait', 'crd', '--all', '--for=condition=Established', '--timeout=2m']);
}

beforeAll(async () => {
  await defineWatchedKinds();
  await kubectl(['create', 'namespace', 'tenant-root']);
  for (const tenant of TENANTS) await install(tenant);
  await apply(await printed('synth', '--stdout', '-f', inputFile(...TENANTS)));
  const flags = ['--metrics-bind-address=0', '--health-probe-bind-address=0', '--disable-telemetry'];
  controller = spawn(path.join(process.env.COZYSTACK_BIN ?? '', 'cozystack-controller'), flags, { stdio: 'ignore' });
  await eventually(() => quotaStatus('tenant-quota-allocated', 'tenant-shop-staging', 'used'), 3 * MINUTES);
  for (const each of [...APPLICATIONS, REFUSED]) await install(each);
}, 10 * MINUTES);

afterAll(() => controller?.kill());

test.each([
  ['tenant-shop', 'tenant-quota'],
  ['tenant-shop-team', 'tenant-quota'],
  ['tenant-exact', 'tenant-quota'],
])(
  'usage has the limits and the use that Kubernetes records for %s',
  async (namespace, name) => {
    const { own, quotas } = await usageOf(namespace);
    const byResource = (amount: (quota: any) => number) =>
      Object.fromEntries(quotas.map((each: any) => [each.resource, amount(each)]));
    expect(await quotaStatus(name, namespace, 'hard')).toEqual(byResource(({ limit }) => limit));
    await eventually(
      async () =>
        expect(await quotaStatus(name, namespace, 'used')).toEqual(byResource(({ resource }) => own[resource] ?? 0)),
      2 * MINUTES,
    );
  },
  3 * MINUTES,
);

test(
  "what usage leaves of a shared quota is what Cozystack's controller leaves to a tenant below",
  async () => {
    const { quotas } = await usageOf('tenant-shop');
    const left = Object.fromEntries(
      quotas.map(({ resource, limit, used, reserved }: any) => [resource, expect.closeTo(limit - used - reserved, 3)]),
    );
    await eventually(async () => {
      const [hard, used] = await Promise.all(
        (['hard', 'used'] as const).map((part) => quotaStatus('tenant-quota-allocated', 'tenant-shop-staging', part)),
      );
      expect(mapValues(hard, (amount = 0, resource) => amount - (used[resource] ?? 0))).toEqual(left);
    }, 2 * MINUTES);
  },
  3 * MINUTES,
);

test(
  'check warns of exactly the tenants and applications whose pods the cluster refuses',
  async () => {
    const findings = await findingsIn([...TENANTS, ...APPLICATIONS, REFUSED]);
    expect(findings.map(({ code, message }) => [code, message]).sort()).toEqual([
      ['over-quota', expect.stringContaining('tenant short needs 0.75 CPU')],
      ['quota-without-defaults', expect.stringContaining('NATS tenant-shop-staging/bus')],
    ]);
    await eventually(async () => {
      expect(await refusalsIn('tenant-short')).toContain('exceeded quota');
      expect(await refusalsIn('tenant-shop-staging')).toMatch(
        /nats-bus-0.*must specify limits\.cpu for: prom-exporter,reloader/,
      );
      expect(await podsIn('tenant-short')).toHaveLength(2);
      expect(await podsIn('tenant-exact')).toHaveLength(3);
      expect((await podsIn('tenant-shop-staging')).map((name) => name.slice(0, 12))).toEqual(
        Array(3).fill('tcp-balancer'),
      );
      expect(await podsIn('tenant-shop-team')).toContain('nats-bus-1');
    }, 2 * MINUTES);
  },
  3 * MINUTES,
);
