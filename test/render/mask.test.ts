import { callsFunction, chartOf } from '../../src/render/chart-files';
import { masked, maskGenerated } from '../../src/render/mask';

test.each<[Record<string, string>, Record<string, string>, boolean]>([
  [{ 'templates/t.yaml': '{{ $word:=randAlpha 9 }}' }, {}, true],
  [{ 'templates/t.yaml': '{{ now.Unix }}' }, {}, true],
  [{ 'templates/t.yaml': '{{ tpl (.Files.Get "a.conf") . }}', 'a.conf': '{{ randAlpha 9 }}' }, {}, true],
  [{ 'templates/t.yaml': '{{ tpl .Values.word . }}' }, { word: '{{ randAlpha 9 }}' }, true],
  [{ 'templates/t.yaml': '{{ .Values.now }}', 'a.conf': '{{ now }}' }, { word: '{{ randAlpha 9 }}' }, false],
])('whether %j with %j generates values is %s', (files, values, expected) => {
  const chart = chartOf(new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
  expect(callsFunction(chart, /randAlpha|now/, values)).toBe(expected);
});

test('only what differs is masked, and in text only its lines', () => {
  const sample = (word: string) => ({ same: [1, 'a'], list: ['a', word], text: `user app\nword ${word}\n` });
  expect(masked(sample('x'), sample('y'))).toEqual({
    same: [1, 'a'],
    list: ['a', '(generated)'],
    text: 'user app\n(generated)\n',
  });
});

test('certificates of different lengths that share a line are masked alike', () => {
  const file = (...lines: string[]) =>
    ['ca: |', '-----BEGIN CERTIFICATE-----', 'MIID', ...lines, '-----END CERTIFICATE-----', 'port: 1'].join('\n');
  expect(masked(file('a'), file('b', 'c=='))).toBe('ca: |\n(generated)\nport: 1');
});

test('an object with a generated name is paired by its place', () => {
  const outcome = (name: string): any => ({
    release: 'a/b',
    status: 'rendered',
    renderId: name,
    objects: [{ apiVersion: 'batch/v1', kind: 'Job', metadata: { name } }],
  });
  expect(maskGenerated([outcome('run-x')], [outcome('run-y')])[0].objects[0].metadata.name).toBe('(generated)');
});
