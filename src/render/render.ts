import { availableParallelism } from 'node:os';
import { definedResources } from '../core/api-resources';
import { expectedResources } from './capabilities';
import { Artifact, artifactOf, Charts } from './charts';
import { invalidLabels } from './invalid-labels';
import { maskGenerated, releaseKey } from './mask';
import { ClusterRenderer, RendererSettings } from './cluster-renderer';
import { HOST, keyIn } from './release-task';
import { NO_STAND_INS } from './stand-ins';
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
export async function renderCluster(cluster: Cluster, options: RenderOptions = {}): Promise<Rendering> {
  const session = new RenderSession(cluster, options, await openHelm());
  await session.render();
  return session.result();
}

/** The user's Helm. Sessions that share it run no job twice. */
export async function openHelm(): Promise<Pick<RendererSettings, 'helm' | 'helmVersion'>> {
  return { helm: new HelmRunner(), helmVersion: await helmVersion() };
}

/** The rendering of one cluster, which can go on after further releases are selected. */
export class RenderSession {
  public renderer: ClusterRenderer;
  private readonly sources: Sources;

  /** @param scope by default, every release of the input, with no stand-ins */
  constructor(
    private readonly input: Cluster,
    options: RenderOptions,
    scope: Pick<RendererSettings, 'helm' | 'helmVersion'> &
      Partial<Pick<RendererSettings, 'standIns' | 'selected' | 'rendersAll'>>,
  ) {
    const { standIns = NO_STAND_INS, selected = new Set(), rendersAll = true } = scope;
    this.sources = new Sources(options.sources ?? new Map());
    const expected = expectedResources(standIns.platform ?? input);
    this.renderer = new ClusterRenderer({
      ...options,
      ...scope,
      standIns,
      selected,
      rendersAll,
      cluster: input,
      charts: new Charts(this.sources, knownGenerators(input)),
      isSecondSample: false,
      kubeVersion: options.kubeVersion ?? DEFAULT_KUBE_VERSION,
      // One more than there are cores keeps them busy while this process reads a result.
      jobs: options.jobs ?? Math.min(availableParallelism() + 1, MOST_JOBS),
      served: new Map([[HOST, [...expected, ...definedResources(input.objects.values())]]]),
    });
  }

  /** Renders what is selected and not rendered yet. */
  public async render(): Promise<void> {
    this.renderer = await renderUntilStable(this.renderer);
  }

  /** What has been rendered. */
  public async result(): Promise<Rendering> {
    const { renderer } = this;
    const { settings } = renderer;
    const first = renderer.outcomes();
    const secondSample = () =>
      new ClusterRenderer({ ...settings, selected: new Set(settings.selected), isSecondSample: true }, renderer);
    const second = settings.masksGenerated && (await renderUntilStable(secondSample())).outcomes();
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
        ...valueFindings(this.input, renderer),
      ],
      usedSources: this.sources.usedNames,
    };
  }
}

/** Renders again until a round finds no API that a chart asks for, and no package, beyond those that it began with. */
async function renderUntilStable(renderer: ClusterRenderer, count = 1): Promise<ClusterRenderer> {
  const { settings } = renderer;
  await renderer.run();
  const { served, affectsCharts } = renderer.discoveredApis();
  const cluster = withRenderedPackages(settings.cluster, renderer);
  const isStable = (!affectsCharts && cluster === settings.cluster) || count === MOST_ROUNDS;
  return isStable ? renderer : renderUntilStable(new ClusterRenderer({ ...settings, served, cluster }), count + 1);
}

/** The generators of the catalog's packages, which every Cozystack cluster has. */
function knownGenerators(cluster: Cluster): Manifest[] {
  const names = Object.keys(cluster.catalog.sources).filter((name) => !cluster.sources.has(name));
  return names.flatMap((name) => artifactGenerator(sourceOf(name, cluster) as SourceManifest) ?? []);
}

/** The cluster with the Packages and PackageSources that only rendering shows, such as those of a fork's platform chart. */
function withRenderedPackages(cluster: Cluster, renderer: ClusterRenderer): Cluster {
  const rendered = renderer.selectedTasks
    .flatMap(({ target, output, isStandIn }) => (target === HOST && !isStandIn ? (output?.objects ?? []) : []))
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
export function describeRelease({ release, guestCluster }: Pick<ReleaseOutcome, 'release' | 'guestCluster'>): string {
  return guestCluster ? `${release} (for the guest cluster ${guestCluster})` : release;
}

function releaseFindings(releases: readonly ReleaseOutcome[], renderer: ClusterRenderer): Finding[] {
  // A source that cannot be fetched fails all of its releases, and is reported once.
  const ofSources = renderer.selectedTasks
    .flatMap(({ error, output }) => (error instanceof DiagnosticError && !output ? error.diagnostics : []))
    .filter(({ code }) => code === 'source-unavailable');
  const bySource = new Map(ofSources.map((finding) => [finding.message, finding]));
  const ofReleases = releases.flatMap((outcome): Finding[] => {
    const { status, origin: object, reason = '' } = outcome;
    if (status === 'rendered' || bySource.has(reason)) return [];
    const name = describeRelease(outcome);
    if (status === 'blocked') {
      const next = "The release's objects are left out. If you can, add what the release needs to the input.";
      return [{ code: 'render-blocked', object, message: `the release ${name} is blocked: ${reason}`, next }];
    }
    return [failureOf(outcome)];
  });
  return [...bySource.values(), ...ofReleases];
}

/** The finding for a release that failed. */
export function failureOf(outcome: ReleaseOutcome): Finding {
  const message = `the release ${describeRelease(outcome)} of the chart ${outcome.chart} cannot be rendered: ${outcome.reason}`;
  return { code: 'render-failed', object: outcome.origin, message, next: "Correct the release's values or its chart." };
}

/** Judges the values of the declared Packages. Those that a chart gives a Package are not the user's to mend. */
function valueFindings(cluster: Cluster, renderer: ClusterRenderer): Finding[] {
  const charts = new Map(renderer.selectedTasks.map(({ key, chart }) => [key, chart]));
  const declared = new Map(cluster.declared.map((object) => [idOf(object), object]));
  return [...cluster.installations.values()].flatMap((installation) =>
    activeComponents(installation).flatMap((component) => {
      const chart = charts.get(keyIn(HOST, { ...Kinds.HelmRelease, metadata: releaseOf(component) }));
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
