import { Lazy, ResolutionContext } from 'cdk8s';
import { Construct } from 'constructs';
import * as lib from '../../src';
import { messageOf } from '../../src/core/diagnostic';
import { formatPath, Path, sameJson, valueAt, visit, withValueAt } from '../../src/core/json';
import { codesIn, stagedChart, synthesized } from '../support/constructs';

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

const common = { name: 'x', labels: { team: 'a' }, annotations: { note: 'b' }, removalPolicy: 'retain' };
const flux = { ...common, namespace: 'web', interval: '1m', suspend: false };
const git = { kind: 'GitRepository', name: 'git', namespace: 'web' };
const source = { ...flux, secretRef: { name: 'login' }, timeout: '1m', values: { provider: 'generic' } };
const component = { name: 'c', path: 'c', install: { namespace: 'web', privileged: false } };

/** Every prop that a construct handles by itself, and some that it passes on. */
const SAMPLES: Record<string, object> = {
  Application: { ...common, kind: 'Redis', tenant: 'tenant-a', form: 'helm-release', values: { replicas: 1 } },
  ApplicationDefinition: {
    ...common,
    application: { kind: 'Wiki', plural: 'wikis', openAPISchema: { type: 'object' } },
    release: { chartRef: { ...git, kind: 'OCIRepository' }, prefix: 'wiki-', disableWait: false },
  },
  BackupPlan: {
    ...common,
    tenant: 'tenant-a',
    applicationRef: { kind: 'Postgres', name: 'db' },
    schedule: { cron: '@daily' },
    backupClassName: 'own',
  },
  GitRepository: { ...source, url: 'https://git.example/a', ref: { tag: 'v1' } },
  HelmRelease: {
    ...flux,
    sourceRef: git,
    chart: 'c',
    targetNamespace: 'other',
    dependsOn: ['web/db', { name: 'cache', namespace: 'web' }],
    values: { a: 1 },
    spec: { maxHistory: 1 },
  },
  HelmRepository: { ...source, url: 'oci://charts.example/a', certSecretRef: { name: 'ca' } },
  Kustomization: { ...flux, sourceRef: git, prune: true, targetNamespace: { name: 'other' }, dependsOn: ['db'] },
  Namespace: { ...common, podSecurity: 'baseline', system: false },
  Package: { ...common, variant: 'v', ignoreDependencies: ['y'], components: { c: { values: { a: 1 } } } },
  PackageSource: {
    ...common,
    sourceRef: git,
    path: 'charts',
    skipClusterValues: false,
    variants: [{ name: 'default', dependsOn: ['y'], components: [component] }],
  },
  Platform: {
    variant: 'isp-hosted',
    mode: 'managed',
    publishing: { host: 'a.example' },
    installer: { cozystackOperator: { helmReleaseInterval: '2m' }, values: { cozystackOperator: { image: 'i' } } },
    rootTenant: { ingress: true, values: { etcd: true } },
  },
  Stage: { name: 'own', after: ['extras'], wait: false },
  Tenant: { ...common, parent: 'tenant-a', form: 'helm-release', host: 'x.example', resourceQuotas: { cpu: 0.5 } },
  'apps.VMDisk': { name: 'x', tenant: 'tenant-a', source: { http: { url: 'https://images.example/a' } } },
  'apps.VMInstance': { name: 'x', tenant: 'tenant-a', disks: [{ name: 'd' }] },
};

function outputOf(type: string, props: unknown): unknown {
  const [name, inner] = type.split('.');
  const Type = (inner ? (lib as any)[name][inner] : (lib as any)[name]) as new (...args: unknown[]) => Construct;
  const { chart } = stagedChart();
  const construct = new Type(chart, 'Subject', props);
  new lib.Namespace(construct, 'Inside', { name: 'inside' });
  return synthesized(chart);
}

describe.each(Object.entries(SAMPLES))('%s', (type, props) => {
  const paths: Path[] = [];
  visit(props, (_, path) => path.length > 0 && paths.push([...path]));

  test('takes a lazy value in any place for its value, or refuses it as late', () => {
    const expected = outputOf(type, props);
    const isMisread = (path: Path) => {
      try {
        const lazy = Lazy.any({ produce: () => valueAt(props, path) });
        return !sameJson(outputOf(type, withValueAt(props, path, lazy)), expected);
      } catch (error) {
        return !messageOf(error).includes('[late-value]');
      }
    };
    expect(paths.filter(isMisread).map(formatPath)).toEqual([]);
  });
});

test('a lazy value is not asked for when its construct is created', () => {
  const produce = jest.fn(() => 'late');
  const { chart } = stagedChart();
  const labels = { team: Lazy.any({ produce }) };
  new lib.Kustomization(chart, 'K', { name: 'k', sourceRef: git, labels, targetNamespace: Lazy.any({ produce }) });
  expect(produce).not.toHaveBeenCalled();
  expect(synthesized(chart)).toMatchObject([
    { metadata: { labels: { team: 'late' } }, spec: { targetNamespace: 'late' } },
  ]);
});

test('a Helm repository whose URL turns into an oci:// one is refused', () => {
  const resolve = (context: ResolutionContext) =>
    context.value === 'TOKEN' && context.replaceValue('oci://a.example/b');
  const { chart } = stagedChart({ resolvers: [{ resolve }] });
  new lib.HelmRepository(chart, 'Charts', { name: 'charts', url: 'TOKEN' });
  expect(codesIn(chart)).toEqual(['invalid-source']);
});

test('a misspelt form is not taken for the other one', () => {
  expect(() => outputOf('Application', { ...SAMPLES.Application, form: 'HelmRelease' })).toThrow(
    'has the form HelmRelease',
  );
});

test("a component's switch is refused as late before Helm runs", () => {
  const includeCrds = Lazy.any({ produce: () => false });
  const props = { name: 'web', namespace: 'web', chart: lib.ChartSource.fromPath('web'), includeCrds };
  expect(() => outputOf('RenderedComponent', props)).toThrow('[late-value]');
});
