import { apiVersionsOf, askedApiVersions } from './capabilities';
import { Chart, kindsLookedUp } from './chart-files';
import { ClusterRenderer } from './cluster-renderer';
import { HOST, keyIn, ReleaseTask, withAncestors } from './release-task';
import { applicationAround, BASICS, createsReleases, isOfPlatform, refersTo } from './suppliers';
import { valueSources } from './values';
import { PACKAGES_SOURCE, PLATFORM_SOURCE } from '../catalog/conventions';
import { groupBy, unique } from '../core/collections';
import { own, sameJson } from '../core/json';
import { isFluxSource, Kinds } from '../core/kinds';
import { idOf, isType, Manifest } from '../core/manifest';
import { Application, applicationOf, TENANT_KIND } from '../cozystack/applications';

/** An object that differs between the sides, as one of them has it. */
interface ChangedObject {
  readonly cluster: string;
  readonly object: Manifest;
  readonly creator?: ReleaseTask;
  /** The application that it is, or that renders it. */
  readonly application?: Application;
}

const SOURCES_OF_COZYSTACK = [PACKAGES_SOURCE, PLATFORM_SOURCE];

/**
 * The keys of the releases that may render differently on the two sides, by what both have rendered so far. Rendering
 * those can show more.
 * @param known keys that need not be judged again
 */
export async function reachedReleases(
  before: ClusterRenderer,
  after: ClusterRenderer,
  known: ReadonlySet<string>,
): Promise<string[]> {
  const keys = unique([before, after].flatMap(({ tasks }) => tasks.map(({ key }) => key)));
  const differences = new Differences(before, after);
  const [waited, waits] = [before, after].map(
    ({ unplaced }) => new Map(unplaced.map((each) => [keyIn(HOST, each), each])),
  );
  const reached = unique([...waited.keys(), ...waits.keys()]).filter(
    (key) => !sameJson(waited.get(key), waits.get(key)),
  );
  for (const key of keys.filter((each) => !known.has(each))) {
    const [old, now] = [before.task(key), after.task(key)];
    // A stand-in on one side alone is there for that side's releases, which are reached by themselves.
    if (old && now ? await differences.reach(old, now) : !(old ?? now)?.isStandIn) reached.push(key);
  }
  return reached.filter((key) => !known.has(key));
}

/** What differs between the two sides. */
class Differences {
  private readonly objects: ChangedObject[];
  private readonly byNamespace: Map<string | undefined, ChangedObject[]>;
  private readonly apis = new Map<string, Set<string>>();
  /** The names of the sources and generators that differ, or for which different folders are given. */
  private readonly sources: string[];

  constructor(
    private readonly before: ClusterRenderer,
    private readonly after: ClusterRenderer,
  ) {
    const clusters = unique([...before.clusters, ...after.clusters]);
    this.objects = clusters.flatMap((cluster) => this.changedIn(cluster));
    this.byNamespace = groupBy(this.objects, ({ object }) => object.metadata.namespace);
    const served = [before, after].map((side) => side.discoveredApis().served);
    for (const cluster of clusters) {
      const [old, now] = served.map((each) => apiVersionsOf(each.get(cluster) ?? []));
      this.apis.set(cluster, new Set([...old, ...now].filter((name) => old.has(name) !== now.has(name))));
    }
    const [old, now] = [before, after].map(({ settings }) => settings.sources ?? new Map<string, string>());
    const isSource = (object: Manifest) =>
      isFluxSource(object) || object.kind === 'HelmChart' || isType(object, Kinds.ArtifactGenerator);
    this.sources = [
      ...this.objects.filter(({ object }) => isSource(object)).map(({ object }) => object.metadata.name),
      ...[...old.keys(), ...now.keys()]
        .filter((name) => old.get(name) !== now.get(name))
        .map((name) => name.replace(/.*\//, '')),
    ];
  }

  /** Whether anything differs that a release reads, or that one of the releases which it creates may read. */
  public async reach(old: ReleaseTask, now: ReleaseTask): Promise<boolean> {
    const { before, after } = this;
    const { release, ownerCluster, target } = now;
    if (old.isStandIn !== now.isStandIn || !sameJson(old.release.spec, release.spec)) return true;
    // Of what the input leaves to others, only the tenants' values can reach a release that is otherwise the same.
    if (now.isStandIn && now.key !== BASICS && applicationOf(release)?.kind !== TENANT_KIND) return false;
    const stores = [before, after].map((side) => side.storeOf(ownerCluster));
    if (valueSources(release).some((source) => !sameJson(stores[0].find(source), stores[1].find(source)))) return true;
    if (target !== HOST && before.kubeVersionOf(target) !== after.kubeVersionOf(target)) return true;

    if (now.isStandIn && this.sources.length === 0) return false;
    const [nearby, apis] = [this.readableBy(now), this.apis.get(target) ?? new Set<string>()];
    if (nearby.length + apis.size + this.sources.length === 0) return false;
    const chart = await after.chartOf(now);
    if (this.sources.length > 0 && !isSameChart(await before.chartOf(old), chart)) return true;
    if (!chart) return false;
    const kinds = kindsLookedUp(chart);
    if (askedApiVersions(chart).some((name) => apis.has(name))) return true;
    if (nearby.some(({ object }) => kinds.has(object.kind) || kinds.has('*'))) return true;
    return createsReleases(chart) && this.mayReachNested(now, nearby, apis.size > 0);
  }

  /** The releases that a chart creates are unknown until it is rendered. */
  private mayReachNested(task: ReleaseTask, nearby: readonly ChangedObject[], apisDiffer: boolean): boolean {
    const { catalog } = this.after.settings.cluster;
    if (apisDiffer || !(applicationAround(task, catalog) || isOfPlatform(task, catalog))) return true;
    return (
      this.sources.some((name) => SOURCES_OF_COZYSTACK.includes(name) || own(catalog.sources, name)) ||
      nearby.some(({ object }) => isType(object, Kinds.Secret) || isType(object, Kinds.ConfigMap))
    );
  }

  private readableBy(task: ReleaseTask): ChangedObject[] {
    const { catalog } = this.after.settings.cluster;
    const reader = applicationAround(task, catalog);
    const candidates = reader
      ? [reader.namespace, undefined].flatMap((namespace) => this.byNamespace.get(namespace) ?? [])
      : this.objects;
    return candidates.filter(({ cluster, creator, application }) => {
      if (![task.target, task.ownerCluster].includes(cluster)) return false;
      if (withAncestors(creator).some(({ key }) => key === task.key)) return false;
      if (!application) return true;
      return reader
        ? application.namespace === reader.namespace && refersTo(task, application.name)
        : !isOfPlatform(task, catalog);
    });
  }

  private changedIn(cluster: string): ChangedObject[] {
    const sides = [this.before, this.after];
    const [old, now] = sides.map(
      (side) =>
        new Map(
          side
            .storeOf(cluster)
            .list()
            .map((each) => [idOf(each), each]),
        ),
    );
    return unique([...old.keys(), ...now.keys()]).flatMap((id): ChangedObject[] => {
      if (old.get(id) === now.get(id) || sameJson(old.get(id), now.get(id))) return [];
      const [object, side] = now.has(id)
        ? [now.get(id) as Manifest, this.after]
        : [old.get(id) as Manifest, this.before];
      const creator = side.creatorOf(cluster, object);
      const application = creator ? applicationAround(creator, side.settings.cluster.catalog) : applicationOf(object);
      return [{ cluster, object, creator, application: cluster === HOST ? application : undefined }];
    });
  }
}

function isSameChart(old: Chart | undefined, now: Chart | undefined): boolean {
  // A chart that cannot be had may differ, and the attempt to render it says why.
  return old !== undefined && old.digest === now?.digest;
}
