/** What Flux will do about one field or one object. Mirrors `apply` and `prune` of kustomize-controller. */
import { Difference } from './differences';
import { DriftVerdict } from './types';
import { valueAt } from '../../core/json';
import { APPLICATION_GROUP } from '../../core/kinds';
import { describe, groupOf, Manifest } from '../../core/manifest';
import { Annotations } from '../../cozystack/annotations';
import { METADATA_PREFIX } from '../../cozystack/applications';
import { hasFluxSetting, isCreateOnly, isIgnoredByFlux } from '../../model/flux-settings';
import { appliesManifests, isFlux, isTakenOverByFlux, Ownership } from '../../model/live-ownership';
import { APPLIED_BY, appliedStage, isSuspended } from '../../model/live-stages';
import { conditionOf } from '../../model/readiness';
import { isRetained } from '../../model/retention';

/** A verdict, with its reason where the verdict alone does not say it. */
export interface Fate {
  readonly verdict: DriftVerdict;
  readonly note?: string;
}

/** What a dump must have for a verdict on a field. */
export const LACKS_OWNERSHIP =
  'The dump does not say who set these fields, and that decides whether Flux removes them. Add --show-managed-fields to kubectl get.';

/** What a dump must have for a verdict on an object. */
export const LACKS_INVENTORY =
  'The dump holds no Flux Kustomization, so it does not show what Flux applies and prunes. Add kustomizations of all namespaces to kubectl get.';

/**
 * What becomes of a field if Flux applies its object. Flux overwrites every field that the manifest has, and removes
 * one that it lacks only where no other manager is left as an owner.
 */
export function fateOfField({ declared, owners }: Difference, manifest: Manifest, live: Manifest): Fate {
  const isOwnWork = owners !== undefined && owners.length > 0 && owners.every(appliesManifests);
  if (declared !== undefined) return { verdict: isOwnWork ? 'pending' : 'reverted' };
  if (groupOf(manifest) === APPLICATION_GROUP)
    return {
      verdict: 'stays',
      note: "Flux applies it through Cozystack's API, which keeps a key that the manifest lacks.",
    };
  if (!owners) {
    const isApiView = groupOf(live) === APPLICATION_GROUP;
    return {
      verdict: 'unknown',
      note: isApiView
        ? "Cozystack's API does not say who set these fields. Dump helmreleases, with --show-managed-fields."
        : LACKS_OWNERSHIP,
    };
  }
  const merges = [manifest, live].some((each) => hasFluxSetting(each, Annotations.fluxApply, 'merge'));
  const goes = owners.every((owner) => isFlux(owner) || (!merges && isTakenOverByFlux(owner)));
  return { verdict: !goes ? 'stays' : isOwnWork ? 'pending' : 'reverted' };
}

/**
 * Why Flux will not apply a declared object, if it will not.
 * @param showsFlux whether the Kustomizations were read
 */
export function obstacleToApplying(
  manifest: Manifest,
  live: Manifest | undefined,
  applier: Manifest | undefined,
  showsFlux: boolean,
): Fate | undefined {
  const stays = (note: string): Fate => ({ verdict: 'stays', note });
  if (isIgnoredByFlux(manifest)) return stays('Its manifest tells Flux to leave it alone.');
  if (live && isIgnoredByFlux(live))
    return stays('A kustomize.toolkit.fluxcd.io annotation or label on the cluster tells Flux to leave it alone.');
  if (live && isCreateOnly(manifest)) return stays('Flux only creates it, and never changes it.');
  if (applier) return isSuspended(applier) ? stays(`${describe(applier)} is suspended.`) : undefined;
  if (showsFlux) return stays('No Flux Kustomization applies it yet.');
  return live && wasApplied(live) ? undefined : { verdict: 'unknown', note: LACKS_INVENTORY };
}

/** The sentence that says that a Kustomization fails, where it does. */
export function failureNote(applier: Manifest | undefined): string[] {
  const ready = applier && conditionOf(applier, 'Ready');
  return applier && ready?.status === 'False'
    ? [`Flux applies it only once ${describe(applier)} is ready again. cozy8s status shows why it is not.`]
    : [];
}

/**
 * What becomes of an object that the manifests lack. `pending` means that Flux deletes it.
 * @param holder the Kustomization of these manifests whose inventory lists it
 * @param stages the stages that the manifests have
 */
export function fateOfUndeclared(
  live: Manifest,
  holder: Manifest | undefined,
  stages: ReadonlySet<string>,
  showsFlux: boolean,
): Fate {
  if (!holder && !wasApplied(live)) {
    const hidesOrigin = !Ownership.of(live) && !showsFlux;
    return {
      verdict: 'never-in-git',
      note: hidesOrigin
        ? "It has no label of Flux. An edit through Cozystack's API removes those, so dump with --show-managed-fields to be sure."
        : undefined,
    };
  }
  const orphaned = (note: string): Fate => ({ verdict: 'orphaned', note });
  if (isRetained(live)) return orphaned('It left Git and is retained, so it keeps running.');
  if (!holder)
    return showsFlux
      ? orphaned("It left Git and is in no Kustomization's inventory, so Flux will not delete it.")
      : { verdict: 'unknown', note: LACKS_INVENTORY };
  const stage = appliedStage(holder);
  if (stage !== undefined && !stages.has(stage))
    return orphaned('Its whole stage left Git, and Flux does not prune the objects of a removed stage.');
  if (valueAt(holder.spec, ['prune']) !== true) return orphaned(`It left Git, and ${describe(holder)} does not prune.`);
  const resumed = isSuspended(holder) ? ', once it is resumed' : '';
  // Flux deletes only what has its labels. It puts them back whenever it applies a commit that still has the object.
  if (labelOf(live, APPLIED_BY.name) !== holder.metadata.name)
    return orphaned(`It left Git, and has lost the labels without which ${describe(holder)} deletes nothing.`);
  return {
    verdict: 'pending',
    note: `It is not retained, so ${describe(holder)} deletes it when it applies these manifests${resumed}.`,
  };
}

/** Whether Flux or `bootstrap` has ever applied an object. */
export function wasApplied(live: Manifest): boolean {
  // A label can be a copy, as on the Secret that Cozystack's operator copies into each namespace.
  const isManaged = Ownership.of(live)?.managers.some(appliesManifests);
  const labels = live.metadata.labels ?? {};
  return (isManaged ?? APPLIED_BY.name in labels) || METADATA_PREFIX + APPLIED_BY.name in labels;
}

/** Cozystack's API stores the labels of an application with a prefix. */
function labelOf({ metadata: { labels } }: Manifest, key: string): string | undefined {
  return labels?.[key] ?? labels?.[METADATA_PREFIX + key];
}
