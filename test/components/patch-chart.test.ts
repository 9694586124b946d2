import { ChartPatch } from '../../src/fleet/definition';
import { patchChart } from '../../src/fleet/mirror/patch-chart';
import { ChartFiles, packChart, unpackChart } from '../../src/tools/chart-archive';

const location = { file: 'fleet.yaml', line: 7 };
const chart = (name: string, files: Record<string, string | Buffer>): ChartFiles =>
  new Map(
    Object.entries({ 'Chart.yaml': `name: ${name}\nversion: 1.0.0\nappVersion: 1.10\n`, ...files }).map(
      ([file, content]) => [file, Buffer.from(content)],
    ),
  );
const regex = (pattern: string, replace: string, file = 'a.yaml'): ChartPatch => ({
  type: 'regex',
  file,
  regex: pattern,
  replace,
  location,
});
const apply = (files: Record<string, string | Buffer>, ...patches: ChartPatch[]) =>
  patchChart(chart('web', files), { patches, extraTemplates: [] }, '1.0.0-x');
const textAfter = (text: string, ...patches: ChartPatch[]) =>
  apply({ 'a.yaml': text }, ...patches)
    .get('a.yaml')
    ?.toString();

it('replaces every match, line by line, each patch after the one before', () => {
  expect(textAfter('a: 1\r\nb: 1\r\n', regex('^(\\w): 1\\n', '$1: 2\n'), regex('b: 2$', '$0 # two'))).toBe(
    'a: 2\nb: 2 # two\n',
  );
});

it("leaves a template's dollars alone", () => {
  expect(textAfter('x y', regex('x', "{{ $.Values.a }} {{ $name }} '$' $& $$1"))).toBe(
    "{{ $.Values.a }} {{ $name }} '$' $& $1 y",
  );
});

it('appends on a line of its own', () => {
  expect(textAfter('a: 1', { type: 'append', file: 'a.yaml', append: 'b: 2', location })).toBe('a: 1\nb: 2\n');
});

it('changes only the version in Chart.yaml', () => {
  expect(apply({ 'a.yaml': 'a' }, regex('a', 'b')).get('Chart.yaml')?.toString()).toBe(
    'name: web\nversion: 1.0.0-x\nappVersion: 1.10\n',
  );
});

it('reaches into a packaged subchart', () => {
  const files = apply(
    { 'charts/db-1.0.0.tgz': packChart(chart('db', { 'a.yaml': 'a' })) },
    regex('a', 'b', 'charts/db/a.yaml'),
  );
  expect([...files.keys()]).toEqual(['Chart.yaml', 'charts/db/Chart.yaml', 'charts/db/a.yaml']);
  expect(files.get('charts/db/a.yaml')?.toString()).toBe('b');
});

it.each([
  [regex('z', ''), 'matches nothing in a.yaml of web 1.0.0'],
  [regex('(', ''), 'Invalid regular expression'],
  [regex('a', '$1'), 'no such group'],
  [regex('a', '', 'a.yml'), 'Did you mean a.yaml?'],
  [regex('web', 'other', 'Chart.yaml'), "no longer has the chart's name"],
])('refuses a patch at its line: %#', (patch, message) => {
  expect(() => textAfter('a', patch)).toThrow('fleet.yaml:7: error [invalid-chart-patch]');
  expect(() => textAfter('a', patch)).toThrow(message);
});

it("refuses an extra template in the place of one of the chart's", () => {
  const extraTemplates = [{ name: 'a.yaml', content: '', location }];
  expect(() => patchChart(chart('web', { 'templates/a.yaml': '' }), { patches: [], extraTemplates }, '2.0.0')).toThrow(
    'already',
  );
});

describe('an archive', () => {
  const files = chart('web', {
    [`templates/${'long/'.repeat(60)}é.yaml`]: 'text',
    empty: '',
    binary: Buffer.alloc(70_000, 200),
  });

  it('gives its files back, and does not depend on their order', () => {
    expect(Object.fromEntries(unpackChart(packChart(files), 'web'))).toEqual(Object.fromEntries(files));
    expect(packChart(new Map([...files].reverse()))).toEqual(packChart(files));
  });

  it('is refused where it is cut off', () => {
    expect(() => unpackChart(packChart(files).subarray(0, -30), 'web')).toThrow('web is not a Helm chart');
  });
});
