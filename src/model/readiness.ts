import { listAt, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { groupOf, isType, Manifest } from '../core/manifest';

/** Why an object on a cluster is not ready. */
export interface Unready {
  readonly reason: string;
  /** Whether it never will be. */
  readonly isFinal?: boolean;
}

/** An entry of `status.conditions`. */
export interface Condition {
  readonly type: string;
  readonly status: string;
  readonly reason?: string;
  readonly message?: string;
}

const NOT_SEEN = { reason: 'its controller has not written a status for it yet' };

/** What keeps an object from being ready, judged much as Flux's health checks do. Undefined where it is ready. */
export function whyNotReady(object: Manifest): Unready | undefined {
  const status = (key: string) => valueAt(object, ['status', key]);
  const observed = status('observedGeneration');
  const isStale = observed !== undefined && observed !== valueAt(object, ['metadata', 'generation']);
  if (isType(object, Kinds.CustomResourceDefinition)) return unlessTrue(object, 'Established');
  if (isType(object, Kinds.Job)) {
    if (valueAt(object, ['spec', 'suspend']) === true) return undefined;
    const failed = conditionOf(object, 'Failed');
    if (failed?.status === 'True') return { reason: `it failed: ${explain(failed)}`, isFinal: true };
    return conditionOf(object, 'Complete')?.status === 'True' ? undefined : { reason: 'it has not finished' };
  }
  if (groupOf(object) === 'apps' && ['Deployment', 'StatefulSet', 'DaemonSet'].includes(object.kind))
    return observed === undefined || isStale ? NOT_SEEN : whyNotRolledOut(object);
  if (object.kind === 'PersistentVolumeClaim')
    return status('phase') === 'Bound' ? undefined : { reason: 'it is not bound' };
  const ready = conditionOf(object, 'Ready');
  // Flux keeps the old generation while it fails on the new one, so a failure's own words come first.
  if (ready?.status === 'True') return isStale ? NOT_SEEN : undefined;
  return ready || reportsReadiness(object) ? unlessTrue(object, 'Ready') : undefined;
}

/** What a pod says is wrong with it, such as an image that cannot be pulled. */
export function podFailure(pod: Manifest): string | undefined {
  const containers = ['initContainerStatuses', 'containerStatuses'].flatMap((key) => listAt(pod, ['status', key]));
  const states = containers.flatMap((container) => {
    const [waiting, ended] = ['waiting', 'terminated'].map((state) => valueAt(container, ['state', state]));
    return (waiting ?? (valueAt(ended, ['exitCode']) ? ended : [])) as Condition | [];
  });
  const scheduled = conditionOf(pod, 'PodScheduled');
  const trouble = scheduled?.status === 'False' ? scheduled : states[0];
  return trouble && explain(trouble);
}

/** Whether a release or a Package has failed by itself, and is not just waiting for another. */
export function hasFailed(release: Manifest): boolean {
  const ready = conditionOf(release, 'Ready');
  return ready?.status === 'False' && !/^Dependenc(?:y|ies)NotReady$/.test(ready.reason ?? '');
}

function whyNotRolledOut(workload: Manifest): Unready | undefined {
  const count = (key: string) => Number(valueAt(workload, ['status', key]) ?? 0);
  const [wanted, updated, available, all] =
    workload.kind === 'DaemonSet'
      ? ['desiredNumberScheduled', 'updatedNumberScheduled', 'numberAvailable', 'currentNumberScheduled'].map(count)
      : [
          Number(valueAt(workload, ['spec', 'replicas']) ?? 1),
          ...['updatedReplicas', 'availableReplicas', 'replicas'].map(count),
        ];
  if (available >= wanted && updated >= wanted && all <= updated) return undefined;
  const failure = conditionOf(workload, 'ReplicaFailure');
  const progress = `${Math.min(updated, available)} of ${wanted} pods are up to date and available`;
  return { reason: failure?.status === 'True' ? `${progress} (${explain(failure)})` : progress };
}

function reportsReadiness(object: Manifest): boolean {
  // Nothing reconciles a HelmRepository that is an OCI registry.
  if (isType(object, Kinds.HelmRepository) && valueAt(object, ['spec', 'type']) === 'oci') return false;
  return (
    /^(?:source|helm|kustomize)\.toolkit\.fluxcd\.io$|^apps\.cozystack\.io$/.test(groupOf(object)) ||
    isType(object, Kinds.Package) ||
    isType(object, Kinds.PackageSource)
  );
}

function unlessTrue(object: Manifest, type: string): Unready | undefined {
  const condition = conditionOf(object, type);
  if (!condition) return NOT_SEEN;
  return condition.status === 'True' ? undefined : { reason: explain(condition) || `it is not ${type}` };
}

/** One of an object's conditions. */
export function conditionOf(object: Manifest, type: string): Condition | undefined {
  return (listAt(object, ['status', 'conditions']) as Condition[]).find((condition) => condition.type === type);
}

/** A condition's reason and message. */
export function explain({ reason, message }: Condition): string {
  return [reason, message].filter(Boolean).join(': ');
}
