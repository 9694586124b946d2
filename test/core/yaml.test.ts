import fc from 'fast-check';
import { Alias } from 'yaml';
import { sameJson } from '../../src/core/json';
import { parseYaml, parseYamlValues } from '../../src/core/yaml-reader';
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

  test('takes an alias for the latest anchor of its name', () => {
    const text = (first: string, second: string) =>
      `a: &a {${first}: 1}\nb: &a {${second}: 1}\nc: {x: 2, <<: *a}\nd: &a {x: 1}`;
    expect([faults(text('x', 'z')).length, faults(text('z', 'x')).length]).toEqual([0, 1]);
  });

  test('reads thousands of merges without searching the document for each anchor', () => {
    const search = jest.spyOn(Alias.prototype, 'resolve').mockImplementation(() => {
      throw new Error('it takes time in the square of the size');
    });
    const { items } = read(`base: &base {a: 1}\nitems:\n${'- {<<: *base, b: 2}\n'.repeat(3000)}`);
    search.mockRestore();
    expect(items).toEqual(Array(3000).fill({ a: 1, b: 2 }));
  });

  test('refuses a placeholder that was not filled in, and keeps one in quotes', () => {
    expect(faults('a: 1\nb:\n  c: {{ hunter2 }}')).toMatchObject([
      {
        code: 'invalid-yaml',
        line: 3,
        message: 'b.c has a map as a key, which is how YAML reads an unfilled placeholder {{ ... }}',
      },
    ]);
    expect(read('a: "{{ x }}"\n"[object Object]": 1')).toEqual({ a: '{{ x }}', '[object Object]': 1 });
  });

  test.each([
    '9007199254740993',
    '-9007199254740993',
    '0xFFFFFFFFFFFFFFFF',
    '09007199254740993',
    '123456789012345678901234567890',
    '.inf',
    '.nan',
  ])('refuses %s rather than change it', (word) => {
    expect(faults(`a: 1\nb:\n  c: ${word}`)).toMatchObject([
      {
        code: 'unsafe-number',
        line: 3,
        message: 'b.c is a number that cozy8s cannot represent exactly, such as .inf or an integer beyond 2^53',
      },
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
    const found = faults('password: hunter2\n  oops: [');
    expect(found).toMatchObject([{ code: 'invalid-yaml', line: 2 }]);
    expect(JSON.stringify(found)).not.toContain('hunter2');
  });

  test('locates a key through lists, aliases and later documents', () => {
    const [, second] = parseYaml('a: 1\n---\nshared: &s\n  deep: 1\nlist:\n  - x\n  - to: *s\n', 'in.yaml').documents;
    expect(second.locate(['list', 1, 'to', 'deep']).line).toBe(4);
    expect(second.locate(['list', 1, 'missing']).line).toBe(7);
  });

  const nested = (levels: number, inner = '') => `${'['.repeat(levels)}${inner}${']'.repeat(levels)}`;
  const repeated = (times: number) => `a: &a ${'x'.repeat(100_000)}\nb: [${'*a,'.repeat(times)}]`;

  test('takes nesting and aliases up to the limits that the docs state', () => {
    expect(JSON.stringify(read(nested(200, '1')))).toBe(nested(200, '1'));
    expect(read(repeated(160)).b).toHaveLength(160);
  });

  test.each([
    ['nesting', nested(201, '1')],
    ['nesting through an alias', `a: &a ${nested(150)}\nb: ${nested(150, '*a')}`],
    ['aliases that several documents share out', Array(3).fill(repeated(100)).join('\n---\n')],
    [
      'an alias bomb',
      `a0: &a0 [x]\n${Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')}`,
    ],
    ['aliases of long text', repeated(200)],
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
