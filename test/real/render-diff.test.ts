import { useEmptyHome } from './support/chart-repository';
import { ACME, BARE_PLATFORM, chartAt, helmRelease, suite, suiteChart } from './support/rendering';
import { renderChange, RenderFlags } from '../../src/cli/render-options';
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

async function compare(sides: Awaited<ReturnType<typeof side>>[], flags: RenderFlags = { source }) {
  const { diagnostics, rendered } = await renderChange(sides[0], sides[1], flags, { write() {} });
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

test('a release that fails on one side, and what it creates, is reported and does not look removed or added', async () => {
  const [sound, broken] = [await side({}), await side({ broken: true })];
  const [breaking, mending] = [await compare([sound, broken]), await compare([broken, sound])];
  for (const { rendered } of [breaking, mending]) expect(rendered).toEqual({ before: [], after: [] });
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
