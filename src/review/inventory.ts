import { ApplicationKind } from '../catalog/types';
import { DiagnosticError, Finding, severityOf } from '../core/diagnostic';
import { isMap, sameJson } from '../core/json';
import { APPLICATION_API_VERSION, isFluxSource, Kinds } from '../core/kinds';
import { describe, identity, Identity, idOf, isType, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import {
  Application,
  applicationOf,
  applicationRelease,
  isModule,
  isRootTenant,
  isValuesOnly,
} from '../cozystack/applications';
import { Cluster } from '../cozystack/cluster';
import { operatorNamespaces, packageReleases } from '../model/expand';
import { activeComponents, lastSegment } from '../cozystack/packages';
import { PLATFORM_PACKAGE, PLATFORM_SOURCE } from '../catalog/conventions';

/** One object of the cluster, whoever writes it. A tenant or an application is its HelmRelease, in either form. */
export interface Item {
  readonly id: string;
  readonly object: Manifest;
  readonly writer: 'manifests' | 'platform-chart' | 'operator';
  /** What the manifests say about it, if anything. */
  readonly declared?: Manifest;
  /** For a release that the operator writes: its Package, its component, and the folder of its chart. */
  readonly origin?: { readonly package: string; readonly component: string; readonly chart: string };
  readonly application?: Application;
  /** The application's kind, where its definition is known. */
  readonly kind?: ApplicationKind;
}

/** A cluster's objects, by id. */
export type Inventory = ReadonlyMap<string, Item>;

const STEERING_KINDS = [Kinds.Package, Kinds.PackageSource, Kinds.ApplicationDefinition];

/** Whether controllers derive other objects from this one. */
export function hasDerivedObjects(object: Manifest): boolean {
  return STEERING_KINDS.some((kind) => isType(object, kind));
}

/**
 * The objects that are declared, and those that follow from them. ArtifactGenerators are left out: each only restates
 * its PackageSource.
 * @param other the other side, which may know a kind that this one does not
 */
export function inventoryOf(cluster: Cluster, other: Cluster): Inventory {
  const items = new Map<string, Item>();
  const faults = unreadableObjects(cluster);
  for (const declared of cluster.declared) {
    const item = declaredItem(declared, (name) => cluster.kinds.get(name) ?? other.kinds.get(name));
    if (items.has(item.id)) {
      const message = `${describe(subjectOf(item))} is declared twice on one side of the comparison`;
      faults.push({
        code: 'duplicate-object',
        message,
        next: 'Give each side the manifests of one cluster, with each object declared once.',
      });
    }
    items.set(item.id, item);
  }
  if (faults.length > 0) throw new DiagnosticError(faults);

  for (const item of derivedItems(cluster)) {
    const declared = items.get(item.id)?.declared;
    items.set(item.id, declared ? { ...item, declared, object: overlay(item.object, declared) as Manifest } : item);
  }
  return items;
}

/** What the platform chart and the operator write. */
export function derivedItems(cluster: Cluster): Item[] {
  const fromChart = [...cluster.fromChart].filter(([, object]) => !restatesOperatorFlags(object));
  const releases = [...cluster.installations.values()].flatMap((installation) => {
    const components = activeComponents(installation);
    return packageReleases(installation, cluster).map((object, index): Item => {
      const { name: component, path } = components[index];
      const origin = { package: installation.name, component, chart: lastSegment(path) };
      return { id: idOf(object), object, writer: 'operator', origin };
    });
  });
  return [
    ...fromChart.map(([id, object]): Item => ({ id, object, writer: 'platform-chart' })),
    ...operatorNamespaces(cluster).map((object): Item => ({ id: idOf(object), object, writer: 'operator' })),
    ...releases,
  ];
}

/** The identity by which people know an item: `Postgres orders`, and not `HelmRelease postgres-orders`. */
export function subjectOf({ application, object }: Pick<Item, 'application' | 'object'>): Identity {
  if (!application) return object;
  const { kind, name, namespace } = application;
  return identity({ apiVersion: APPLICATION_API_VERSION, kind }, name, namespace || undefined);
}

/** The package that an item is, or belongs to. */
export function packageOf({ object, origin }: Item): string | undefined {
  return isType(object, Kinds.Package) || isType(object, Kinds.PackageSource) ? object.metadata.name : origin?.package;
}

/** Whether the manifests hold only some fields of an object that another writer owns. */
export function isTuningOnly({ declared, application, writer, object }: Item): boolean {
  if (!declared || isType(object, Kinds.Namespace)) return false;
  return writer !== 'manifests' || isValuesOnly(declared) || Boolean(application && belongsToChart(application));
}

/** Whether two items are the same object, of the same kind and from the same chart. */
export function isSameItem(a: Item, b: Item): boolean {
  return a.kind === b.kind && sameJson(a.origin, b.origin) && (a.object === b.object || sameJson(a.object, b.object));
}

function belongsToChart(application: Application): boolean {
  return isRootTenant(application) || isModule(application);
}

function declaredItem(declared: Manifest, kindNamed: (name: string) => ApplicationKind | undefined): Item {
  const application = applicationOf(declared);
  const kind = application && kindNamed(application.kind);
  const object =
    kind && application.form === 'api-object'
      ? applicationRelease(kind, declared.metadata, application.values)
      : declared;
  return { id: idOf(object), object, writer: 'manifests', declared, application, kind };
}

/** The source and the PackageSource that the operator makes at each start. */
function restatesOperatorFlags(object: Manifest): boolean {
  const { name } = object.metadata;
  return isFluxSource(object) ? name === PLATFORM_SOURCE : name === PLATFORM_PACKAGE;
}

/** A guess at what a broken Package installs could hide an uninstall. */
function unreadableObjects({ shapeFindings, malformed, applications, objects }: Cluster): Finding[] {
  const ofShape = shapeFindings.filter(
    (finding) =>
      finding.object &&
      malformed.has(idOf(finding.object)) &&
      severityOf(finding) === 'error' &&
      hasDerivedObjects(objects.get(idOf(finding.object)) as Manifest),
  );
  const ofValues = applications
    .filter((application) => !isMap(application.values))
    .map(({ manifest }): Finding => {
      const message = `the values of ${describe(manifest)} are not a map`;
      return { code: 'invalid-value', object: manifest, message, next: 'Write a map of keys and values.' };
    });
  return [...ofShape, ...ofValues];
}
