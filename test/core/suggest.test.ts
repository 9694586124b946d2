import { didYouMean, nearest, shortlist } from '../../src/core/suggest';
import { findingsIn } from '../support/cli';
import { application, packageSource, pkg, platformPackage } from '../support/objects';

const MANY = Array.from({ length: 5000 }, (_, n) => `acme.service-${n}`);

describe('a shortlist', () => {
  test('of few names holds them all, in their order', () => {
    expect(shortlist('x', new Set(['b', 'a']))).toEqual(['b', 'a']);
  });

  test.each([
    ['near its start', 'acne.service-1234'],
    ['in its middle', 'acme.servce-1234'],
    ['at its end', 'acme.service-1234x'],
    ['in its case', 'ACME.Service-1234'],
    ['that drops the prefix', 'service-1234'],
  ])('of thousands is short, and holds the name with a slip %s', (_, typed) => {
    expect(shortlist(typed, MANY).length).toBeLessThanOrEqual(32);
    expect(nearest(typed, shortlist(typed, MANY))).toBe('acme.service-1234');
  });

  test.each(['!', '~'])('is never printed as if it were every name, even for %s, which sorts beyond them', (typed) => {
    expect(didYouMean(typed, shortlist(typed, MANY))).toBe('Remove it.');
  });
});

test('a misspelt dependency among hundreds of packages gets its suggestion', async () => {
  const names = MANY.slice(0, 250);
  const app = [packageSource('acme.app', { dependsOn: ['acme.servce-123'] }), pkg('acme.app')];
  expect(await findingsIn([platformPackage(), ...names.map((name) => packageSource(name)), ...app])).toMatchObject([
    { code: 'missing-dependency', next: expect.stringContaining('Did you mean acme.service-123?') },
  ]);
});

test('a misspelt disk among hundreds gets its suggestion', async () => {
  const disks = Array.from({ length: 250 }, (_, n) => application('VMDisk', `volume-${n}`, { source: { upload: {} } }));
  const machine = application('VMInstance', 'vm', { disks: [{ name: 'volme-123' }] });
  expect(await findingsIn([...disks, machine])).toMatchObject([{ next: 'Did you mean volume-123?' }]);
});
