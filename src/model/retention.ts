import { hasFluxSetting, isIgnoredByFlux } from './flux-settings';
import { Annotations } from '../cozystack/annotations';
import { Labels, VALUES_SECRET } from '../catalog/conventions';
import { APPLICATION_GROUP, isFluxSource, Kinds } from '../core/kinds';
import { annotate, groupOf, isType, Manifest } from '../core/manifest';

const RETAINED_KINDS = [
  Kinds.HelmRelease,
  Kinds.Package,
  Kinds.PackageSource,
  Kinds.ApplicationDefinition,
  Kinds.CustomResourceDefinition,
  Kinds.Kustomization,
  Kinds.Namespace,
];

/** Whether deleting an object would take running software or data with it. */
function retainsByDefault(object: Manifest): boolean {
  return (
    RETAINED_KINDS.some((kind) => isType(object, kind)) ||
    isFluxSource(object) ||
    groupOf(object) === APPLICATION_GROUP ||
    (isType(object, Kinds.Secret) && object.metadata.name === VALUES_SECRET) ||
    // The deletion guard would refuse, and Flux would report the stage as failed.
    object.metadata.labels?.[Labels.noDelete] === 'true'
  );
}

/** Exempts an object from Flux's pruning, or not, as its removal policy or else its kind says. */
export function withRetention<T extends Manifest>(object: T): T {
  const { [Annotations.removalPolicy]: policy, [Annotations.fluxPrune]: prune } = object.metadata.annotations ?? {};
  if (policy === 'destroy') return annotate(object, { [Annotations.fluxPrune]: undefined });
  const retain = policy === 'retain' || (prune === undefined && retainsByDefault(object));
  return retain ? annotate(object, { [Annotations.fluxPrune]: 'disabled' }) : object;
}

/**
 * Whether Flux leaves the object running when it goes from the manifests. An object that Flux ignores is not in its
 * inventory, so it is never pruned. A create-only object does not count: kustomize-controller v1.8.0 loses track of one
 * too, but only after a second reconciliation, and by a bug (fluxcd/kustomize-controller#1647).
 */
export function isRetained(object: Manifest): boolean {
  return hasFluxSetting(object, Annotations.fluxPrune, 'disabled') || isIgnoredByFlux(object);
}
