import { Chart } from 'cdk8s';
import { ChartSource, HookPolicy, RenderedComponent, RenderedComponentProps, StagedApp } from '../../src';
import { toYaml } from '../../src/core/yaml-writer';
import { readChartOutput } from '../../src/render/components/chart-output';
import { ComponentSettings, planComponent } from '../../src/render/components/plan';

const VERSIONS: Record<string, string> = {
  Job: 'batch/v1',
  ClusterRole: 'rbac.authorization.k8s.io/v1',
  CustomResourceDefinition: 'apiextensions.k8s.io/v1',
};
const object = (kind: string, name: string, metadata = {}, spec?: object) => ({
  apiVersion: VERSIONS[kind] ?? 'v1',
  kind,
  metadata: { name, ...metadata },
  spec,
});
const hook = (kind: string, name: string, events: string, weight = '0') =>
  object(
    kind,
    name,
    { annotations: { 'helm.sh/hook': events, 'helm.sh/hook-weight': weight } },
    { ttlSecondsAfterFinished: 0 },
  );

function plan(objects: object[], settings: Partial<ComponentSettings> = {}) {
  const output = objects.map((each, index) => `---\n# Source: web/templates/${index}.yaml\n${toYaml(each)}`).join('');
  const { steps, faults } = planComponent(readChartOutput(output), {
    name: 'web',
    namespace: 'shop',
    hooks: 'stage',
    includeCrds: true,
    exclude: [],
    ...settings,
  });
  return {
    stages: steps.map(({ stage, objects }) => `${stage}: ${objects.map(({ manifest }) => manifest.metadata.name)}`),
    manifests: steps.flatMap((step) => step.objects.map(({ manifest }) => manifest)),
    codes: faults.map(({ code }) => code),
  };
}

describe("a chart's objects", () => {
  it('get the namespace of the release where they have none and can have one', () => {
    const { manifests } = plan([
      object('Service', 'a'),
      object('Service', 'b', { namespace: 'other' }),
      object('ClusterRole', 'c', { namespace: 'shop' }),
    ]);
    expect(manifests.map(({ metadata }) => metadata.namespace)).toEqual(['shop', 'other', undefined]);
  });

  it("are taken out of lists, and lose the server's fields", () => {
    const item = { ...object('Service', 'a', { creationTimestamp: null, labels: null }), status: {} };
    expect(plan([{ apiVersion: 'v1', kind: 'List', items: [item] }]).manifests).toEqual([
      object('Service', 'a', { namespace: 'shop' }),
    ]);
  });

  it('are retained where Helm would keep them, or they claim a volume', () => {
    const kept = object('Secret', 'a', { annotations: { 'helm.sh/resource-policy': 'keep' } });
    const { manifests } = plan([kept, object('PersistentVolumeClaim', 'b'), object('Service', 'c')]);
    expect(manifests.map(({ metadata }) => metadata.annotations?.['cozy8s/removal-policy'])).toEqual([
      'retain',
      'retain',
      undefined,
    ]);
  });

  it('take the later of two equal keys, as in Helm, and no number that would be rounded', () => {
    const read = (spec: string) =>
      readChartOutput(`---\n# Source: web/a.yaml\n{apiVersion: v1, kind: A, metadata: {name: a}, spec: ${spec}}`);
    expect(read('{a: 1, a: 2}')[0].manifest.spec).toEqual({ a: 2 });
    expect(() => read('{a: 9007199254740993}')).toThrow('[unsafe-number]');
  });

  it('must have a name', () => {
    expect(() => plan([{ apiVersion: 'v1', kind: 'Service' }])).toThrow('templates/0.yaml has a document without');
  });

  it('can be excluded, by a selector that must match', () => {
    const objects = [object('Service', 'a'), object('Service', 'b')];
    expect(plan(objects, { exclude: [{ template: 'templates/0.yaml' }] })).toMatchObject({
      stages: ['web: b'],
      codes: [],
    });
    expect(plan(objects, { exclude: [{ kind: 'Secret', name: 'a' }] }).codes).toEqual(['no-such-chart-object']);
  });

  it('may not hold two different CRDs of one name, until one is excluded', () => {
    const crds = ['Cluster', 'Namespaced'].map((scope) => object('CustomResourceDefinition', 'a', {}, { scope }));
    expect(plan(crds).codes).toEqual(['duplicate-crd']);
    expect(plan(crds, { exclude: [{ template: 'templates/0.yaml' }] }).codes).toEqual([]);
  });
});

describe('staged hooks', () => {
  it('follow the CRDs and run one Job at a time, by weight, with what they need', () => {
    const { stages, codes, manifests } = plan([
      hook('Job', 'second', 'pre-install,pre-upgrade', '10'),
      hook('Job', 'first', 'pre-install', '9'),
      hook('ServiceAccount', 'runner', 'pre-install, post-install', '9'),
      hook('Job', 'both', 'pre-install,post-install', '-1'),
      hook('Pod', 'smoke', 'test'),
      object('Service', 'web'),
      hook('CustomResourceDefinition', 'things', 'pre-install'),
    ]);
    expect(stages).toEqual([
      'web-crds: things',
      'web-pre-1: both',
      'web-pre-2: runner,first',
      'web-pre-3: second',
      'web: web',
      'web-post-1: both',
    ]);
    expect(codes).toEqual([]);
    expect(JSON.stringify(manifests)).not.toContain('helm.sh/hook');
  });

  it('never expire, and one for the install alone is never applied twice', () => {
    expect(plan([hook('Job', 'a', 'post-install')]).manifests).toEqual([
      object('Job', 'a', { namespace: 'shop', annotations: { 'kustomize.toolkit.fluxcd.io/ssa': 'IfNotPresent' } }, {}),
    ]);
  });

  it.each([
    ['Job', 'pre-upgrade', 'chart-hook'],
    ['Job', 'pre-install,post-upgrade', 'chart-hook'],
    ['Pod', 'pre-install', 'chart-hook'],
    ['Job', 'pre-delete', 'chart-hook-dropped'],
  ])('report a %s for %s as %s', (kind, events, code) => {
    expect(plan([hook(kind, 'a', events)]).codes).toEqual([code]);
  });

  it('never include a delete hook', () => {
    expect(plan([hook('Job', 'uninstall', 'pre-delete'), object('Service', 'web')]).stages).toEqual(['web: web']);
  });
});

describe('before Helm runs', () => {
  it.each<[Partial<RenderedComponentProps>, string]>([
    [{ name: 'Web' }, 'invalid-name'],
    [{ name: 'packages' }, 'invalid-stage'],
    [{ releaseName: '--post-renderer=x' }, 'invalid-name'],
    [{ namespace: '' }, 'invalid-name'],
    [{ exclude: [{}] }, 'invalid-value'],
    [{ chart: ChartSource.fromRepository('https://charts.example.com', 'web', { version: '^1' }) }, 'unpinned-chart'],
    [{ chart: ChartSource.fromRepository('--repo=x', 'web', { version: '1.0.0' }) }, 'invalid-chart'],
    [{ hooks: HookPolicy.SKIP }, 'invalid-chart'],
  ])('a component with %j is refused as %s', (props, code) => {
    const base = { name: 'web', namespace: 'web', chart: ChartSource.fromPath('no/such/chart') };
    expect(() => new RenderedComponent(new Chart(new StagedApp(), 'prod'), 'Web', { ...base, ...props })).toThrow(
      `prod/Web: error [${code}]`,
    );
  });
});
