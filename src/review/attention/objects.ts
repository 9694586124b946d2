import { newOpenings, valueConcerns } from './values';
import { sameJson, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { Masker } from '../../core/secrets/masker';
import { Concern } from '../../cozystack/concern';
import { watchOf } from '../../cozystack/watched-objects';

/** What needs attention in an object that comes, changes or is deleted. Restarts are left to `restartsPods`. */
export function objectConcerns(before: Manifest | undefined, after: Manifest | undefined, masker: Masker): Concern[] {
  const { openings, changes, removal } = watchOf((after ?? before) as Manifest);
  if (!after) return removal ? [removal] : [];
  return [
    ...(openings ? newOpenings(before ? openings(before) : [], openings(after)) : []),
    ...(before && changes ? valueConcerns({ before: { ...before }, after: { ...after } }, changes, masker) : []),
  ];
}

/** Whether Kubernetes replaces the pods of a workload. */
export function restartsPods(before: Manifest, after: Manifest): boolean {
  if (!watchOf(after).rollsPods || valueAt(after.spec, ['updateStrategy', 'type']) === 'OnDelete') return false;
  return !sameJson(valueAt(before.spec, ['template']), valueAt(after.spec, ['template']));
}
