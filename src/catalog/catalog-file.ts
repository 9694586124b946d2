import { builtInCatalog } from './built-in';
import { CATALOG_FORMAT_VERSION, CatalogData } from './types';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { isMap } from '../core/json';
import { readText } from '../core/text-file';

/** Reads a catalog that the importer wrote. */
export function readCatalogFile(file: string): CatalogData {
  const refuse = (message: string, next: string) =>
    new DiagnosticError({ code: 'invalid-catalog', file, message, next });
  const text = readText(file);
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw refuse(`the catalog is not JSON: ${messageOf(error)}`, 'Import it again.');
  }
  if (isMap(data) && Number(data.formatVersion) > CATALOG_FORMAT_VERSION) {
    throw refuse(`the catalog has the newer format ${data.formatVersion}`, 'Upgrade cdk8s-cozystack.');
  }
  const parts = ['platform', 'installer', 'sources', 'kinds', 'schemas'];
  if (!isMap(data) || data.formatVersion !== CATALOG_FORMAT_VERSION || !parts.every((part) => isMap(data[part]))) {
    throw refuse('the file is not a catalog', 'Import it again.');
  }
  return data as unknown as CatalogData;
}

/** The catalog that a user names: a built-in release, or a `.json` file. */
export function loadCatalog(versionOrFile?: string): CatalogData {
  return versionOrFile?.endsWith('.json') ? readCatalogFile(versionOrFile) : builtInCatalog(versionOrFile);
}
