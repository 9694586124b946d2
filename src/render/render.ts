import { availableParallelism } from 'node:os';
import { definedResources } from './api-resources';
import { expectedResources } from './capabilities';
import { Artifact, artifactOf, Charts } from './charts';
import { invalidLabels } from './invalid-labels';
import { maskGenerated, releaseKey } from './mask';
import { HOST, ClusterRenderer, RendererSettings } from './cluster-renderer';
import { Sources } from './sources';
import { HelmRunner } from './helm-runner';
import { ReleaseOutcome, Rendering, RenderOptions } from './types';
import { unusedValues } from './unused-values';
import { sortedBy } from '../core/collections';
import { DiagnosticError, Fault, Finding, findingsOf } from '../core/diagnostic';
import { formatPath, mapAt } from '../core/json';
import { isFluxSource, Kinds } from '../core/kinds';
import { idOf, isType, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { viewCluster } from '../model/view-cluster';
import { Cluster, sourceOf } from '../cozystack/cluster';
import { artifactGenerator } from '../model/expand';
import { activeComponents, releaseOf, SourceManifest } from '../cozystack/packages';
import { DEFAULT_KUBE_VERSION, helmVersion, helmVersionFaults } from '../tools/helm';

/** Each Helm process may take some hundred megabytes, so a large machine does not get one for every core. */
const MOST_JOBS = 8;
/** A further round is needed only for APIs and packages that the one before found, so two nearly always do. */
const MOST_ROUNDS = 5;
/** What upstream's platform gives a component whose chart does not read it. That is not the user's to mend. */
const INERT_UPSTREAM = ['cozystack-api cozystackAPI.nodeSelector'];

/** Renders every release of a cluster with the user's Helm. A release that fails or is blocked does not stop the others. */
export async function renderCluster(input: Cluster, options: RenderOptions = {}): Promise<Rendering> {
  const sources = new Sources(options.sources ?? new Map());
  const settings: RendererSettings = {
    ...options,
    cluster: input,
    charts: new Charts(sources, knownGenerators(input)),
    helm: new HelmRunner(),
    isSecondSample: false,
    helmVersion: await helmVersion(),
    kubeVersion: options.kubeVersion ?? DEFAULT_KUBE_VERSION,
    // One more than there are cores keeps them busy while this process reads a result.
    jobs: options.jobs ?? Math.min(availableParallelism() + 1, MOST_JOBS),
    served: new Map([[HOST, [...expectedResources(input), ...definedResources(input.objects.values())]]]),
  };
  const renderer = await renderUntilStable(settings);
  const first = renderer.outcomes();
  const second =
    options.masksGenerated && (await renderUntilStable({ ...renderer.settings, isSecondSample: true })).outcomes();
  const releases = sortedBy(second ? maskGenerated(first, second) : first, releaseKey);
  return {
    helmVersion: settings.helmVersion,
    kubeVersion: settings.kubeVersion,
    releases,
    artifacts: artifactsOf(renderer, settings.charts),
    findings: [
      ...helmVersionFaults(settings.helmVersion),
      ...releaseFindings(releases, renderer),
      ...first.flatMap((each) => findingsOf(each.origin, invalidLabels(each.objects, describeRelease(each)))),
      ...valueFindings(input, renderer),
    ],
    usedSources: sources.usedNames,
  };
}

/** Renders again until a round finds no API that a chart asks for, and no package, beyond those that it began with. */
async function renderUntilStable(settings: RendererSettings, count = 1): Promise<ClusterRenderer> {
  const renderer = new ClusterRenderer(settings);
  await renderer.run();
  const { served, affectsCharts } = renderer.discoveredApis();
  const cluster = withRenderedPackages(settings.cluster, renderer);
  const isStable = (!affectsCharts && cluster === settings.cluster) || count === MOST_ROUNDS;
  return isStable ? renderer : renderUntilStable({ ...settings, served, cluster }, count + 1);
}

/** The generators of the catalog's packages, which every Cozystack cluster has. */
function knownGenerators(cluster: Cluster): Manifest[] {
  const names = Object.keys(cluster.catalog.sources).filter((name) => !cluster.sources.has(name));
  return names.flatMap((name) => artifactGenerator(sourceOf(name, cluster) as SourceManifest) ?? []);
}

/** The cluster with the Packages and PackageSources that only rendering shows, such as those of a fork's platform chart. */
function withRenderedPackages(cluster: Cluster, renderer: ClusterRenderer): Cluster {
  const rendered = renderer.tasks
    .flatMap(({ target, output }) => (target === HOST ? (output?.objects ?? []) : []))
    .filter((object) => isType(object, Kinds.Package) || isType(object, Kinds.PackageSource))
    .map((object) => ({ ...object, metadata: { ...object.metadata, namespace: undefined } }));
  if (rendered.every((object) => cluster.objects.has(idOf(object)))) return cluster;
  const objects = new Map(cluster.declared.map((object) => [idOf(object), object]));
  for (const object of rendered) objects.set(idOf(object), overlay(object, objects.get(idOf(object))) as Manifest);
  return viewCluster([...objects.values()], cluster.catalog);
}

function artifactsOf(renderer: ClusterRenderer, charts: Charts): Artifact[] {
  const ofSources = renderer.storeOf(HOST).list().filter(isFluxSource);
  const unread = ofSources.flatMap((source) => (charts.artifacts.has(idOf(source)) ? [] : (artifactOf(source) ?? [])));
  const keyOf = ({ url, version, pinned }: Artifact) => [url, version, pinned].join(' ');
  const distinct = new Map([...unread, ...charts.artifacts.values()].map((artifact) => [keyOf(artifact), artifact]));
  return sortedBy(distinct.values(), keyOf);
}

/** A release's name for people. */
function describeRelease({ release, guestCluster }: Pick<ReleaseOutcome, 'release' | 'guestCluster'>): string {
  return guestCluster ? `${release} (for the guest cluster ${guestCluster})` : release;
}

function releaseFindings(releases: readonly ReleaseOutcome[], renderer: ClusterRenderer): Finding[] {
  // A source that cannot be fetched fails all of its releases, and is reported once.
  const ofSources = renderer.tasks
    .flatMap(({ error, output }) => (error instanceof DiagnosticError && !output ? error.diagnostics : []))
    .filter(({ code }) => code === 'source-unavailable');
  const bySource = new Map(ofSources.map((finding) => [finding.message, finding]));
  const ofReleases = releases.flatMap((outcome): Finding[] => {
    const { status, origin: object, chart, reason = '' } = outcome;
    if (status === 'rendered' || bySource.has(reason)) return [];
    const name = describeRelease(outcome);
    if (status === 'blocked') {
      const next = 'Its objects are left out. Where you can, add what it needs to the input.';
      return [{ code: 'render-blocked', object, message: `the release ${name} is blocked: ${reason}`, next }];
    }
    const message = `the release ${name} of the chart ${chart} cannot be rendered: ${reason}`;
    return [{ code: 'render-failed', object, message, next: 'Correct its values or its chart.' }];
  });
  return [...bySource.values(), ...ofReleases];
}

/** Judges the values of the declared Packages. Those that a chart gives a Package are not the user's to mend. */
function valueFindings(cluster: Cluster, renderer: ClusterRenderer): Finding[] {
  const charts = new Map(
    renderer.tasks.map(({ ownerCluster, release, chart }) => [`${ownerCluster} ${idOf(release)}`, chart]),
  );
  const declared = new Map(cluster.declared.map((object) => [idOf(object), object]));
  return [...cluster.installations.values()].flatMap((installation) =>
    activeComponents(installation).flatMap((component) => {
      const chart = charts.get(`${HOST} ${idOf({ ...Kinds.HelmRelease, metadata: releaseOf(component) })}`);
      const path = ['spec', 'components', component.name, 'values'];
      const values = mapAt(declared.get(idOf(installation.package)), path);
      const faults = chart ? unusedValues(values, chart.files, `${component.name} of ${installation.name}`) : [];
      const isOfPlatform = (fault: Fault) =>
        INERT_UPSTREAM.includes(`${component.name} ${formatPath(fault.path ?? [])}`);
      return findingsOf(
        installation.package,
        faults.filter((fault) => !isOfPlatform(fault)),
        path,
      );
    }),
  );
}
