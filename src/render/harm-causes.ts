import { blameValue, Trial } from './blame';
import { ClusterRenderer } from './cluster-renderer';
import { releaseKey } from './mask';
import { outcomeKey, ReleaseTask, takesInputValues, withAncestors } from './release-task';
import { tenantChain } from './suppliers';
import { mapAt, sameJson } from '../core/json';
import { idOf } from '../core/manifest';
import { isTenantNamespace } from '../cozystack/tenants';
import { harmKey, harmsOfRelease } from '../review/rendered-harms';
import type { HarmCause, RenderedRelease, RenderedSides } from '../review/types';

/** The changed value behind each harm to a rendered object, by `harmKey`. A harm that a new chart brings has none. */
export async function causesOfHarms(
  { before, after }: Pick<RenderedSides, 'before' | 'after'>,
  old: ClusterRenderer,
  now: ClusterRenderer,
): Promise<Map<string, HarmCause>> {
  const earlier = new Map(before.map((each) => [releaseKey(each), each]));
  const tasks = new Map(now.selectedTasks.map((task) => [outcomeKey(task), task]));
  const causes = new Map<string, HarmCause>();
  for (const later of after) {
    const [was, task] = [earlier.get(releaseKey(later)), tasks.get(releaseKey(later))];
    if (!was || !task) continue;
    for (const harm of harmsOfRelease(was, later)) {
      const key = harmKey(later, harm);
      const isThere = (objects: RenderedRelease['objects']) =>
        harmsOfRelease(was, { ...later, objects }).some((each) => harmKey(later, each) === key);
      const cause = await causeOf(task, isThere, old, now);
      if (cause) causes.set(key, cause);
    }
  }
  return causes;
}

/** The release's own values are tried first, then those of what creates it, and then those of the tenants above. */
async function causeOf(
  task: ReleaseTask,
  isThere: (objects: RenderedRelease['objects']) => boolean,
  old: ClusterRenderer,
  now: ClusterRenderer,
): Promise<HarmCause | undefined> {
  const creators = withAncestors(task);
  const { namespace } = (creators.at(-1) as ReleaseTask).release.metadata;
  const tenants = isTenantNamespace(namespace)
    ? tenantChain(namespace)
        .slice(1)
        .flatMap((key) => now.task(key) ?? [])
    : [];
  const holders = [...creators, ...tenants];
  for (const [index, holder] of holders.entries()) {
    const [before, after] = [old.task(holder.key), holder].map((each) => mapAt(each?.release, ['spec', 'values']));
    if (!takesInputValues(holder) || !old.task(holder.key) || sameJson(before, after)) continue;
    const difference = await blameValue(before, after, async (values): Promise<Trial> => {
      const fork = await now.withValues(holder, values, holders.slice(0, index + 1));
      const again = fork.task(task.key);
      return !again?.output ? 'unknown' : isThere(fork.objectsOf(again)) ? 'persists' : 'gone';
    });
    if (difference) return { ...difference, holder: idOf(holder.release) };
  }
  return undefined;
}
