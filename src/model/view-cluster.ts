import { Cluster, hasPackagesSource, sourceOf } from '../cozystack/cluster';
import { Annotations } from '../cozystack/annotations';
import { applicationOf } from '../cozystack/applications';
import { chosenVariant, findVariant, Installation, PackageManifest, SourceManifest } from '../cozystack/packages';
import { bundlePackages, isChartKnown } from '../cozystack/platform/bundles';
import { chartObjects, packageManifest } from '../cozystack/platform/chart-objects';
import { OPERATOR, operatorArguments, operatorSourceObjects } from '../cozystack/platform/operator-objects';
import { PlatformSettings, resolveSettings, VALUES_PATH } from '../cozystack/platform/settings';
import { sourceFromArguments } from '../cozystack/platform/source-ref';
import { releaseSettingsOf } from '../cozystack/release-settings';
import { checkShape } from './shape';
import { TenantTree } from '../cozystack/tenants';
import { kindFromDefinition } from '../catalog/application-kind';
import { builtInCatalog } from '../catalog/built-in';
import { artifactName, PLATFORM_PACKAGE, SYSTEM_NAMESPACE, VALUES_SECRET } from '../catalog/conventions';
import { CatalogStamp, stampedCatalog } from '../catalog/recorded-catalog';
import { CatalogData } from '../catalog/types';
import { Finding } from '../core/diagnostic';
import { isMap, JsonMap, mapAt, valueAt } from '../core/json';
import { fluxSourceType, Kinds } from '../core/kinds';
import { guestClusterOf, identity, Identity, idOf, isType, Manifest, ObjectType } from '../core/manifest';
import { overlay } from '../core/merge';
import { parseYaml } from '../core/yaml-reader';
import { groupBy } from '../core/collections';

/** The release that manifests were synthesized for, where they hold a platform. */
export function versionOf(manifests: readonly Manifest[]): string | undefined {
  return stampIn(manifests)?.version;
}

/** What they say about their catalog. */
export function stampIn(manifests: readonly Manifest[]): CatalogStamp | undefined {
  const operator = manifests.find((object) => object.kind === OPERATOR.kind && idOf(object) === idOf(OPERATOR));
  const { [Annotations.cozystackVersion]: version, [Annotations.catalogDigest]: digest } =
    operator?.metadata.annotations ?? {};
  return version === undefined ? undefined : { version, digest };
}

/** The catalog that manifests were synthesized with, where they hold a platform. Throws where it is not at hand. */
export function catalogIn(
  manifests: readonly Manifest[],
  candidates?: readonly (CatalogData | undefined)[],
): CatalogData | undefined {
  const stamp = stampIn(manifests);
  return stamp && stampedCatalog(stamp, candidates);
}

/**
 * Reads manifests as a cluster. It never throws for what they hold, provided that the catalog is known.
 * @param assumed what is taken for the platform chart's objects where those cannot be known
 */
export function viewCluster(
  manifests: readonly Manifest[],
  catalog = catalogIn(manifests) ?? builtInCatalog(),
  assumed: readonly Manifest[] = [],
): Cluster {
  const guests = groupBy(manifests, guestClusterOf);
  const declared = guests.get(undefined) ?? [];
  guests.delete(undefined);
  const shapeFindings: Finding[] = [];
  const malformed = new Set<string>();
  const objects = new Map<string, Manifest>();
  for (const object of declared) {
    const shape = checkShape(object, catalog);
    for (const finding of shape.findings) shapeFindings.push(finding);
    if (!shape.sound) malformed.add(idOf(object));
    objects.set(idOf(object), shape.sound ?? object);
  }
  const find = (wanted: Identity) => objects.get(idOf(wanted));
  const sound = <T extends Manifest>(type: ObjectType) =>
    [...objects.values()].filter((object): object is T => isType(object, type) && !malformed.has(idOf(object)));
  const byName = <T extends Manifest>(type: ObjectType) =>
    new Map(sound<T>(type).map((each) => [each.metadata.name, each]));

  const args = operatorArguments(find(OPERATOR));
  const platformPackage = byName<PackageManifest>(Kinds.Package).get(PLATFORM_PACKAGE);
  const isExpanded = Boolean(find(OPERATOR)) && hasPackagesSource(objects);
  const settings =
    platformPackage &&
    resolveSettings({
      catalog,
      variant: chosenVariant(platformPackage),
      values: valueAt(platformPackage, VALUES_PATH) ?? {},
    });
  const fromChart = new Map(
    (settings ? managedObjects(settings, args, find, assumed) : []).map((each) => [idOf(each), each]),
  );
  for (const [id, object] of fromChart) objects.set(id, overlay(object, objects.get(id)) as Manifest);

  const packages = byName<PackageManifest>(Kinds.Package);
  const sources = byName<SourceManifest>(Kinds.PackageSource);
  const clusterValues = readClusterValues(find(identity(Kinds.Secret, VALUES_SECRET, SYSTEM_NAMESPACE)));
  const applications = declared.flatMap((object) => applicationOf(object) ?? []);
  return {
    catalog,
    declared,
    guests: guests as Cluster['guests'],
    fromChart,
    objects,
    mode: settings ? 'managed' : isExpanded ? 'expanded' : undefined,
    settings,
    complete: settings ? isChartKnown(settings) : isExpanded,
    clusterValues,
    operatorArguments: args,
    releaseSettings: releaseSettingsOf(args),
    packages,
    sources,
    installations: installationsOf(packages, sources, catalog),
    kinds: kindsOf(catalog, sound(Kinds.ApplicationDefinition), sources),
    applications,
    tenants: new TenantTree(applications, clusterValues && String(clusterValues['root-host'] ?? '')),
    shapeFindings,
    malformed,
  };
}

function managedObjects(
  settings: PlatformSettings,
  args: readonly unknown[],
  find: (wanted: Identity) => Manifest | undefined,
  assumed: readonly Manifest[],
): Manifest[] {
  const operatorSource = sourceFromArguments(args, settings.catalog);
  const fromOperator = operatorSourceObjects(operatorSource, settings.catalog);
  if (!isChartKnown(settings)) return [...assumed, ...fromOperator];
  const { kind, name, namespace } = settings.values.sourceRef;
  const cloned = find(identity(fluxSourceType(kind), name, namespace));
  const source = cloned ? { kind, spec: mapAt(cloned, ['spec']) } : operatorSource;
  const packages = Array.from(bundlePackages(settings), ([packageName, spec]) =>
    packageManifest(packageName, spec, settings),
  );
  return [...fromOperator, ...chartObjects(settings, source), ...packages];
}

function installationsOf(packages: Cluster['packages'], sources: Cluster['sources'], catalog: CatalogData) {
  const installations = new Map<string, Installation>();
  for (const [name, object] of packages) {
    const source = sourceOf(name, { sources, catalog });
    const variant = findVariant(source?.spec, chosenVariant(object));
    if (source && variant) installations.set(name, { name, package: object, source, variant });
  }
  return installations;
}

function kindsOf(catalog: CatalogData, definitions: readonly Manifest[], sources: Cluster['sources']) {
  const kinds = new Map(Object.entries(catalog.kinds));
  for (const definition of definitions) {
    const kind = kindFromDefinition(definition);
    const provides = ({ metadata, spec }: SourceManifest) =>
      spec?.variants?.some((variant) =>
        variant.components?.some(({ name }) => artifactName(metadata.name, variant.name, name) === kind.chartRef.name),
      );
    kinds.set(kind.kind, { ...kind, package: [...sources.values()].find(provides)?.metadata.name });
  }
  return kinds;
}

function readClusterValues(secret: Manifest | undefined): JsonMap | undefined {
  const encoded = valueAt(secret, ['data', 'values.yaml']);
  const text = valueAt(secret, ['stringData', 'values.yaml']) ?? (encoded && Buffer.from(String(encoded), 'base64'));
  const values = text ? valueAt(parseYaml(String(text), VALUES_SECRET).documents[0]?.value, ['_cluster']) : undefined;
  return isMap(values) ? values : undefined;
}
