import { Admission, isCustom, MUTATING_WEBHOOKS } from './admission/admission';
import { tableObjections } from '../model/admission/table';
import { Objection } from '../model/admission/verdict';
import { blameValue, Trial, valueNamedIn, withPositions } from './blame';
import { ClusterRenderer } from './cluster-renderer';
import { HelmFailure } from './helm-runner';
import { isCreatedByInstallOrUpgrade } from './invalid-labels';
import { releaseKey } from './mask';
import { HOST, outcomeKey, ReleaseTask, takesInputValues, withAncestors } from './release-task';
import { releaseId } from './releases';
import { describeRelease, failureOf, openHelm, RenderSession } from './render';
import { assumptions, standInsFor } from './stand-ins';
import { BASICS, tenantChain } from './suppliers';
import { Rendering, RenderOptions } from './types';
import { Labels } from '../catalog/conventions';
import { sortedBy, unique } from '../core/collections';
import { Finding, messageOf } from '../core/diagnostic';
import { formatPath, mapAt, own, Path, valueAt } from '../core/json';
import { APPLICATION_GROUP, Kinds } from '../core/kinds';
import { describe, groupOf, identity, Identity, idOf, Manifest } from '../core/manifest';
import { Masker } from '../core/secrets/masker';
import { listed } from '../core/wording';
import { applicationOf } from '../cozystack/applications';
import { Cluster } from '../cozystack/cluster';
import { activeComponents, releaseOf } from '../cozystack/packages';
import { isTenantNamespace, lineage } from '../cozystack/tenants';
import { FILLED_IN_BY_FLUX } from '../model/rules/refused-objects';
import { checkShape } from '../model/shape';

/** What Helm, and the cluster that gets its objects, make of an input. */
export interface RenderedCheck {
  readonly rendering: Rendering;
  readonly findings: readonly Finding[];
  /** What was assumed, and what could not be judged, in whole sentences. */
  readonly notes: readonly string[];
}

/** Tracing a finding to its value takes some runs of Helm. A release with more findings mostly has one cause for them. */
const MOST_TRACED = 4;

/**
 * Renders every release of a cluster, and judges the objects as the cluster would on a first install.
 * @param faulty the objects with an error already. What comes of them is not reported again.
 */
export async function checkRendered(
  cluster: Cluster,
  options: RenderOptions,
  faulty: readonly Identity[] = [],
): Promise<RenderedCheck> {
  const standIns = standInsFor(cluster);
  const session = new RenderSession(cluster, options, { ...(await openHelm()), standIns });
  await session.render();
  await demandJudges(session.renderer);
  await session.render();
  const rendering = await session.result();

  const skipped = new Set(faulty.map(idOf));
  const isOpen = (object?: Identity) => !object || !skipped.has(idOf(object));
  const tasks = session.renderer.selectedTasks.filter(({ isStandIn, origin }) => !isStandIn && isOpen(origin));
  const judge = new Judge(session.renderer);
  const outcomes = new Map(rendering.releases.map((outcome) => [releaseKey(outcome), outcome]));
  const findings = new Map(rendering.findings.map((finding) => [finding.message, finding]));
  const ofObjects = ownObjects(cluster)
    .filter(isOpen)
    .flatMap((object) => judge.declared(object));
  for (const task of tasks) {
    const outcome = outcomes.get(outcomeKey(task));
    if (outcome?.status === 'failed' && task.error instanceof HelmFailure) {
      const failure = failureOf(outcome);
      findings.set(failure.message, await judge.failure(task, failure));
    }
    ofObjects.push(...(await judge.rendered(task)));
  }
  const namespaces = tasks.flatMap(({ release, parent }) => (parent ? [] : (release.metadata.namespace ?? [])));
  return {
    rendering,
    findings: [
      ...[...findings.values()].filter(({ object, code }) => isOpen(object) || code === 'source-unavailable'),
      ...ofObjects,
    ],
    notes: [...assumptions(standIns, namespaces), ...judge.notes()],
  };
}

/** The declared objects that no other check has a schema for. */
function ownObjects({ declared, catalog }: Cluster): Manifest[] {
  return declared.filter(
    (object) =>
      groupOf(object) !== APPLICATION_GROUP &&
      !own(catalog.schemas, `${object.apiVersion}/${object.kind}`) &&
      !FILLED_IN_BY_FLUX.test(JSON.stringify(object)),
  );
}

/** Where the platform or a tenant is a stand-in, selects its releases that hold CRDs, webhooks, policies and Namespaces for the input. */
async function demandJudges(renderer: ClusterRenderer): Promise<void> {
  const { cluster, selected } = renderer.settings;
  const tasks = renderer.selectedTasks.filter(({ isStandIn, target }) => !isStandIn && target === HOST);
  const objects = [...ownObjects(cluster), ...tasks.flatMap((task) => renderer.objectsOf(task))];
  const admission = new Admission(renderer.storeOf(HOST));
  const lacksSchema = (object: Manifest) =>
    isCustom(object) &&
    !admission.definitionOf(object) &&
    !own(cluster.catalog.schemas, `${object.apiVersion}/${object.kind}`);
  const groups = unique(objects.filter(lacksSchema).map(groupOf)).filter((group) => group !== APPLICATION_GROUP);
  await renderer.demand(groups.map((group) => ({ cluster: HOST, kind: Kinds.CustomResourceDefinition.kind, group })));
  // A webhook can mend what a CRD would refuse.
  if (groups.length > 0) await renderer.demand([{ cluster: HOST, kind: MUTATING_WEBHOOKS.kind }]);
  const namespaces = unique(objects.map(({ metadata }) => metadata.namespace)).filter(isTenantNamespace);
  for (const key of namespaces.flatMap(tenantChain)) selected.add(key);
}

/** Turns what a cluster would refuse into findings at the values that cause it. */
class Judge {
  private readonly admissions = new Map<string, Admission>();
  private knownSecrets?: Masker;

  constructor(private readonly renderer: ClusterRenderer) {}

  /** The findings of an object of the input. The table of object kinds has judged it already. */
  public declared(object: Manifest): Finding[] {
    return this.clusterObjections(object, HOST, true).map((objection) => ({
      code: codeOf(objection),
      object,
      path: objection.path,
      message: `${describe(object)}: ${this.masked(objection.problem)}`,
      next: objection.next,
    }));
  }

  /** The findings of a release's objects. */
  public async rendered(task: ReleaseTask): Promise<Finding[]> {
    const release = describeRelease({ release: releaseId(task.release), guestCluster: task.target });
    const findings: Finding[] = [];
    for (const { object, objection, key } of this.objectionsTo(task, this.renderer)) {
      const finding: Finding = {
        code: codeOf(objection),
        object: task.origin,
        message: `the release ${release} renders ${describe(object)}: ${this.masked(objection.problem)}`,
        next: objection.next,
      };
      const trial = (again: ReleaseTask | undefined, fork: ClusterRenderer): Trial =>
        again && !again.output
          ? 'unknown'
          : again && this.objectionsTo(again, fork).some((each) => each.key === key)
            ? 'persists'
            : 'gone';
      findings.push(findings.length < MOST_TRACED ? await this.traced(finding, task, trial) : finding);
    }
    return findings;
  }

  /** The finding of a release that Helm fails on, at its value. */
  public failure(task: ReleaseTask, finding: Finding): Promise<Finding> {
    // The line of the output that Helm names moves with the other values.
    const gist = (error: unknown) => messageOf(error).replace(/\bline \d+/g, '');
    const trial = (again: ReleaseTask | undefined): Trial =>
      !again || again.output ? 'gone' : gist(again.error) === gist(task.error) ? 'persists' : 'unknown';
    const named = takesInputValues(task)
      ? valueNamedIn(messageOf(task.error), mapAt(task.release, ['spec', 'values']))
      : undefined;
    return this.traced(finding, task, trial, named);
  }

  /** What the cluster's CRDs and policies could not tell. */
  public notes(): string[] {
    const all = (pick: (admission: Admission) => Iterable<string>) =>
      unique([...this.admissions.values()].flatMap((each) => [...pick(each)])).sort();
    const [kinds, unevaluated] = [all((each) => each.kindsWithoutCrd), all((each) => each.unevaluated)];
    const lacksPolicies = this.renderer.task(BASICS)?.error !== undefined;
    return [
      kinds.length > 0 &&
        `No rendered chart has the CRD of ${listed(kinds, 12)}, so no schema was checked for those objects.`,
      unevaluated.length > 0 &&
        `Some CEL rules of ${listed(unevaluated, 8)} need a running API server, and were not checked.`,
      lacksPolicies && "The platform's admission policies were not checked, because cozystack-basics was not rendered.",
    ].filter((note) => typeof note === 'string');
  }

  private objectionsTo(task: ReleaseTask, renderer: ClusterRenderer) {
    const isServerSide = valueAt(task.release.spec, ['install', 'serverSideApply']) !== false;
    return renderer
      .objectsOf(task)
      .filter(isCreatedByInstallOrUpgrade)
      .flatMap((object) => {
        const ofTable = tableObjections(object);
        const isNew = ({ path }: Objection) =>
          path.length === 0 || !ofTable.some((each) => formatPath(each.path) === formatPath(path));
        const objections = [
          ...ofTable,
          ...this.clusterObjections(object, task.target, isServerSide, renderer).filter(isNew),
        ];
        // The positions in a list move when values are taken back.
        const keyOf = ({ path, problem }: Objection) =>
          `${idOf(object)} ${path.length > 0 ? path.filter((step) => typeof step === 'string') : problem}`;
        return sortedBy(objections, ({ isDoubt }) => String(Boolean(isDoubt))).map((objection) => ({
          object,
          objection,
          key: keyOf(objection),
        }));
      });
  }

  private clusterObjections(
    object: Manifest,
    cluster: string,
    isServerSide: boolean,
    renderer = this.renderer,
  ): Objection[] {
    const [{ catalog }, { standIns }] = [renderer.settings.cluster, renderer.settings];
    const admission = this.admissions.get(cluster) ?? new Admission(this.renderer.storeOf(cluster));
    this.admissions.set(cluster, admission);
    const { namespace = '' } = object.metadata;
    // The policies compare hosts with those of the platform and the tenant, which a stand-in only guesses.
    const isGuess =
      cluster === HOST &&
      (standIns.platform !== undefined || lineage(namespace).some((each) => standIns.tenants.has(each)));
    const ofPolicies = admission
      .policyObjections(object, renderer.storeOf(cluster).find(identity(Kinds.Namespace, namespace)))
      .map((each) =>
        isGuess
          ? {
              ...each,
              isDoubt: true,
              next: "The input lacks the platform or the tenant, so a default host was assumed. Compare your value with the tenant's real host.",
            }
          : each,
      );
    if (groupOf(object) === APPLICATION_GROUP) return ofPolicies;
    if (admission.definitionOf(object) || !own(catalog.schemas, `${object.apiVersion}/${object.kind}`))
      return [...admission.schemaObjections(object, isServerSide), ...ofPolicies];
    const ofCatalog = checkShape(object, catalog).findings.map(({ code, path = [], message, next }) => ({
      path,
      next,
      problem: `it${message.slice(describe(object).length)}`.replace(/^it: /, ''),
      isDoubt: code === 'unknown-key' && !isServerSide,
    }));
    return [...ofCatalog, ...ofPolicies];
  }

  /** @param known the value, where Helm's error names it */
  private async traced(
    finding: Finding,
    task: ReleaseTask,
    trial: (again: ReleaseTask | undefined, fork: ClusterRenderer) => Trial,
    known?: Path,
  ): Promise<Finding> {
    const { cluster } = this.renderer.settings;
    const holder = withAncestors(task).find(takesInputValues);
    const base = holder && valuesPathOf(holder, cluster);
    if (!holder || !base) return finding;
    const values = mapAt(holder.release, ['spec', 'values']);
    const blamed = async () => {
      const difference = await blameValue({}, values, async (fewer) => {
        const fork = await this.renderer.withValues(holder, fewer, [task]);
        return trial(fork.task(task.key), fork);
      });
      return difference && withPositions(values, difference.path);
    };
    const path = known ?? (await blamed());
    if (!path) return finding;
    return {
      ...finding,
      path: [...base, ...path],
      next: `The cause is the value ${formatPath(path)}. ${finding.next}`,
    };
  }

  /** An objection can quote a field into which a chart has copied a secret. */
  private masked(text: string): string {
    const { renderer } = this;
    this.knownSecrets ??= new Masker(renderer.clusters.flatMap((cluster) => renderer.storeOf(cluster).list()));
    return this.knownSecrets.sentence(text);
  }
}

function codeOf({ isDoubt }: Objection): Finding['code'] {
  return isDoubt ? 'object-doubtful' : 'object-refused';
}

/** Where the object of the input holds a release's values. */
function valuesPathOf({ release, origin }: ReleaseTask, cluster: Cluster): Path | undefined {
  const installation = cluster.installations.get(release.metadata.labels?.[Labels.package] ?? '');
  const component =
    installation &&
    activeComponents(installation).find(
      (each) => releaseId({ ...release, metadata: releaseOf(each) }) === releaseId(release),
    );
  if (component) return ['spec', 'components', component.name, 'values'];
  const declared = cluster.objects.get(idOf(origin));
  return declared && (applicationOf(declared)?.valuesPath ?? ['spec', 'values']);
}
