import { derivedItems, inventoryOf, Item, hasDerivedObjects } from './inventory';
import { OutputLayout } from './types';
import { CLUSTER_VALUES_ID } from './effective';
import { PLATFORM_PACKAGE, ROOT_NAMESPACE } from '../catalog/conventions';
import { valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, groupOf, identity, idOf, isType, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { isModule, isRootTenant, TENANT_KIND } from '../cozystack/applications';
import { isKeptByHelm } from '../object-kinds';
import { viewCluster } from '../model/view-cluster';
import { Cluster, guestObjects } from '../cozystack/cluster';
import { chosenVariant } from '../cozystack/packages';
import { OPERATOR } from '../cozystack/platform/operator-objects';
import { PLATFORM } from '../cozystack/platform/settings';
import { isRetained } from '../model/retention';
import { stageIn, stageNamesOf } from '../model/stages';
import { isTenantNamespace, lineage, tenantNamespace } from '../cozystack/tenants';

/** Why an object goes, or stays although nothing asks for it any more. */
export type Cause =
  /** It left the manifests: Flux prunes it, or it is retained. */
  | 'left-manifests'
  /** Its whole stage left, and the Kustomization of a stage prunes nothing when it is deleted. */
  | 'stage-left'
  /** The platform chart no longer renders it, or that chart's own Package left. */
  | 'left-chart'
  /** Its Package left. */
  | 'package-left'
  /** Its Package no longer has it among its active components. */
  | 'left-package'
  /** Its Package is still declared, without the PackageSource or the variant. */
  | 'source-left'
  /** No component is installed in this namespace any more. */
  | 'unused'
  /** Its tenant has switched the module off. */
  | 'module-off'
  /** Its namespace, its tenant or its CRD is deleted. */
  | 'container-deleted';

/** What becomes of one object. */
export type Outcome =
  | { readonly action: 'added'; readonly before?: undefined; readonly after: Item }
  | { readonly action: 'kept'; readonly before: Item; readonly after: Item }
  | {
      readonly action: 'orphaned' | 'removed';
      readonly before: Item;
      /** An orphan that a controller goes on writing, as it will then be. */
      readonly after?: Item;
      readonly cause: Cause;
      /** With `container-deleted`: what is deleted around it. */
      readonly container?: string;
    };

/** A cluster's way from one set of manifests to another. */
export interface Transition {
  readonly before: Cluster;
  readonly after: Cluster;
  /** The platform and the packages as they will be: the later manifests together with what is left behind. */
  readonly future: Cluster;
  /** For every object of either side, by id. */
  readonly outcomes: ReadonlyMap<string, Outcome>;
  /** The namespaces in which the later side has anything. */
  readonly namespacesInUse: ReadonlySet<string | undefined>;
  /** Whether Flux leaves an object of the earlier side alone once its stage no longer holds it. */
  escapesPruning(declared: Manifest): boolean;
  /** The two stages of an object that both sides declare, where the earlier stage may prune it on its way. */
  unguardedMove(before: Manifest, after: Manifest): { from: string; to: string } | undefined;
  /** Whether the output folder's kustomization stops listing the stages, and lists a Kustomization for each instead. */
  readonly gainsStageKustomizations: boolean;
}

/**
 * Works out what Flux, Helm and the operator will do with each object.
 * @param layouts how Flux finds the stages of the earlier side and of the later one
 */
export function transitionOf(earlier: Cluster, later: Cluster, layouts: readonly OutputLayout[] = []): Transition {
  const [before, after] = [withChartAssumed(earlier, later), withChartAssumed(later, earlier)];
  const [earlierLayout = {}, laterLayout = {}] = layouts;
  const [old, now] = [inventoryOf(before, after), inventoryOf(after, before)];
  const outcomes = new Map<string, Outcome>();
  for (const [id, item] of now) {
    const former = old.get(id);
    outcomes.set(id, former ? outcomeOfShared(former, item) : { action: 'added', after: item });
  }

  const leaving = [...old.values()].filter((item) => !now.has(item.id));
  const platform = old.get(idOf(PLATFORM));
  // While a stage's folder stays, even for one file of the user's, its Kustomization may run once more and prune.
  const laterStages = earlierLayout.isDeliveredInStages
    ? new Set(laterLayout.stageFolders ?? stageNamesOf(after.declared))
    : undefined;
  const gainsStageKustomizations = Boolean(
    earlierLayout.stageFolders && !earlierLayout.isDeliveredInStages && laterLayout.isDeliveredInStages,
  );
  const earlierStageOf = (object: Manifest) => stageIn(object, earlierLayout.stageFolders);
  const escapesPruning = (object: Manifest) => isRetained(object) || laterStages?.has(earlierStageOf(object)) === false;
  const unguardedMove = (earlier: Manifest, later: Manifest) => {
    const [from, to] = [earlierStageOf(earlier), stageIn(later, laterLayout.stageFolders)];
    return from === to || laterLayout.handedOver?.get(from)?.has(idOf(earlier)) ? undefined : { from, to };
  };
  const chartStays = Boolean(platform?.declared && !now.has(platform.id) && escapesPruning(platform.declared));
  for (const item of leaving.filter((each) => each.declared || each.writer === 'platform-chart')) {
    const stays = item.declared ? escapesPruning(item.declared) : chartStays || isKeptByHelm(item.object);
    const isStageGone = stays && item.declared && !isRetained(item.declared);
    const cause = item.writer === 'platform-chart' ? 'left-chart' : isStageGone ? 'stage-left' : 'left-manifests';
    outcomes.set(item.id, { action: stays ? 'orphaned' : 'removed', before: item, cause });
  }

  const future = futureOf(after, outcomes);
  const derived = future === after ? now : new Map(derivedItems(future).map((item) => [item.id, item]));
  for (const item of leaving.filter((each) => each.writer === 'operator')) {
    if (outcomes.get(item.id)?.action === 'removed') continue;
    outcomes.set(item.id, outcomeOfDerived(item, derived.get(item.id), future, outcomes));
  }
  if (future !== after) {
    // Orphans are still reconciled: their values reach their releases, and a new component is installed.
    for (const item of derived.values()) {
      const outcome = outcomes.get(item.id);
      const isContested = outcome?.after && outcome.after.origin?.package !== item.origin?.package;
      if (!item.origin || isContested || outcome?.after?.declared) continue;
      if (!outcome || outcome.action === 'added') outcomes.set(item.id, { action: 'added', after: item });
      else if (outcome.action === 'kept') outcomes.set(item.id, { ...outcome, after: item });
    }
  }
  const namespacesInUse = new Set(Array.from(now.values(), ({ object }) => object.metadata.namespace));
  const transition = {
    before,
    after,
    future,
    outcomes,
    namespacesInUse,
    escapesPruning,
    unguardedMove,
    gainsStageKustomizations,
  };
  removeContents(outcomes, transition);
  return transition;
}

/** What an unknown platform chart creates is neither added nor removed: it is taken to be what the other side has. */
function withChartAssumed(cluster: Cluster, other: Cluster): Cluster {
  const isUnknown = cluster.mode === 'managed' && !cluster.complete;
  if (!isUnknown || other.mode !== 'managed' || !other.complete) return cluster;
  return viewCluster([...cluster.declared, ...guestObjects(cluster)], cluster.catalog, [...other.fromChart.values()]);
}

/** Whether Flux deletes what was declared for an object, although the later side still has the object. */
export function isPrunedAndWrittenAgain({ action, before, after }: Outcome, transition: Transition): boolean {
  if (action !== 'kept' || !before.declared || transition.escapesPruning(before.declared)) return false;
  return !after.declared || idOf(after.declared) !== idOf(before.declared);
}

/** Nobody takes the fields of a retained manifest off a Package of the platform chart. */
function outcomeOfShared(before: Item, after: Item): Outcome {
  const { declared } = before;
  const isCharts = before.writer === 'platform-chart' && after.writer === 'platform-chart';
  if (!isCharts || !declared || after.declared || !isRetained(declared)) return { action: 'kept', before, after };
  const tuned = { ...after, declared, object: overlay(after.object, declared) as Manifest };
  return { action: 'orphaned', before, after: tuned, cause: 'left-manifests' };
}

function futureOf(after: Cluster, outcomes: ReadonlyMap<string, Outcome>): Cluster {
  const matters = ({ id, object }: Item) =>
    hasDerivedObjects(object) || id === idOf(OPERATOR) || id === CLUSTER_VALUES_ID;
  const survivors = [...outcomes.values()].flatMap((outcome) => {
    // What an orphaned platform Package renders is among the orphans already.
    if (outcome.action !== 'orphaned' || !matters(outcome.before) || outcome.before.id === idOf(PLATFORM)) return [];
    return outcome.after?.declared ?? outcome.before.object;
  });
  if (survivors.length === 0) return after;
  const outsideTenants = after.declared.filter((object) => !isTenantNamespace(object.metadata.namespace));
  return viewCluster([...outsideTenants, ...survivors], after.catalog, [...after.fromChart.values()]);
}

/** Mirrors internal/operator/package_reconciler.go. */
function outcomeOfDerived(
  before: Item,
  after: Item | undefined,
  future: Cluster,
  outcomes: ReadonlyMap<string, Outcome>,
): Outcome {
  if (!before.origin) return { action: 'orphaned', before, cause: after ? 'package-left' : 'unused' };
  const name = before.origin.package;
  const owner = outcomes.get(idOf(identity(Kinds.Package, name)))?.action;
  if (owner === 'removed') return { action: 'removed', before, cause: 'package-left' };
  const cause = owner === 'orphaned' ? 'package-left' : 'source-left';
  // Without its source or its variant the operator stops before it deletes anything.
  if (after || name === PLATFORM_PACKAGE || !future.installations.has(name)) {
    return { action: 'orphaned', before, after, cause };
  }
  return { action: 'removed', before, cause: 'left-package' };
}

/** Whether a Package that stays has lost the PackageSource or the variant that it had. */
export function isStranded(name: string, { before, future }: Transition): string | undefined {
  const object = future.packages.get(name);
  return object && before.installations.has(name) && !future.installations.has(name)
    ? chosenVariant(object)
    : undefined;
}

/** The namespace that an item is, or that it owns as a tenant. */
function namespaceHeldBy({ object, application }: Item): string | undefined {
  if (application?.kind !== TENANT_KIND) return isType(object, Kinds.Namespace) ? object.metadata.name : undefined;
  return isRootTenant(application) ? ROOT_NAMESPACE : tenantNamespace(application.namespace, application.name);
}

/** Retention only keeps Flux away. It does not save an object from the deletion of what holds it. */
function removeContents(outcomes: Map<string, Outcome>, transition: Transition): void {
  const deleted = new Map<string, Item>();
  for (const outcome of outcomes.values()) {
    if (!outcome.before || (outcome.action !== 'removed' && !isPrunedAndWrittenAgain(outcome, transition))) continue;
    const { object } = outcome.before;
    const defined = [['names', 'kind'], ['group']].map((path) => valueAt(object.spec, path)).join('.');
    const key = isType(object, Kinds.CustomResourceDefinition) ? defined : namespaceHeldBy(outcome.before);
    if (key !== undefined) deleted.set(key, outcome.before);
  }
  for (const [id, { action, before }] of outcomes) {
    if (!before || action === 'removed') continue;
    const { object, application } = before;
    const { namespace } = object.metadata;
    const keys =
      deleted.size > 0 ? [`${object.kind}.${groupOf(object)}`, ...(namespace ? lineage(namespace) : [])] : [];
    const container = keys.map((key) => deleted.get(key)).find((each) => each && each !== before);
    if (container) {
      outcomes.set(id, {
        action: 'removed',
        before,
        cause: 'container-deleted',
        container: describe(container.object),
      });
    } else if (action === 'orphaned' && application && isModule(application) && application.name !== 'info') {
      const tenant = transition.after.tenants.all.get(application.namespace);
      if (tenant && valueAt(tenant.values, [application.name]) !== true) {
        outcomes.set(id, { action: 'removed', before, cause: 'module-off' });
      }
    }
  }
}
