import fc from 'fast-check';

/** Property tests use one seed, so that a failure in CI can be repeated. */
export const SEEDED = { seed: 20261225 };

const TRAPS = [
  ...[
    'on',
    'off',
    'yes',
    'No',
    'y',
    'N',
    '~',
    'null',
    'NULL',
    'true',
    '',
    ' ',
    '=',
    '<<',
    '-',
    '---',
    '...',
    '?',
    '*a',
    '&a',
    '!t',
  ],
  ...[
    '1e3',
    '1e1_0',
    '0o755',
    '0755',
    '089',
    '0x1F',
    '0X1F',
    '0B101',
    '0b-1',
    '1_000',
    '12:30',
    '1.10',
    '.5',
    '+.inf',
    '.NaN',
    '2024-01-01',
  ],
  ...[
    'a: b',
    'a #b',
    '# c',
    '{{ x }}',
    '${HOME}',
    'a,b',
    '[a]',
    '|',
    '>',
    '"',
    "'",
    '\\',
    '%',
    '@',
    '`',
    '__proto__',
    'constructor',
  ],
  ...[
    '\n',
    '\r\n',
    '\t',
    '\tx\n',
    'a\n',
    'a\nb',
    'a\n\n',
    '\u0000',
    '\u007f',
    '\u0085',
    '\u00a0',
    '\u2028',
    '\u2029',
    '\ufeff',
    '\uffff',
    '名前',
    '🚀',
  ],
];

/** Text that YAML parsers disagree about, alone and run together, and any other text. */
export const trickyText = fc.oneof(
  fc.constantFrom(...TRAPS),
  fc.array(fc.constantFrom(...TRAPS), { maxLength: 4 }).map((parts) => parts.join('')),
  fc.string({ unit: fc.constantFrom(...'0123456789+-._eExXoObB:') }),
  fc.string({ unit: 'grapheme' }),
  fc.string({ minLength: 200, maxLength: 1200 }),
);

const number = fc
  .oneof(fc.maxSafeInteger(), fc.double({ noNaN: true, noDefaultInfinity: true }))
  .map((each) => each || 0);

/** Any JSON map. */
export const jsonMap = fc.letrec<{ value: unknown; map: Record<string, unknown> }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    trickyText,
    number,
    fc.boolean(),
    fc.constant(null),
    fc.array(tie('value'), { maxLength: 4 }),
    tie('map'),
  ),
  map: fc.array(fc.tuple(trickyText, tie('value')), { maxLength: 5 }).map(Object.fromEntries),
})).map;
