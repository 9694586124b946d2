import pLimit from 'p-limit';
import { ApiResource, namespacer } from '../core/api-resources';
import { ReleaseBlockedError } from './release-blocked-error';
import { apiVersionsOf, askedApiVersions, hasKnownComponent, resourceNamed } from './capabilities';
import { callsFunction, Chart, chartOf, kindsLookedUp } from './chart-files';
import { chartName, Charts } from './charts';
import { LookupApi } from './lookup';
import { ObjectStore } from './object-store';
import { ANOTHER_TIME, withFunctionReplaced } from '../tools/replace-function';
import { guestClusterOf, guestKubeVersion, helmTarget, Release, releaseId, ReleaseList, releasesIn } from './releases';
import { HOST, keyIn, ReleaseTask, withAncestors } from './release-task';
import { StandIns } from './stand-ins';
import {
  chartNeeds,
  isOfPlatform,
  isShippedByPlatform,
  isTenantValues,
  lookupNeeds,
  maySupply,
  Need,
  needOf,
  tenantChain,
  tenantKey,
} from './suppliers';
import { HelmFailure, HelmOutput, HelmRunner } from './helm-runner';
import { ReleaseOutcome, RenderOptions } from './types';
import { resolveValues, valuesFromSecrets, valueSources } from './values';
import { Labels } from '../catalog/conventions';
import type { CatalogData } from '../catalog/types';
import { append, memoize, sortedBy } from '../core/collections';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { compact, JsonMap, sameJson, withValueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, idOf, Manifest } from '../core/manifest';
import { hideQuoted } from '../core/secrets/masker';
import { applicationOf, isValuesOnly } from '../cozystack/applications';
import { Cluster } from '../cozystack/cluster';
import { expand } from '../model/expand';

/** What a `ClusterRenderer` is given. */
export interface RendererSettings extends RenderOptions {
  readonly cluster: Cluster;
  readonly charts: Charts;
  readonly helm: HelmRunner;
  readonly helmVersion: string;
  readonly kubeVersion: string;
  readonly jobs: number;
  /** Whether charts that generate values get a render of their own, so that comparing the two shows those values. */
  readonly isSecondSample: boolean;
  /** What each cluster is taken to serve beside Kubernetes' own kinds. The host's name is empty. */
  readonly served: ReadonlyMap<string, readonly ApiResource[]>;
  readonly standIns: StandIns;
  /** Whether every release of the input is rendered, selected or not. */
  readonly rendersAll: boolean;
  /** The keys of the releases to render. Those that they need are added, so two renderers can share one selection. */
  readonly selected: Set<string>;
}

const MAX_NESTING = 32;

/** Functions whose result differs between two runs. */
const GENERATORS = /rand[A-Z]\w*|gen[A-Z]\w*|uuidv4|shuffle|bcrypt|htpasswd|encryptAES|now|ago/;

/** Two runs in a row print the same date, so the second gets a chart whose clock is moved. */
const atAnotherTime = memoize((chart: Chart): Chart => {
  const files = withFunctionReplaced(chart.files, 'now', ANOTHER_TIME);
  return files ? chartOf(files, chart.isFolder) : chart;
});

/**
 * Renders a cluster's releases, then those that they create, until nothing moves. It goes in waves, and a wave's objects
 * become known only when it ends, so that no result depends on which process was faster.
 */
export class ClusterRenderer {
  private readonly stores = new Map<string, ObjectStore>();
  private readonly byKey = new Map<string, ReleaseTask>();
  private readonly creators = new Map<string, ReleaseTask>();
  private readonly limit: pLimit.Limit;
  /** The host before anything was rendered. */
  private readonly given: ObjectStore;
  private readonly standIns: ReadonlySet<string>;
  /** The host's applications and values that have no release yet. */
  private waiting: Pick<ReleaseList, 'unserved'> & { valuesOnly: Manifest[] } = { unserved: [], valuesOnly: [] };
  private isDiscovered = false;
  private done = 0;

  /** @param earlier a renderer of the same cluster. Its tasks and objects are not taken over. */
  constructor(
    public readonly settings: RendererSettings,
    earlier?: ClusterRenderer,
  ) {
    this.limit = pLimit(settings.jobs);
    this.given = earlier?.given ?? new ObjectStore();
    if (!earlier) this.given.add([...settings.cluster.objects.values(), ...expand(settings.cluster)]);
    const absent = earlier ? [] : settings.standIns.objects.filter((object) => !this.given.has(object));
    this.given.add(absent);
    this.standIns = earlier?.standIns ?? new Set(absent.map(idOf));
    this.stores.set(HOST, this.given.copy());
  }

  /** Every release that is known, rendered or not. */
  public get tasks(): ReleaseTask[] {
    this.discover();
    return inOrder(this.byKey.values());
  }

  /** The releases that are rendered, or that were tried. */
  public get selectedTasks(): ReleaseTask[] {
    this.discover();
    return inOrder([...this.byKey.values()].filter((task) => this.isSelected(task.key, task.isStandIn)));
  }

  /** The names of the host and of the guest clusters. */
  public get clusters(): string[] {
    return [...this.stores.keys()];
  }

  /** The objects of the input that wait for a release or for a kind. */
  public get unplaced(): Manifest[] {
    this.discover();
    return [...this.waiting.valuesOnly, ...this.waiting.unserved];
  }

  /** The release with a key. */
  public task(key: string): ReleaseTask | undefined {
    return this.byKey.get(key);
  }

  /** The release that rendered an object. */
  public creatorOf(cluster: string, object: Identity): ReleaseTask | undefined {
    return this.creators.get(keyIn(cluster, object));
  }

  /** A release's chart, where it can be had. */
  public async chartOf(task: ReleaseTask): Promise<Chart | undefined> {
    const getChart = () => this.settings.charts.of(task.release, this.storeOf(task.ownerCluster));
    return (task.chart ??= await getChart().catch(() => undefined));
  }

  /** A release's objects, each with its namespace. */
  public objectsOf({ output, release, target }: ReleaseTask): Manifest[] {
    const place = namespacer(this.storeOf(target).defined);
    return output?.objects.map((object) => place(object, helmTarget(release).namespace)) ?? [];
  }

  /** The Kubernetes version that charts are told. */
  public kubeVersionOf(cluster: string): string {
    return guestKubeVersion(cluster, this.storeOf(HOST)) ?? this.settings.kubeVersion;
  }

  /** Selects the releases that may supply these objects, and tells whether one of them is still to be rendered. */
  public async demand(
    needs: readonly Need[],
    reader?: ReleaseTask,
    among = (_: ReleaseTask) => true,
  ): Promise<boolean> {
    const { selected, rendersAll, cluster } = this.settings;
    if (needs.length === 0 || (rendersAll && this.standIns.size === 0)) return false;
    const keys = needs.filter(isTenantValues).flatMap(({ namespace }) => tenantChain(namespace));
    const searched = needs.filter((need) => !isTenantValues(need));
    const context = { reader, catalog: cluster.catalog, chartOf: (task: ReleaseTask) => this.chartOf(task) };
    for (const task of searched.length > 0 ? this.byKey.values() : []) {
      if (task.output || task === reader || !among(task)) continue;
      for (const need of searched) if (await maySupply(task, need, context)) keys.push(task.key);
    }
    for (const key of keys) selected.add(key);
    return keys.flatMap((key) => this.byKey.get(key) ?? []).some(({ job, error }) => !job && !error);
  }

  /**
   * Renders again with other values for one release, and leaves this renderer as it is.
   * @param readers the releases to render again too. Those that create them are rendered as far as they follow from it.
   */
  public async withValues(
    holder: ReleaseTask,
    values: JsonMap,
    readers: readonly ReleaseTask[],
  ): Promise<ClusterRenderer> {
    const keys = new Set([holder, ...readers].map(({ key }) => key));
    const isRedone = (task?: ReleaseTask) => withAncestors(task).some(({ key }) => keys.has(key));
    const selected = new Set(readers.flatMap(withAncestors).map(({ key }) => key)).add(holder.key);
    const fork = new ClusterRenderer({ ...this.settings, selected, rendersAll: false, onProgress: undefined }, this);
    const gone = new Map<string, string[]>();
    for (const [key, creator] of this.creators) {
      if (isRedone(creator)) append(gone, creator.target, key.slice(creator.target.length + 1));
      else fork.creators.set(key, creator);
    }
    for (const [name, store] of this.stores)
      fork.stores.set(name, store.copy(name === HOST ? this.given : undefined, gone.get(name)));
    for (const task of this.byKey.values()) {
      if (isRedone(task.parent)) continue;
      const { key, ownerCluster, target, parent, origin, isStandIn, chart } = task;
      const release =
        key === holder.key ? (withValueAt(task.release, ['spec', 'values'], values) as Release) : task.release;
      fork.byKey.set(
        key,
        keys.has(key) ? { key, release, ownerCluster, target, parent, origin, isStandIn, chart } : { ...task },
      );
    }
    await fork.run();
    return fork;
  }

  /** What a cluster is known to hold. */
  public storeOf(cluster: string): ObjectStore {
    const store = this.stores.get(cluster) ?? new ObjectStore();
    this.stores.set(cluster, store);
    return store;
  }

  public async run(): Promise<void> {
    // What needs `lookup`, or lacks optional values, goes only when nothing else can: it should see all there is to see.
    const steps = [
      (task: ReleaseTask) => this.renderWithoutLookup(task, true),
      (task: ReleaseTask) => this.renderWithLookup(task),
      (task: ReleaseTask) => this.renderWithoutLookup(task, false),
      (task: ReleaseTask) => this.renderWithLookup(task),
    ];
    for (let step = 0; step < steps.length;) step = (await this.wave(steps[step])) ? 0 : step + 1;
  }

  /** What the clusters turned out to serve, and whether a chart would have been told more had that been known. */
  public discoveredApis(): { served: RendererSettings['served']; affectsCharts: boolean } {
    const served = new Map(
      Array.from(this.stores, ([name, { defined }]) => [name, [...(this.settings.served.get(name) ?? []), ...defined]]),
    );
    const names = new Map(Array.from(served, ([name, resources]) => [name, apiVersionsOf(resources)]));
    const affectsCharts = this.selectedTasks.some(
      ({ job, target }) => job && !sameJson(job.request.apiVersions, this.apiVersionsFor(job.chart, names.get(target))),
    );
    return { served, affectsCharts };
  }

  /** What came of the selected releases. A stand-in is among them only where it failed. */
  public outcomes(): ReleaseOutcome[] {
    const ofTasks = this.selectedTasks.flatMap((task): ReleaseOutcome[] => {
      const { release, target, parent, origin, output, error, isStandIn } = task;
      const status = output ? 'rendered' : error instanceof ReleaseBlockedError ? 'blocked' : 'failed';
      if (isStandIn && status !== 'failed') return [];
      const outcome: ReleaseOutcome = {
        release: releaseId(release),
        origin,
        guestCluster: target || undefined,
        parent: parent && releaseId(parent.release),
        chart: chartName(release),
        status,
        reason: output ? undefined : this.reasonOf(task),
        objects: this.objectsOf(task),
        renderId: output?.id,
        fromCache: output?.fromCache,
      };
      return [compact(outcome)];
    });
    const ofUnplaced = this.selectedUnplaced().map((object): ReleaseOutcome => ({
      release: releaseId(object),
      origin: object,
      chart: 'none',
      status: 'blocked',
      reason: isValuesOnly(object)
        ? 'it holds only values, and no rendered chart creates its release'
        : `no ApplicationDefinition serves the kind ${object.kind}`,
      objects: [],
    }));
    return [...ofTasks, ...ofUnplaced];
  }

  /** Helm quotes a value that it fails on, and a value from a Secret is secret under any key. */
  private reasonOf({ error, release, ownerCluster }: ReleaseTask): string {
    if (error instanceof DiagnosticError) return error.diagnostics[0].message;
    if (!(error instanceof HelmFailure)) return messageOf(error);
    return hideQuoted(error.message, valuesFromSecrets(release, this.storeOf(ownerCluster)));
  }

  private isSelected(key: string, isStandIn: boolean): boolean {
    return this.settings.selected.has(key) || (this.settings.rendersAll && !isStandIn);
  }

  private selectedUnplaced(): Manifest[] {
    return this.unplaced.filter(
      (object) => !this.standIns.has(idOf(object)) && this.isSelected(keyIn(HOST, object), false),
    );
  }

  /** Selects what creates the release that some values are for, or what defines an application's kind. */
  private async demandOwner(object: Manifest): Promise<void> {
    const { name, namespace = '' } = object.metadata;
    if (!isValuesOnly(object)) await this.demand([{ cluster: HOST, kind: Kinds.ApplicationDefinition.kind }]);
    else if (!applicationOf(object)) await this.demand([{ cluster: HOST, kind: object.kind, name, namespace }]);
    else for (const key of [...tenantChain(namespace), tenantKey(namespace)]) this.settings.selected.add(key);
  }

  /** Tries one step on every release that is still open, and tells whether any was rendered or selected. */
  private async wave(step: (task: ReleaseTask) => Promise<void>): Promise<boolean> {
    for (const object of this.selectedUnplaced()) await this.demandOwner(object);
    const { selected, onProgress } = this.settings;
    const [tasks, selectedAtFirst] = [this.selectedTasks, selected.size];
    const open = tasks.filter(
      ({ output, error, needsLookup }) => !output && (!error || needsLookup || error instanceof ReleaseBlockedError),
    );
    const attempt = async (task: ReleaseTask) => {
      await step(task).catch((error) => {
        if (error instanceof DiagnosticError && error.diagnostics[0].code === 'cache-unusable') throw error;
        task.error = error;
      });
      if (task.output) onProgress?.(++this.done, tasks.length);
    };
    await Promise.all(open.map((task) => this.limit(attempt, task)));
    const rendered = open.filter(({ output }) => output);
    for (const task of rendered) {
      const added = this.storeOf(task.target).add(task.output?.objects ?? [], helmTarget(task.release).namespace);
      for (const object of added) this.creators.set(keyIn(task.target, object), task);
      this.isDiscovered = false;
    }
    return rendered.length > 0 || selected.size > selectedAtFirst;
  }

  private discover(): void {
    if (this.isDiscovered) return;
    this.isDiscovered = true;
    const { objects, kinds } = this.settings.cluster;
    for (const [ownerCluster, store] of [...this.stores]) {
      const { releases, unserved } = releasesIn(store, kinds);
      if (ownerCluster === HOST)
        this.waiting = { unserved, valuesOnly: releases.map(({ release }) => release).filter(isValuesOnly) };
      for (const { release, origin } of releases) {
        const key = keyIn(ownerCluster, release);
        if (this.byKey.has(key) || isValuesOnly(release)) continue;
        const parent = this.creators.get(key) ?? this.creatorOf(ownerCluster, origin);
        const inherits = parent && !objects.has(idOf(origin));
        const error =
          withAncestors(parent).length > MAX_NESTING
            ? new Error(`releases create each other more than ${MAX_NESTING} levels deep`)
            : undefined;
        this.byKey.set(key, {
          key,
          release,
          ownerCluster,
          target: guestClusterOf(release) ?? ownerCluster,
          parent,
          origin: inherits ? parent.origin : packageOf(origin),
          isStandIn: inherits ? parent.isStandIn : this.standIns.has(idOf(origin)),
          error,
        });
      }
    }
  }

  /** Whether a guest cluster's Kubernetes version is still unknown, because its release is yet to be rendered. */
  private awaitsControlPlane({ target, parent }: ReleaseTask): boolean {
    if (target === HOST || parent) return false;
    const [namespace, name] = target.split('/');
    const guest = this.byKey.get(keyIn(HOST, identity(Kinds.HelmRelease, name, namespace)));
    if (guest) this.settings.selected.add(guest.key);
    return guest !== undefined && !guest.output;
  }

  private async renderWithoutLookup(task: ReleaseTask, waitForOptional: boolean): Promise<void> {
    if (task.job) return;
    const { release, ownerCluster, target } = task;
    const { charts, helmVersion, isSecondSample, served, cluster } = this.settings;
    const store = this.storeOf(ownerCluster);
    const missing = valueSources(release).filter((source) => !store.find(source));
    await this.demand(
      missing.map((source) => needOf(ownerCluster, source)),
      task,
    );
    const { values, skippedOptional } = resolveValues(release, store);
    if ((this.awaitsControlPlane(task) || skippedOptional) && waitForOptional) return;
    const chart = (task.chart ??= await charts.of(release, store).catch(async (error) => {
      if (error instanceof ReleaseBlockedError) await this.demand(chartNeeds(task), task);
      throw error;
    }));
    await this.demandApis(task, chart, cluster.catalog);
    const { install, postRenderers, commonMetadata } = release.spec ?? {};
    const isResampled = isSecondSample && callsFunction(chart, GENERATORS, values);
    task.job = {
      chart: isResampled ? atAnotherTime(chart) : chart,
      request: {
        ...helmTarget(release),
        values,
        kubeVersion: this.kubeVersionOf(target),
        apiVersions: this.apiVersionsFor(chart, apiVersionsOf(served.get(target) ?? [])),
        includeCrds: install?.crds ? install.crds !== 'Skip' : !install?.skipCRDs,
        flags: [
          ...(install?.disableHooks ? ['--no-hooks'] : []),
          ...(install?.disableSchemaValidation ? ['--skip-schema-validation'] : []),
        ],
      },
      postRendering: { postRenderers, commonMetadata },
      helmVersion,
      isSecondSample: isResampled,
    };
    task.output = await this.settings.helm.withoutLookup(task.job);
    task.needsLookup = !task.output;
  }

  private async renderWithLookup(task: ReleaseTask): Promise<void> {
    const { job, target } = task;
    const store = this.storeOf(target);
    if (!job || !task.needsLookup || task.objectsAtLastLookup === store.size) return;
    task.objectsAtLastLookup = store.size;
    // With a server, Helm takes the capabilities from it and not from its flags.
    const served = [
      ...(this.settings.served.get(target) ?? []),
      ...(this.settings.apiVersions ?? []).flatMap(resourceNamed),
    ];
    const kubeVersion = this.kubeVersionOf(target);
    const asked = new Map<string, Need>();
    const onRequest = (subject: Omit<Need, 'cluster'>) =>
      asked.set(JSON.stringify(subject), { cluster: target, ...subject });
    // Helm asks for a kind only once the server lists it, so the kinds that the templates name are demanded first.
    const unlisted = [...kindsLookedUp(job.chart)]
      .filter(isShippedByPlatform)
      .map((kind) => ({ cluster: target, kind }));
    if (await this.demand(unlisted, task)) return void (task.objectsAtLastLookup = undefined);
    let output: HelmOutput | undefined;
    try {
      output = await this.settings.helm.withLookup(
        job,
        (more) => new LookupApi(store, kubeVersion, [...served, ...more], onRequest),
      );
    } catch (error) {
      await this.demand(lookupNeeds(task, [...asked.values()]), task);
      throw error;
    }
    // A release that is not rendered yet may change the answers.
    if (!(await this.demand(lookupNeeds(task, [...asked.values()], output), task))) task.output = output;
    else task.objectsAtLastLookup = undefined;
  }

  /** Selects the releases that may define an API which a chart asks for. The next round then tells the chart of it. */
  private async demandApis(task: ReleaseTask, chart: Chart, catalog: CatalogData): Promise<void> {
    const known = apiVersionsOf(this.settings.served.get(task.target) ?? []);
    for (const name of askedApiVersions(chart).filter((each) => !known.has(each) && each.includes('.'))) {
      const need = { cluster: task.target, kind: Kinds.CustomResourceDefinition.kind, group: name.split('/')[0] };
      const isKnown = hasKnownComponent(name);
      await this.demand([need], task, (other) => !(isKnown && isOfPlatform(other, catalog)));
    }
  }

  private apiVersionsFor(chart: Chart, served: ReadonlySet<string> = apiVersionsOf([])): string[] {
    return [...askedApiVersions(chart).filter((name) => served.has(name)), ...(this.settings.apiVersions ?? [])];
  }
}

/** The Package that the operator makes a release of, or else the object itself. */
function packageOf(object: Manifest): Identity {
  const name = object.metadata.labels?.[Labels.package];
  return name ? identity(Kinds.Package, name) : object;
}

function inOrder(tasks: Iterable<ReleaseTask>): ReleaseTask[] {
  return sortedBy(tasks, ({ target, ownerCluster, release }) => [target, ownerCluster, releaseId(release)].join('\0'));
}
