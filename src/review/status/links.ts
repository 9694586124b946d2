/** What each kind of object waits for: stage, Package, release, nested release, workload, pod and event. */
import { Link, Trouble } from './causes';
import { claimsOf, Snapshot } from './snapshot';
import { dependenciesOf, stageLink, stageSourceLink, WantedRevision } from './stage-links';
import { Labels, PLATFORM_PACKAGE } from '../../catalog/conventions';
import { mapAt, valueAt } from '../../core/json';
import { fluxSourceType, Kinds } from '../../core/kinds';
import { identity, Identity, idOf, isType, Manifest } from '../../core/manifest';
import { applicationOf, isRootTenant, isValuesOnly } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { describeKind } from '../../cozystack/describe-kind';
import { activeComponents, Component, releaseOf } from '../../cozystack/packages';
import { creatorOfNamespace, ROOT_RELEASE } from '../../cozystack/tenants';
import { isSuspended, LiveStages, sourceOfKustomization } from '../../model/live-stages';
import { conditionOf, explain, hasFailed, podFailure, whyNotReady } from '../../model/readiness';

/** Helm's words for a release that it applied, and whose objects then did not become ready. */
const HELM_GAVE_UP_WAITING = /timeout waiting|timed out|deadline exceeded|not ready|stalled resources/i;
/** What a container waits for while all is well. */
const STARTING = /^(?:ContainerCreating|PodInitializing)\b/;

/** The links of a cluster that is read with the provider's role. */
export class ClusterLinks {
  private readonly stageSources: ReadonlySet<string>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly stages: LiveStages,
    private readonly cluster: Cluster,
    private readonly wanted?: WantedRevision,
  ) {
    this.stageSources = new Set([...stages.own].map((stage) => idOf(sourceOfKustomization(stage))));
  }

  public of(name: Identity): Link {
    const { snapshot } = this;
    const object = snapshot.find(name);
    if (!object) return this.ofMissing(name);
    if (valueAt(object, ['metadata', 'deletionTimestamp']))
      return { trouble: { state: 'failing', message: 'it is being deleted' } };
    if (this.stages.own.has(object)) return stageLink(object, snapshot, this.wanted);
    if (isType(object, Kinds.Package)) return this.ofPackage(object);
    if (isType(object, Kinds.HelmRelease)) return this.ofRelease(object);
    const ofSource = this.stageSources.has(idOf(object)) && stageSourceLink(object, this.wanted);
    if (ofSource) return ofSource;
    if (isType(object, Kinds.PackageSource) && whyNotReady(object))
      return { trouble: troubleOf(object), next: sourcesAt(object, ['sourceRef']) };
    return workloadLink(object, snapshot) ?? { trouble: troubleOf(object) };
  }

  private ofMissing(name: Identity): Link {
    const declared = this.cluster.objects.get(idOf(name));
    // Nothing brings a Package that the manifests lack, but a controller may yet create anything else.
    const isFinal = isType(name, Kinds.Package) && !declared && this.cluster.complete;
    const message = isFinal ? 'it is not installed, and the manifests do not declare it' : 'it does not exist';
    return { trouble: { state: isFinal ? 'failing' : 'pending', message }, next: this.creatorsOf(name, declared) };
  }

  private creatorsOf(name: Identity, declared: Manifest | undefined): Identity[] {
    const { root } = this.stages;
    if (isType(name, Kinds.Kustomization) && !declared) return root ? [root] : [];
    const platform = identity(Kinds.Package, PLATFORM_PACKAGE);
    if (this.cluster.fromChart.has(idOf(name))) return this.snapshot.find(platform) ? [platform] : [];
    const isRelease = (component: Component) => idOf(name) === idOf(releaseOfComponent(component));
    const installation =
      isType(name, Kinds.HelmRelease) &&
      !declared &&
      [...this.cluster.installations.values()].find((each) => activeComponents(each).some(isRelease));
    if (installation) return [installation.package];
    const isOfChart = declared ? isValuesOnly(declared) : idOf(name) === idOf(ROOT_RELEASE);
    const creator = isOfChart ? creatorOfNamespace(name.metadata.namespace ?? '') : undefined;
    return [creator ?? [], (declared && this.stages.applierOf(declared)) ?? []].flat();
  }

  private ofPackage(object: Manifest): Link {
    const trouble = troubleOf(object);
    const source = identity(Kinds.PackageSource, object.metadata.name);
    const reason = conditionOf(object, 'Ready')?.reason;
    if (reason === 'DependenciesNotReady') {
      const awaited = Object.entries(mapAt(object, ['status', 'dependencies'])).filter(
        ([, each]) => !valueAt(each, ['ready']),
      );
      return { trouble, next: this.unready(awaited.map(([name]) => identity(Kinds.Package, name))) };
    }
    if (trouble)
      return {
        trouble,
        next: reason === 'PackageSourceNotFound' && this.cluster.objects.has(idOf(source)) ? [source] : [],
      };
    // A Package is Ready as soon as its releases exist.
    return { next: [...this.snapshot.partsOf(object), ...(this.snapshot.find(source) ? [source] : [])] };
  }

  private ofRelease(release: Manifest): Link {
    const ready = conditionOf(release, 'Ready');
    const unready = whyNotReady(release);
    if (!unready) return { next: this.partsOf(release) };
    if (isSuspended(release))
      return { trouble: { state: 'failing', message: 'it is suspended, so Flux neither installs nor upgrades it' } };
    const waiting = { state: 'pending' as const, message: unready.reason };
    if (ready?.reason === 'DependencyNotReady')
      return { trouble: waiting, next: this.unready(dependenciesOf(release)) };
    if (/^(?:ArtifactFailed|SourceNotReady)$/.test(ready?.reason ?? ''))
      return { trouble: waiting, next: this.unready(this.chartSuppliersOf(release)) };

    // While Flux rolls back or tries again, Ready speaks of that, and only Released still has the error.
    const released = conditionOf(release, 'Released');
    const isOfThisSpec = valueAt(released, ['observedGeneration']) === valueAt(release, ['metadata', 'generation']);
    const failure = released?.status === 'False' && isOfThisSpec ? released : ready?.status === 'False' && ready;
    if (!failure) return { trouble: waiting, next: this.partsOf(release) };
    const trouble = { state: 'failing' as const, message: explain(failure) };
    return { trouble, next: HELM_GAVE_UP_WAITING.test(trouble.message) ? this.partsOf(release) : [] };
  }

  private partsOf(release: Manifest): readonly Manifest[] {
    // In managed mode, a Package is a subject of its own. The root tenant is one in either mode.
    const parts = this.snapshot.partsOf(release).filter((part) => {
      const application = applicationOf(part);
      return !isType(part, Kinds.Package) && !(application && isRootTenant(application));
    });
    const others = parts.filter((part) => !isMonitor(part));
    // A WorkloadMonitor only counts pods, so it is asked where no workload and no release can say more.
    return others.some(whyNotReady) || mayBeStopped(release) ? others : parts;
  }

  /** An application's chart comes with the Package of its kind, and a component's with its own PackageSource. */
  private chartSuppliersOf(release: Manifest): Identity[] {
    const sources = [...sourcesAt(release, ['chartRef']), ...sourcesAt(release, ['chart', 'spec', 'sourceRef'])];
    return sources.flatMap((source) => {
      if (source.kind !== 'ExternalArtifact') return source.kind === 'HelmChart' ? [] : source;
      const name =
        release.metadata.labels?.[Labels.package] ??
        this.cluster.kinds.get(applicationOf(release)?.kind ?? '')?.package;
      return name ? identity(Kinds.PackageSource, name) : [];
    });
  }

  /** Controllers wait for their dependencies to be Ready, whatever has become of those objects' pods since. */
  private unready(names: readonly Identity[]): Identity[] {
    return names.filter((name) => {
      const object = this.snapshot.find(name);
      return !object || whyNotReady(object) !== undefined;
    });
  }
}

/** Whether an object is Cozystack's count of an application's pods. */
export function isMonitor(object: Manifest): boolean {
  return object.kind === 'WorkloadMonitor';
}

/** Whether an application may be meant to run no pod. */
export function mayBeStopped(object: Manifest): boolean {
  const application = applicationOf(object);
  return Boolean(application && describeKind(application.kind).mayBeStopped?.(mapAt(application.values, [])));
}

/** The link of a workload, a WorkloadMonitor or a pod. Undefined for any other object. */
export function workloadLink(object: Manifest, snapshot: Snapshot): Link | undefined {
  if (object.kind === 'Pod') return { trouble: podTrouble(object, snapshot) };
  if (!isMonitor(object) && !/^(?:apps|batch)\//.test(object.apiVersion)) return undefined;
  const unready = isMonitor(object) ? whyNotOperational(object) : whyNotReady(object);
  if (!unready) return {};
  const pods = snapshot.podsOf(object);
  // Replicas fail alike, so one stands for all.
  const troubles = pods.flatMap((pod) => ({ pod, state: podTrouble(pod, snapshot)?.state }));
  const worst = troubles.find(({ state }) => state === 'failing') ?? troubles.find(({ state }) => state);
  const warning = snapshot.warningAbout(object);
  const isFailure = unready.isFinal || conditionOf(object, 'ReplicaFailure')?.status === 'True';
  const own: Trouble = { state: isFailure ? 'failing' : 'pending', message: unready.reason };
  return { trouble: warning ? eventTrouble(warning) : own, next: worst ? [worst.pod] : [] };
}

/** What a warning event says. */
export function eventTrouble(event: Manifest): Trouble {
  const [message] = String(event.message ?? '').split('Last Helm logs:');
  return { state: 'failing', message: [event.reason, message].filter(Boolean).join(': ') };
}

/** What keeps a pod from being ready, if anything does. */
export function podTrouble(pod: Manifest, snapshot: Snapshot): Trouble | undefined {
  const isDone = valueAt(pod, ['status', 'phase']) === 'Succeeded' || valueAt(pod, ['metadata', 'deletionTimestamp']);
  if (isDone || conditionOf(pod, 'Ready')?.status === 'True') return undefined;
  const failure = podFailure(pod);
  const ofClaim =
    failure?.includes('unbound') &&
    claimsOf(pod)
      .map((each) => snapshot.warningAbout(each))
      .find(Boolean);
  if (ofClaim) return eventTrouble(ofClaim);
  if (failure && !STARTING.test(failure)) return { state: 'failing', message: failure };
  const warning = snapshot.warningAbout(pod);
  return warning ? eventTrouble(warning) : { state: 'pending', message: failure ?? 'it is not ready yet' };
}

function whyNotOperational(monitor: Manifest): ReturnType<typeof whyNotReady> {
  const { operational, availableReplicas = 0 } = mapAt(monitor, ['status']);
  if (operational === true) return undefined;
  if (operational === undefined) return { reason: 'Cozystack has not counted its pods yet' };
  return {
    reason: `ready pods: ${availableReplicas}, of at least ${valueAt(monitor.spec, ['minReplicas'])} that it needs`,
  };
}

function troubleOf(object: Manifest): Trouble | undefined {
  const unready = whyNotReady(object);
  return unready && { state: hasFailed(object) ? 'failing' : 'pending', message: unready.reason };
}

function releaseOfComponent(component: Component): Identity {
  const { name, namespace } = releaseOf(component);
  return identity(Kinds.HelmRelease, name, namespace);
}

function sourcesAt(object: Manifest, path: readonly string[]): Identity[] {
  const { kind, name, namespace = object.metadata.namespace } = mapAt(object.spec, path) as Record<string, string>;
  return kind ? [identity(fluxSourceType(kind), name, namespace)] : [];
}
