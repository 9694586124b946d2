import { describeDifference } from './values';
import { Manifest } from '../../core/manifest';
import { Annotations } from '../../cozystack/annotations';
import { Hazard } from '../../cozystack/hazard';
import { hasFluxSetting, isCreateOnly } from '../../model/flux-settings';
import { adviceOn, Harm, harmsOfChange, holdsData } from '../../object-kinds';
import { Masker } from '../../core/secrets/masker';

/** What the table of object kinds says of a change to an object that Flux applies. */
export function objectHazards(before: Manifest, after: Manifest, masker: Masker): Hazard[] {
  const isNeverUpdated = isCreateOnly(after);
  if (isNeverUpdated && !holdsData(before)) return [];
  const isForced =
    !isNeverUpdated && [before, after].some((each) => hasFluxSetting(each, Annotations.fluxForce, 'enabled'));
  return harmsOfChange(before, after, { isForced }).map((harm) => hazardOf(harm, masker));
}

/** A harm to a field, with its values masked. */
export function hazardOf({ kind, path, detail, when, before, after, outcome }: Harm, masker: Masker): Hazard {
  const change = describeDifference({ path: detail.length > 0 ? detail : path.slice(1), before, after }, masker);
  return { kind, detail, message: [`${change}.`, adviceOn(when, before, after), outcome].filter(Boolean).join(' ') };
}
