import { readFileSync } from 'node:fs';
import { App, Chart, JsonPatch, Lazy, Testing } from 'cdk8s';
import { ConfigMap, k8s } from 'cdk8s-plus-28';
import { chartFolder, packagedChart, pushCharts, startChartRepository, useEmptyHome } from './support/chart-repository';
import { startRegistry } from './support/registry';
import {
  ChartSource,
  Checks,
  HelmValue,
  HookPolicy,
  Namespace,
  RenderedComponent,
  RenderedComponentProps,
  StagedApp,
} from '../../src';
import { objectsIn } from '../support/cli';
import { tempFile } from '../support/files';

beforeAll(useEmptyHome);

const configMap = (data: string, name = 'config') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n  ${data}\n`;
const CRD =
  'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: things.example.com}\nspec: {group: example.com, scope: Cluster, names: {kind: Thing}, versions: [{name: v1}]}\n';
const JOB =
  'apiVersion: batch/v1\nkind: Job\nmetadata:\n  name: migrate\n  annotations: {helm.sh/hook: "EVENTS"}\nspec: {template: {spec: {containers: []}}}\n';

function component(
  files?: Record<string, string | Buffer>,
  props: Partial<RenderedComponentProps> = {},
  chart = new Chart(new StagedApp(), 'prod'),
) {
  const name = props.name ?? 'web';
  return new RenderedComponent(chart, name, {
    name,
    namespace: 'web',
    chart: ChartSource.fromPath(chartFolder('web', '1.0.0', files)),
    ...props,
  });
}
const findings = (scope: RenderedComponent) => Checks.run(scope).map(({ code, message }) => `${code}: ${message}`);
const synthesized = (scope: RenderedComponent) => objectsIn(App.of(scope).synthYaml());

describe('values', () => {
  it('are laid over each other, with nulls and lazy values', () => {
    const web = component(
      { 'values.yaml': 'a: 1\nb: 1\nc: 1\nd: 1\n', 'templates/c.yaml': configMap('all: {{ toJson .Values | quote }}') },
      {
        valuesFiles: [tempFile('\uFEFFa: 2\r\nb: 2\r\n')],
        values: { b: Lazy.any({ produce: () => '0o17' }), c: 3 },
        rawValues: { c: null, d: HelmValue.NULL },
      },
    );
    expect(JSON.parse(synthesized(web)[0].data.all)).toEqual({ a: 2, b: '0o17' });
  });

  it("fail with Helm's own words and the construct's path", () => {
    expect(() => component({ 'templates/c.yaml': '{{ required "give a host" .Values.host }}' })).toThrow(
      /^prod\/web: error \[render-failed\].*give a host/,
    );
  });
});

describe('an ordinary Job that expires', () => {
  it('earns a warning until the field is patched away', () => {
    const job = 'apiVersion: batch/v1\nkind: Job\nmetadata: {name: seed}\nspec: {ttlSecondsAfterFinished: 0}\n';
    const web = component({ 'templates/job.yaml': job });
    expect(findings(web)).toEqual([expect.stringMatching(/^expiring-job: Job web\/seed /)]);
    web.addJsonPatch({ kind: 'Job' }, JsonPatch.remove('/spec/ttlSecondsAfterFinished'));
    expect(findings(web)).toEqual([]);
  });
});

describe('a chart from elsewhere', () => {
  it('is pulled once from a repository or a registry, and then rendered without them', async () => {
    const [repository, registry, archive] = await Promise.all([
      startChartRepository(),
      startRegistry(),
      packagedChart('web', '1.0.0'),
    ]);
    const sources = [repository.url, `oci://${registry.host}/charts`].map((url) =>
      ChartSource.fromRepository(url, 'web', { version: '1.0.0' }),
    );
    const greetings = () => sources.map((chart) => synthesized(component(undefined, { chart }))[0].data.greeting);
    try {
      await Promise.all([repository.publish(archive), pushCharts(`oci://${registry.host}/charts`, archive)]);
      expect(greetings()).toEqual(['hello', 'hello']);
      const chart = ChartSource.fromRepository(repository.url, 'web', {
        version: '1.0.0',
        digest: `sha256:${'0'.repeat(64)}`,
      });
      expect(() => component(undefined, { chart })).toThrow('[chart-digest-mismatch]');
    } finally {
      await Promise.all([repository.stop(), registry.stop()]);
    }
    expect(greetings()).toEqual(['hello', 'hello']);
  });
});

describe('output that changes between runs', () => {
  const random = { 'templates/c.yaml': configMap('key: {{ randAlphaNum 20 | quote }}') };

  it('is refused, with the field and without the value', () => {
    expect(findings(component(random))).toEqual([
      'unstable-output: ConfigMap web/config from templates/c.yaml changes from one run to the next, in data.key',
    ]);
  });

  it('is fine once a patch has replaced it', () => {
    const web = component(random);
    web.findObject({ kind: 'ConfigMap' }).addJsonPatch(JsonPatch.replace('/data/key', 'fixed'));
    expect(synthesized(web)[0].data).toEqual({ key: 'fixed' });
  });

  it('is found in a name', () => {
    const web = component({ 'templates/c.yaml': configMap('a: b', 'c-{{ randAlpha 9 | lower }}') });
    expect(findings(web)).toEqual([expect.stringMatching(/^unstable-output: .* in its name$/)]);
  });

  it('is found in an object that would appear later', () => {
    const later = `{{ if gt now.Unix ${Math.round(Date.now() / 1000) + 86_400} }}\n${configMap('a: b', 'later')}{{ end }}`;
    const web = component({ 'templates/c.yaml': configMap('a: b'), 'templates/later.yaml': later });
    expect(findings(web)).toEqual([expect.stringMatching(/^unstable-output: .* from 1 to 2$/)]);
  });

  it('is found where only the year is printed, in a packaged subchart', async () => {
    const subchart = await packagedChart('db', '1.0.0', { 'templates/c.yaml': configMap('year: "{{ now.Year }}"') });
    expect(findings(component({ 'charts/db-1.0.0.tgz': readFileSync(subchart) }))).toEqual([
      expect.stringMatching(/^unstable-output: .* from charts\/db\/templates\/c.yaml .* in data.year$/),
    ]);
  });

  it('is not suspected of a clock or a lookup that is never reached', () => {
    const web = component({
      '.helmignore': '*.bak\n',
      'templates/old.bak': '{{ broken',
      'templates/c.yaml': `{{ if .Values.now }}{{ now }}{{ lookup "v1" "Secret" "a" "b" }}{{ end }}\n${configMap('say: {{ "buy now" }} now')}`,
    });
    expect(findings(web)).toEqual([]);
  });

  it('earns a warning where the chart asks the cluster', () => {
    const web = component({ 'templates/c.yaml': configMap('found: "{{ len (lookup "v1" "Secret" "a" "b") }}"') });
    expect(findings(web)).toEqual([expect.stringMatching(/^chart-lookup: web\/templates\/c.yaml:6 calls lookup/)]);
  });
});

describe('hooks', () => {
  it('earn a warning where a Job is for a deletion too', () => {
    const files = { 'templates/job.yaml': JOB.replace('EVENTS', 'pre-install,pre-delete') };
    expect(findings(component(files, { hooks: HookPolicy.STAGE }))).toEqual([
      expect.stringMatching(/^chart-hook-dropped: .* will not run on a deletion/),
    ]);
  });

  const files = (events: string) => ({
    'templates/job.yaml': JOB.replace('EVENTS', events),
    'templates/c.yaml': configMap('a: "{{ .Values.a }}"'),
  });
  const jobName = (events: string, a: number) =>
    synthesized(component(files(events), { hooks: HookPolicy.STAGE, values: { a } })).find(({ kind }) => kind === 'Job')
      .metadata.name;

  it('are refused unless a policy is chosen', () => {
    expect(findings(component(files('pre-delete')))).toEqual([expect.stringMatching(/^chart-hook: Job web\/migrate/)]);
    expect(synthesized(component(files('pre-delete'), { hooks: HookPolicy.SKIP })).map(({ kind }) => kind)).toEqual([
      'ConfigMap',
    ]);
  });

  it('for upgrades become a new Job when the component changes, and only then', () => {
    const [first, same, changed] = [1, 1, 2].map((a) => jobName('post-install,post-upgrade', a));
    expect(same).toBe(first);
    expect(changed).not.toBe(first);
  });

  it('for the install alone stay the same Job', () => {
    expect(jobName('pre-install', 2)).toBe(jobName('pre-install', 1));
  });
});

describe('a CRD', () => {
  it('that a subchart repeats is written once, and is enough for a component', () => {
    const web = component({
      'crds/a.yaml': CRD,
      'charts/db/Chart.yaml': 'apiVersion: v2\nname: db\nversion: 1.0.0',
      'charts/db/crds/a.yaml': CRD,
    });
    expect(synthesized(web).map(({ metadata }) => metadata.annotations['cozy8s/stage'])).toEqual(['web']);
  });

  it('is refused in a second component, unless that leaves it out', () => {
    const files = {
      'crds/a.yaml': CRD,
      'templates/t.yaml': 'apiVersion: example.com/v1\nkind: Thing\nmetadata: {name: {{ .Release.Name }} }',
    };
    const second = (props: object) => component(files, { name: 'other', ...props }, Chart.of(component(files)));
    expect(findings(second({}))).toContain('duplicate-crd: prod/web brings the CRD things.example.com too');
    expect(
      synthesized(second({ includeCrds: false }))
        .map(({ kind, metadata }) => [kind, metadata.namespace])
        .sort(),
    ).toEqual([
      ['CustomResourceDefinition', undefined],
      ['Thing', undefined],
      ['Thing', undefined],
    ]);
  });
});

describe('a component', () => {
  it("labels the user's objects in a plain App too, and gives a namespace to those that can have one", () => {
    const chart = Testing.chart();
    const web = component(undefined, { commonLabels: { team: 'a' } }, chart);
    new ConfigMap(web, 'Own', { metadata: { name: 'own' } });
    new k8s.KubeClusterRole(web, 'Role', { metadata: { name: 'role' } });
    expect(Testing.synth(chart).map(({ metadata }) => metadata)).toEqual([
      { name: 'web', namespace: 'web', labels: { team: 'a' } },
      { name: 'own', namespace: 'web', labels: { team: 'a' } },
      { name: 'role', labels: { team: 'a' } },
    ]);
  });

  it('applies a namespace of its own before its hooks', () => {
    const web = component(
      { 'templates/job.yaml': JOB.replace('EVENTS', 'pre-install'), 'templates/c.yaml': configMap('a: b') },
      { hooks: HookPolicy.STAGE },
    );
    new Namespace(web, 'Namespace', { name: 'web' });
    expect(synthesized(web).find(({ kind }) => kind === 'Namespace').metadata.annotations['cozy8s/stage']).toBe(
      'web-pre-1',
    );
  });

  it('warns of a Secret without showing it', () => {
    const web = component({
      'templates/s.yaml': 'apiVersion: v1\nkind: Secret\nmetadata: {name: s}\nstringData: {password: hunter2}',
    });
    expect(findings(web)).toEqual(['rendered-secret: Secret web/s is written in plain text, with the keys password']);
  });

  it('refuses a patch that matches nothing, a stage that is taken, and a chart that renders nothing', () => {
    const web = component();
    expect(() => web.addJsonPatch({ kind: 'ConfigMap', name: 'wbe' })).toThrow(
      /no-such-chart-object.*\n.*Did you mean web\?/,
    );
    const twin = () =>
      new RenderedComponent(Chart.of(web), 'Twin', {
        name: 'web',
        namespace: 'b',
        chart: ChartSource.fromPath(chartFolder('web', '1.0.0')),
      });
    expect(twin).toThrow('prod/web has the stage web too');
    expect(findings(component({}))).toEqual(['empty-component: the component has no object']);
  });
});
