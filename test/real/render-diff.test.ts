import { useEmptyHome } from './support/chart-repository';
import { ACME, BARE_PLATFORM, chartAt, configMap, helmRelease, suite, suiteChart } from './support/rendering';
import { renderChange, HelmOptions } from '../../src/workflows/render/helm';
import { toYamlStream } from '../../src/core/yaml-writer';
import { formatReview } from '../../src/review/format';
import { reviewChange } from '../../src/review/review';
import { inputFile, printed } from '../support/cli';
import { tempFolder } from '../support/files';

useEmptyHome();

const child = toYamlStream([
  helmRelease('child', { ...suiteChart('child'), values: { seed: 'SEED', size: 'SIZE' } }, 'acme'),
]);
const CHARTS = {
  ...chartAt('db', {
    'values.yaml': 'replicas: 1\nuser: app\nbroken: false\n',
    'templates/t.yaml': `{{ if .Values.broken }}{{ fail "broken" }}{{ end }}
{{- $word := printf "made-up-%s" (randAlphaNum 12) }}
apiVersion: v1
kind: ConfigMap
metadata: { name: init }
data:
  init.sh: |
    create user {{ .Values.user }}
    set word {{ $word }}
    {{- (genCA "db" 1).Cert | nindent 4 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: db
  annotations: { checksum: {{ sha256sum $word | quote }} }
spec: { replicas: {{ .Values.replicas }} }
${child.replace('SEED', '{{ $word }}').replace('SIZE', '{{ .Values.replicas }}')}`,
  }),
  ...chartAt('child', {
    'templates/t.yaml':
      'apiVersion: example.com/v1\nkind: Worker\nmetadata: { name: worker }\nspec: { seed: {{ .Values.seed }}, workers: {{ .Values.size }} }',
  }),
};
const source = new Map([['acme', tempFolder(CHARTS)]]);

async function side(values: object, acme: object = ACME) {
  const input = inputFile(BARE_PLATFORM, acme, ...suite(['db', { name: 'child', path: 'child' }], { db: values }));
  return { manifests: await printed('synth', '--stdout', '-f', input) };
}

async function compare(sides: Awaited<ReturnType<typeof side>>[], flags: HelmOptions = { source }, rendersAll = false) {
  const { diagnostics, rendered } = await renderChange(sides[0], sides[1], flags, {}, rendersAll);
  return { diagnostics, rendered, review: reviewChange(sides[0], sides[1], { rendered }) };
}

test('a change shows in every format down to nested workloads, with nothing that a chart made up', async () => {
  const { review, rendered, diagnostics } = await compare([
    await side({}),
    await side({ replicas: 3, user: 'reports' }),
  ]);
  expect(diagnostics).toEqual([]);
  const script = (user: string) => `create user ${user}\n(generated)\n(generated)\n`;
  const scriptOf = (releases: typeof rendered.before) =>
    releases.flatMap(({ objects }) => objects).find(({ kind }) => kind === 'ConfigMap')?.data;
  expect([scriptOf(rendered.before), scriptOf(rendered.after)]).toEqual([
    { 'init.sh': script('app') },
    { 'init.sh': script('reports') },
  ]);
  for (const format of ['text', 'markdown', 'json', 'html'] as const) {
    const report = formatReview(review, format);
    for (const shown of ['StatefulSet', 'Worker', 'workers', 'create user reports']) expect(report).toContain(shown);
    expect(report).not.toMatch(/made-up-|BEGIN CERT|checksum|seed/);
  }
});

/** Compares a side with itself, where this is the template of the chart `db`. */
async function compareTemplate(template: string) {
  const [same, folder] = [await side({}), tempFolder({ ...CHARTS, 'db/templates/t.yaml': template })];
  return compare([same, same], { source: new Map([['acme', folder]]) }, true);
}

test('what a chart takes from the clock is masked, however coarse', async () => {
  const entries = { day: 'now | date "2006-01-02"', year: 'now.Year', fixed: 'dateInZone "2006" 0 "UTC"' };
  const { rendered } = await compareTemplate(configMap('times', entries));
  expect(rendered.after[0].objects[0].data).toEqual({ day: '(generated)', year: '(generated)', fixed: '"1970"' });
});

test('a release whose second render fails is left out, with what it creates, and not shown unmasked', async () => {
  const expiry = `{{ if gt now.Unix ${Math.round(Date.now() / 1000) + 86_400} }}{{ fail "expired" }}{{ end }}\n`;
  const { rendered, diagnostics } = await compareTemplate(expiry + CHARTS['db/templates/t.yaml']);
  expect(rendered).toMatchObject({ before: [], after: [] });
  expect(diagnostics.map(({ code }) => code)).toEqual(['render-blocked', 'render-blocked']);
  expect(diagnostics.map(({ message }) => message).join()).toMatch(/acme\/db is blocked: .*expired/);
});

test('a release that fails in one guest cluster does not take its namesake in another with it', async () => {
  const chart = (name: string) => ({ spec: { chart: name, sourceRef: { kind: 'GitRepository', name: 'acme' } } });
  const inner = helmRelease('inner', { chart: chart('inner'), values: { state: 'STATE' } }, 'acme');
  const folder = tempFolder({
    ...chartAt('outer', { 'templates/t.yaml': toYamlStream([inner]).replace('STATE', '{{ .Values.state }}') }),
    ...chartAt('inner', {
      'templates/t.yaml': `{{ if eq .Values.state "bad" }}{{ fail "bad" }}{{ end }}\n${configMap('inner')}`,
    }),
  });
  const guest = (name: string, state: string) =>
    helmRelease(name, { chart: chart('outer'), values: { state }, kubeConfig: { secretRef: { name } } });
  const sides = ['good', 'bad'].map((state) => ({ manifests: [guest('a', state), guest('b', 'good')] }));
  const { rendered } = await compare(sides, { source: new Map([['acme', folder]]) }, true);
  for (const releases of [rendered.before, rendered.after])
    expect(releases.filter(({ release }) => release === 'acme/inner')).toMatchObject([
      { guestCluster: 'cozy-system/b' },
    ]);
});

test('a release that fails on one side, and what it creates, is reported and does not look removed or added', async () => {
  const [sound, broken] = [await side({}), await side({ broken: true })];
  const [breaking, mending] = [await compare([sound, broken]), await compare([broken, sound])];
  for (const { rendered } of [breaking, mending]) expect(rendered).toMatchObject({ before: [], after: [] });
  for (const { review } of [breaking, mending])
    for (const format of ['text', 'markdown', 'html'] as const) {
      expect(formatReview(review, format)).toContain('1 release could not be judged');
      expect(formatReview(review, format)).not.toContain('Nothing destructive');
    }
  expect(breaking.diagnostics).toMatchObject([{ code: 'render-failed' }]);
  expect(mending.diagnostics).toMatchObject([
    { code: 'render-blocked', message: expect.stringMatching(/^before the change, .*broken/) },
  ]);
});

test('a source that moves needs a folder for each side', async () => {
  const sides = [await side({}), await side({}, { ...ACME, spec: { ...ACME.spec, ref: { tag: 'v2' } } })];
  expect((await compare(sides)).diagnostics).toMatchObject([{ code: 'source-shared' }]);
  const sourceBefore = new Map([['acme', tempFolder({ ...CHARTS, 'db/values.yaml': 'replicas: 7\nuser: app' })]]);
  const { review, diagnostics } = await compare(sides, { source, sourceBefore });
  expect(diagnostics).toEqual([]);
  expect(formatReview(review, 'text')).toMatch(/replicas.*7.*1/);
});
