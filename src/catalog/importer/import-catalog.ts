import { PLATFORM_CHART, readBundles } from './bundles';
import { Checkout } from './checkout';
import { readCoreChart } from './core-charts';
import { readStock } from './stock';
import type { PackageSourceSpec } from '../../../imports/cozystack.io';
import { sortedBy } from '../../core/collections';
import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { compact, isMap, listAt, mapAt, mapValues, unlessEmpty, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, isType, manifest, Manifest } from '../../core/manifest';
import { Schema, schemaFromOpenApi } from '../../core/schema';
import { kindFromDefinition } from '../application-kind';
import { artifactName, DEFAULT_VARIANT, Labels } from '../conventions';
import { isMirrored } from '../kept-charts';
import { ApplicationKind, CATALOG_FORMAT_VERSION, CatalogData, PlatformFacts, SourceFacts } from '../types';

/** The folder of the installer chart. */
export const INSTALLER_CHART = 'packages/core/installer';
const OPERATOR_CRDS = 'internal/crdinstall/manifests';
const OTHER_CRDS = [
  'internal/fluxinstall/manifests',
  'packages/system/application-definition-crd/definition',
  'packages/system/backup-controller/definitions',
];

/** How to read a checkout. */
export interface ImportOptions {
  /** The catalog's name. By default, the tag of the operator image that the checkout pins. */
  readonly version?: string;
  /** Keep the descriptions in application schemas. The built-in catalogs have none. */
  readonly keepDescriptions?: boolean;
  /** Keep the platform and installer charts. The built-in catalogs have none. */
  readonly keepCharts?: boolean;
  /** Read the bundles although no built-in release has this platform chart: it is about to become one. */
  readonly mirrored?: boolean;
  /** Supplies what a partial checkout lacks: the templates' facts, and the schemas of missing CRDs. */
  readonly base?: CatalogData;
}

/** Whether a folder is laid out as the Cozystack repository. */
export function isCheckout(folder: string): boolean {
  return [INSTALLER_CHART, `${PLATFORM_CHART}/sources`].every((part) => new Checkout(folder).has(part));
}

/** Reads the facts of a Cozystack checkout. */
export function importCatalog(folder: string, options: ImportOptions = {}): CatalogData {
  const checkout = new Checkout(folder);
  const { base } = options;
  const installerDefaults = checkout.values(`${INSTALLER_CHART}/values.yaml`);
  const operatorTemplate = `${INSTALLER_CHART}/templates/cozystack-operator.yaml`;
  const installer = readCoreChart(checkout, INSTALLER_CHART);
  const sources = readSources(checkout);
  const crds = crdsIn(checkout, OPERATOR_CRDS);
  const image = String(valueAt(installerDefaults, ['cozystackOperator', 'image']));
  return {
    formatVersion: CATALOG_FORMAT_VERSION,
    version: options.version ?? /:([^:@/]+)(?:@|$)/.exec(image)?.[1] ?? 'unversioned',
    platform: readPlatform(checkout, options),
    installer: compact({
      templatesDigest: installer?.digest ?? base?.installer.templatesDigest,
      chart: options.keepCharts ? installer?.chart : undefined,
      defaults: installerDefaults,
      writesEmptyEnv: checkout.has(operatorTemplate)
        ? checkout.text(operatorTemplate).includes('env: []')
        : (base?.installer.writesEmptyEnv ?? false),
    }),
    sources,
    kinds: kindsOf(definitionsIn(checkout), sources, options.keepDescriptions),
    crds: (crds.length > 0 ? crds : (base?.crds ?? [])).map((crd) =>
      manifest(
        crd,
        { name: crd.metadata.name, labels: { [Labels.noDelete]: 'true' } },
        { spec: withoutProse(crd.spec) },
      ),
    ),
    schemas: { ...base?.schemas, ...schemasOf([...crds, ...OTHER_CRDS.flatMap((from) => crdsIn(checkout, from))]) },
    stock: readStock(checkout) ?? base?.stock,
  };
}

/** The files and folders of a checkout from which a built-in catalog can be written again. None of them is a template. */
export function dataFilesOf(folder: string): string[] {
  const checkout = new Checkout(folder);
  return [
    `${INSTALLER_CHART}/values.yaml`,
    ...checkout.list(PLATFORM_CHART).filter((entry) => /\/(?:values[^/]*\.yaml|files|sources)$/.test(entry)),
    ...definitionFolders(checkout),
    OPERATOR_CRDS,
    ...OTHER_CRDS,
  ].filter((entry) => checkout.has(entry));
}

/** The kinds that definitions declare, each with the package whose artifact it installs. */
export function kindsOf(
  definitions: readonly Manifest[],
  sources: CatalogData['sources'],
  keepDescriptions = false,
): Record<string, ApplicationKind> {
  const packageOfArtifact = new Map(
    Object.entries(sources).flatMap(([name, { spec }]) =>
      (spec.variants ?? []).flatMap((variant) =>
        (variant.components ?? []).map(
          (component) => [artifactName(name, variant.name, component.name), name] as const,
        ),
      ),
    ),
  );
  const kinds = definitions.map((definition) => {
    try {
      return kindFromDefinition(definition, keepDescriptions);
    } catch (error) {
      const message = `${describe(definition)} cannot be read: ${messageOf(error)}`;
      const next = 'It needs spec.release.chartRef, and JSON in spec.application.openAPISchema.';
      throw new DiagnosticError({ code: 'invalid-catalog', message, next });
    }
  });
  return Object.fromEntries(
    sortedBy(kinds, ({ kind }) => kind).map((kind) => [
      kind.kind,
      compact({ ...kind, package: packageOfArtifact.get(kind.chartRef.name) }),
    ]),
  );
}

function readPlatform(checkout: Checkout, options: ImportOptions): PlatformFacts {
  const base = options.base?.platform;
  const presets = checkout.list(PLATFORM_CHART).flatMap((file) => {
    const variant = /\/values-([^/]+)\.yaml$/.exec(file)?.[1];
    return variant ? [[variant, checkout.values(file)] as const] : [];
  });
  const devices = (file: string, at: string[]) =>
    checkout.has(`${PLATFORM_CHART}/files/${file}`)
      ? listAt(checkout.values(`${PLATFORM_CHART}/files/${file}`), at)
      : [];
  const { digest, chart } = readCoreChart(checkout, PLATFORM_CHART) ?? {};
  return compact({
    templatesDigest: digest ?? base?.templatesDigest ?? '',
    chart: options.keepCharts ? chart : undefined,
    defaults: checkout.values(`${PLATFORM_CHART}/values.yaml`),
    variants: { [DEFAULT_VARIANT]: {}, ...Object.fromEntries(sortedBy(presets, ([name]) => name)) },
    bundles:
      digest === undefined ? base?.bundles : options.mirrored || isMirrored(digest) ? readBundles(checkout) : undefined,
    gpuDevices: {
      passthrough: devices('gpu-passthrough-defaults.yaml', ['pciHostDevices']),
      vgpu: devices('gpu-vgpu-defaults.yaml', ['permittedHostDevices', 'mediatedDevices']),
    },
  });
}

function readSources(checkout: Checkout): Record<string, SourceFacts> {
  const sources = checkout.manifests(`${PLATFORM_CHART}/sources`).filter((each) => isType(each, Kinds.PackageSource));
  return Object.fromEntries(
    sortedBy(sources, (source) => source.metadata.name).map(({ metadata, spec }) => [
      metadata.name,
      compact({ annotations: unlessEmpty(metadata.annotations), spec: withoutNulls(spec) as PackageSourceSpec }),
    ]),
  );
}

function definitionFolders(checkout: Checkout): string[] {
  return checkout.list('packages/system').flatMap((chart) => (chart.endsWith('-rd') ? `${chart}/cozyrds` : []));
}

function definitionsIn(checkout: Checkout): Manifest[] {
  return definitionFolders(checkout)
    .flatMap((folder) => checkout.manifests(folder))
    .filter((each) => isType(each, Kinds.ApplicationDefinition));
}

function crdsIn(checkout: Checkout, folder: string): Manifest[] {
  return checkout.manifests(folder).filter((each) => isType(each, Kinds.CustomResourceDefinition));
}

function schemasOf(crds: readonly Manifest[]): Record<string, Schema> {
  const entries = crds.flatMap((crd) => {
    const [group, kind] = [valueAt(crd.spec, ['group']), valueAt(crd.spec, ['names', 'kind'])];
    return listAt(crd.spec, ['versions'])
      .filter((version) => valueAt(version, ['served']))
      .map((version) => {
        const spec = mapAt(version, ['schema', 'openAPIV3Schema', 'properties', 'spec']);
        return [`${group}/${valueAt(version, ['name'])}/${kind}`, schemaFromOpenApi(spec)] as const;
      });
  });
  return Object.fromEntries(sortedBy(entries, ([key]) => key));
}

function without(value: unknown, drop: (key: string, inner: unknown) => boolean): unknown {
  if (Array.isArray(value)) return value.map((item) => without(item, drop));
  return isMap(value)
    ? compact(mapValues(value, (inner, key) => (drop(key, inner) ? undefined : without(inner, drop))))
    : value;
}

const withoutProse = (value: unknown) =>
  without(value, (key, inner) => key === 'description' && typeof inner === 'string');

// The API server drops a null field of a custom resource.
const withoutNulls = (value: unknown) => without(value, (_, inner) => inner === null);
