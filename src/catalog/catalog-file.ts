import { builtInCatalog, findBuiltInCatalog } from './built-in';
import { ApplicationKind, CATALOG_FORMAT_VERSION, CatalogData } from './types';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { isMap, own, sameJson, valueAt } from '../core/json';
import { LEAVES_FOLDER } from '../core/file-tree';
import { readText } from '../core/text-file';

/** A catalog that is a built-in one with further kinds. It names that one, and so gets its later corrections. */
interface CatalogExtension {
  readonly formatVersion: number;
  readonly extends: string;
  readonly kinds: CatalogData['kinds'];
}

/** Reads a catalog that the importer wrote. */
export function readCatalogFile(file: string): CatalogData {
  return parseCatalog(readText(file), file);
}

/** Reads the text of a catalog. */
export function parseCatalog(text: string, file?: string): CatalogData {
  const refuse = (message: string, next = 'Write the catalog again with cozy8s import.') =>
    new DiagnosticError({ code: 'invalid-catalog', file, message, next });
  let data: unknown;
  try {
    data = JSON.parse(text);
  } catch (error) {
    throw refuse(`the catalog is not JSON: ${messageOf(error)}`);
  }
  if (isMap(data) && Number(data.formatVersion) > CATALOG_FORMAT_VERSION) {
    throw refuse(`the catalog has the newer format ${data.formatVersion}`, 'Upgrade cdk8s-cozystack.');
  }
  const release = valueAt(data, ['extends']);
  const parts = release === undefined ? ['platform', 'installer', 'sources', 'kinds', 'schemas'] : ['kinds'];
  if (!isMap(data) || data.formatVersion !== CATALOG_FORMAT_VERSION || !parts.every((part) => isMap(data[part]))) {
    throw refuse('the file is not a catalog');
  }
  const kinds = data.kinds as CatalogData['kinds'];
  const damaged = Object.keys(kinds).find((kind) => !isKind(kinds[kind], kind));
  if (damaged !== undefined) throw refuse(`the catalog's kind ${damaged} is damaged`);
  if (data.packageCrds !== undefined && !isCrdFacts(data.packageCrds)) throw refuse("the catalog's CRDs are damaged");
  const unsound = ['platform', 'installer'].find((part) => !isKeptChart(valueAt(data, [part, 'chart']) ?? {}));
  if (unsound !== undefined) throw refuse(`the catalog's ${unsound} chart is damaged`);
  if (release === undefined) return data as unknown as CatalogData;
  const base = findBuiltInCatalog(String(release));
  if (!base)
    throw refuse(`the catalog extends Cozystack ${release}, which is not built in`, 'Upgrade cdk8s-cozystack.');
  return { ...base, kinds: { ...base.kinds, ...kinds } };
}

/** Its files are written to a folder for Helm, so no name may lead out of that. */
function isKeptChart(chart: unknown): boolean {
  const isFile = ([name, content]: [string, unknown]) =>
    !LEAVES_FOLDER.test(name) && typeof (isMap(content) ? content.base64 : content) === 'string';
  return isMap(chart) && Object.entries(chart).every(isFile);
}

function isKind(value: unknown, kind: string): value is ApplicationKind {
  const isText = (...path: string[]) => typeof valueAt(value, path) === 'string';
  const hasChart = isText('chartRef', 'kind') && isText('chartRef', 'name');
  const effects = valueAt(value, ['effects']);
  const hasLists = ['changes', 'harmless', 'unescaped'].every((key) => Array.isArray(valueAt(effects, [key])));
  if (effects !== undefined && !(hasLists && isMap(valueAt(effects, ['inherits'])))) return false;
  const workloads = valueAt(effects, ['workloads']) ?? [];
  if (!Array.isArray(workloads) || !workloads.every((each) => isMap(valueAt(each, ['figures'])))) return false;
  if (valueAt(value, ['unverified']) !== undefined && !Array.isArray(valueAt(value, ['unverified', 'outputs'])))
    return false;
  return valueAt(value, ['kind']) === kind && isText('prefix') && hasChart && isMap(valueAt(value, ['schema']));
}

function isCrdFacts(value: unknown): boolean {
  const [kinds, schemas] = [valueAt(value, ['kinds']), valueAt(value, ['schemas'])];
  const hasLists = (kind: unknown) => ['versions', 'components'].every((key) => Array.isArray(valueAt(kind, [key])));
  const hasSchemas = ['roots', 'parts'].every((key) => isMap(valueAt(schemas, [key])));
  return hasSchemas && isMap(kinds) && Object.values(kinds).every(hasLists);
}

/** A catalog without its kinds and without its charts, for which their fingerprints stand. */
function releaseFacts({ platform, installer, ...rest }: CatalogData): object {
  const [ofPlatform, ofInstaller] = [platform, installer].map(({ chart: _chart, ...facts }) => facts);
  return { ...rest, platform: ofPlatform, installer: ofInstaller, kinds: {} };
}

/** What is stored of a catalog: only its own kinds, where all else is a built-in release's. */
export function storedCatalog(catalog: CatalogData): CatalogData | CatalogExtension {
  const base = findBuiltInCatalog(catalog.version);
  const keepsAll = base && Object.keys(base.kinds).every((kind) => own(catalog.kinds, kind));
  if (!keepsAll || !sameJson(releaseFacts(base), releaseFacts(catalog))) return catalog;
  const added = Object.entries(catalog.kinds).filter(([kind, facts]) => !sameJson(facts, own(base.kinds, kind)));
  return { formatVersion: CATALOG_FORMAT_VERSION, extends: base.version, kinds: Object.fromEntries(added) };
}

/** The catalog that a user names: a built-in release, or a `.json` file. */
export function loadCatalog(versionOrFile?: string): CatalogData {
  return versionOrFile?.toLowerCase().endsWith('.json')
    ? readCatalogFile(versionOrFile)
    : builtInCatalog(versionOrFile);
}
