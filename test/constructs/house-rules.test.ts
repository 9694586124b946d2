import { ApiObject, App, Chart, Testing } from 'cdk8s';
import {
  ApplicationForm,
  apps,
  Checks,
  GitRepository,
  HouseRule,
  PlatformMode,
  RuleContext,
  Stage,
  StagedApp,
  Tenant,
} from '../../src';
import { formatPath, parsePath } from '../../src/core/json';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';

const CODE = 'acme.rule';
const rule = (check: HouseRule['check'], more: Partial<HouseRule> = {}): HouseRule => ({
  code: CODE,
  severity: 'error',
  next: 'Ask us.',
  check,
  ...more,
});
const noRedis = rule((context) => context.applications('Redis').forEach((each) => each.report('is a Redis')));
const placesIn = (chart: Chart) => Checks.run(chart).flatMap(({ code, location }) => (code === CODE ? location : []));

/** What a rule reads in a scope. */
function seen<T>(scope: Parameters<typeof Checks.add>[0], read: (context: RuleContext) => T): T {
  let result: T | undefined;
  Checks.add(
    scope,
    rule((context) => void (result = read(context))),
  );
  expect(Checks.run(scope).filter(({ code }) => code === 'rule-failed')).toEqual([]);
  return result as T;
}

function shop(app: App = new StagedApp()) {
  const chart = new Chart(app, 'chart');
  const tenant = new Tenant(chart, 'Shop', { name: 'shop' });
  return { app, chart, tenant, cache: new apps.Redis(tenant, 'Cache', { name: 'cache', replicas: 3 }) };
}

describe.each([
  ['a plain App', () => Testing.app()],
  ['a StagedApp', () => new StagedApp()],
])('in %s, a house rule', (_, createApp) => {
  test('stops the synthesis with its own code, place and next step', () => {
    const { app } = shop(createApp());
    Checks.add(app, noRedis);
    expect(() => app.synthYaml()).toThrow(
      'chart/Shop/Cache: error [acme.rule] Redis tenant-shop/cache: is a Redis\n  Ask us.',
    );
  });

  test('that warns lets it pass', () => {
    const { app } = shop(createApp());
    const warn = jest.spyOn(console, 'warn').mockImplementation();
    Checks.add(app, rule(noRedis.check, { severity: 'warning' }));
    expect(app.synthYaml()).toContain('redis-cache');
    expect(warn.mock.calls).toEqual([[expect.stringContaining('warning [acme.rule]')]]);
    warn.mockRestore();
  });

  test("checks an app that has only other libraries' objects", () => {
    const app = createApp();
    new ApiObject(new Chart(app, 'chart'), 'Map', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'map' } });
    Checks.add(
      app,
      rule((context) => context.objects('ConfigMap').forEach((each) => each.report('is a map', { next: 'Go.' }))),
    );
    expect(() => app.synthYaml()).toThrow(/chart\/Map: error \[acme.rule\] ConfigMap map: is a map\n {2}Go\./);
  });
});

describe('a house rule', () => {
  test('sees and reports in its scope alone, and can look at the rest', () => {
    const { chart, tenant } = shop();
    new apps.Redis(new Tenant(chart, 'Lab', { name: 'lab' }), 'Other', { name: 'other' });
    const names = (context: RuleContext) => context.applications().map(({ name }) => name);
    expect(seen(tenant, (context) => [names(context), names(context.cluster).sort()])).toEqual([
      ['shop', 'cache'],
      ['cache', 'lab', 'other', 'shop'],
    ]);
    Checks.add(
      tenant,
      rule((context) => noRedis.check(context.cluster)),
    );
    expect(placesIn(chart)).toEqual(['chart/Shop/Cache']);
  });

  test('is waived for a construct, before or after it is added, and the output says so', () => {
    const { app, chart, tenant, cache } = shop();
    Checks.waive(cache, CODE, 'It is small.');
    Checks.add(app, noRedis);
    const other = new apps.Redis(tenant, 'Other', { name: 'other' });
    expect(placesIn(chart)).toEqual(['chart/Shop/Other']);
    Checks.waive(other, CODE, 'So is this.');
    const reasons = synthesized(chart).map(({ metadata }) => metadata.annotations['waive.cozy8s/acme.rule']);
    expect(reasons).toEqual([undefined, 'It is small.', 'So is this.']);
  });

  test.each([ApplicationForm.HELM_RELEASE, ApplicationForm.API_OBJECT])(
    'sees effective values in the form %s',
    (form) => {
      const { chart } = stagedChart();
      const metadata = { labels: { team: 'a' }, annotations: { owner: 'b' } };
      new apps.Postgres(chart, 'Db', {
        name: 'db',
        tenant: 'tenant-a',
        form,
        replicas: 3,
        users: { app: {} },
        ...metadata,
      });
      const read = (context: RuleContext) =>
        context.applications('Postgres').map((db) => ({
          name: db.name,
          labels: db.labels,
          annotations: db.annotations,
          values: [db.value('replicas'), db.values.size, db.value('backup.enabled'), db.value(['users', 'app'])],
          unset: [db.value('users.app.password'), db.quantity('resources.cpu'), db.value('nodeGroups')],
        }));
      expect(seen(chart, read)).toEqual([
        { name: 'db', ...metadata, values: [3, '10Gi', false, {}], unset: [undefined, undefined, undefined] },
      ]);
    },
  );

  test.each([PlatformMode.EXPANDED, PlatformMode.MANAGED])('sees the root, modules and Packages in %s mode', (mode) => {
    const { chart } = stagedChart();
    const platform = addPlatform(chart, { mode, rootTenant: { etcd: true, ingress: true } });
    platform.rootTenant.tuneIngress({ replicas: 5 });
    const read = (context: RuleContext) => ({
      applications: context.applications().map((each) => [each.kind, each.isDeclared, each.value('replicas')]),
      hasCilium: context.objects('Package').some(({ name }) => name === 'cozystack.networking'),
    });
    expect(seen(chart, read)).toEqual({
      applications: [
        ['Ingress', true, 5],
        ['Tenant', true, undefined],
        ['Etcd', false, 3],
      ],
      hasCilium: true,
    });
  });

  test('reads the tenant tree', () => {
    const { chart } = stagedChart();
    const parent = new Tenant(addPlatform(chart).rootTenant, 'Shop', { name: 'shop', resourceQuotas: { cpu: 8 } });
    const dev = new Tenant(parent, 'Dev', { name: 'dev' });
    new apps.Redis(dev, 'Cache', { name: 'cache' });
    const read = ({ tenants: [tenant], cluster }: RuleContext) => ({
      host: tenant.host,
      quota: `${tenant.parent?.settings?.quantity('resourceQuotas.cpu')}`,
      kinds: tenant.applications().map(({ kind }) => kind),
      within: [tenant.isWithin('tenant-shop'), tenant.isWithin('tenant-sho')],
      belowRoot: tenant.parent?.parent?.descendants.map(({ namespace }) => namespace),
      settings: cluster.tenants.map(({ settings }) => settings?.value('monitoring')),
    });
    expect(seen(dev, read)).toEqual({
      host: 'dev.shop.cloud.example.com',
      quota: '8',
      kinds: ['Redis'],
      within: [true, false],
      belowRoot: ['tenant-shop', 'tenant-shop-dev'],
      settings: [false, false, false],
    });
  });

  test('that reports on a tenant which is declared elsewhere points at an application of it', () => {
    const { chart } = stagedChart();
    new apps.Redis(Tenant.fromNamespace(chart, 'Shop', 'tenant-shop'), 'Cache', { name: 'cache' });
    Checks.add(
      chart,
      rule(({ tenants }) => tenants.forEach((tenant) => tenant.report('is too large'))),
    );
    expect(placesIn(chart)).toEqual(['chart/Shop/Cache']);
  });

  test('compares quantities exactly', () => {
    const read = (context: RuleContext) => {
      const of = (value: string | number) => context.quantity(value);
      return [
        of('1Gi').isGreaterThan('1G'),
        of('9Gi').isLessThan(of('10Gi')),
        of(0.1).plus(0.2).isGreaterThan('300m'),
        `${of(0).plus('1Gi').times(1.5)}`,
        `${of('250m').times(8)}`,
      ];
    };
    expect(seen(shop().chart, read)).toEqual([true, true, false, '1536Mi', '2']);
  });

  test('cannot change the output, or the defaults', () => {
    const { chart } = shop();
    seen(chart, (context) => Object.assign(context.applications('Redis')[0].values.resources, { cpu: 9 }));
    expect(JSON.stringify(synthesized(chart))).not.toContain('cpu');
    expect(seen(shop().chart, (context) => context.applications('Redis')[0].values.resources)).toEqual({});
  });

  test.each<[string, (context: RuleContext) => unknown, string]>([
    ['throws', () => JSON.parse('{'), 'JSON'],
    ['is async', () => Promise.reject(new Error('later')), 'cannot be async'],
    ['returns its findings', () => ['too large'], 'must call report()'],
    ['misspells a kind', (context) => void context.applications('Postgress'), 'did you mean Postgres'],
    ['misspells a key', (context) => void context.applications('Redis')[0].value('externl'), 'has the key externl'],
    ['has a bad path', (context) => void context.applications('Redis')[0].value('a..b'), 'is not a path'],
    [
      'reads text as a quantity',
      (context) => void context.applications('Redis')[0].quantity('version'),
      'not a quantity',
    ],
    ['compares with >', (context) => void (context.quantity('9Gi') > context.quantity('10Gi')), 'isGreaterThan'],
  ])('that %s is an error, even as a warning with a waiver', (_, check, words) => {
    const { chart } = shop();
    Checks.add(chart, rule(check, { severity: 'warning' }));
    Checks.waive(chart, CODE, 'Any.');
    expect(Checks.run(chart)).toMatchObject([
      { code: 'rule-failed', severity: 'error', location: 'chart', message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    [{ code: 'unknown-key' }, "one of cozy8s's own"],
    [{ code: 'backups' }, 'a prefix of your own'],
    [{ code: `acme.${'a'.repeat(59)}` }, 'up to 63'],
    [{ severity: 'fatal' }, 'error or warning'],
    [{ next: ' ' }, 'no next step'],
    [{ check: undefined }, 'no check method'],
  ])('with %j is refused', (fault, words) => {
    expect(() => Checks.add(Testing.chart(), rule(noRedis.check, fault as object))).toThrow(words);
  });
});

test.each([[['a']], [['a', 0, 'b']], [['a', 'x.io/"y"', 'c']], [['x.io', 1]]])(
  'the path %j is read as it is written',
  (path) => {
    expect(parsePath(formatPath(path))).toEqual(path);
  },
);

describe('a plain App', () => {
  test('gets the findings of a StagedApp from Checks.run', () => {
    const findings = (app: App) => {
      const { chart, tenant } = shop(app);
      tenant.addValues({ etdc: true });
      tenant.node.addValidation({ validate: () => ['not mine'] });
      new GitRepository(chart, 'Git', { name: 'git', url: 'https://git.example.com/a' }).node.addDependency(tenant);
      const stage = new Stage(chart, 'Late', { name: 'late', after: ['nothing'] });
      new ApiObject(stage, 'Map', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'map' } });
      Checks.add(app, noRedis);
      return Checks.run(app);
    };
    const staged = findings(new StagedApp());
    expect(staged.map(({ code }) => code).sort()).toEqual([
      CODE,
      'invalid-stage',
      'stage-cycle',
      'unknown-key',
      'validation-failed',
    ]);
    expect(findings(Testing.app())).toEqual(staged);
  });

  test('keeps its own methods, and is checked again for each chart that a test synthesizes', () => {
    const { app, chart, tenant } = shop(Testing.app());
    expect(['synth', 'synthYaml'].filter((method) => Object.hasOwn(app, method))).toEqual([]);
    app.synth();
    expect(codesIn(chart)).toEqual([]);
    tenant.addValues({ etdc: true });
    expect(() => Testing.synth(chart)).toThrow('unknown-key');
  });
});
