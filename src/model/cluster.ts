import { Annotations } from './annotations';
import { Application, applicationOf } from './applications';
import { chosenVariant, findVariant, Installation, PackageManifest, SourceManifest } from './packages';
import { bundlePackages } from './platform/bundles';
import { chartObjects, packageManifest } from './platform/chart-objects';
import { OPERATOR, operatorArguments, operatorSourceObjects } from './platform/operator-objects';
import { PlatformSettings, resolveSettings, VALUES_PATH } from './platform/settings';
import { sourceFromArguments } from './platform/source-ref';
import { releaseSettingsOf, ReleaseSettings } from './release-settings';
import { checkShape } from './shape';
import { TenantTree } from './tenants';
import { kindFromDefinition } from '../catalog/application-kind';
import { builtInCatalog } from '../catalog/built-in';
import {
  artifactName,
  PACKAGES_SOURCE,
  PLATFORM_PACKAGE,
  SYSTEM_NAMESPACE,
  VALUES_SECRET,
} from '../catalog/conventions';
import { ApplicationKind, CatalogData } from '../catalog/types';
import { Finding } from '../core/diagnostic';
import { isMap, JsonMap, mapAt, own, valueAt } from '../core/json';
import { fluxSourceType, Kinds } from '../core/kinds';
import { identity, Identity, idOf, isType, manifest, Manifest, ObjectType } from '../core/manifest';
import { overlay } from '../core/merge';
import { parseYaml } from '../core/yaml-reader';

/** What a set of manifests says about a cluster. Rules, `expand` and reviews all read this. */
export interface Cluster {
  readonly catalog: CatalogData;
  /** The manifests as they were given. */
  readonly declared: readonly Manifest[];
  /** In managed mode, what the operator and the platform chart make of the platform Package, by id. */
  readonly fromChart: ReadonlyMap<string, Manifest>;
  /** Both of those by id. Where both have an object, it is merged as server-side apply would. */
  readonly objects: ReadonlyMap<string, Manifest>;
  /** Absent where the manifests hold no platform. */
  readonly mode?: 'expanded' | 'managed';
  /** The settings in the platform Package, in managed mode. */
  readonly settings?: PlatformSettings;
  /** Whether every Package of the cluster is known, so that one which is not here is missing. */
  readonly complete: boolean;
  /** What releases read as `_cluster`, where the manifests tell. */
  readonly clusterValues?: JsonMap;
  readonly operatorArguments: readonly unknown[];
  readonly releaseSettings: ReleaseSettings;
  /** Well-formed Packages and PackageSources, by name. */
  readonly packages: ReadonlyMap<string, PackageManifest>;
  readonly sources: ReadonlyMap<string, SourceManifest>;
  /** The Packages whose source and variant are known, by name. */
  readonly installations: ReadonlyMap<string, Installation>;
  /** The catalog's kinds, and those of the ApplicationDefinitions here. */
  readonly kinds: ReadonlyMap<string, ApplicationKind>;
  readonly applications: readonly Application[];
  readonly tenants: TenantTree;
  /** Where objects do not fit their schemas. The ids in `malformed` are too broken for other rules to read. */
  readonly shapeFindings: readonly Finding[];
  readonly malformed: ReadonlySet<string>;
}

/** The release that manifests were synthesized for, where they hold a platform. */
export function versionOf(manifests: readonly Manifest[]): string | undefined {
  const operator = manifests.find((object) => object.kind === OPERATOR.kind && idOf(object) === idOf(OPERATOR));
  return operator?.metadata.annotations?.[Annotations.cozystackVersion];
}

/** Reads manifests as a cluster. It never throws for what they hold, provided that the catalog is known. */
export function viewCluster(declared: readonly Manifest[], catalog = builtInCatalog(versionOf(declared))): Cluster {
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
  const fromChart = new Map((settings ? managedObjects(settings, args, find) : []).map((each) => [idOf(each), each]));
  for (const [id, object] of fromChart) objects.set(id, overlay(object, objects.get(id)) as Manifest);

  const packages = byName<PackageManifest>(Kinds.Package);
  const sources = byName<SourceManifest>(Kinds.PackageSource);
  const clusterValues = readClusterValues(find(identity(Kinds.Secret, VALUES_SECRET, SYSTEM_NAMESPACE)));
  const applications = declared.flatMap((object) => applicationOf(object) ?? []);
  return {
    catalog,
    declared,
    fromChart,
    objects,
    mode: settings ? 'managed' : isExpanded ? 'expanded' : undefined,
    settings,
    complete: settings ? catalog.platform.bundles !== undefined : isExpanded,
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

/** Whether the source that the platform's PackageSources name is among the objects. */
export function hasPackagesSource(ids: { has(id: string): boolean }): boolean {
  return ['OCIRepository', 'GitRepository'].some((kind) =>
    ids.has(idOf(identity(fluxSourceType(kind), PACKAGES_SOURCE, SYSTEM_NAMESPACE))),
  );
}

/** Whether the cluster has a Package, well-formed or not. */
export function hasPackage(cluster: Cluster, name: string): boolean {
  return cluster.packages.has(name) || cluster.objects.has(idOf(identity(Kinds.Package, name)));
}

/** A package's source: the declared one, or else the catalog's, since every Cozystack cluster has those. */
export function sourceOf(
  name: string,
  { sources, catalog }: Pick<Cluster, 'sources' | 'catalog'>,
): SourceManifest | undefined {
  const facts = own(catalog.sources, name);
  return (
    sources.get(name) ??
    (facts && manifest(Kinds.PackageSource, { name, annotations: facts.annotations }, { spec: facts.spec }))
  );
}

function managedObjects(
  settings: PlatformSettings,
  args: readonly unknown[],
  find: (wanted: Identity) => Manifest | undefined,
): Manifest[] {
  const operatorSource = sourceFromArguments(args, settings.catalog);
  const fromOperator = operatorSourceObjects(operatorSource, settings.catalog);
  if (!settings.catalog.platform.bundles) return fromOperator;
  const { kind, name, namespace } = settings.values.sourceRef;
  const cloned = find(identity(fluxSourceType(kind), name, namespace));
  const source = cloned ? { kind, spec: mapAt(cloned, ['spec']) } : operatorSource;
  const packages = Array.from(bundlePackages(settings), ([packageName, spec]) => packageManifest(packageName, spec));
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
