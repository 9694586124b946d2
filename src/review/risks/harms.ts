import { describeDifference } from './values';
import { Manifest } from '../../core/manifest';
import { Annotations } from '../../cozystack/annotations';
import { Hazard } from '../../cozystack/hazard';
import { adviceOn, Harm, harmsOfChange, holdsData } from '../../object-kinds';
import { Masker } from '../../core/secrets/masker';

/** What the table of object kinds says of a change to an object that Flux applies. */
export function objectHazards(before: Manifest, after: Manifest, masker: Masker): Hazard[] {
  const isNeverUpdated = tellsFlux(after, Annotations.fluxApply, 'ifnotpresent');
  if (isNeverUpdated && !holdsData(before)) return [];
  const isForced = !isNeverUpdated && [before, after].some((each) => tellsFlux(each, Annotations.fluxForce, 'enabled'));
  return harmsOfChange(before, after, { isForced }).map((harm) => hazardOf(harm, masker));
}

/** A harm to a field, with its values masked. */
export function hazardOf({ kind, path, detail, when, before, after, outcome }: Harm, masker: Masker): Hazard {
  const change = describeDifference({ path: detail.length > 0 ? detail : path.slice(1), before, after }, masker);
  return { kind, detail, message: [`${change}.`, adviceOn(when, before, after), outcome].filter(Boolean).join(' ') };
}

/** Flux reads a label as it reads an annotation, in any case. Mirrors `AnyInMetadata` of its ssa package. */
function tellsFlux({ metadata }: Manifest, key: string, value: string): boolean {
  return [metadata.labels, metadata.annotations].some((map) => String(map?.[key]).toLowerCase() === value);
}
