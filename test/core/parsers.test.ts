import { BlockList } from 'node:net';
import fc from 'fast-check';
import { overlaps, parseAddress, parseRange } from '../../src/core/address-range';
import { formatDuration, parseDuration } from '../../src/core/duration';
import { parseQuantity } from '../../src/core/quantity';
import { parseEndpoint } from '../../src/cozystack/platform/endpoint';
import { parseSourceRef } from '../../src/cozystack/platform/source-ref';
import { SEEDED } from '../support/arbitraries';

const RUNS = { ...SEEDED, numRuns: 3000 };

/** Text that is well-formed, the same with one piece changed, and any other. Chance alone hardly ever gives the first two. */
function noise(alphabet: string, wellFormed: fc.Arbitrary<string>): fc.Arbitrary<string> {
  const piece = fc.string({ unit: fc.constantFrom(...alphabet), maxLength: 2 });
  const damaged = fc.tuple(wellFormed, fc.nat(), fc.nat(1), piece).map(([text, place, cut, added]) => {
    const at = place % (text.length + 1);
    return text.slice(0, at) + added + text.slice(at + cut);
  });
  return fc.oneof(
    wellFormed,
    damaged,
    fc.string({ unit: fc.constantFrom(...alphabet) }),
    fc.string({ unit: 'binary' }),
  );
}

/** Checks what a parser takes and what it refuses. Both must come up often, or the run would prove nothing. */
function expectOfNoise<T>(
  texts: fc.Arbitrary<string>,
  parse: (text: string) => T | undefined,
  holds: (text: string, parsed?: T) => boolean,
) {
  const samples = fc.sample(texts, RUNS);
  expect(samples.filter((text) => !holds(text, parse(text)))).toEqual([]);
  const taken = samples.filter((text) => parse(text) !== undefined).length;
  expect(Math.min(taken, samples.length - taken)).toBeGreaterThan(samples.length / 10);
}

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
    const texts = noise('019.+-eEKMGim \n', fc.stringMatching(grammar));
    expectOfNoise(texts, parseQuantity, (text, parsed) => (parsed !== undefined) === grammar.test(text));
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

  test('noise is a duration only in the grammar of Go', () => {
    const grammar = /^[+-]?(0|((\d+\.?\d*|\.\d+)(ns|us|µs|μs|ms|s|m|h))+)$/;
    const wellFormed = fc.stringMatching(/^[+-]?(\d{1,3}(\.\d)?(ns|us|µs|ms|s|m|h)){1,3}$/);
    // It takes seven digits to pass the longest duration.
    expectOfNoise(noise('019.+-hmsun \n', wellFormed), parseDuration, (text, parsed) =>
      parsed === undefined ? !grammar.test(text) || /\d{7}/.test(text) : grammar.test(text) && Number.isFinite(parsed),
    );
  });

  test.each([
    ['1h2m3s4ms5us', 3_723_004.005],
    ['-1.5m', -90_000],
    ['.5s2000000ns', 502],
    ['+0', 0],
  ])('%s is %d ms', (text, milliseconds) => {
    expect(parseDuration(text)).toBeCloseTo(milliseconds, 6);
  });
});

describe('address ranges', () => {
  test.each(['10.0.0.0', '10.0.0.0/33', '10.0.0.0/08', '10.0.0.256/8', '010.0.0.0/8', 'fd00::/8', ' 10.0.0.0/8'])(
    '%p is none',
    (text) => {
      expect(parseRange(text)).toBeUndefined();
    },
  );

  test("a range begins and ends where Node's own does, and overlaps nothing beside it", () => {
    const textOf = (address: number) => [24, 16, 8, 0].map((shift) => (address >>> shift) & 255).join('.');
    fc.assert(
      fc.property(fc.ipV4(), fc.nat(32), (base, bits) => {
        const list = new BlockList();
        list.addSubnet(base, bits);
        const range = parseRange(`${base}/${bits}`)!;
        const edges = [range.first - 1, range.first, parseAddress(base)!, range.last, range.last + 1];
        return edges
          .filter((address) => address >= 0 && address < 2 ** 32)
          .every((address) => overlaps(range, { first: address, last: address }) === list.check(textOf(address)));
      }),
      RUNS,
    );
  });

  test('noise is a range only in the grammar of Go', () => {
    const wellFormed = fc.tuple(fc.ipV4(), fc.nat(32)).map((parts) => parts.join('/'));
    expectOfNoise(noise('01259./ \n', wellFormed), parseRange, (text, parsed) => {
      const numbers = /^(\d+)\.(\d+)\.(\d+)\.(\d+)\/(\d+)$/.exec(text)?.slice(1);
      const isRange = numbers?.every(
        (each, index) => String(Number(each)) === each && Number(each) <= (index < 4 ? 255 : 32),
      );
      return isRange ? parsed!.last - parsed!.first + 1 === 2 ** (32 - Number(numbers![4])) : parsed === undefined;
    });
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

  test('each item of noise is either kept or objected to', () => {
    const wellFormed = fc.stringMatching(/^ ?tag ?=[a-c=]{1,3}(, ?(branch|tag)=[a-c ]{1,3})?,?$/);
    fc.assert(
      fc.property(noise('=, x\n', wellFormed), (text) => {
        const items = text.split(',').filter((item) => /\S/.test(item));
        const pairs = items.map((item) => /^\s*(tag|branch)\s*=\s*(\S.*?)\s*$/s.exec(item)?.slice(1));
        const { ref, objections } = parseSourceRef(text, 'GitRepository');
        expect(ref).toEqual(Object.fromEntries(pairs.filter((pair) => pair !== undefined)));
        expect(objections).toHaveLength(pairs.filter((pair) => !pair).length);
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
