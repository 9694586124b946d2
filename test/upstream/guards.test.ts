/**
 * Every `fail` and `required` in the charts of the application kinds is mirrored by `check`, or is listed with a reason
 * in `unmirrored-guards.ts`. A guard counts as mirrored only once Helm has failed at it, in this run, on values for which
 * `check` gives an error. So run the whole file: `COZYSTACK_CHECKOUT=../cozystack npm run test:upstream -- guards`.
 */
import { catalog, chartOf } from './support/checkout';
import { failedTemplateTests } from './support/failed-templates';
import { allGuards, APPLICATION_CHARTS, helmFailure, NESTED_CHARTS, Release } from './support/guards';
import { UNMIRRORED_GUARDS } from './unmirrored-guards';
import { builtInCatalog } from '../../src/catalog/built-in';
import { ROOT_NAMESPACE } from '../../src/catalog/conventions';
import { JsonMap, mapAt, nest } from '../../src/core/json';
import { overlay } from '../../src/core/merge';
import { describeKind } from '../../src/cozystack/describe-kind';
import { Refused, REFUSED_BY_CHART, REFUSED_TWICE } from '../apps/refused';
import { findingsIn } from '../support/cli';
import { application, platformPackage, tenant } from '../support/objects';

const LISTED = UNMIRRORED_GUARDS.flatMap(({ guards }) =>
  Object.entries(guards).flatMap(([file, digests]) => digests.split(' ').map((digest) => `${file} ${digest}`)),
);
const mirrored = new Set<string | undefined>();

async function errorsIn(objects: object[]): Promise<any[]> {
  const findings = await findingsIn(objects, '--cozystack', catalog.version);
  return findings.filter(({ severity }) => severity === 'error');
}

describe('the chart fails too', () => {
  const SERVICES = ['etcd', 'ingress', 'monitoring', 'seaweedfs'].map((service) => [service, ROOT_NAMESPACE]);
  const PLATFORM_VALUES = {
    _cluster: { 'cluster-domain': 'cozy.local', 'root-host': 'example.com', 'oidc-enabled': 'false' },
    _namespace: { host: 'shop.example.com', ...Object.fromEntries(SERVICES) },
  };
  // Offline, Helm finds no instance type or profile, so the machines have sizes of their own.
  const resources = { cpu: 2, memory: '8Gi' };
  const WORKING_VALUES: Record<string, JsonMap> = {
    Kubernetes: {
      nodeGroups: { md0: { minReplicas: 0, maxReplicas: 1, instanceType: '', diskSize: '20Gi', resources } },
    },
    KubernetesNodes: { cluster: 'demo', resources },
    VMInstance: { instanceType: '', instanceProfile: '', resources: { ...resources, sockets: 1 } },
    ExternalDNS: { provider: 'inmemory' },
  };

  const withoutNeededKeys = Object.keys(catalog.kinds).flatMap((kind) =>
    (describeKind(kind).neededKeys ?? []).map((key): Refused => {
      const values = { ...WORKING_VALUES[kind], [key]: null };
      const name = describeKind(kind).fixedName ?? 'demo-pool';
      return { problem: `${kind} has nothing after ${key}`, kind, name, values, code: 'refused-by-chart', since: key };
    }),
  );
  const cases = [...REFUSED_BY_CHART, ...REFUSED_TWICE, ...withoutNeededKeys].filter(
    ({ kind, since }) => kind in catalog.kinds && (!since || catalog.kinds[kind].schema.properties?.[since]),
  );

  test.concurrent.each(cases)(
    'where $problem',
    async ({ kind, name = 'demo', namespace = 'tenant-shop', ...given }) => {
      const values = { ...(kind === 'Kubernetes' && WORKING_VALUES[kind]), ...given.values };
      const errors = await errorsIn([application(kind, name, values, namespace)]);
      expect(errors.map(({ code }) => code)).toContain(given.code);

      const { prefix, chartRef } = catalog.kinds[kind];
      const release = { chart: chartOf(chartRef.name), name: prefix + name, namespace };
      const failure = await helmFailure({ ...release, values: { ...values, ...PLATFORM_VALUES } });
      expect(failure?.message).toMatch(/execution error|executing "/);
      // A failed lookup would say nothing about these values.
      expect(LISTED).not.toContain(failure?.guard);
      mirrored.add(failure?.guard);
    },
  );
});

describe("upstream's failedTemplate tests", () => {
  /** The platform's setting behind each cluster value that these tests vary. */
  const SETTINGS: Record<string, string> = {
    solver: 'publishing.certificates.solver',
    'issuer-name': 'publishing.certificates.issuerName',
    'dns01-provider': 'publishing.certificates.dns01.provider',
    'oidc-enabled': 'authentication.oidc.enabled',
  };
  const SCHEMA_CODES = ['unknown-key', 'invalid-value', 'missing-value'];

  /** What a user would declare to get a release. A nested chart stands for the kind whose chart has the same name. */
  function declare({ chart, name, namespace }: Release, { _cluster, _namespace, ...values }: JsonMap): object[] {
    const settings = Object.entries(mapAt(_cluster, []))
      .filter(([key]) => key in SETTINGS)
      .map(([key, value]) =>
        nest(SETTINGS[key].split('.'), /^(?:true|false)$/.test(`${value}`) ? `${value}` === 'true' : value),
      );
    const services = {
      etcd: true,
      ingress: true,
      monitoring: true,
      seaweedfs: true,
      gateway: chart === 'extra/gateway',
    };
    const platform = [platformPackage(overlay(...settings)), tenant('root', services)];
    const kind = Object.values(catalog.kinds).find(({ chartRef }) =>
      chartOf(chartRef.name).endsWith(chart.replace(/^\w+/, '')),
    );
    if (!kind) return platform;
    const own = name.startsWith(kind.prefix) ? name.slice(kind.prefix.length) : name;
    return [...platform, application(kind.kind, own, values, namespace)];
  }

  const tests = [...APPLICATION_CHARTS, ...NESTED_CHARTS].flatMap(failedTemplateTests);
  // `check` sees no cluster, and the gate below makes sure that the guards of such tests are listed.
  const offline = tests.filter(({ needsCluster }) => !needsCluster);

  test('are found', () => expect(offline.length).toBeGreaterThan(tests.length / 2));

  test.concurrent.each(offline)('$title', async ({ release, suiteValues }) => {
    const failure = await helmFailure(release);
    expect(failure?.guard ?? failure?.message).toMatch(/^\S+ \S+$/);
    if (!failure?.guard || LISTED.includes(failure.guard)) return;

    // An error counts if Helm names the same key, or if it is no schema error and the test's own values cause it.
    const usual = (await errorsIn(declare(release, suiteValues))).map(({ message }) => message);
    const errors = (await errorsIn(declare(release, release.values))).filter(({ code, message, path }) => {
      const key = `${path}`.split(/[.,]/).at(-1);
      return (key && failure.message.includes(key)) || (!SCHEMA_CODES.includes(code) && !usual.includes(message));
    });
    expect(errors).not.toEqual([]);
    mirrored.add(failure.guard);
  });
});

describe('the gate', () => {
  test('every guard is mirrored, or listed with a reason', () => {
    expect(allGuards().filter((guard) => !mirrored.has(guard) && !LISTED.includes(guard))).toEqual([]);
  });

  test('every listed guard is in the default release', () => {
    const guards = allGuards();
    const gone = LISTED.filter((guard) => !guards.includes(guard));
    // Another release may well lack some of them.
    expect(catalog.version === builtInCatalog().version ? gone : []).toEqual([]);
  });
});
