import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { KindEffects } from '../../src/catalog/effects';
import { CatalogData } from '../../src/catalog/types';
import { formatEffects } from '../../src/probe/effects-file';
import { CATALOG_DATA } from '../generators/built-in-releases';

/** The file of a built-in release's catalog. */
export const catalogFile = (version: string) => path.join(CATALOG_DATA, `${version}.json`);

/** The file of its effects. */
export const effectsFile = (version: string) => path.join(CATALOG_DATA, 'effects', `${version}.json`);

/** Writes a built-in catalog. */
export function writeCatalog(catalog: CatalogData): void {
  writeFileSync(catalogFile(catalog.version), `${JSON.stringify(catalog, undefined, 1)}\n`);
}

/** Writes the effects of a built-in release. */
export function writeEffects(version: string, effects: Readonly<Record<string, KindEffects>>): void {
  writeFileSync(effectsFile(version), formatEffects(effects));
}
