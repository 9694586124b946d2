/**
 * Derives the effects of some kinds again from upstream's charts. It needs a whole checkout:
 * `COZYSTACK_CHECKOUT=../cozystack npm run test:upstream`.
 */
import { builtInEffects } from '../../src/catalog/built-in';
import { importCatalog } from '../../src/catalog/importer/import-catalog';
import { fingerprintOf } from '../../src/probe/chart-fingerprint';
import { chartsBelow } from '../../src/probe/charts';
import { deriveEffects, nestedCharts } from '../../src/probe/derive-effects';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
const { version, kinds, sources } = importCatalog(CHECKOUT);
const all = Object.values(kinds);

// Between them they have counts, lists, maps, conditions, a nested release, a lookup and a hook's repair.
test.each(['HTTPCache', 'Kafka', 'MongoDB', 'Qdrant', 'VMDisk', 'VMInstance'])(
  'the stored effects of %s are those that its chart has',
  async (kind) => {
    const derivation = await deriveEffects(all, chartsBelow(CHECKOUT, sources, all), { only: [kind] });
    expect([derivation.effects, derivation.obstacles]).toEqual([{ [kind]: builtInEffects(version)?.[kind] }, {}]);
  },
  300_000,
);

test('the stored fingerprints are those of the charts', () => {
  const findChart = chartsBelow(CHECKOUT, sources, all);
  for (const kind of all) {
    const fingerprint = fingerprintOf(kind, findChart(kind.chartRef.name) ?? new Map(), nestedCharts(all, findChart));
    expect([kind.kind, builtInEffects(version)?.[kind.kind].chartFingerprint]).toEqual([kind.kind, fingerprint]);
  }
});
