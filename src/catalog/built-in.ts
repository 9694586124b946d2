import { KindEffects } from './effects';
import { BUILT_IN_RELEASES } from './releases';
import { CatalogData } from './types';
import { DiagnosticError } from '../core/diagnostic';
import { didYouMean } from '../core/suggest';

/** The releases whose catalogs ship with the library, oldest first. */
export const BUILT_IN_VERSIONS: readonly string[] = [...BUILT_IN_RELEASES.keys()];

/**
 * The release that is used where none is chosen. It stays as it is when newer catalogs arrive: an update of this
 * library must not upgrade anyone's cluster.
 */
export const DEFAULT_VERSION = 'v1.6.2';

/** The built-in catalog of a release, if there is one. The leading `v` is optional. */
export function findBuiltInCatalog(version: string): CatalogData | undefined {
  const release = BUILT_IN_RELEASES.get(version) ?? BUILT_IN_RELEASES.get(`v${version}`);
  return release?.catalog() as CatalogData | undefined;
}

/** The effects of a built-in release, by kind. */
export function builtInEffects(version: string): Readonly<Record<string, KindEffects>> | undefined {
  return BUILT_IN_RELEASES.get(version)?.effects() as Record<string, KindEffects> | undefined;
}

/** The built-in catalog of a release. */
export function builtInCatalog(version: string = DEFAULT_VERSION): CatalogData {
  const catalog = findBuiltInCatalog(version);
  if (catalog) return catalog;
  throw new DiagnosticError({
    code: 'invalid-catalog',
    message: `there is no catalog of Cozystack ${version}`,
    next: didYouMean(version, BUILT_IN_VERSIONS),
  });
}
