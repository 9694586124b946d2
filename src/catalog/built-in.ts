import v1_5_4 from './data/v1.5.4.json';
import v1_6_2 from './data/v1.6.2.json';
import { CatalogData } from './types';
import { DiagnosticError } from '../core/diagnostic';
import { didYouMean } from '../core/suggest';

/** The catalogs that ship with the library, oldest first. */
export const BUILT_IN_CATALOGS = [v1_5_4, v1_6_2] as unknown as readonly CatalogData[];

/**
 * The release that is used where none is chosen. It stays as it is when newer catalogs arrive: an update of this
 * library must not upgrade anyone's cluster.
 */
export const DEFAULT_VERSION = 'v1.6.2';

/** The built-in catalog of a release, if there is one. The leading `v` is optional. */
export function findBuiltInCatalog(version: string): CatalogData | undefined {
  return BUILT_IN_CATALOGS.find((catalog) => catalog.version === version || catalog.version === `v${version}`);
}

/** The built-in catalog of a release. */
export function builtInCatalog(version: string = DEFAULT_VERSION): CatalogData {
  const catalog = findBuiltInCatalog(version);
  if (catalog) return catalog;
  const versions = BUILT_IN_CATALOGS.map((known) => known.version);
  throw new DiagnosticError({
    code: 'invalid-catalog',
    message: `there is no catalog of Cozystack ${version}`,
    next: didYouMean(version, versions),
  });
}
