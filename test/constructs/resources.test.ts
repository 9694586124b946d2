import { ApiObject, App, Chart, JsonPatch, Lazy, Size, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  Application,
  ApplicationForm,
  Checks,
  GitRepository,
  HelmRelease,
  HelmRepository,
  HelmValue,
  Kustomization,
  Namespace,
  OciRepository,
  Package,
  PackageSource,
  PodSecurityLevel,
  Tenant,
} from '../../src';
import { ManifestObject } from '../../src/constructs/private/manifest-object';
import { objectsIn } from '../support/cli';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';
import { find } from '../support/objects';

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

const release = (chart: Chart, values: object) =>
  new HelmRelease(chart, 'Release', { name: 'r', sourceRef: OciRepository.fromName('c'), values });

test.each<Record<string, string>>([{}, { team: 'a' }])(
  'metadata can be added to at any time, in a chart with the labels %j',
  (labels) => {
    const chart = new Chart(Testing.app(), 'Chart', { labels });
    const object = ApiObject.of(new Namespace(chart, 'Namespace', { name: 'n', labels: { own: 'b' } }));
    expect(object.toJson().metadata.labels).toEqual({ ...labels, own: 'b' });
    object.metadata.addLabel('added', 'c');
    object.metadata.addAnnotation('note', 'd');
    object.metadata.addFinalizers('example.com/e');
    expect(object.toJson().metadata).toMatchObject({
      labels: { ...labels, own: 'b', added: 'c' },
      annotations: { note: 'd' },
      finalizers: ['example.com/e'],
    });
  },
);

// The name of a rendered hook Job is a hash of its object, so an empty map would rename it and run it again.
test('empty labels and annotations are not emitted', () => {
  const object = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'c', labels: {}, annotations: {} } };
  expect(new ManifestObject(Testing.chart(), 'Map', object, () => object).toJson().metadata).toEqual({ name: 'c' });
});

describe("alone in anyone's chart", () => {
  test('a package refers to its source, its namespace and its dependencies by object', () => {
    const chart = Testing.chart();
    const sourceRef = new GitRepository(chart, 'Git', { name: 'acme', url: 'https://git.example/a.git' });
    const namespace = new Namespace(chart, 'Ns', { name: 'web', podSecurity: PodSecurityLevel.RESTRICTED });
    const base = new Package(chart, 'Base', { name: 'other.base' });
    const components = [{ name: 'web', path: 'apps/web', libraries: ['lib'], install: { namespace } }];
    const variants = [
      { name: 'default', dependsOn: [base, 'cozystack.cert-manager'], libraries: [{ path: 'x/lib' }], components },
    ];
    const source = new PackageSource(chart, 'Source', { name: 'acme.web', sourceRef, path: '/', variants });
    new Package(chart, 'Web', { source }).addValues('web', { replicas: 2 });

    const objects = Testing.synth(chart);
    expect(find(objects, 'Namespace', 'web').metadata.labels).toEqual({
      'pod-security.kubernetes.io/enforce': 'restricted',
    });
    expect(find(objects, 'Package', 'acme.web').spec).toEqual({
      variant: 'default',
      components: { web: { values: { replicas: 2 } } },
    });
    expect(find(objects, 'PackageSource', 'acme.web').spec).toMatchObject({
      sourceRef: { kind: 'GitRepository', name: 'acme', namespace: 'cozy-system', path: '/' },
      variants: [
        { dependsOn: ['other.base', 'cozystack.cert-manager'], components: [{ install: { namespace: 'web' } }] },
      ],
    });
  });

  test('Flux objects refer to each other, and take the namespace of the chart', () => {
    const chart = new Chart(Testing.app(), 'chart', { namespace: 'apps', labels: { team: 'a' } });
    const secretRef = kplus.Secret.fromSecretName(chart, 'Login', 'login');
    const charts = new HelmRepository(chart, 'Charts', { name: 'charts', url: 'oci://r.example/charts', secretRef });
    const db = new HelmRelease(chart, 'Db', {
      name: 'db',
      sourceRef: charts,
      chart: 'db',
      version: '1.0.0',
      spec: { install: { skipCRDs: true } },
    });
    new HelmRelease(chart, 'Web', {
      name: 'web',
      sourceRef: OciRepository.fromName('web'),
      dependsOn: [db, 'infra/dns'],
    });
    new Kustomization(chart, 'Rest', {
      name: 'rest',
      sourceRef: GitRepository.fromName('fleet'),
      path: './rest',
      dependsOn: ['first'],
    });

    const objects = Testing.synth(chart);
    expect(objects.map((each) => [each.metadata.namespace, each.metadata.labels])).toEqual(
      Array(4).fill(['apps', { team: 'a' }]),
    );
    expect(objects.map((each) => each.spec)).toEqual([
      { interval: '5m', type: 'oci', url: 'oci://r.example/charts', secretRef: { name: 'login' } },
      {
        interval: '5m',
        install: { skipCRDs: true },
        chart: {
          spec: {
            chart: 'db',
            version: '1.0.0',
            sourceRef: { kind: 'HelmRepository', name: 'charts', namespace: 'apps' },
          },
        },
      },
      {
        interval: '5m',
        chartRef: { kind: 'OCIRepository', name: 'web', namespace: 'cozy-system' },
        dependsOn: [
          { name: 'db', namespace: 'apps' },
          { name: 'dns', namespace: 'infra' },
        ],
      },
      {
        interval: '5m',
        path: './rest',
        prune: false,
        sourceRef: { kind: 'GitRepository', name: 'fleet', namespace: 'cozy-system' },
        dependsOn: [{ name: 'first' }],
      },
    ]);
  });

  test('every fault is reported at once, with its construct', () => {
    const chart = Testing.chart();
    new Application(chart, 'Db', { kind: 'Postgres', name: 'db', tenant: 'tenant-a', values: { replica: 3 } });
    new GitRepository(chart, 'Git', { name: 'git', url: 'git@example.com:a.git' });
    expect(() => Testing.synth(chart)).toThrow(/test\/Db: error \[unknown-key\][^]*test\/Git: error \[invalid-value\]/);
  });

  test('the checks run once for a synthesis, however many charts there are, and again for the next', () => {
    const app = Testing.app();
    let reads = 0;
    const counted = Lazy.any({ produce: () => `class${reads++}` });
    const first = new Tenant(new Chart(app, 'first'), 'T', { name: 'first', schedulingClass: counted });
    for (let n = 0; n < 20; n++) new Tenant(new Chart(app, `c${n}`), 'T', { name: `t${n}` });
    app.synthYaml();
    expect(reads).toBe(2);
    first.addValues({ etdc: true });
    expect(() => app.synthYaml()).toThrow('unknown-key');
  });

  test('a name is never made up', () => {
    expect(() => new Tenant(Testing.chart(), 'Shop', {} as any)).toThrow('has no name');
  });

  test('the object is the default child, and the checks see its JSON patches', () => {
    const tenant = new Tenant(Testing.chart(), 'Shop', { name: 'shop' });
    expect(tenant.node.defaultChild).toBe(tenant.apiObject);
    tenant.apiObject.addJsonPatch(JsonPatch.add('/spec/values/etdc', true));
    expect(codesIn(tenant)).toEqual(['unknown-key']);
  });
});

describe('values', () => {
  const awkward = () =>
    JSON.parse('{"gone":null,"empty":{},"none":[],"list":[null],"constructor":"c","value":"v","__proto__":{"x":1}}');

  test.each([
    ['a plain App', () => Testing.app()],
    ['a StagedApp', () => stagedChart().app],
  ])('survive whole in %s', (_, createApp) => {
    const app: App = createApp();
    release(new Chart(app, 'own'), awkward());
    const [{ spec }] = objectsIn(app.synthYaml());
    expect(Object.entries(spec.values).sort()).toEqual(Object.entries(awkward()).sort());
  });

  test("may be lazy, a cdk8s quantity, or the marker for Helm's null", () => {
    const chart = Testing.chart();
    release(chart, {
      late: Lazy.any({ produce: () => ({ a: null }) }),
      size: kplus.k8s.Quantity.fromString('5Gi'),
      gone: HelmValue.NULL,
      unset: undefined,
    });
    expect(Testing.synth(chart)[0].spec.values).toEqual({ late: { a: null }, size: '5Gi', gone: null });
  });

  test('that are lazy maps are merged with the other layers, in every construct', () => {
    const { chart } = stagedChart();
    const late = (value: object) => Lazy.any({ produce: () => value });
    const db = new Application(chart, 'Db', {
      kind: 'Postgres',
      name: 'db',
      tenant: 'tenant-a',
      values: { size: '5Gi', users: { a: {} } },
    });
    const web = release(chart, late({ a: { b: 1 } }));
    const own = new Package(chart, 'Own', { name: 'acme.own', components: { c: { values: { a: { b: 1 } } } } });
    new Tenant(chart, 'A', { name: 'a', resourceQuotas: late({ cpu: 2 }) });
    db.addValues(late({ users: late({ b: {} }) }));
    web.addValues({ a: late({ c: 2 }) });
    own.addValues('c', late({ a: { c: 2 } }));

    const objects = synthesized(chart);
    expect(find(objects, 'HelmRelease', 'postgres-db').spec.values).toEqual({ size: '5Gi', users: { a: {}, b: {} } });
    expect(find(objects, 'HelmRelease', 'r').spec.values).toEqual({ a: { b: 1, c: 2 } });
    expect(find(objects, 'Package', 'acme.own').spec.components.c.values).toEqual({ a: { b: 1, c: 2 } });
    expect(find(objects, 'HelmRelease', 'tenant-a').spec.values).toEqual({ resourceQuotas: { cpu: 2 } });
  });

  test('are taken as they were when they were given', () => {
    const { chart } = stagedChart();
    const values = { size: '' };
    for (const size of ['1Gi', '2Gi'])
      new Application(chart, size, {
        kind: 'Redis',
        name: `r${size[0]}`,
        tenant: 'tenant-a',
        values: Object.assign(values, { size }),
      });
    expect(synthesized(chart).map((each) => each.spec.values.size)).toEqual(['1Gi', '2Gi']);
  });

  test('are not printed when a JSON patch fails', () => {
    const web = release(stagedChart().chart, { password: 'hunter2' });
    web.apiObject.addJsonPatch(JsonPatch.test('/spec/interval', 'never'));
    expect(codesIn(web)).toEqual(['invalid-object']);
    expect(JSON.stringify(Checks.run(web))).not.toContain('hunter2');
  });

  test.each([NaN, new Date(0), Size.gibibytes(1), () => 1, 1n])(
    'that are no data (%p) are refused with their path',
    (value) => {
      const { chart } = stagedChart();
      release(chart, { a: { b: value } });
      expect(Checks.run(chart)).toMatchObject([
        { code: 'invalid-object', location: 'chart/Release', message: expect.stringContaining('spec.values.a.b') },
      ]);
    },
  );

  test.each(['0o755', '0X1F', '0B101', '1e1_0', 'a\u2028b', '\tfirst\nsecond'])(
    'that a plain App would garble (%j) are a finding there alone',
    (text) => {
      expect(codesIn(release(Testing.chart(), { text }))).toEqual(['misread-value']);
      expect(synthesized(release(stagedChart().chart, { text }))[0].spec.values).toEqual({ text });
    },
  );

  test('that a plain App quotes itself are no finding', () => {
    expect(
      codesIn(release(Testing.chart(), { texts: ['on', 'y', '1e3', '0755', '12:30', '', 'a\nb\n', '~'] })),
    ).toEqual([]);
  });
});

describe('tenants', () => {
  test('compute their namespace and host from those above', () => {
    const { rootTenant } = addPlatform(stagedChart().chart);
    const shop = new Tenant(rootTenant, 'Shop', { name: 'shop' });
    const dev = new Tenant(shop, 'Dev', { name: 'dev', host: 'dev.example' });
    const ci = new Tenant(rootTenant, 'Ci', { name: 'ci', parent: dev });
    expect([rootTenant, shop, dev, ci].map((each) => [each.namespace, each.host])).toEqual([
      ['tenant-root', 'cloud.example.com'],
      ['tenant-shop', 'shop.cloud.example.com'],
      ['tenant-shop-dev', 'dev.example'],
      ['tenant-shop-dev-ci', 'ci.dev.example'],
    ]);
    expect(find(synthesized(ci), 'HelmRelease', 'tenant-ci').metadata.namespace).toBe('tenant-shop-dev');
  });

  test("live in the tenant of their chart's namespace, as applications do", () => {
    const chart = new Chart(Testing.app(), 'chart', { namespace: 'tenant-shop' });
    expect(new Tenant(chart, 'Dev', { name: 'dev' }).namespace).toBe('tenant-shop-dev');
  });

  test('do not guess a host', () => {
    expect(() => new Tenant(Testing.chart(), 'Shop', { name: 'shop' }).host).toThrow('is not known');
  });

  test('take a fractional quota as a number', () => {
    const shop = new Tenant(stagedChart().chart, 'Shop', { name: 'shop', resourceQuotas: { cpu: 1.5, pods: 10 } });
    expect(synthesized(shop)[0].spec.values).toEqual({ resourceQuotas: { cpu: '1.5', pods: 10 } });
  });

  test('the root is left alone until it is given values, and empty ones reset it', () => {
    const releasesOf = (props: object) =>
      synthesized(addPlatform(stagedChart().chart, props)).filter((each) => each.kind === 'HelmRelease');
    expect(releasesOf({})).toEqual([]);
    expect(releasesOf({ rootTenant: {} })).toMatchObject([
      { metadata: { name: 'tenant-root', namespace: 'tenant-root' } },
    ]);
    expect(releasesOf({ rootTenant: {} })[0].spec).toEqual({ values: {} });
  });

  test('one that is declared elsewhere emits nothing, cannot be changed, and gets API objects', () => {
    const chart = Testing.chart();
    const shop = Tenant.fromNamespace(chart, 'Shop', 'tenant-shop-dev');
    new Application(shop, 'Cache', { kind: 'Redis', name: 'cache' });
    new Application(shop, 'Other', { kind: 'Redis', name: 'other', form: ApplicationForm.HELM_RELEASE });
    expect(Testing.synth(chart).map((each) => [each.kind, each.metadata.namespace])).toEqual([
      ['Redis', 'tenant-shop-dev'],
      ['HelmRelease', 'tenant-shop-dev'],
    ]);
    expect(() => shop.addValues({ etcd: true })).toThrow('declared elsewhere');
  });
});

describe('a waiver', () => {
  test('accepts one code inside one construct', () => {
    const { chart } = stagedChart();
    const [first] = ['a', 'b'].map(
      (name) =>
        new Application(chart, name, { kind: 'Redis', name, tenant: 'tenant-a', values: { newer: 1, size: '1GB' } }),
    );
    Checks.waive(first, 'unknown-key', 'Our fork reads it.');
    expect(
      Checks.run(chart)
        .map((each) => `${each.location} ${each.code}`)
        .sort(),
    ).toEqual(['chart/a invalid-value', 'chart/b invalid-value', 'chart/b unknown-key']);
  });

  test.each([
    ['unknown-key', ' ', 'no reason'],
    ['unknown-kye', 'why', 'Did you mean unknown-key?'],
    ['duplicate-object', 'why', 'cannot be waived'],
  ])('of %s for %j is refused', (code, reason, words) => {
    expect(() => Checks.waive(Testing.chart(), code, reason)).toThrow(words);
  });
});
