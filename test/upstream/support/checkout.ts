import { artifactName } from '../../../src/catalog/conventions';
import { importCatalog } from '../../../src/catalog/importer/import-catalog';

/** The checkout of Cozystack that the tests compare with. */
export const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');

/** The facts of that checkout. */
export const catalog = importCatalog(CHECKOUT);

const chartFolders = new Map(
  Object.entries(catalog.sources).flatMap(([name, { spec }]) =>
    (spec.variants ?? []).flatMap((variant) =>
      (variant.components ?? []).map((each) => [artifactName(name, variant.name, each.name), each.path] as const),
    ),
  ),
);

/** The folder under `packages` of the chart that a HelmRelease's `chartRef` names. */
export function chartOf(artifact: string): string {
  const folder = chartFolders.get(artifact);
  if (!folder) throw new Error(`the checkout has no chart for ${artifact}`);
  return folder;
}
