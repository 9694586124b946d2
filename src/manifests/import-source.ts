import { readdirSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { releaseOfArtifact, withArtifactAsCheckout } from './import-artifact';
import { importedCrds } from './import-crds';
import { EffectOptions, withEffects } from './import-effects';
import { Input, isManifestFile, parseManifests, SourcedManifest } from './read';
import { ValueComments } from '../codegen/imported-classes';
import { importedFiles, Language } from '../codegen/imported-module';
import { PLATFORM_CHART } from '../catalog/importer/bundles';
import { importCatalog, INSTALLER_CHART, isCheckout, kindsOf } from '../catalog/importer/import-catalog';
import { knowsPlatformChart } from '../catalog/kept-charts';
import { CatalogData, SourceFacts } from '../catalog/types';
import { Diagnostic, DiagnosticError, Finding, hasErrors, messageOf } from '../core/diagnostic';
import { mapAt, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, isType, Manifest } from '../core/manifest';
import { Files } from '../core/output-folder';
import { fileLabel, readText, STDIN } from '../core/text-file';
import { TENANT_KIND } from '../cozystack/applications';
import { definitionFindings } from '../model/rules/definitions';
import { checkShape } from '../model/shape';
import { valuesSchema } from '../render/components/values-schema';

/** What an import writes, and what it has to say. */
export interface Import {
  readonly files: Files;
  /** The kinds that got a class. */
  readonly kinds: readonly string[];
  readonly warnings: readonly Diagnostic[];
}

/** How to import a source. */
export interface SourceOptions extends EffectOptions {
  /** The version of a release. By default, the tag of the operator image that it pins. */
  readonly releaseVersion?: string;
  /** The language of the classes. By default, TypeScript. */
  readonly language?: Language;
}

const RENDER_FIRST = 'Render the chart first: helm template CHART | cozy8s import - -o FOLDER.';

/**
 * Reads a Cozystack checkout, or else the ApplicationDefinitions in a folder, a file or standard input.
 * @param base the catalog that definitions are added to
 */
export async function importSource(source: string, base: CatalogData, options: SourceOptions = {}): Promise<Import> {
  const { catalog, added, sources, warnings } = isCheckout(source)
    ? ofCheckout(source, base, options.releaseVersion)
    : ofDefinitions(source, base);
  const probed = await withEffects(added, sources, source, options);
  const crds = await importedCrds(source, catalog, options);
  const kinds = Object.values(probed.kinds).filter(({ kind }) => kind !== TENANT_KIND);
  const classes = { language: options.language, comments: isCheckout(source) ? valueComments(source) : undefined };
  return {
    files: importedFiles({ ...catalog, ...crds.members, kinds: { ...catalog.kinds, ...probed.kinds } }, kinds, classes),
    kinds: kinds.map(({ kind }) => kind),
    warnings: [...warnings, ...probed.warnings, ...crds.warnings],
  };
}

/**
 * Reads a release's package artifact from its registry.
 * @param base the catalog that lends what only a checkout has: the CRDs of the operator and of its Flux
 */
export function importArtifact(url: string, base: CatalogData, options: SourceOptions = {}): Promise<Import> {
  return withArtifactAsCheckout(url, async (folder) => {
    const releaseVersion = options.releaseVersion ?? releaseOfArtifact(url);
    const { warnings, ...imported } = await importSource(folder, base, { ...options, releaseVersion });
    const borrowed: Diagnostic = {
      code: 'borrowed-crds',
      message: `a package artifact lacks the CRDs of Cozystack's operator and of Flux, so the catalog has those of Cozystack ${base.version}`,
      next: 'The operator installs its own when it starts. If check refuses a field that is new in this release, import a checkout.',
    };
    return { ...imported, warnings: [...warnings, borrowed].map((warning) => ({ ...warning, file: url })) };
  });
}

function ofCheckout(folder: string, base: CatalogData, version?: string) {
  // The base lends the schemas of missing CRDs. What its platform chart does says nothing about this one's.
  const lender = { ...base, platform: { ...base.platform, templatesDigest: '', bundles: undefined }, stock: undefined };
  const catalog = importCatalog(folder, { version, keepDescriptions: true, keepCharts: true, base: lender });
  const warning: Diagnostic = {
    code: 'unknown-platform-chart',
    file: folder,
    message:
      'expanded mode does not support this platform chart, because the checkout lacks its templates or its Chart.yaml',
    next: "Use this catalog in managed mode (--mode managed), where Cozystack's own chart creates the platform's objects.",
  };
  return {
    catalog,
    added: catalog.kinds,
    sources: catalog.sources,
    warnings: knowsPlatformChart(catalog) ? [] : [warning],
  };
}

function valueComments(checkout: string): ValueComments {
  const [platform, installer] = [PLATFORM_CHART, INSTALLER_CHART].map((chart) => {
    const values = Buffer.from(readText(path.join(checkout, chart, 'values.yaml')));
    return valuesSchema(new Map([['values.yaml', values]])).schema;
  });
  return { platform, installer };
}

function ofDefinitions(source: string, base: CatalogData) {
  const { objects, diagnostics } = readCandidates(source);
  const sound = new Map<Manifest, SourcedManifest>();
  const report = (findings: Iterable<Finding>, of?: SourcedManifest) => {
    for (const finding of findings)
      diagnostics.push({ ...finding, ...(of ?? sound.get(finding.object as Manifest))?.locate(finding.path ?? []) });
  };
  for (const object of objects.filter(({ manifest }) => isType(manifest, Kinds.ApplicationDefinition))) {
    const shape = checkShape(object.manifest, base);
    if (isTemplated(object.manifest)) {
      const message = `${describe(object.manifest)} contains Helm template actions ({{ ... }})`;
      report([{ code: 'templated-definition', message, next: RENDER_FIRST }], object);
    } else if (shape.sound) {
      // A key that this release's CRD lacks is the author's affair: the importing user cannot mend it.
      sound.set(shape.sound, object);
    } else {
      report(shape.findings, object);
    }
  }
  report(definitionFindings([...sound.keys()]));
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  if (sound.size === 0) {
    throw new DiagnosticError({
      code: 'nothing-to-import',
      file: fileLabel(source),
      message: 'this path is not a Cozystack checkout, and it holds no ApplicationDefinition',
      next: "Name a checkout's root, a folder of definitions, or a Helm chart.",
    });
  }
  const sources = objects.flatMap(({ manifest }) => {
    const spec = isType(manifest, Kinds.PackageSource) && checkShape(manifest, base).sound?.spec;
    return spec ? [[manifest.metadata.name, { spec } as SourceFacts] as const] : [];
  });
  const allSources = { ...base.sources, ...Object.fromEntries(sources) };
  const added = kindsOf([...sound.keys()], allSources, true);
  return { catalog: base, added, sources: allSources, warnings: diagnostics };
}

/** Some templates are valid YAML. The other parts of a definition have `{{ .name }}` of their own. */
function isTemplated(definition: Manifest): boolean {
  const { openAPISchema, ...names } = mapAt(definition, ['spec', 'application']);
  const facts = JSON.stringify([names, valueAt(definition, ['spec', 'release'])]);
  return facts.includes('{{') || /^\s*\{\{/.test(String(openAPISchema));
}

/** A repository is full of YAML that is no manifest, so only files that name one of the two kinds are parsed. */
function readCandidates(source: string): Input {
  const input: Input = { objects: [], diagnostics: [] };
  const names = (kind: string, text: string) =>
    new RegExp(`\\bkind["']?\\s*:\\s*["']?${kind}["']?\\s*(?:[,}#]|$)`, 'm').test(text);
  for (const file of filesOf(source)) {
    const text = readText(file);
    const defines = names(Kinds.ApplicationDefinition.kind, text);
    if (!defines && !names(Kinds.PackageSource.kind, text)) continue;
    const { objects, diagnostics } = parseManifests(text, fileLabel(file));
    input.objects.push(...objects);
    const isTemplate = text.includes('{{') && path.dirname(file).split(path.sep).includes('templates');
    for (const each of defines ? diagnostics : [])
      input.diagnostics.push(isTemplate ? { ...each, code: 'templated-definition', next: RENDER_FIRST } : each);
  }
  return input;
}

function filesOf(source: string): string[] {
  try {
    if (source === STDIN || !statSync(source).isDirectory()) return [source];
    return readdirSync(source, { withFileTypes: true })
      .filter(({ name }) => !name.startsWith('.') && name !== 'node_modules')
      .filter((entry) => entry.isDirectory() || isManifestFile(entry.name))
      .map(({ name }) => path.join(source, name))
      .sort()
      .flatMap(filesOf);
  } catch (error) {
    if (error instanceof DiagnosticError) throw error;
    const message = messageOf(error);
    throw new DiagnosticError({ code: 'unreadable-file', file: source, message, next: 'Check the path.' });
  }
}
