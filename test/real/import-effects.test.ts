import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { toYamlStream } from '../../src/core/yaml-writer';
import { diff } from '../review/support';
import { cozy8s, findingsIn } from '../support/cli';
import { tempFolder } from '../support/files';
import { application } from '../support/objects';
import { Gi, usageOf } from '../usage/support';

const text = (usual = '') => ({ type: 'string', default: usual });
const SCHEMA = {
  type: 'object',
  properties: {
    capacity: text('8Gi'),
    persistent: { type: 'boolean', default: true },
    servers: { type: 'integer', default: 2 },
    cacheSize: text('1Gi'),
    motto: text(),
    token: text(),
    plugin: text(),
    spaces: {
      type: 'object',
      default: {},
      additionalProperties: { type: 'object', properties: { capacity: { type: 'string' } } },
    },
  },
};

const DEFINITION = {
  apiVersion: 'cozystack.io/v1alpha1',
  kind: 'ApplicationDefinition',
  metadata: { name: 'wiki' },
  spec: {
    application: { kind: 'Wiki', singular: 'wiki', plural: 'wikis', openAPISchema: JSON.stringify(SCHEMA) },
    release: { prefix: 'wiki-', chartRef: { kind: 'HelmChart', name: 'wiki', namespace: 'cozy-public' } },
  },
};

/** No field that matters has a name that would give it away, and `cacheSize` only looks like a volume. */
const CHART = {
  'wiki/Chart.yaml': 'apiVersion: v2\nname: wiki\nversion: 1.0.0\n',
  'wiki/values.schema.json': JSON.stringify(SCHEMA),
  'wiki/templates/wiki.yaml': `
{{- if not .Values.motto }}{{ fail "motto is required" }}{{ end }}
{{- range $name, $space := .Values.spaces }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: {{ printf "space-%s" $name | quote }} }
spec:
  resources: { requests: { storage: {{ $space.capacity | default $.Values.capacity | quote }} } }
---
{{- end }}
apiVersion: v1
kind: Secret
metadata: { name: wiki }
stringData:
  motto: {{ quote .Values.motto }}
  token: "{{ .Values.token | default (randAlphaNum 8) }}"
  cache: {{ quote .Values.cacheSize }}
---
apiVersion: example.com/v1
kind: Plugin
metadata: { name: wiki }
spec: { source: {{ quote .Values.plugin }} }
`,
  'wiki/charts/store/Chart.yaml': 'apiVersion: v2\nname: store\nversion: 1.0.0\n',
  'wiki/charts/store/values.yaml': 'name: store\n',
  'wiki/charts/store/templates/claim.yaml':
    'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: {{ .Values.name }}-{{ .Chart.Name }} }\n',
  'wiki/templates/servers.yaml': `
apiVersion: apps/v1
kind: StatefulSet
metadata: { name: {{ .Release.Name }} }
spec:
  replicas: {{ .Values.servers }}
  {{- if .Values.persistent }}
  volumeClaimTemplates:
  - metadata: { name: data }
    spec: { resources: { requests: { storage: 1Gi } } }
  {{- end }}
`,
};

describe('a third-party kind whose chart is at hand', () => {
  const source = tempFolder({ ...CHART, 'kinds.yaml': toYamlStream([DEFINITION]) });
  const folder = tempFolder();
  const catalog = path.join(folder, 'catalog.json');
  const change = (before: object, after: object) =>
    diff([application('Wiki', 'x', before)], [application('Wiki', 'x', after)], '--cozystack', catalog);

  beforeAll(async () => {
    const { exitCode, stderr } = await cozy8s('import', source, '-o', folder);
    if (exitCode !== 0 || stderr.includes('effects-not-derived')) throw new Error(stderr);
  }, 120_000);

  test.each<[object, object, string[]]>([
    [{}, { servers: 1 }, ['shrink servers']],
    [{}, { servers: 3 }, []],
    [{ persistent: false }, { persistent: false, servers: 1 }, []],
    [{}, { persistent: false }, ['shrink persistent']],
    [{ spaces: { a: {} } }, { spaces: { b: {} } }, ['drop spaces.a']],
    [{ spaces: { a: {} } }, { spaces: { a: {} }, capacity: '4Gi' }, ['shrink spaces.a.capacity']],
    [{ spaces: { a: { capacity: '9Gi' } } }, { spaces: { a: {} } }, ['shrink spaces.a.capacity']],
    [{ spaces: { a: { capacity: '9Gi' } } }, { spaces: { a: { capacity: '9Gi' } }, capacity: '4Gi' }, []],
    [{}, { cacheSize: '512Mi' }, []],
  ])('changing from %j to %j has the risks %j', async (before, after, risks) => {
    const ids = risks.map((each) => each.replace(' ', ':Wiki/tenant-acme/x:'));
    expect(await change(before, after)).toMatchObject({ ids, notes: [] });
  });

  test('is not called safe in a field that reaches an unknown kind of object', async () => {
    expect((await change({}, { plugin: 'b' })).notes).toEqual([expect.stringMatching(/Wiki's plugin .*not judged/)]);
  });

  test('counts against a quota with the volumes that its chart renders', async () => {
    const wiki = application('Wiki', 'x', { servers: 4, spaces: { a: {}, b: { capacity: '20Gi' } } });
    const { use, items } = (await usageOf([wiki], '--cozystack', catalog)).acme;
    expect(use['requests.storage']).toBe((4 + 8 + 20) * Gi);
    expect(items[0].unseen).toEqual(['What a Plugin runs is not known.']);
  });

  test('is refused with a text that its chart does not escape', async () => {
    const codes = async (values: object) =>
      (await findingsIn([application('Wiki', 'x', values)], '--cozystack', catalog)).map(({ code }) => code);
    expect(await codes({ token: 'a"b' })).toContain('unescaped-value');
    expect(await codes({ token: 'a: b', motto: 'a"b' })).not.toContain('unescaped-value');
  });

  test('has the same catalog when the chart is named apart from the definition', async () => {
    const other = tempFolder();
    await cozy8s(
      'import',
      path.join(source, 'kinds.yaml'),
      '-o',
      other,
      '--chart',
      `Wiki=${path.join(source, 'wiki')}`,
    );
    expect(readFileSync(path.join(other, 'catalog.json'), 'utf8')).toBe(readFileSync(catalog, 'utf8'));
  });

  test('is imported without effects where Helm is missing, and the import says so', async () => {
    const { PATH } = process.env;
    process.env.PATH = tempFolder();
    const { exitCode, stderr } = await cozy8s('import', source, '-o', tempFolder()).finally(
      () => (process.env.PATH = PATH),
    );
    expect(exitCode).toBe(0);
    expect(stderr).toMatch(/effects of Wiki were not derived.*helm is not installed/);
  });
});
