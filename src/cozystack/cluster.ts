import { Application } from './applications';
import { Installation, PackageManifest, SourceManifest } from './packages';
import { PlatformSettings } from './platform/settings';
import { ReleaseSettings } from './release-settings';
import { TenantTree } from './tenants';
import { PACKAGES_SOURCE, SYSTEM_NAMESPACE } from '../catalog/conventions';
import { ApplicationKind, CatalogData } from '../catalog/types';
import { Finding } from '../core/diagnostic';
import { JsonMap, own } from '../core/json';
import { fluxSourceType, Kinds } from '../core/kinds';
import { identity, idOf, manifest, Manifest } from '../core/manifest';

/** What a set of manifests says about a cluster. Rules, `expand` and reviews all read this. */
export interface Cluster {
  readonly catalog: CatalogData;
  /** The manifests of the host, as they were given. */
  readonly declared: readonly Manifest[];
  /** The manifests that are for guest clusters, by cluster. No other member knows of them. */
  readonly guests: ReadonlyMap<string, readonly Manifest[]>;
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

/** The manifests that are for any guest cluster. */
export function guestObjects({ guests }: Pick<Cluster, 'guests'>): Manifest[] {
  return [...guests.values()].flat();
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

/** The applications that are written for Cozystack's API. An unknown kind has no other form, so it shows no such choice. */
export function applicationsInApiForm({ applications, kinds }: Cluster): Application[] {
  return applications.filter(({ form, kind }) => form === 'api-object' && kinds.has(kind));
}
