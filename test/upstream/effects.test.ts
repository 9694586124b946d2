/**
 * Derives the effects of some kinds again from upstream's charts. It needs a whole checkout:
 * `COZYSTACK_CHECKOUT=../cozystack npm run test:upstream`.
 */
import { builtInEffects } from '../../src/catalog/built-in';
import { importCatalog } from '../../src/catalog/importer/import-catalog';
import { chartsBelow } from '../../src/probe/charts';
import { deriveEffects } from '../../src/probe/derive-effects';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
const { version, kinds, sources } = importCatalog(CHECKOUT);
const all = Object.values(kinds);

// Between them they have counts, lists, maps, conditions, a nested release, a lookup and a hook's repair.
test.each(['HTTPCache', 'Kafka', 'MongoDB', 'Qdrant', 'VMDisk', 'VMInstance'])(
  'the stored effects of %s are those that its chart has',
  async (kind) => {
    const derivation = await deriveEffects(all, chartsBelow(CHECKOUT, sources, all), { only: [kind] });
    expect(derivation).toEqual({ effects: { [kind]: builtInEffects(version)?.[kind] }, obstacles: {} });
  },
  300_000,
);
