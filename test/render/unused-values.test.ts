import { formatPath, JsonMap } from '../../src/core/json';
import { unusedValues } from '../../src/render/unused-values';
import { packChart } from '../../src/tools/chart-archive';

const filesOf = (files: Record<string, string | Buffer>) =>
  new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));

const CHART = filesOf({
  'Chart.yaml': 'name: app\ndependencies: [{ name: redis, alias: cache, condition: useCache }]',
  'values.yaml':
    'replicas: 1\nmetrics: { enabled: false }\nresources: { limits: { cpu: 1 } }\n# commented: 1\nlabels: {}\ncache: { auth: {} }\n',
  'values.schema.json': '{ "properties": { "inSchema": {} } }',
  'templates/t.yaml': `plainText: {{ .Values.inTemplate }} {{ index .Values "odd.key" }} {{ toYaml .Values.resources }}
    {{ if .Values.metrics }}{{ .Values.metrics.enabled }}{{ end }} {{/* inComment */}}`,
  'charts/redis-1.0.0.tgz': packChart(filesOf({ 'Chart.yaml': 'name: redis', 'values.yaml': 'auth: { tls: true }' })),
  'charts/lib/Chart.yaml': 'name: lib\ntype: library',
  'charts/lib/templates/_lib.tpl': '{{ .Values.inLibrary }}',
});

const found = (values: JsonMap, files = CHART) =>
  unusedValues(values, files, 'app').map(({ path, next }) => `${formatPath(path ?? [])}: ${next}`);

test('values that the defaults, the schema, a template, a library or a subchart mention pass', () => {
  const values = { replicas: 2, commented: 1, inSchema: 1, inTemplate: 1, 'odd.key': 1, inLibrary: 1, useCache: true };
  expect(found({ ...values, cache: { auth: { tls: false } }, global: { anything: 1 } })).toEqual([]);
});

test('anything passes inside an empty default, or a map that a template takes whole', () => {
  expect(found({ resources: { limits: { 'hugepages-2Mi': 1 } }, labels: { team: 'a' } })).toEqual([]);
  expect(found({ anything: 1 }, filesOf({ 'templates/t.yaml': '{{ toYaml .Values }}' }))).toEqual([]);
});

test('other values are found, with the likely spelling or place', () => {
  expect(
    found({ replica: 2, metrics: { enable: true }, auth: {}, cache: { auht: {} }, plainText: 1, inComment: 1 }),
  ).toEqual([
    'replica: Did you mean replicas?',
    'metrics.enable: Did you mean metrics.enabled?',
    'auth: Its subchart has such a value: write cache.auth.',
    'cache.auht: Did you mean cache.auth?',
    expect.stringMatching(/^plainText: Helm would ignore this value/),
    expect.stringMatching(/^inComment: /),
  ]);
});
