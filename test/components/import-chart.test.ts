import * as path from 'node:path';
import { importChart } from '../../src/render/components/import-chart';
import { compileErrors } from '../support/compiler';
import { tempFolder } from '../support/files';

const CHART =
  'apiVersion: v2\nname: my-web\nversion: 1.0.0\ndescription: "Ends */ early"\ndependencies: [{name: redis, alias: cache}]\n';
const VALUES = `# -- How many pods.
replicas: 1
image:
  # Where it is.
  repository: web
  # pullPolicy: Always

  # Which one.
  tag: ""
resources:
  limits: {cpu: 1}
log_level: warn
log_level: info
`;
const SCHEMA = JSON.stringify({
  required: ['host'],
  properties: {
    host: { type: 'string' },
    replicas: { anyOf: [{ type: 'integer' }, { type: 'null' }] },
    log_level: { $ref: '#/$defs/level' },
    port: { oneOf: [{ type: 'integer' }, { type: 'string' }] },
    routes: {
      type: 'array',
      items: { allOf: [{ $ref: '#/$defs/route' }, { properties: { weight: { type: 'number' } } }] },
    },
  },
  $defs: {
    level: { enum: ['info', 'debug'] },
    route: {
      type: 'object',
      required: ['path'],
      properties: { path: { type: 'string' }, fallback: { $ref: '#/$defs/route' } },
    },
  },
});

const chart = (files: Record<string, string>) => tempFolder({ 'Chart.yaml': CHART, 'values.yaml': VALUES, ...files });
const sourceOf = (folder: string) => importChart(folder, {}).get('my-web.ts') as string;

it('types what the schema describes, and from the values file what it does not', () => {
  const right = {
    values: [
      '{ replicas: 2, image: { tag: "1" }, resources: { requests: { cpu: "1m" } }, cache: { any: 1 }, log_level: "x" }',
    ],
    schema: [
      '{ log_level: "debug", port: "http", image: { tag: "1" } }',
      '{ routes: [{ path: "/", weight: 1, fallback: {} }] }',
    ],
  };
  const wrong = {
    values: ['{ replicas: "2" }', '{ image: { tga: "1" } }'],
    schema: ['{ log_level: "x" }', '{ replicas: "2" }', '{ routes: [{ weight: 1 }] }'],
  };
  const use = (module: keyof typeof right) => {
    const create = (values: string) =>
      `new ${module}.MyWeb(scope, 'Web', { name: 'a', namespace: 'a', values: ${values} });`;
    return [
      `import * as ${module} from './${module}';`,
      ...right[module].map(create),
      ...wrong[module].map((each) => `// @ts-expect-error\n${create(each)}`),
    ];
  };
  const sources = {
    'values.ts': sourceOf(chart({})),
    'schema.ts': sourceOf(chart({ 'values.schema.json': SCHEMA })),
    'main.ts': ['declare const scope: any;', ...use('values'), ...use('schema')].join('\n'),
  };
  const folder = tempFolder(sources);
  const files = Object.keys(sources).map((name) => path.join(folder, name));
  expect(compileErrors(files, { noUnusedLocals: false })).toEqual([]);
});

it('documents each value with the comment above it', () => {
  const source = sourceOf(chart({}));
  expect(source).toMatch(/\* How many pods\.\n\s+\* @default 1\n/);
  expect(source).toMatch(/\/\*\*\n\s+\* Where it is\./);
  expect(source).toMatch(/\/\*\*\n\s+\* Which one\./);
});

it('reads files with a byte order mark and CRLF alike', () => {
  const saved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  const types = (folder: string) => sourceOf(folder).replace(/fromPath.*/, '');
  expect(
    types(chart({ 'Chart.yaml': saved(CHART), 'values.yaml': saved(VALUES), 'values.schema.json': saved(SCHEMA) })),
  ).toBe(types(chart({ 'values.schema.json': SCHEMA })));
});

it('names the class and its file as asked', () => {
  expect([...importChart(chart({}), { name: 'ShopFront' })]).toEqual([
    ['shop-front.ts', expect.stringContaining('export class ShopFront ')],
  ]);
});

it('says what is wrong with what is no chart', () => {
  expect(() => importChart('podinfo', {})).toThrow('--repo');
  expect(() => importChart(tempFolder(), {})).toThrow('it has no Chart.yaml');
  expect(() => importChart(path.join(tempFolder({ 'a.tgz': 'text' }), 'a.tgz'), {})).toThrow('is not a Helm chart');
  expect(() => sourceOf(chart({ 'values.schema.json': '{' }))).toThrow('values.schema.json cannot be read');
});
