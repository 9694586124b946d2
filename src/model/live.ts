/** What of a live cluster is declared state. `adopt` writes that down, and `diff` compares it with manifests. */
import { Annotations } from '../cozystack/annotations';
import { applicationObject, applicationOf } from '../cozystack/applications';
import { viewCluster } from './view-cluster';
import { Cluster } from '../cozystack/cluster';
import {
  asApiObject,
  asRelease,
  isChartOwned,
  isReleaseOwnedByChart,
  isDerived,
  withoutGeneratedFields,
} from './live-object';
import { chosenVariant, PackageManifest } from '../cozystack/packages';
import {
  FoundPlatform,
  LEGACY_CONFIG_MAPS,
  platformFromLegacy,
  withLegacyOverrides,
} from '../cozystack/platform/legacy-settings';
import { releaseOfOperator } from '../cozystack/platform/live-operator';
import { isOperatorObject, OPERATOR, withStamp } from '../cozystack/platform/operator-objects';
import { PLATFORM, resolveSettings, VALUES_PATH } from '../cozystack/platform/settings';
import { withRetention } from './retention';
import { isTenantNamespace } from '../cozystack/tenants';
import { withApiDefaults, withoutChartDefaults } from '../cozystack/server-defaults';
import { findBuiltInCatalog } from '../catalog/built-in';
import {
  DEFAULT_VARIANT,
  Labels,
  PLATFORM_SOURCE,
  SYSTEM_NAMESPACE,
  VALUES_SECRET,
  VERSION_CONFIG_MAP,
} from '../catalog/conventions';
import { knowsPlatformChart } from '../catalog/kept-charts';
import { CatalogData } from '../catalog/types';
import { sortedBy, unique } from '../core/collections';
import { Finding } from '../core/diagnostic';
import { compact, isMap, JsonMap, listAt, mapAt, mapValues, own, sameJson, unlessEmpty, valueAt } from '../core/json';
import { APPLICATION_GROUP, fluxSourceType, Kinds } from '../core/kinds';
import {
  annotate,
  groupOf,
  guestClusterOf,
  identity,
  Identity,
  idOf,
  isType,
  Manifest,
  ObjectType,
} from '../core/manifest';

/** The kinds that are read from a cluster, beside applications and the operator. */
export const LIVE_KINDS: readonly ObjectType[] = [
  Kinds.Package,
  Kinds.PackageSource,
  Kinds.ApplicationDefinition,
  Kinds.HelmRelease,
  Kinds.Kustomization,
  Kinds.GitRepository,
  Kinds.OCIRepository,
  Kinds.HelmRepository,
  fluxSourceType('Bucket'),
];

const MADE_BY_OPERATOR = new Set(
  [
    identity(Kinds.PackageSource, PLATFORM.metadata.name),
    identity(Kinds.OCIRepository, PLATFORM_SOURCE, SYSTEM_NAMESPACE),
    identity(Kinds.GitRepository, PLATFORM_SOURCE, SYSTEM_NAMESPACE),
  ].map(idOf),
);

/** The part of a cluster that someone declared. */
export interface LiveState {
  /** In the form that `synth` writes. Of an object that a chart owns, only what was added to it. */
  readonly declared: readonly Manifest[];
  /** Charts' objects that users may add to, and to which nothing is added. */
  readonly untouched: readonly Manifest[];
  /** What the operator and the platform chart make of the platform Package, by id. */
  readonly fromChart: ReadonlyMap<string, Manifest>;
  /** Objects as they were given that are nobody's, and of no kind that is read. */
  readonly unmapped: readonly Manifest[];
  /** The ids of releases that were seen only through Cozystack's API, which does not tell defaults from choices. */
  readonly defaulted: ReadonlySet<string>;
  readonly findings: readonly Finding[];
}

/** A dump as one side of a comparison. */
export interface LiveSide {
  readonly objects: Manifest[];
  readonly catalog: CatalogData;
  /** The other side's objects of which the dump cannot tell. They are in `objects` too, and so show no change. */
  readonly uncompared: Manifest[];
}

/** The release that the objects of a cluster say it runs. */
export function releaseOfDump(dump: readonly Manifest[]): string | undefined {
  return releaseOfOperator(dump.find((object) => idOf(object) === idOf(OPERATOR)));
}

/** Sorts the objects of a cluster into what was declared and what follows from that. */
export function liveState(dump: readonly Manifest[], catalog: CatalogData): LiveState {
  const byId = new Map(sortedBy(dump, idOf).map((object) => [idOf(object), object]));
  const { platform, findings } = findPlatform(byId, catalog);
  const operator = byId.get(idOf(OPERATOR));
  const roots = [
    ...(platform ? [platform] : []),
    ...(operator ? [withStamp(withoutGeneratedFields(operator, catalog), catalog)] : []),
  ];
  const { fromChart } = viewCluster(roots, catalog);
  const [declared, untouched, unmapped]: Manifest[][] = [roots, [], []];
  const defaulted = new Set<string>();
  const isHandled = new Set([PLATFORM, OPERATOR, ...LEGACY_CONFIG_MAPS].map(idOf));
  const addTo = (object: Manifest, additions: unknown) => {
    const { labels, annotations } = object.metadata;
    (unlessEmpty(additions as JsonMap) || labels || annotations ? declared : untouched).push(object);
  };

  for (const [id, found] of byId) {
    if (isHandled.has(id) || MADE_BY_OPERATOR.has(id)) continue;
    if (!isLiveKind(found)) {
      if (!isDerived(found) && !isChartOwned(found) && !fromChart.has(id) && !comesWithCozystack(found, catalog))
        unmapped.push(found);
      continue;
    }
    let object = withoutGeneratedFields(found, catalog);
    if (groupOf(found) === APPLICATION_GROUP) {
      object = asRelease(withoutDefaults(object, catalog), catalog);
      // The release itself holds what was stored, which the API's view of it hides among the defaults.
      if (idOf(object) !== id && byId.has(idOf(object))) continue;
      defaulted.add(idOf(object));
    }
    const application = applicationOf(object);
    const ofChart = fromChart.get(id);
    if (application && isReleaseOwnedByChart(application) && own(catalog.kinds, application.kind)) {
      addTo(asRelease(asApiObject(application), catalog), application.values);
    } else if (ofChart) {
      const spec = withoutChartValues(object.spec, ofChart.spec) ?? {};
      if (isType(object, Kinds.Package)) addTo({ ...object, spec }, spec);
    } else if (isUnknownModule(found)) {
      if (unlessEmpty(mapAt(found, ['spec', 'values']))) unmapped.push(found);
    } else if (!isDerived(found) && (!isChartOwned(found) || isLeftBehind(found, platform, catalog))) {
      declared.push(object);
    }
  }
  return { declared, untouched, fromChart, unmapped, defaulted, findings };
}

/**
 * A dump as manifests that can be compared with another side. Where the two mean the same it takes that side's
 * spelling, so that defaults, stamps and the form of an application make no difference.
 */
export function liveSide(dump: readonly Manifest[], other: Pick<Cluster, 'declared' | 'catalog'>): LiveSide {
  const release = releaseOfDump(dump);
  const catalog = (release !== other.catalog.version && release && findBuiltInCatalog(release)) || other.catalog;
  const state = liveState(dump, catalog);
  const counterparts = new Map(other.declared.map((object) => [idOf(asRelease(object, other.catalog)), object]));
  const live = [...state.declared, ...state.untouched.filter((object) => counterparts.has(idOf(object)))];
  const objects = live.map((object) => {
    const counterpart = counterparts.get(idOf(object));
    if (!counterpart) return withRetention(object);
    const application = groupOf(counterpart) === APPLICATION_GROUP ? applicationOf(object) : undefined;
    const plain = withoutGeneratedFields(counterpart, other.catalog);
    const expected = state.defaulted.has(idOf(object)) ? withoutDefaults(plain, catalog) : plain;
    const found = application ? asApiObject(application) : object;
    const spelt = withWrittenSpelling(comparable(found), comparable(expected), counterpart) as Manifest;
    return sameJson(spelt, counterpart) ? counterpart : withRetention(spelt);
  });

  const seen = new Set(live.map(idOf));
  const listed = new Set(dump.filter(isLiveKind).map(typeKey));
  const wouldShow = (object: Manifest) => {
    const application = applicationOf(object);
    const forms = application ? [Kinds.HelmRelease, asApiObject(application)] : [object];
    const isOfHost = guestClusterOf(object) === undefined;
    return isOfHost && idOf(object) !== idOf(OPERATOR) && forms.some((type) => listed.has(typeKey(type)));
  };
  const uncompared = [...counterparts].flatMap(([id, object]) => (seen.has(id) || wouldShow(object) ? [] : object));
  return { objects: sortedBy([...objects, ...uncompared], idOf), catalog, uncompared };
}

function findPlatform(byId: ReadonlyMap<string, Manifest>, catalog: CatalogData): FoundPlatform {
  const find = (wanted: Identity) => byId.get(idOf(wanted));
  const found = find(PLATFORM);
  if (!found) {
    const hasPackages = [...byId.values()].some((object) => isType(object, Kinds.Package));
    return hasPackages ? { findings: [] } : platformFromLegacy(find, catalog);
  }
  const platform = withoutGeneratedFields(found, catalog) as PackageManifest;
  const values = valueAt(platform, VALUES_PATH) ?? {};
  return withLegacyOverrides(platform, resolveSettings({ catalog, variant: chosenVariant(platform), values }), find);
}

function typeKey(type: ObjectType): string {
  return `${type.kind}.${groupOf(type)}`;
}

/** Whether `liveState` reads objects of this kind. */
export function isLiveKind(object: ObjectType): boolean {
  return groupOf(object) === APPLICATION_GROUP || LIVE_KINDS.some((type) => isType(object, type));
}

/** What every cluster has, with no mark of an owner. */
export function comesWithCozystack(object: Manifest, { crds }: CatalogData): boolean {
  const { name, labels } = object.metadata;
  if (isType(object, Kinds.Namespace)) return isTenantNamespace(name) || labels?.[Labels.system] === 'true';
  if (isType(object, Kinds.Secret)) return name === VALUES_SECRET;
  if (isType(object, Kinds.ConfigMap)) return name === VERSION_CONFIG_MAP;
  return isOperatorObject(object) || crds.some((crd) => idOf(crd) === idOf(object));
}

/** The platform chart lets go of a Package that it no longer lists, but the Package stays, and keeps running. */
function isLeftBehind(object: Manifest, platform: Manifest | undefined, catalog: CatalogData): boolean {
  const release = object.metadata.annotations?.['meta.helm.sh/release-name'] ?? PLATFORM_SOURCE;
  return (
    isType(object, Kinds.Package) && release === PLATFORM_SOURCE && Boolean(platform && knowsPlatformChart(catalog))
  );
}

/** The gateway is a module that Cozystack's API has no kind for. */
function isUnknownModule({ metadata }: Manifest): boolean {
  return metadata.labels?.[Labels.tenantModule] === 'true' && metadata.labels[Labels.applicationKind] === 'Gateway';
}

/** An application, in either form, with the least values that Cozystack's API would show as it shows these. */
function withoutDefaults(object: Manifest, catalog: CatalogData): Manifest {
  const application = applicationOf(object);
  const schema = application && own(catalog.kinds, application.kind)?.schema;
  if (!schema) return object;
  const values = withoutChartDefaults(withApiDefaults(application.values, schema) as JsonMap, schema);
  return application.form === 'api-object'
    ? applicationObject(object.kind, object.metadata, values)
    : { ...object, spec: { ...mapAt(object, ['spec']), values } };
}

/** What a value has beyond, or in place of, a chart's. */
function withoutChartValues(value: unknown, ofChart: unknown): unknown {
  if (!isMap(value) || !isMap(ofChart)) return sameJson(value, ofChart) ? undefined : value;
  return unlessEmpty(compact(mapValues(value, (inner, key) => withoutChartValues(inner, own(ofChart, key)))));
}

/** An object without the differences that mean nothing to the cluster. */
function comparable(object: Manifest): Manifest {
  const waivers = Object.keys(object.metadata.annotations ?? {}).filter((key) =>
    key.startsWith(Annotations.waiverPrefix),
  );
  const bare = annotate(object, Object.fromEntries(waivers.map((key) => [key, undefined])));
  if (!isType(object, Kinds.Package)) return bare;
  const variant = chosenVariant(object as PackageManifest);
  const spec = compact({
    ...mapAt(object, ['spec']),
    variant: variant === DEFAULT_VARIANT ? undefined : variant,
    ignoreDependencies: unlessEmpty(unique(listAt(object, ['spec', 'ignoreDependencies'])).sort()),
    components: unlessEmpty(
      compact(
        mapValues(mapAt(object, ['spec', 'components']), (settings) =>
          unlessEmpty(compact({ ...(settings as JsonMap), values: unlessEmpty(mapAt(settings, ['values'])) })),
        ),
      ),
    ),
  });
  return { ...bare, spec };
}

/** What was found, but spelt as `written` wherever it equals `expected`, the normal form of that. */
function withWrittenSpelling(found: unknown, expected: unknown, written: unknown): unknown {
  if (sameJson(found, expected)) return written;
  const [inFound, inExpected] = [found ?? {}, expected ?? {}];
  if (found === null || !isMap(inFound) || !isMap(inExpected) || !isMap(written)) return found;
  const spelt = compact(
    mapValues({ ...written, ...inFound }, (_, key) =>
      withWrittenSpelling(own(inFound, key), own(inExpected, key), own(written, key)),
    ),
  );
  return found === undefined ? unlessEmpty(spelt) : spelt;
}
