/**
 * Rewrites a built-in catalog from a Cozystack checkout: `npm run import-catalog -- FOLDER`.
 * A folder that holds only upstream's data files keeps the templates' facts of the catalog that it replaces.
 */
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { importCatalog } from '../src/catalog/importer/import-catalog';

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('usage: npm run import-catalog -- FOLDER');

const file = path.join(__dirname, '../src/catalog/data', `${importCatalog(folder).version}.json`);
const base = existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : undefined;
const catalog = importCatalog(folder, { base });
if (!catalog.platform.bundles) {
  throw new Error(`the platform templates (digest ${catalog.platform.templatesDigest}) are not in KNOWN_TEMPLATES`);
}
writeFileSync(file, `${JSON.stringify(catalog, undefined, 1)}\n`);
