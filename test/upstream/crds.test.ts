/** Reads the CRDs again from upstream's charts: `COZYSTACK_CHECKOUT=../cozystack npm run test:upstream`. */
import { builtInCrds } from '../../src/catalog/crds';
import { importCatalog } from '../../src/catalog/importer/import-catalog';
import { deriveCrds } from '../../src/probe/derive-crds';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');

test('the stored CRDs are those that the charts install', async () => {
  const { version, sources } = importCatalog(CHECKOUT);
  expect(await deriveCrds(CHECKOUT, sources)).toEqual({ facts: { ...builtInCrds(version) } });
}, 300_000);
