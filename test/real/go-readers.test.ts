import { Yaml } from 'cdk8s';
import fc from 'fast-check';
import { output } from './support/programs';
import { mapValues } from '../../src/core/json';
import { parseYamlValues } from '../../src/core/yaml-reader';
import { toYaml } from '../../src/core/yaml-writer';
import { misreadValues } from '../../src/model/rules/misread';
import { runProgram } from '../../src/tools/process';
import { jsonMap, SEEDED, trickyText } from '../support/arbitraries';
import { addPlatform, stagedChart, synthesized } from '../support/constructs';
import { tempFolder } from '../support/files';
import { find } from '../support/objects';

const ECHO = { 'Chart.yaml': 'apiVersion: v2\nname: echo\nversion: 1.0.0\n' };
const chart = tempFolder({ ...ECHO, 'templates/echo.yaml': 'echo: {{ toJson .Values.items | b64enc }}\n' });
const TEMPLATE = ['template', 'echo', chart, '--values', '-'];
const echoed = (stdout: string) => JSON.parse(Buffer.from(/echo: (\S+)/.exec(stdout)![1], 'base64').toString());
const readByHelm = async (yaml: string) => echoed(await output('helm', TEMPLATE, { input: yaml }));
const entriesOf = (value: unknown): unknown =>
  typeof value === 'object' && value !== null && !Array.isArray(value)
    ? Object.keys(value)
        .sort()
        .map((key) => [key, entriesOf((value as any)[key])])
    : Array.isArray(value)
      ? { list: value.map(entriesOf) }
      : value;

test("any JSON value survives our writer and Helm's reader", async () => {
  const items = fc.sample(jsonMap, { ...SEEDED, numRuns: 3000 });
  expect(entriesOf(await readByHelm(toYaml({ items })))).toEqual(entriesOf(items));
});

test('we read an unquoted word as Helm does', async () => {
  const word = fc.string({ unit: fc.constantFrom(...'0011789+-._eExXoObBaF'), minLength: 1, maxLength: 7 });
  const words = fc.sample(word, { ...SEEDED, numRuns: 20_000 }).filter((each) => each !== '-');
  const yaml = `items:\n${words.map((each) => `  - ${each}\n`).join('')}`;
  const labelled = (values: unknown[]) => values.map((value, index) => `${words[index]} is ${JSON.stringify(value)}`);
  expect(labelled((parseYamlValues(yaml, 'words')[0] as any).items)).toEqual(labelled(await readByHelm(yaml)));
});

test("any login stays text in containerd's TOML", async () => {
  const logins = fc.sample(fc.record({ username: trickyText, password: trickyText }), { ...SEEDED, numRuns: 300 });
  const config = Object.fromEntries(logins.map((auth, index) => [`https://m${index}.example/a"].b`, { auth }]));
  const registries = { mirrors: { 'a.io': { endpoints: Object.keys(config) } }, config };
  const { stringData } = find(
    synthesized(addPlatform(stagedChart().chart, { registries })),
    'Secret',
    'patch-containerd',
  );
  const reader = tempFolder({ ...ECHO, 'templates/echo.yaml': 'echo: {{ fromToml .Values.text | toJson | b64enc }}' });
  const input = toYaml({ text: stringData['a.io.toml'] });
  const { host } = echoed(await output('helm', ['template', reader, '--values', '-'], { input }));
  expect(mapValues<any, object>(host, ({ auth }) => ({ auth }))).toEqual(config);
});

describe('text that a plain cdk8s App writes', () => {
  const texts = [...new Set(fc.sample(trickyText, { ...SEEDED, numRuns: 4000 }))];
  const isFlagged = (text: string) =>
    misreadValues([{ apiVersion: 'v1', kind: 'K', metadata: { name: 'n' }, spec: text }], (value) =>
      Yaml.stringify(value),
    ).length > 0;

  test('reaches Helm whole where there is no finding', async () => {
    const items = texts.filter((text) => !isFlagged(text)).map((text) => ({ text, then: 1 }));
    expect(items.length).toBeGreaterThan(texts.length * 0.9);
    expect(await readByHelm(Yaml.stringify({ items }))).toEqual(items);
  });

  test.each(['0o755', '0X1F', '1e1_0', 'a\u2028b', '\tx\ny'])('is misread where there is one: %j', async (text) => {
    const { ok, stdout } = await runProgram('helm', TEMPLATE, { input: Yaml.stringify({ items: [text] }) });
    expect(isFlagged(text)).toBe(true);
    expect(ok && echoed(stdout.toString())).not.toEqual([text]);
  });
});
