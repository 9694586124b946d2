import { setTimeout as sleep } from 'node:timers/promises';
import { readAsProvider, readAsTenant, readExplanations, tenantOfContext } from './read-status';
import { wantedRevision } from './revision';
import { readTargets, Target, valuesByCluster } from './targets';
import { InputOptions } from '../input';
import { Listener } from '../listener';
import { TENANT_PREFIX } from '../../catalog/conventions';
import { unique } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { formatDuration } from '../../core/duration';
import { compact } from '../../core/json';
import { withoutCredentials } from '../../core/secrets/urls';
import { didYouMean } from '../../core/suggest';
import { isTenantNamespace } from '../../cozystack/tenants';
import { refuseOtherDelivery } from '../../model/live-stages';
import { readyTally, titleOfObject } from '../../review/status/format';
import { Expectation, judgeStatus, Reading, showsRevisions } from '../../review/status/status';
import { subjectsOf } from '../../review/status/subjects';
import { ClusterStatus } from '../../review/status/types';
import { isFinalRefusal, Kubectl } from '../../tools/kubectl';

/** Which clusters to ask, and about what. `context` and `revision` take `CLUSTER=VALUE` for a fleet. */
export interface StatusOptions extends InputOptions {
  readonly kubeconfig?: string;
  readonly context?: readonly string[];
  readonly revision?: readonly string[];
  /** The only tenant to look at, with those below it: its namespace, with or without `tenant-`. */
  readonly tenant?: string;
  readonly wait?: boolean;
  /** How long to wait, in milliseconds. */
  readonly timeout: number;
}

const [SHORTEST_PAUSE, LONGEST_PAUSE] = [2000, 10_000];
/** A line that wraps cannot be replaced by the next. */
const NARROWEST_TERMINAL = 80;

/** The status of the cluster, or of each cluster of a fleet. It only reads. */
export async function status(
  paths: readonly string[],
  options: StatusOptions,
  listener: Listener = {},
): Promise<ClusterStatus[]> {
  const targets = readTargets(paths, options);
  const names = targets.map(({ name }) => name);
  const contexts = await contextsOf(names, options);
  const revisions = valuesByCluster('--revision', options.revision ?? [], names, true);
  const watchers: ClusterWatcher[] = [];
  for (const [index, target] of targets.entries()) {
    const kubectl = await Kubectl.open({ kubeconfig: options.kubeconfig, context: contexts[index] });
    listener.onProgress?.(`Context ${kubectl.context}, at ${withoutCredentials(kubectl.server)}`);
    watchers.push(new ClusterWatcher(kubectl, target, options.tenant, revisions[index]));
  }
  if (options.wait) return waitUntilLive(watchers, options.timeout, listener);
  // One cluster that is down must not hide the others.
  return Promise.all(watchers.map((each) => (watchers.length > 1 ? each.readOrUnknown() : each.read())));
}

/** A fleet does not record contexts, so a cluster's is the one of its name. A cluster alone can also take the current one. */
async function contextsOf(names: readonly (string | undefined)[], options: StatusOptions) {
  const given = valuesByCluster('--context', options.context ?? [], names, false);
  if (names.length > 1) return given.map((context, index) => context ?? names[index]);
  const [name] = names;
  return given[0] === undefined && name && (await Kubectl.contexts({ kubeconfig: options.kubeconfig })).includes(name)
    ? [name]
    : given;
}

/**
 * A cluster counts as live once two readings in a row say so. A controller needs a moment to take up a change, such as
 * the operator that of a Package, and until then everything looks ready.
 */
async function waitUntilLive(watchers: readonly ClusterWatcher[], timeout: number, listener: Listener) {
  const start = Date.now();
  const latest: ClusterStatus[] = [];
  const done = new Set<ClusterWatcher>();
  let told = '';
  for (let pause = SHORTEST_PAUSE; ; pause = Math.min(1.5 * pause, LONGEST_PAUSE)) {
    const readAgain = async (watcher: ClusterWatcher, index: number) => {
      if (done.has(watcher)) return;
      const wasLive = latest[index]?.isLive;
      latest[index] = await watcher.readOrUnknown();
      if (wasLive && latest[index].isLive) done.add(watcher);
    };
    await Promise.all(watchers.map(readAgain));
    const elapsed = Date.now() - start;
    if (done.size === watchers.length || elapsed >= timeout) break;
    const behind = latest.find(({ isLive }) => !isLive);
    const progress = behind ? progressOf(behind) : told;
    if (listener.onStatus)
      listener.onStatus(
        `${formatDuration(1000 * Math.round(elapsed / 1000))} ${progress}`.slice(0, NARROWEST_TERMINAL - 1),
      );
    else if (progress !== told) listener.onProgress?.(progress);
    told = progress;
    await sleep(Math.min(behind ? pause : SHORTEST_PAUSE, timeout - elapsed));
  }
  listener.onStatus?.('');
  return latest;
}

function progressOf({ cluster, subjects, causes }: ClusterStatus): string {
  return `${cluster ? `${cluster}: ` : ''}${readyTally(subjects)}. Waiting for ${titleOfObject(causes[0].object)}`;
}

/** Reads one cluster, as often as it is asked. */
class ClusterWatcher {
  private expectation: Expectation;
  private tenant?: string;
  private hasTenantRole = false;

  constructor(
    private readonly kubectl: Kubectl,
    private readonly target: Target,
    tenant?: string,
    revision?: string,
  ) {
    this.tenant = tenant === undefined || isTenantNamespace(tenant) ? tenant : TENANT_PREFIX + tenant;
    const wanted = revision === undefined ? undefined : wantedRevision(revision, target.checkout);
    this.expectation = { ...target, subjects: this.subjects(), revision: wanted };
  }

  public async read(): Promise<ClusterStatus> {
    const reading = await this.readWithEitherRole();
    const { expectation, kubectl } = this;
    if (expectation.delivery) refuseOtherDelivery(reading.objects, expectation.delivery);
    if (expectation.revision && !showsRevisions(expectation, reading)) throw this.revisionUnknown(reading);
    const first = judgeStatus(expectation, reading);
    if (first.subjects.length === 0) throw this.nothingToShow();
    const { objects, errors } = await readExplanations(kubectl, reading, first.troubledNamespaces);
    const explained =
      objects.length > 0 ? judgeStatus(expectation, { ...reading, objects: [...reading.objects, ...objects] }) : first;
    const { isLive, subjects, causes, notes } = explained;
    const unread = errors
      .slice(0, 1)
      .map((error) => `Pods and events could not be read, so a cause may lie deeper: ${error}`);
    return { ...this.heading(), isLive, subjects, causes, notes: [...notes, ...unread] };
  }

  /** A cluster that does not answer may do so later. One that refuses the user will not. */
  public async readOrUnknown(): Promise<ClusterStatus> {
    try {
      return await this.read();
    } catch (error) {
      const [fault] = error instanceof DiagnosticError ? error.diagnostics : [];
      if (fault?.code !== 'cluster-unreachable' || isFinalRefusal(fault.message)) throw error;
      const object = { kind: 'Context', name: this.kubectl.context };
      const subjects = this.expectation.subjects.map(({ name }) => ({
        ...name,
        state: 'unknown' as const,
        causes: [0],
      }));
      const cause = { state: 'unknown' as const, object, message: fault.message, chain: [object], waiting: [] };
      return { ...this.heading(), isLive: false, subjects, causes: [cause], notes: [] };
    }
  }

  private heading() {
    return compact({
      cluster: this.target.name,
      context: this.kubectl.context,
      wantedRevision: this.expectation.revision?.name,
    });
  }

  private async readWithEitherRole(): Promise<Reading> {
    const reading = this.hasTenantRole ? undefined : await readAsProvider(this.kubectl);
    if (reading) return reading;
    if (!this.hasTenantRole) {
      this.hasTenantRole = true;
      this.tenant ??= tenantOfContext(this.kubectl);
      this.expectation = { ...this.expectation, subjects: this.subjects() };
    }
    return readAsTenant(this.kubectl, this.expectation, this.tenant);
  }

  private subjects() {
    const subjects = subjectsOf(this.target.cluster, this.tenant);
    if (subjects.length === 0) throw this.nothingToShow();
    return subjects;
  }

  private nothingToShow(): DiagnosticError {
    const { tenant, target } = this;
    const known = unique(subjectsOf(target.cluster).flatMap(({ name }) => name.tenant ?? []));
    return new DiagnosticError({
      code: 'no-input',
      message: `the manifests declare nothing ${tenant ? `in the tenant ${tenant}` : 'whose status this role can read'}`,
      next:
        tenant && !known.includes(tenant)
          ? didYouMean(tenant, known, 'Check -f and --tenant.')
          : 'Check -f and --tenant.',
    });
  }

  private revisionUnknown({ role }: Reading): DiagnosticError {
    const why =
      role === 'tenant'
        ? "a tenant's role cannot read Flux's Kustomizations"
        : 'no Flux Kustomization applies these manifests';
    return new DiagnosticError({
      code: 'not-live',
      message: `the revision on the context ${this.kubectl.context} is unknown, because ${why}`,
      next: 'Leave out --revision. The status then compares the values on the cluster with those of the manifests.',
    });
  }
}
