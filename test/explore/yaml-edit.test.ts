import fc from 'fast-check';
import { stringify } from 'yaml';
import { editDocument, withoutContent, YamlEdit } from '../../src/core/yaml-edit';
import { SEEDED } from '../support/arbitraries';

const path = ['a', 'list'];
const append: YamlEdit = { path, append: ['x'] };
const removeAt = (...indexes: number[]): YamlEdit => ({ path, removeAt: indexes });

const CASES: [about: string, before: string, edit: YamlEdit, after: string][] = [
  [
    'a block list',
    'a:\n  list:\n    - p # why\n  # next\n  b: 1\n',
    append,
    'a:\n  list:\n    - p # why\n    - x\n  # next\n  b: 1\n',
  ],
  ['a flush list, in its quotes', "a:\n  list:\n  -   'p'\n", append, "a:\n  list:\n  -   'p'\n  -   'x'\n"],
  ['a file with no last line end', 'a:\n  list:\n  - p', append, 'a:\n  list:\n  - p\n  - x'],
  ['a flow list', 'a:\n  list: [ p, q ] # c\n', append, 'a:\n  list: [ p, q, x ] # c\n'],
  ['an empty flow list', 'a: {list: []}\n', append, 'a: {list: [x]}\n'],
  ['a tall flow list', 'a:\n  list: [\n    p # c\n  ]\n', append, 'a:\n  list: [\n    p, # c\n    x\n  ]\n'],
  [
    'a tall flow list with a last comma',
    'a:\n  list: [\n    p, # c\n  ]\n',
    append,
    'a:\n  list: [\n    p, # c\n    x,\n  ]\n',
  ],
  ['a key with nothing after it', 'a:\n  list: # none\n  b: 1\n', append, 'a:\n  list: # none\n    - x\n  b: 1\n'],
  ['a null map', 'a: ~ # none\nb: 1\n', append, 'a: # none\n  list:\n    - x\nb: 1\n'],
  ['a null in a flow map', '{a: null, b: 1}', append, '{a: {list: [x]}, b: 1}'],
  [
    'a missing key, as wide as the rest',
    'a:\n    b: 1\n\n# end\n',
    append,
    'a:\n    b: 1\n    list:\n        - x\n\n# end\n',
  ],
  ['a missing key, flush as the rest', 'b:\n- 1\n', append, 'b:\n- 1\na:\n  list:\n  - x\n'],
  [
    'a missing key after a block of text',
    'a:\n  b: |\n    # t\nc: 1\n',
    append,
    'a:\n  b: |\n    # t\n  list:\n    - x\nc: 1\n',
  ],
  ['a missing key after an empty one', 'a:\n  b:\n# c\nd: 1\n', append, 'a:\n  b:\n  list:\n    - x\n# c\nd: 1\n'],
  ['an empty flow map', 'a: {}\n', append, 'a: {list: [x]}\n'],
  ['JSON', '{\n  "b": 1\n}\n', append, '{\n  "b": 1,\n  "a": {"list": ["x"]}\n}\n'],
  [
    'an alias, which is written out',
    'b: &l [p]\na:\n  list: *l\n',
    append,
    'b: &l [p]\na:\n  list:\n    - p\n    - x\n',
  ],
  ['a scalar', 'a: "p" # c\n', { path: ['a'], set: 'x' }, 'a: "x" # c\n'],
  [
    'a block item, with its own comment',
    'a:\n  list:\n  # all\n  - p # p\n  - q # q\n',
    removeAt(0),
    'a:\n  list:\n  # all\n  - q # q\n',
  ],
  ['the last block item', 'a:\n  list: # c\n  - p\n  b: 1\n', removeAt(0), 'a:\n  list: [] # c\n  b: 1\n'],
  ['the first flow item', 'a: {list: [p, q, r]}', removeAt(0), 'a: {list: [q, r]}'],
  ['the last flow items', 'a: {list: [ p, q, r ]}', removeAt(1, 2), 'a: {list: [ p ]}'],
  ['every flow item', 'a: {list: [p, q]}', removeAt(0, 1), 'a: {list: []}'],
  [
    'the last tall flow item',
    'a:\n  list: [\n    p, # p\n    q # q\n  ]\n',
    removeAt(1),
    'a:\n  list: [\n    p # p\n  ]\n',
  ],
];

describe.each(['\n', '\r\n'])('with the line end %j', (eol) => {
  test.each(eol === '\n' ? CASES : CASES.filter(([, text]) => text.includes('\n')))(
    'an edit changes nothing else around %s',
    (_, before, edit, after) => {
      expect(editDocument(before.replaceAll('\n', eol), edit)).toBe(after.replaceAll('\n', eol));
    },
  );
});

test.each([
  ['a list that an alias shares', 'a:\n  list: &l [p]\nb: *l\n'],
  ['a map that is an alias', 'b: &m {list: [p]}\na: *m\n'],
  ['a map that a merge key brings', 'b: &m {a: {c: 1}}\n<<: *m\n'],
])('an edit of %s is refused', (_, text) => {
  expect(editDocument(text, append)).toBeUndefined();
});

test('any list in any style takes an item, and gives it back', () => {
  const names = fc.uniqueArray(fc.stringMatching(/^[a-z][a-z.-]{0,30}$/), { minLength: 1, maxLength: 6 });
  const style = fc.record({
    indent: fc.integer({ min: 2, max: 6 }),
    indentSeq: fc.boolean(),
    flowCollectionPadding: fc.boolean(),
    lineWidth: fc.constantFrom(20, 80),
    collectionStyle: fc.constantFrom('block', 'flow'),
    defaultStringType: fc.constantFrom('PLAIN', 'QUOTE_SINGLE', 'QUOTE_DOUBLE'),
  });
  fc.assert(
    fc.property(names, style, fc.array(fc.nat(5)), (list, options, picks) => {
      const text = stringify({ a: { list, b: 1 } }, { ...options, version: '1.1' });
      expect(editDocument(editDocument(text, append) as string, removeAt(list.length))).toBe(text);
      const indexes = [...list.keys()].filter((index) => picks.includes(index));
      expect(editDocument(text, removeAt(...indexes))).toBeDefined();
    }),
    { ...SEEDED, numRuns: 300 },
  );
});

test('a removed document leaves the comments around it, and nothing else', () => {
  expect(withoutContent('---\na: 1 # c\n# inside\nb: |\n  # text\n\n')).toBe('');
  expect(withoutContent('# licence\na: 1\n# next\n')).toBe('# licence\n# next\n');
});
