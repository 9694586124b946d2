import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { ApiObject, Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import fc from 'fast-check';
import {
  Application,
  Checks,
  GitRepository,
  Namespace,
  Package,
  Packages,
  RemovalPolicy,
  Stage,
  StagedApp,
  Tenant,
} from '../../src';
import { SEEDED } from '../support/arbitraries';
import { objectsIn } from '../support/cli';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';
import { readTree, tempFolder } from '../support/files';

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

const configMap = (scope: Construct, name: string, namespace = 'a') =>
  new ApiObject(scope, name, { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace } });
const namesIn = (scope: Construct) => synthesized(scope).map((each) => each.metadata.name);

/** The files that an app writes, and the spec of each stage's Kustomization. */
function written(declare: (chart: Chart) => void) {
  const outdir = path.join(tempFolder(), 'out');
  const { app, chart } = stagedChart({
    outdir,
    repository: { source: GitRepository.fromName('fleet'), path: 'clusters/prod/' },
  });
  declare(chart);
  app.synth();
  const files = readTree(outdir);
  const kustomizations = Object.keys(files)
    .filter((name) => name.startsWith('flux/kustomization_'))
    .map((name) => objectsIn(files[name])[0]);
  const specs: Record<string, any> = Object.fromEntries(
    kustomizations.map((each) => [each.metadata.annotations['cozy8s/applies-stage'], each.spec]),
  );
  const after = Object.fromEntries(
    Object.entries(specs).map(([stage, spec]) => [
      stage,
      (spec.dependsOn ?? []).map((each: any) => each.name.replace('cozystack-', '')).join(),
    ]),
  );
  return { files, specs, after };
}

describe('a whole platform', () => {
  const { files, specs, after } = written((chart) => {
    const platform = addPlatform(chart, { rootTenant: { ingress: true, monitoring: true } });
    new Application(platform.rootTenant, 'Ingress', { kind: 'Ingress', name: 'ingress' });
    const dev = new Tenant(new Tenant(platform.rootTenant, 'Shop', { name: 'shop' }), 'Dev', { name: 'dev' });
    new Application(dev, 'Kept', { kind: 'Redis', name: 'kept' });
    new Application(dev, 'Going', { kind: 'Redis', name: 'going', removalPolicy: RemovalPolicy.DESTROY });
    new kplus.Namespace(chart, 'Theirs', { metadata: { name: 'theirs' } });
    new kplus.k8s.KubeStorageClass(chart, 'Class', { metadata: { name: 'local' }, provisioner: 'x' });
    new kplus.ConfigMap(chart, 'Settings', { metadata: { name: 'settings', namespace: 'tenant-shop' } });
  });

  test.each([
    'operator/deployment_cozy-system_cozystack-operator.yaml',
    'operator/namespace_theirs.yaml',
    'sources/secret_cozy-system_cozystack-values.yaml',
    'sources/validatingadmissionpolicy_cozystack-no-delete-guardrail.yaml',
    'packages/package_cozystack.metallb.yaml',
    'extras/storageclass_local.yaml',
    'root/helmrelease_tenant-root_tenant-root.yaml',
    'tenant-root/helmrelease_tenant-root_ingress.yaml',
    'tenant-root/helmrelease_tenant-root_tenant-shop.yaml',
    'tenant-shop/configmap_tenant-shop_settings.yaml',
    'tenant-shop-dev/helmrelease_tenant-shop-dev_redis-kept.yaml',
  ])('has the file %s, listed in its stage', (file) => {
    expect(files).toHaveProperty([file]);
    expect(objectsIn(files[`${path.dirname(file)}/kustomization.yaml`])[0].resources).toContain(path.basename(file));
  });

  test('orders its stages so that nothing waits for the extras', () => {
    expect(after).toEqual({
      operator: '',
      migrations: 'operator',
      sources: 'migrations',
      packages: 'sources',
      extras: 'packages',
      root: 'packages',
      'tenant-root': 'root',
      'tenant-shop': 'tenant-root',
      'tenant-shop-dev': 'tenant-shop',
    });
  });

  test('waits for health in the first two stages only, and orphans the objects of a deleted stage', () => {
    expect(
      Object.keys(specs)
        .filter((stage) => specs[stage].wait || specs[stage].healthChecks)
        .sort(),
    ).toEqual(['migrations', 'operator']);
    for (const [stage, spec] of Object.entries(specs))
      expect(spec).toMatchObject({ path: `./clusters/prod/${stage}`, prune: true, deletionPolicy: 'Orphan' });
    expect(objectsIn(files['kustomization.yaml'])[0].resources).toEqual(['flux']);
  });

  test('lets Flux prune only what holds no data, or what was released', () => {
    const prunable = Object.keys(files).filter(
      (name) => name.includes('_') && !name.startsWith('flux/') && !files[name].includes('prune: disabled'),
    );
    expect(prunable.map((name) => path.basename(name, '.yaml').replace(/-54-.*/, ''))).toEqual([
      'storageclass_local',
      'job_cozy-system_cozystack-migration',
      'clusterrolebinding_cozystack',
      'deployment_cozy-system_cozystack-operator',
      'serviceaccount_cozy-system_cozystack',
      'helmrelease_tenant-shop-dev_redis-going',
      'configmap_tenant-shop_settings',
    ]);
  });

  test("leaves the operator's CRDs to the operator once they exist", () => {
    expect(files['operator/customresourcedefinition_packages.cozystack.io.yaml']).toContain(
      'kustomize.toolkit.fluxcd.io/ssa: IfNotPresent',
    );
  });
});

test('a stage follows the nearest one that holds anything', () => {
  const { after } = written((chart) => {
    new Package(chart, 'Own', { name: 'acme.own' });
    configMap(chart, 'deep', 'tenant-a-b-c');
  });
  expect(after).toEqual({ packages: '', 'tenant-a-b-c': 'packages' });
});

test("the longest namespace still gives a Kustomization's name that fits a label", () => {
  const { files } = written((chart) => configMap(chart, 'c', `tenant-${'a'.repeat(56)}`));
  const [kustomization] = objectsIn(Object.entries(files).find(([name]) => name.startsWith('flux/kustomization_'))![1]);
  expect(kustomization.metadata.name).toHaveLength(63);
});

test('a stage of your own holds what is inside it and what is added', () => {
  const { files, specs, after } = written((chart) => {
    new Package(chart, 'Own', { name: 'acme.own' });
    const operators = new Stage(chart, 'Operators', { name: 'operators', wait: true });
    configMap(operators, 'inside');
    new Stage(chart, 'Pools', { name: 'pools', after: [operators] }).add(configMap(chart, 'added'));
  });
  expect(Object.keys(files)).toEqual(
    expect.arrayContaining(['operators/configmap_a_inside.yaml', 'pools/configmap_a_added.yaml']),
  );
  expect(after).toEqual({ packages: '', operators: 'packages', pools: 'operators' });
  expect(specs.operators.wait).toBe(true);
});

test('output is the same bytes in any order of declaration', () => {
  const steps: ((chart: Chart) => unknown)[] = [
    (chart) => addPlatform(chart).addPackage(Packages.LOCAL_CCM),
    (chart) => new Tenant(chart, 'Root', { name: 'root', seaweedfs: true, monitoring: true }),
    (chart) => new Tenant(chart, 'Shop', { name: 'shop' }),
    (chart) => new Application(chart, 'Media', { kind: 'Bucket', name: 'media', tenant: 'tenant-shop' }),
    (chart) => new Namespace(chart, 'Ns', { name: 'a' }),
    (chart) => configMap(chart, 'first').addDependency(configMap(chart, 'second')),
  ];
  const filesOf = (order: typeof steps) => written((chart) => order.forEach((step) => step(chart))).files;
  const expected = filesOf(steps);
  fc.assert(
    fc.property(fc.shuffledSubarray(steps, { minLength: steps.length }), (order) =>
      expect(filesOf(order)).toEqual(expected),
    ),
    { ...SEEDED, numRuns: 6 },
  );
});

describe('addDependency', () => {
  test('orders the objects of one stage, through the constructs around them', () => {
    const { app, chart } = stagedChart();
    const earlier = new Chart(app, 'earlier');
    chart.addDependency(earlier);
    configMap(chart, 'a').addDependency(configMap(chart, 'b'));
    configMap(earlier, 'c');
    expect(namesIn(app)).toEqual(['c', 'b', 'a']);
  });

  test('orders stages', () => {
    const { after } = written((chart) => configMap(chart, 'x').addDependency(configMap(chart, 'z', 'tenant-a')));
    expect(after).toEqual({ extras: 'tenant-a', 'tenant-a': '' });
  });

  test("on the tenant around a construct means that tenant's own object", () => {
    const shop = new Tenant(stagedChart().chart, 'Shop', { name: 'shop' });
    for (const name of ['a', 'b']) new Application(shop, name, { kind: 'Redis', name }).node.addDependency(shop);
    expect(namesIn(shop)).toEqual(['tenant-shop', 'redis-a', 'redis-b']);
  });

  test('against the order of the stages is refused', () => {
    const { chart } = stagedChart();
    new Package(chart, 'Own', { name: 'acme.own' }).node.addDependency(configMap(chart, 'extra'));
    expect(Checks.run(chart)).toMatchObject([
      { code: 'stage-cycle', message: expect.stringContaining('packages -> extras -> packages') },
    ]);
  });

  test('in a circle is refused', () => {
    const { chart } = stagedChart();
    const [a, b] = [configMap(chart, 'a'), configMap(chart, 'b')];
    a.addDependency(b);
    b.addDependency(a);
    expect(codesIn(chart)).toEqual(['stage-cycle']);
  });

  test('copes with a lattice of 10,000', () => {
    const { chart } = stagedChart();
    const objects = Array.from({ length: 10_000 }, (_, n) => configMap(chart, `c${n}`));
    objects.forEach((object, n) => object.addDependency(...objects.slice(n + 1, n + 3)));
    expect(namesIn(chart)).toEqual(objects.map((each) => each.name).reverse());
  });
});

test("the app's resolvers reach our objects and others'", () => {
  const app = new StagedApp({
    resolvers: [{ resolve: (context) => context.value === '$zone' && context.replaceValue('eu') }],
  });
  const chart = new Chart(app, 'chart');
  new Tenant(chart, 'Shop', { name: 'shop', schedulingClass: '$zone' });
  new kplus.ConfigMap(chart, 'Map', { data: { zone: '$zone' } });
  expect(synthesized(app).map((each) => each.data ?? each.spec.values)).toEqual([
    { zone: 'eu' },
    { schedulingClass: 'eu' },
  ]);
});

test("an error, ours or another's, writes nothing and has no stack trace", () => {
  const outdir = path.join(tempFolder(), 'out');
  const { app, chart } = stagedChart({ outdir });
  new Tenant(chart, 'Bad', { name: 'a-b' });
  configMap(chart, 'theirs').node.addValidation({ validate: () => ['their objection'] });
  expect(() => app.synth()).toThrow(
    expect.objectContaining({
      stack: expect.stringMatching(/^chart\/Bad: error \[invalid-name\].*\n.*\nchart\/theirs: .*their objection\n.*$/),
    }),
  );
  expect(existsSync(outdir)).toBe(false);
});
