import { differingPaths } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { isConflict, Kubectl, KubeResult } from '../../tools/kubectl';

/**
 * Applies objects, and takes fields from other managers only where that changes no value, or with `force`.
 * The server looks for conflicts before it fills in defaults. So an atomic field, such as the match rules of a policy,
 * conflicts with the very same manifest as soon as another manager has applied it.
 */
export async function applyObjects(
  objects: readonly Manifest[],
  kubectl: Kubectl,
  force: boolean,
): Promise<KubeResult> {
  const together = await kubectl.apply(objects, force);
  if (!together.errors.some(isConflict)) return together;
  // A conflict's text does not name its object.
  const outcome: KubeResult = { objects: [...together.objects], errors: [] };
  for (const object of objects.filter((each) => !together.objects.includes(each))) {
    let alone = await kubectl.apply([object], false);
    const conflict = alone.errors.find(isConflict);
    if (conflict && (await keepsValues(conflict, object, kubectl))) alone = await kubectl.apply([object], true);
    outcome.objects.push(...alone.objects);
    outcome.errors.push(...alone.errors);
  }
  return outcome;
}

async function keepsValues(conflict: string, object: Manifest, kubectl: Kubectl): Promise<boolean> {
  const forced = await kubectl.previewApply(object);
  const [live] = forced ? (await kubectl.get([object])).objects : [];
  const contested = conflict.match(/(?<=\s)\.[^\s[]+/g);
  if (!live || !contested) return false;
  // The server names a list's item by its keys and we by its position, so a list counts as a whole.
  const changed = differingPaths(live, forced).map((path) => {
    const item = path.findIndex((step) => typeof step === 'number');
    return `.${(item < 0 ? path : path.slice(0, item)).join('.')}`;
  });
  return !contested.some((field) => changed.some((path) => path.startsWith(field) || field.startsWith(path)));
}
