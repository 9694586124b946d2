import { KindEffects } from './effects';
import { CatalogData } from './types';
import { DiagnosticError } from '../core/diagnostic';
import { didYouMean } from '../core/suggest';

/* eslint-disable @typescript-eslint/no-require-imports -- a run reads only the release that it uses */
/** The catalogs that ship with the library, oldest first. Naming a file in a type makes the compiler copy it. */
const BUILT_IN_CATALOGS = new Map<string, () => unknown>([
  ['v1.5.4', () => require('./data/v1.5.4.json') as typeof import('./data/v1.5.4.json')],
  ['v1.6.2', () => require('./data/v1.6.2.json') as typeof import('./data/v1.6.2.json')],
]);

/** The effects of their kinds. They are files of their own, because most runs need none. */
const BUILT_IN_EFFECTS = new Map<string, () => unknown>([
  ['v1.5.4', () => require('./data/effects/v1.5.4.json') as typeof import('./data/effects/v1.5.4.json')],
  ['v1.6.2', () => require('./data/effects/v1.6.2.json') as typeof import('./data/effects/v1.6.2.json')],
]);
/* eslint-enable @typescript-eslint/no-require-imports */

/** The releases whose catalogs ship with the library, oldest first. */
export const BUILT_IN_VERSIONS: readonly string[] = [...BUILT_IN_CATALOGS.keys()];

/**
 * The release that is used where none is chosen. It stays as it is when newer catalogs arrive: an update of this
 * library must not upgrade anyone's cluster.
 */
export const DEFAULT_VERSION = 'v1.6.2';

/** The built-in catalog of a release, if there is one. The leading `v` is optional. */
export function findBuiltInCatalog(version: string): CatalogData | undefined {
  const read = BUILT_IN_CATALOGS.get(version) ?? BUILT_IN_CATALOGS.get(`v${version}`);
  return read?.() as CatalogData | undefined;
}

/** The effects of a built-in release, by kind. */
export function builtInEffects(version: string): Readonly<Record<string, KindEffects>> | undefined {
  return BUILT_IN_EFFECTS.get(version)?.() as Record<string, KindEffects> | undefined;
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
