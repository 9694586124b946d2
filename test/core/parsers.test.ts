import { BlockList } from 'node:net';
import fc from 'fast-check';
import { overlaps, parseAddress, parseRange } from '../../src/core/address-range';
import { formatDuration, parseDuration } from '../../src/core/duration';
import { parseQuantity } from '../../src/core/quantity';
import { parseEndpoint } from '../../src/model/platform/endpoint';
import { parseSourceRef } from '../../src/model/platform/source-ref';
import { SEEDED } from '../support/arbitraries';

const RUNS = { ...SEEDED, numRuns: 3000 };
const noise = (alphabet: string) =>
  fc.oneof(fc.string({ unit: fc.constantFrom(...alphabet) }), fc.string({ unit: 'binary' }));

describe('quantities', () => {
  test.each([
    ['1Gi', '1024Mi'],
    ['500m', 0.5],
    ['1e3', '1k'],
    ['1E', '1e18'],
    ['.5Ki', 512],
    ['+2.', '2'],
    ['0.1n', '1n'],
  ])('%s equals %s', (a, b) => {
    expect(parseQuantity(a)).toBeDefined();
    expect(parseQuantity(a)).toBe(parseQuantity(b));
  });

  test.each(['10GB', '1K', '1ki', '', '.', 'Gi', '1 Gi', '1e', '1e99999999', true, null])('%p is none', (text) => {
    expect(parseQuantity(text)).toBeUndefined();
  });

  test('a suffix multiplies exactly, however large the number', () => {
    const factors: Record<string, bigint> = {
      m: 10n ** 6n,
      k: 10n ** 12n,
      Ki: 1024n * 10n ** 9n,
      Ei: 2n ** 60n * 10n ** 9n,
    };
    fc.assert(
      fc.property(
        fc.bigInt(),
        fc.constantFrom(...Object.keys(factors)),
        (amount, suffix) => parseQuantity(`${amount}${suffix}`) === amount * factors[suffix],
      ),
      RUNS,
    );
  });

  test('noise is a quantity only in the grammar of Kubernetes', () => {
    const grammar = /^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?\d{1,3})?$/;
    fc.assert(
      fc.property(noise('019.+-eEKMGim'), (text) => (parseQuantity(text) !== undefined) === grammar.test(text)),
      RUNS,
    );
  });
});

describe('durations', () => {
  test.each([
    ['5m', '5m0s'],
    ['90s', '1m30s'],
    ['1h', '1h0m0s'],
    ['1.5h', '1h30m0s'],
    ['1500ms', '1.5s'],
    ['250ms', '250ms'],
  ])('Go prints %s as %s', (text, printed) => {
    expect(formatDuration(parseDuration(text) as number)).toBe(printed);
  });

  test.each(['', '5', '1d', 'm', '5m ', '5m-3s', '9999999h'])('%p is none', (text) => {
    expect(parseDuration(text)).toBeUndefined();
  });

  test('printing and parsing are inverses', () => {
    fc.assert(
      fc.property(
        fc.nat(),
        (milliseconds) => Math.round(parseDuration(formatDuration(milliseconds)) as number) === milliseconds,
      ),
      RUNS,
    );
  });

  test('noise is either refused or finite', () => {
    fc.assert(
      fc.property(noise('019.+-hmsun'), (text) => Number.isFinite(parseDuration(text) ?? 0)),
      RUNS,
    );
  });
});

describe('address ranges', () => {
  test.each(['10.0.0.0', '10.0.0.0/33', '10.0.0.0/08', '10.0.0.256/8', '010.0.0.0/8', 'fd00::/8', ' 10.0.0.0/8'])(
    '%p is none',
    (text) => {
      expect(parseRange(text)).toBeUndefined();
    },
  );

  test("containment agrees with Node's own", () => {
    fc.assert(
      fc.property(fc.ipV4(), fc.nat(32), fc.ipV4(), (base, bits, other) => {
        const list = new BlockList();
        list.addSubnet(base, bits);
        const address = parseAddress(other) as number;
        return overlaps(parseRange(`${base}/${bits}`)!, { first: address, last: address }) === list.check(other);
      }),
      RUNS,
    );
  });

  test('noise is either refused or a range of addresses', () => {
    fc.assert(
      fc.property(noise('0125./'), (text) => {
        const { first, last } = parseRange(text) ?? { first: 0, last: 0 };
        return first >= 0 && first <= last && last < 2 ** 32;
      }),
      RUNS,
    );
  });
});

describe('source refs', () => {
  test('are trimmed and split at the first =, and the last duplicate wins', () => {
    expect(parseSourceRef(' tag = a ,, semver=>=1.0,tag=b', 'OCIRepository')).toEqual({
      ref: { tag: 'b', semver: '>=1.0' },
      objections: [],
    });
  });

  test.each(['tag', 'tag=', '=v1', 'digest=abc', 'branch=main', '__proto__=x'])('an OCI source refuses %p', (text) => {
    expect(parseSourceRef(text, 'OCIRepository').objections).toHaveLength(1);
  });

  test.each(['commit=abc12', 'commit=ghijklm', 'digest=sha256:ab'])('a Git source refuses %p', (text) => {
    expect(parseSourceRef(text, 'GitRepository').objections).toHaveLength(1);
  });

  test('nothing in noise is dropped without an objection', () => {
    const text = fc.array(fc.constantFrom('tag', 'branch', '=', ',', ' ', 'x', '\n')).map((parts) => parts.join(''));
    fc.assert(
      fc.property(text, (each) => {
        const { ref, objections } = parseSourceRef(each, 'GitRepository');
        return /[^,\s]/.test(each) === Object.keys(ref).length + objections.length > 0;
      }),
      RUNS,
    );
  });
});

describe('API server URLs', () => {
  test("keep a port that is the scheme's default", () => {
    expect(parseEndpoint('https://api.example.com:443/')).toMatchObject({ host: 'api.example.com', port: '443' });
  });

  test.each([
    'api.example.com:6443',
    'https://<IP>:6443',
    'https://a:0',
    'https://a:65536',
    'https://u:p@a',
    'https://[zz]',
  ])('%p is none', (text) => {
    expect(parseEndpoint(text)).toBeUndefined();
  });
});
