import { naming, PlainChange } from './changes';
import { comparableObject } from './effective';
import { changedFields } from './fields';
import { Hazard } from '../cozystack/hazard';
import { valueHazards } from './risks/values';
import { Masker } from './secrets';
import { isKeptByHelm, Transition } from './transition';
import { RenderedRelease, ReviewOptions } from './types';
import { unique } from '../core/collections';
import { reachable } from '../core/graph';
import { compact, mapAt, sameJson } from '../core/json';
import { Kinds } from '../core/kinds';
import { idOf, isType, Manifest } from '../core/manifest';

const HOLDS_DATA = ['PersistentVolumeClaim', 'PersistentVolume', 'CustomResourceDefinition', 'Namespace'];
const CLAIMS_VOLUMES = ['PersistentVolumeClaim', 'StatefulSet'];

/**
 * The changes to what the charts render, by a key of their own, and those of them that lose data.
 * @param known what the manifests alone have shown, which is not to be accepted twice
 */
export function renderedChanges(
  rendered: NonNullable<ReviewOptions['rendered']>,
  transition: Transition,
  masker: Masker,
  known: readonly Hazard[],
): { changes: Map<string, PlainChange>; hazards: Hazard[] } {
  const [before, after] = [rendered.before, rendered.after].map(placedObjects);
  const outcomes = [...transition.outcomes.values()];
  const orphans = withNestedReleases(
    outcomes.flatMap((each) => (each.action === 'orphaned' ? each.before.object : [])),
    rendered.before,
  );
  const reported = withNestedReleases(
    known.flatMap(({ changeKey = '' }) => transition.outcomes.get(changeKey)?.before?.object ?? []),
    rendered.before,
  );
  const staying = new Set(rendered.after.map((each) => each.release));
  const changes = new Map<string, PlainChange>();
  const hazards: Hazard[] = [];
  for (const key of unique([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(key), after.get(key)];
    const { object, release, guestCluster } = (now ?? old) as Placed;
    if (old && now && sameJson(old.object, now.object)) continue;
    const fields = old && now ? changedFields(comparableObject(old.object), comparableObject(now.object), masker) : [];
    if (old && now && fields.length === 0) continue;
    const stays = isKeptByHelm(object) || (orphans.has(release) && !staying.has(release));
    const action = !old ? 'added' : now ? 'changed' : stays ? 'orphaned' : 'removed';
    changes.set(key, compact({ action, ...naming(object), writer: 'helm', release, guestCluster, fields, notes: [] }));
    // A release that goes as a whole is reported as that.
    if (action === 'removed' && staying.has(release) && HOLDS_DATA.includes(object.kind) && !isHook(object)) {
      const message = `The chart of ${release} no longer renders it, so Helm deletes it, with the data that it holds.`;
      hazards.push({ kind: 'delete', subject: object, changeKey: key, detail: [guestCluster ?? release], message });
    }
    if (old && now && CLAIMS_VOLUMES.includes(object.kind) && !isHook(object) && !reported.has(release)) {
      for (const hazard of valueHazards(mapAt(old.object, ['spec']), mapAt(object, ['spec']), { masker })) {
        const detail = [guestCluster ?? release, ...(hazard.detail ?? [])];
        hazards.push({ ...hazard, subject: object, changeKey: key, detail });
      }
    }
  }
  return { changes, hazards };
}

interface Placed extends Omit<RenderedRelease, 'objects'> {
  readonly object: Manifest;
}

function placedObjects(releases: readonly RenderedRelease[]): Map<string, Placed> {
  return new Map(
    releases.flatMap(({ objects, release, guestCluster }) =>
      objects.map(
        (object) => [`${release} ${guestCluster ?? ''} ${idOf(object)}`, { object, release, guestCluster }] as const,
      ),
    ),
  );
}

/** The releases among some objects, and those that their charts create. */
function withNestedReleases(
  roots: readonly Manifest[],
  rendered: readonly RenderedRelease[],
): ReadonlyMap<string, unknown> {
  const names = (objects: readonly Manifest[]) =>
    objects
      .filter((each) => isType(each, Kinds.HelmRelease))
      .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  const nested = new Map(rendered.map(({ release, objects }) => [release, names(objects)]));
  return reachable(names(roots), (release) => nested.get(release) ?? []);
}

function isHook({ metadata }: Manifest): boolean {
  return metadata.annotations?.['helm.sh/hook'] !== undefined;
}
