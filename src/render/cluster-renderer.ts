import pLimit from 'p-limit';
import { ApiResource, namespacer } from './api-resources';
import { ReleaseBlockedError } from './release-blocked-error';
import { apiVersionsOf, askedApiVersions, resourceNamed } from './capabilities';
import { callsFunction, Chart, chartOf } from './chart-files';
import { chartName, Charts } from './charts';
import { LookupApi } from './lookup';
import { ObjectStore } from './object-store';
import { ANOTHER_TIME, withFunctionReplaced } from './replace-function';
import { guestClusterOf, guestKubeVersion, helmTarget, Release, releaseId, releasesIn } from './releases';
import { HelmOutput, TemplateJob, HelmRunner } from './helm-runner';
import { ReleaseOutcome, RenderOptions } from './types';
import { resolveValues } from './values';
import { Labels } from '../catalog/conventions';
import { memoize, sortedBy } from '../core/collections';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { compact, sameJson } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity, idOf, Manifest } from '../core/manifest';
import { isValuesOnly } from '../cozystack/applications';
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
}

/** One release, and how far its rendering has come. */
export interface ReleaseTask {
  readonly release: Release;
  /** The cluster that holds the HelmRelease, and the one that it installs into. The host's name is empty. */
  readonly ownerCluster: string;
  readonly target: string;
  /** The release that creates this one. */
  readonly parent?: ReleaseTask;
  /** The object of the input that it comes from. */
  readonly origin: Identity;
  chart?: Chart;
  job?: TemplateJob;
  needsLookup?: boolean;
  /** How much its cluster held when `lookup` last failed it. */
  objectsAtLastLookup?: number;
  output?: HelmOutput;
  /** Why the last attempt gave nothing. */
  error?: unknown;
}

/** The host cluster's name. */
export const HOST = '';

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
  private done = 0;

  constructor(public readonly settings: RendererSettings) {
    this.limit = pLimit(settings.jobs);
    this.storeOf(HOST).add([...settings.cluster.objects.values(), ...expand(settings.cluster)]);
  }

  public get tasks(): ReleaseTask[] {
    return sortedBy(this.byKey.values(), ({ target, ownerCluster, release }) =>
      [target, ownerCluster, releaseId(release)].join('\0'),
    );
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
    const affectsCharts = this.tasks.some(
      ({ job, target }) => job && !sameJson(job.request.apiVersions, this.apiVersionsFor(job.chart, names.get(target))),
    );
    return { served, affectsCharts };
  }

  public outcomes(): ReleaseOutcome[] {
    const namespacers = new Map(Array.from(this.stores, ([name, { defined }]) => [name, namespacer(defined)]));
    const ofTasks = this.tasks.map(({ release, target, parent, origin, output, error }): ReleaseOutcome => {
      const place = namespacers.get(target) ?? namespacer([]);
      return compact({
        release: releaseId(release),
        origin,
        guestCluster: target || undefined,
        parent: parent && releaseId(parent.release),
        chart: chartName(release),
        status: output ? 'rendered' : error instanceof ReleaseBlockedError ? 'blocked' : 'failed',
        reason: output ? undefined : error instanceof DiagnosticError ? error.diagnostics[0].message : messageOf(error),
        objects: output?.objects.map((object) => place(object, helmTarget(release).namespace)) ?? [],
        renderId: output?.id,
        fromCache: output?.fromCache,
      });
    });
    const { releases, unserved } = releasesIn(this.storeOf(HOST), this.settings.cluster.kinds);
    const blocked = (object: Manifest, reason: string): ReleaseOutcome => ({
      release: releaseId(object),
      origin: object,
      chart: 'none',
      status: 'blocked',
      reason,
      objects: [],
    });
    return [
      ...ofTasks,
      ...releases
        .map(({ release }) => release)
        .filter(isValuesOnly)
        .map((each) => blocked(each, 'it holds only values, and no rendered chart creates its release')),
      ...unserved.map((each) => blocked(each, `no ApplicationDefinition serves the kind ${each.kind}`)),
    ];
  }

  /** Tries one step on every release that is still open, and tells whether any was rendered. */
  private async wave(step: (task: ReleaseTask) => Promise<void>): Promise<boolean> {
    this.discover();
    const open = this.tasks.filter(
      ({ output, error, needsLookup }) => !output && (!error || needsLookup || error instanceof ReleaseBlockedError),
    );
    const attempt = async (task: ReleaseTask) => {
      await step(task).catch((error) => {
        if (error instanceof DiagnosticError && error.diagnostics[0].code === 'cache-unusable') throw error;
        task.error = error;
      });
      if (task.output) this.settings.onProgress?.(++this.done, this.byKey.size);
    };
    await Promise.all(open.map((task) => this.limit(attempt, task)));
    const rendered = open.filter(({ output }) => output);
    for (const task of rendered) {
      const added = this.storeOf(task.target).add(task.output?.objects ?? [], helmTarget(task.release).namespace);
      for (const object of added) this.creators.set(`${task.target} ${idOf(object)}`, task);
    }
    return rendered.length > 0;
  }

  private discover(): void {
    for (const [ownerCluster, store] of [...this.stores]) {
      for (const { release, origin } of releasesIn(store, this.settings.cluster.kinds).releases) {
        const key = `${ownerCluster} ${idOf(release)}`;
        if (this.byKey.has(key) || isValuesOnly(release)) continue;
        const parent = this.creators.get(key) ?? this.creators.get(`${ownerCluster} ${idOf(origin)}`);
        const declared = parent && !this.settings.cluster.objects.has(idOf(origin)) ? parent.origin : packageOf(origin);
        const error =
          depthOf(parent) > MAX_NESTING
            ? new Error(`releases create each other more than ${MAX_NESTING} levels deep`)
            : undefined;
        this.byKey.set(key, {
          release,
          ownerCluster,
          target: guestClusterOf(release) ?? ownerCluster,
          parent,
          origin: declared,
          error,
        });
      }
    }
  }

  private async renderWithoutLookup(task: ReleaseTask, waitForOptional: boolean): Promise<void> {
    if (task.job) return;
    const { release, ownerCluster, target } = task;
    const { charts, helmVersion, isSecondSample, served } = this.settings;
    const { values, skippedOptional } = resolveValues(release, this.storeOf(ownerCluster));
    if (skippedOptional && waitForOptional) return;
    const chart = (task.chart ??= await charts.of(release, this.storeOf(ownerCluster)));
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
    task.output = await this.settings.helm.withLookup(
      job,
      (more) => new LookupApi(store, kubeVersion, [...served, ...more]),
    );
  }

  private kubeVersionOf(cluster: string): string {
    return guestKubeVersion(cluster, this.storeOf(HOST)) ?? this.settings.kubeVersion;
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

function depthOf(task: ReleaseTask | undefined): number {
  return task ? depthOf(task.parent) + 1 : 0;
}
