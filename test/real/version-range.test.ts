import { output } from './support/programs';
import { isVersionRange, satisfies } from '../../src/core/version-range';
import { objectsIn } from '../support/cli';
import { tempFolder } from '../support/files';

const OPERATORS = ['', '=', '!=', '>', '<', '>=', '=>', '<=', '=<', '~', '~>', '^', '>= '];
const PATTERNS =
  '* x.1 *-0 0 0.0 0.0.0 0.0.0-0 0.0.3 0.2 0.2.3 1 1.x 1-0 v1.2 1.2.X 1.2-rc.1 1.2.x-0 1.2.3 1.02.3 1.2.3-rc.2 1.2.3+a 1.*.3';
const COMBINED = [
  '>=1.0.0, !=1.2.3',
  '>1.0.0-0 <2',
  '>=1 , <1.3',
  '1 - 1.2',
  '0.2.3 - 1.2.3-rc.2',
  '0 - 0.2 || 1.2 - 2',
  '<1||>=2.0.0-0',
  ' ^1.2.3-0 || ^0 ',
];
const VERSIONS =
  '0.0.0 0.0.0-a 0.0.3 0.0.4 0.1.0 0.2.3 0.2.9 0.3.0-a 1 v1.2 1.0.0-0 1.1.9 1.2.0-rc.1 1.2.3-rc.10 1.2.3-rc.2 1.2.3-rc 1.2.3-1 1.2.3 1.2.3+b 1.02.4 1.3.0-a 1.3.0 2.0.0-a 2.0.0 10.0.0';

/** Which of the versions Helm finds in each range. */
async function helmMatches(ranges: string[], versions: string[]): Promise<string[][]> {
  const chart = tempFolder({
    'Chart.yaml': 'apiVersion: v2\nname: ranges\nversion: 1.0.0\n',
    'values.yaml': JSON.stringify({ ranges, versions }),
    'templates/matches.yaml':
      'matches: [{{ range $range := .Values.ranges }}[{{ range $.Values.versions }}{{ if semverCompare $range . }}{{ quote . }},{{ end }}{{ end }}],{{ end }}]',
  });
  return objectsIn(await output('helm', ['template', chart]))[0].matches;
}

test('every operator admits the versions that it admits in Helm', async () => {
  const ranges = [...OPERATORS.flatMap((operator) => PATTERNS.split(' ').map((each) => operator + each)), ...COMBINED];
  const versions = VERSIONS.split(' ');
  const expected = await helmMatches(ranges, versions);
  expect(ranges.filter((range) => !isVersionRange(range))).toEqual([]);
  expect(ranges.map((range) => [range, versions.filter((version) => satisfies(version, range))])).toEqual(
    ranges.map((range, index) => [range, expected[index]]),
  );
});

test.each(['latest', '>=1<2', '1.2.3.4', '1 ||', ',1', '1,', '==1', '1x', '1.0.0-01', '>1 2 - 3'])(
  'the range %s is refused, as by Helm',
  async (range) => {
    await expect(helmMatches([range], ['1.0.0'])).rejects.toThrow(/constraint/);
    expect(isVersionRange(range)).toBe(false);
  },
);
