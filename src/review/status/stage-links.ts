/** Why a Flux Kustomization has not applied the wanted revision. */
import { Link } from './causes';
import { Snapshot } from './snapshot';
import { ENGINE_PACKAGE, ROOT_NAMESPACE } from '../../catalog/conventions';
import { listAt, valueAt } from '../../core/json';
import { APPLICATION_GROUP, Kinds } from '../../core/kinds';
import { identity, Identity, Manifest } from '../../core/manifest';
import { creatorOfNamespace } from '../../cozystack/tenants';
import { inventoryOf, isSuspended, sourceOfKustomization } from '../../model/live-stages';
import { conditionOf, explain, whyNotReady } from '../../model/readiness';

/** A revision that must be applied. */
export interface WantedRevision {
  readonly name: string;
  /** Whether a revision, as Flux writes it, is that one or a later one. */
  isIn(revision: string): boolean;
}

/** The revision that a Kustomization last applied in full. */
export function appliedRevision(kustomization: Manifest | undefined): string | undefined {
  return valueAt(kustomization, ['status', 'lastAppliedRevision']) as string | undefined;
}

/** The link of a Kustomization. Without a wanted revision, it must have applied the latest of its source. */
export function stageLink(stage: Manifest, snapshot: Snapshot, wanted?: WantedRevision): Link {
  const sourceName = sourceOfKustomization(stage);
  const source = snapshot.find(sourceName);
  const applied = appliedRevision(stage);
  const isCurrent = wanted ? hasApplied(stage, wanted) : applied !== undefined && applied === revisionOf(source);
  // A source that cannot be fetched may hide later commits, which matters only where none was named.
  if (isCurrent && isSettled(stage)) return { next: wanted ? [] : [sourceName] };
  if (isSuspended(stage)) {
    const message = `it is suspended, at ${applied ?? 'no revision'}. Flux applies nothing of it until it is resumed`;
    return { trouble: { state: 'failing', message } };
  }

  const ready = conditionOf(stage, 'Ready');
  if (!source || whyNotReady(source) || (wanted && !isCurrent && !offers(source, wanted)))
    return { trouble: { state: 'pending', message: 'it waits for its source' }, next: [sourceName] };
  if (ready?.status !== 'False') {
    const message = isCurrent
      ? (whyNotReady(stage)?.reason ?? '')
      : `it has applied ${applied ?? 'nothing'}, and not yet ${revisionOf(source)}`;
    return { trouble: { state: 'pending', message }, next: dependenciesOf(stage) };
  }
  if (ready.reason === 'DependencyNotReady')
    return { trouble: { state: 'pending', message: explain(ready) }, next: dependenciesOf(stage) };
  const trouble = { state: 'failing' as const, message: explain(ready) };
  if (ready.reason !== 'HealthCheckFailed') return { trouble, next: suppliersNamedIn(trouble.message, snapshot) };
  const members = inventoryOf(stage).flatMap((each) => snapshot.find(each) ?? []);
  return { trouble, next: members.filter(whyNotReady) };
}

/** The link of a source that stages read. */
export function stageSourceLink(source: Manifest, wanted?: WantedRevision): Link | undefined {
  if (whyNotReady(source)) return undefined;
  if (isSuspended(source))
    return {
      trouble: { state: 'failing', message: `it is suspended, so Flux sees nothing after ${revisionOf(source)}` },
    };
  if (!wanted || offers(source, wanted)) return {};
  return { trouble: { state: 'pending', message: `it has fetched ${revisionOf(source)}, and not yet ${wanted.name}` } };
}

/** The objects that `spec.dependsOn` names, which are of the same kind. */
export function dependenciesOf(object: Manifest): Identity[] {
  return (listAt(object.spec, ['dependsOn']) as { name: string; namespace?: string }[]).map(({ name, namespace }) =>
    identity(object, name, namespace ?? object.metadata.namespace),
  );
}

/**
 * Whether the last attempt to apply succeeded. Flux checks every stage again at intervals, during which the stage and
 * those after it are not Ready. Among many stages that is always true of some, and it is no sign of trouble.
 */
function isSettled(stage: Manifest): boolean {
  if (!whyNotReady(stage)) return true;
  const ready = conditionOf(stage, 'Ready');
  const lastOutcome = valueAt(stage, ['status', 'history', 0, 'lastReconciledStatus']);
  return (
    (ready?.status === 'Unknown' || ready?.reason === 'DependencyNotReady') &&
    lastOutcome === 'ReconciliationSucceeded' &&
    valueAt(stage, ['status', 'observedGeneration']) === valueAt(stage, ['metadata', 'generation'])
  );
}

function hasApplied(stage: Manifest, wanted: WantedRevision): boolean {
  const revisions = ['lastAppliedRevision', 'lastAppliedOriginRevision'].map((key) => valueAt(stage, ['status', key]));
  return revisions.some((each) => typeof each === 'string' && wanted.isIn(each));
}

function offers(source: Manifest, wanted: WantedRevision): boolean {
  const origin = valueAt(source, ['status', 'artifact', 'metadata', 'org.opencontainers.image.revision']);
  return [revisionOf(source), origin].some((each) => typeof each === 'string' && wanted.isIn(each));
}

function revisionOf(source: Manifest | undefined): string | undefined {
  return valueAt(source, ['status', 'artifact', 'revision']) as string | undefined;
}

/** A stage fails until a release has created its namespace or its kinds. Only the error's text tells which it lacks. */
function suppliersNamedIn(error: string, snapshot: Snapshot): Identity[] {
  const [, namespace] = /namespaces "([^"]+)" not found/.exec(error) ?? [];
  const lacksApi = error.includes('no matches for kind') && error.includes(APPLICATION_GROUP);
  const supplier = namespace ? creatorOfNamespace(namespace) : lacksApi && identity(Kinds.Package, ENGINE_PACKAGE);
  // A tenant's release that does not exist may be among the objects that this very stage fails to apply.
  return supplier && (namespace === ROOT_NAMESPACE || snapshot.find(supplier)) ? [supplier] : [];
}
