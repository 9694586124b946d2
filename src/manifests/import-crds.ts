import { EffectOptions } from './import-effects';
import { builtInCrds, lenderOfCrds } from '../catalog/crds';
import { isCheckout } from '../catalog/importer/import-catalog';
import { CatalogData } from '../catalog/types';
import { Diagnostic } from '../core/diagnostic';
import { sameJson } from '../core/json';
import { deriveCrds } from '../probe/derive-crds';

/** What an imported catalog keeps of a checkout's CRDs: nothing, where they are those of its built-in release. */
export async function importedCrds(
  source: string,
  catalog: CatalogData,
  options: EffectOptions,
): Promise<{ members?: Pick<CatalogData, 'packageCrds'>; warnings: Diagnostic[] }> {
  if (options.effects === false || !isCheckout(source)) return { warnings: [] };
  const lender = lenderOfCrds(catalog);
  const { facts, obstacle } = await deriveCrds(source, catalog.sources, builtInCrds(lender ?? catalog.version));
  if (facts) {
    const isBuiltIn = !lender && sameJson(facts, { ...builtInCrds(catalog.version) });
    return { members: isBuiltIn ? undefined : { packageCrds: facts }, warnings: [] };
  }
  const warning: Diagnostic = {
    code: 'crds-not-derived',
    file: source,
    message: `the CRDs of the checkout's packages were not read, so objects are checked against those of Cozystack ${lender}: ${obstacle}`,
    next: 'Import a whole checkout with Helm installed, or pass --no-effects.',
  };
  return { warnings: lender ? [warning] : [] };
}
