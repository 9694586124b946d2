import fc from 'fast-check';
import { sameJson } from '../../src/core/json';
import { MAX_NESTING, parseYaml, parseYamlValues } from '../../src/core/yaml-reader';
import { toYaml } from '../../src/core/yaml-writer';
import { jsonMap, SEEDED } from '../support/arbitraries';

const read = (text: string) => parseYamlValues(text, 'in.yaml')[0] as any;
const faults = (text: string) => parseYaml(text, 'in.yaml').diagnostics;

describe('reading', () => {
  test.each([
    ['yes', true],
    ['N', false],
    ['OFF', false],
    ['oFF', 'oFF'],
    ['~', null],
    ['0644', 420],
    ['0o17', 15],
    ['089', 89],
    ['0X1F', 31],
    ['0b-1', -1],
    ['1_000', 1000],
    ['_1', '_1'],
    ['1e3', 1000],
    ['1e400', '1e400'],
    ['1.10', 1.1],
    ['12:30', '12:30'],
    ['2024-01-01', '2024-01-01'],
    ['"yes"', 'yes'],
    ['!!str 12', '12'],
    ['9007199254740991', 9007199254740991],
  ])('%s means what it means to kubectl', (word, value) => {
    expect(read(`key: ${word}`).key).toBe(value);
  });

  test('merges a plain << and keeps a quoted one', () => {
    expect(read('a: &a {x: 1, z: 1}\nb: {<<: *a, x: 2}\nc: {"<<": 3}')).toMatchObject({
      b: { x: 2, z: 1 },
      c: { '<<': 3 },
    });
  });

  test('gives each alias its own copy', () => {
    const { a, b } = read('a: &a {x: 1}\nb: *a');
    expect(b).toEqual(a);
    expect(b).not.toBe(a);
  });

  test('skips a version directive, and empty documents', () => {
    expect(parseYamlValues('%YAML 1.1\n---\na: 1\n...\n---\n# nothing\n---\n', 'in.yaml')).toEqual([{ a: 1 }]);
  });

  test('refuses a key above a << that sets it too, since kubectl and Flux disagree there', () => {
    expect(faults('a: &a {x: 1}\nb:\n  x: 2\n  <<: *a')).toMatchObject([{ code: 'ambiguous-yaml', line: 4 }]);
  });

  test.each([
    '9007199254740993',
    '-9007199254740993',
    '0xFFFFFFFFFFFFFFFF',
    '123456789012345678901234567890',
    '.inf',
    '.nan',
  ])('refuses %s rather than change it', (word) => {
    expect(faults(`a: 1\nb:\n  c: ${word}`)).toMatchObject([
      { code: 'unsafe-number', line: 3, message: expect.stringContaining(word) },
    ]);
  });

  test('reports every faulty document with its line in the file, and keeps the sound ones', () => {
    const { documents, diagnostics } = parseYaml('a: 1\na: 2\n---\nok: 1\n---\nb: [\n', 'in.yaml');
    expect(documents.map((each) => each.value)).toEqual([{ ok: 1 }]);
    expect(diagnostics).toMatchObject([
      { line: 2, message: 'the key a is given twice' },
      { code: 'invalid-yaml', line: 7 },
    ]);
  });

  test('does not quote the lines around a syntax error', () => {
    expect(JSON.stringify(faults('password: hunter2\n  oops: ['))).not.toContain('hunter2');
  });

  test('locates a key through lists, aliases and later documents', () => {
    const [, second] = parseYaml('a: 1\n---\nshared: &s\n  deep: 1\nlist:\n  - x\n  - to: *s\n', 'in.yaml').documents;
    expect(second.locate(['list', 1, 'to', 'deep']).line).toBe(4);
    expect(second.locate(['list', 1, 'missing']).line).toBe(7);
  });

  test.each([
    ['nesting', `${'['.repeat(MAX_NESTING + 5)}${']'.repeat(MAX_NESTING + 5)}`],
    [
      'an alias bomb',
      `a0: &a0 [x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
    ],
    ['aliases of long text', `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(1000)}]`],
    ['an alias inside itself', 'a: &a [*a]'],
  ])('refuses %s past the limit', (_, text) => {
    expect(faults(text)).toMatchObject([{ code: 'input-too-large' }]);
  });
});

describe('writing', () => {
  test('any JSON value is read back as itself', () => {
    fc.assert(
      fc.property(jsonMap, (value) => sameJson(read(toYaml({ value })).value, value)),
      { ...SEEDED, numRuns: 1000 },
    );
  });

  test('is readable: identity first, text in blocks, quotes only where they may matter', () => {
    const value = {
      spec: { z: 'on', script: 'one\n\ntwo\n', list: [{ b: null, a: {} }, []] },
      metadata: { name: 'x' },
      kind: 'K',
    };
    expect(toYaml(value)).toBe(
      'kind: K\nmetadata:\n  name: x\nspec:\n  list:\n    - a: {}\n      b: null\n    - []\n  script: |\n    one\n\n    two\n  z: "on"\n',
    );
  });
});
