import { Hazard } from '../../cozystack/hazard';
import { harmOfDeletion } from '../../object-kinds';
import { describe, idOf, isType } from '../../core/manifest';
import { valueAt } from '../../core/json';
import { isFluxSource, Kinds } from '../../core/kinds';
import { TENANT_KIND } from '../../cozystack/applications';
import { activeComponents, releaseOf } from '../../cozystack/packages';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { CLUSTER_VALUES_ID } from '../effective';
import { Item } from '../inventory';
import { readersOf } from '../readers';
import { isPrunedAndWrittenAgain, Outcome, Transition } from '../transition';
import { counted } from '../../core/wording';

const PRUNED = 'It leaves the manifests and is not retained, so Flux deletes it.';

/** The destructive side of an object's removal, if it has one. */
export function removalHazards(outcome: Outcome, transition: Transition): Hazard[] {
  if (outcome.action === 'kept') return interruptionHazards(outcome, transition);
  if (outcome.action !== 'removed') return [];
  const { before: item, cause } = outcome;
  // The tenant's own change is the one to accept.
  if (cause === 'module-off') return [];
  if (item.origin && cause !== 'container-deleted') {
    return [{ kind: 'uninstall', message: `${whyUninstalled(item, outcome, transition)} ${UNINSTALLED}` }];
  }
  const loss = lossOf(item, transition);
  if (!loss) return [];
  const why =
    cause === 'container-deleted'
      ? `It is deleted together with ${outcome.container}, whether or not it is retained.`
      : cause === 'left-chart' && !item.declared
        ? 'The platform chart no longer renders it, so Helm deletes it.'
        : PRUNED;
  return [{ kind: loss.kind, message: `${why} ${loss.message}` }];
}

const UNINSTALLED = 'The release is uninstalled, with any volumes and CRDs that its chart holds.';

function whyUninstalled(
  { origin }: Item,
  outcome: Outcome & { cause: unknown },
  { before, future }: Transition,
): string {
  const { package: name = '', component = '' } = origin ?? {};
  const [old, now] = [before, future].map((cluster) => cluster.installations.get(name));
  if (outcome.cause === 'package-left' || !now) return `Its Package ${name} is deleted.`;
  if (outcome.cause === 'left-manifests') return PRUNED;
  const successor = activeComponents(now).find((each) => each.name === component);
  if (successor) {
    const { namespace, name: release } = releaseOf(successor);
    return `The component ${component} of ${name} becomes the new release ${namespace}/${release}.`;
  }
  if (valueAt(now.package.spec, ['components', component, 'enabled']) === false) {
    return `The component ${component} of ${name} is disabled.`;
  }
  return old?.variant.name === now.variant.name
    ? `The PackageSource ${name} no longer installs the component ${component}.`
    : `The Package ${name} changes from the variant ${old?.variant.name} to ${now.variant.name}, which lacks the component ${component}.`;
}

/** What is lost with an object, where anything is. */
function lossOf(item: Item, transition: Transition): Pick<Hazard, 'kind' | 'message'> | undefined {
  const { object, application, id } = item;
  const { name } = object.metadata;
  const deleted = (message: string) => ({ kind: 'delete' as const, message });
  const uninstalled = (message: string) => ({ kind: 'uninstall' as const, message });
  if (application?.kind === TENANT_KIND)
    return deleted('Every application and tenant in it is deleted, with their data.');
  if (application) return deleted('The application is uninstalled, and its data is deleted.');
  if (isType(object, Kinds.HelmRelease)) return uninstalled(UNINSTALLED);
  if (isType(object, Kinds.Package)) {
    // Where its releases are known, each of them is reported.
    return transition.before.installations.has(name) ? undefined : uninstalled('All its releases are uninstalled.');
  }
  if (isType(object, Kinds.PackageSource)) {
    return transition.future.packages.has(name)
      ? uninstalled('Its Package stays, and its releases lose their charts.')
      : undefined;
  }
  if (isFluxSource(object) || id === CLUSTER_VALUES_ID) {
    const readers = readersOf(object, transition);
    return readers.length > 0
      ? deleted(`${counted(readers.length, 'release')} cannot be reconciled without it.`)
      : undefined;
  }
  if (id === idOf(OPERATOR)) return uninstalled('Without the operator no Package is reconciled.');
  if (isType(object, Kinds.Kustomization)) {
    const policy = valueAt(object.spec, ['deletionPolicy']) ?? 'MirrorPrune';
    const prunes = policy === 'MirrorPrune' ? valueAt(object.spec, ['prune']) === true : policy !== 'Orphan';
    return prunes ? deleted('Everything that it applied is pruned.') : undefined;
  }
  if (isType(object, Kinds.Namespace)) return deleted('Everything in the namespace is deleted.');
  if (isType(object, Kinds.CustomResourceDefinition)) return deleted('Every object of its kind is deleted.');
  if (isType(object, Kinds.ApplicationDefinition)) return deleted("Cozystack's API stops serving its kind.");
  const harm = harmOfDeletion(object);
  return harm && deleted(harm.outcome);
}

/** An object that both sides have is still deleted on the way, if Flux loses track of what declared it. */
function interruptionHazards(outcome: Outcome & { action: 'kept' }, transition: Transition): Hazard[] {
  const { before, after } = outcome;
  const [old, now] = [before.declared, after.declared];
  if (!old || transition.escapesPruning(old)) return [];
  const move = now && transition.unguardedMove(old, now);
  if (!move && !transition.gainsStageKustomizations && !isPrunedAndWrittenAgain(outcome, transition)) return [];
  const loss = isType(old, Kinds.Package)
    ? { kind: 'uninstall' as const, message: 'All its releases are uninstalled.' }
    : lossOf(before, transition);
  if (!loss) return [];
  const how = isPrunedAndWrittenAgain(outcome, transition)
    ? `${describe(old)} leaves the manifests and is not retained, so Flux deletes it before it is written again.`
    : !move
      ? 'Its stage gets a Kustomization of its own and it is not retained, so the Kustomization that applied it may delete it.'
      : `It moves from the stage ${move.from} to ${move.to} and is not retained, so the old stage may delete it.`;
  const remedy = move ? ' To move it safely, first give it the removal policy retain in its old stage.' : '';
  return [{ kind: loss.kind, detail: ['handover'], message: `${how} ${loss.message}${remedy}` }];
}
