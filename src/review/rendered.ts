import { identityFields, PlainChange } from './changes';
import { comparableObject } from './effective';
import { changedFields } from './fields';
import { Hazard } from '../cozystack/hazard';
import {
  changeKeyOf,
  harmKey,
  harmsOfRelease,
  hazardOfObject,
  hazardsByCause,
  RenderedHarm,
  RenderedHazard,
} from './rendered-harms';
import { Masker } from '../core/secrets/masker';
import { Transition } from './transition';
import { RenderedRelease, RenderedSides } from './types';
import { VALUES_SECRET } from '../catalog/conventions';
import { groupBy, memoize, unique } from '../core/collections';
import { credentialsIn } from '../core/secrets/places';
import { reachable } from '../core/graph';
import { compact, listAt, sameJson, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { isType, Manifest } from '../core/manifest';
import { listed } from '../core/wording';
import { isKeptByHelm } from '../object-kinds';

/**
 * The changes to what the charts render, by a key of their own, and the risks of those changes.
 * @param known what the manifests alone have shown, which is not to be accepted twice
 */
export function renderedChanges(
  rendered: RenderedSides,
  context: { transition: Transition; masker: Masker; known: readonly Hazard[]; isAccepted(hazard: Hazard): boolean },
): { changes: Map<string, PlainChange>; hazards: RenderedHazard[] } {
  const { transition, masker } = context;
  const [before, after] = [rendered.before, rendered.after].map(placedObjects);
  const outcomes = [...transition.outcomes.values()];
  const orphans = withNestedReleases(
    outcomes.flatMap((each) => (each.action === 'orphaned' ? each.before.object : [])),
    byRelease(rendered.before),
  );
  const releases = [transition.before, transition.after].flatMap((cluster) => [...cluster.objects.values()]);
  const withSecrets = withNestedReleases(
    releases.filter(isGivenSecret),
    byRelease([...rendered.before, ...rendered.after]),
  );
  const derivedMasker = masker.forDerivedValues();
  const maskerOf = (release: string) => (withSecrets.has(release) ? derivedMasker : masker);
  const staying = new Set(rendered.after.map((each) => each.release));
  const changes = new Map<string, PlainChange>();
  for (const key of unique([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(key), after.get(key)];
    const { object, release, guestCluster } = (now ?? old) as Placed;
    if (old && now && sameJson(old.object, now.object)) continue;
    const ownMasker = maskerOf(release);
    const fields =
      old && now ? changedFields(comparableObject(old.object), comparableObject(now.object), ownMasker) : [];
    if (old && now && fields.length === 0) continue;
    const stays = isKeptByHelm(object) || (orphans.has(release) && !staying.has(release));
    const action = !old ? 'added' : now ? 'changed' : stays ? 'orphaned' : 'removed';
    const name = ownMasker.objectName(object.metadata.name);
    changes.set(
      key,
      compact({ action, ...identityFields(object), name, writer: 'helm', release, guestCluster, fields, notes: [] }),
    );
  }
  const harms = renderedHarms(rendered, context.known, transition, maskerOf);
  return { changes, hazards: hazardsByCause(harms, context) };
}

/** The harms to the releases that stay. One that goes as a whole is reported as that. */
function renderedHarms(
  { before, after, causes }: RenderedSides,
  known: readonly Hazard[],
  { outcomes }: Transition,
  maskerOf: (release: string) => Masker,
): RenderedHarm[] {
  const keyOf = ({ release, guestCluster }: RenderedRelease) => `${release} ${guestCluster}`;
  const earlier = new Map(before.map((each) => [keyOf(each), each]));
  const outputs = byRelease(before);
  const covered = memoize(({ changeKey = '' }: Hazard) =>
    withNestedReleases([outcomes.get(changeKey)?.before?.object ?? []].flat(), outputs),
  );
  return after.flatMap((release) => {
    const old = earlier.get(keyOf(release));
    return (old ? harmsOfRelease(old, release) : []).map((harm) => ({
      harm,
      hazard: hazardOfObject(release, harm, maskerOf(release.release)),
      cause: causes?.get(harmKey(release, harm)),
      known: known.filter((hazard) => covered(hazard).has(release.release)),
    }));
  });
}

/** What rendering assumed, and what it could not compare. */
export function renderingNotes({ uncompared = [], assumptions = [] }: Partial<RenderedSides> = {}): string[] {
  const note = `The objects of ${listed(uncompared, 10)} were not compared, because Helm could not render both sides. The change may harm them.`;
  return [...(uncompared.length > 0 ? [note] : []), ...assumptions];
}

interface Placed extends Omit<RenderedRelease, 'objects'> {
  readonly object: Manifest;
}

/** Each rendered object with its release, by a key that both sides share. */
export function placedObjects(releases: readonly RenderedRelease[]): Map<string, Placed> {
  return new Map(
    releases.flatMap(({ objects, release, guestCluster }) =>
      objects.map(
        (object) => [changeKeyOf({ release, guestCluster }, object), { object, release, guestCluster }] as const,
      ),
    ),
  );
}

function byRelease(releases: readonly RenderedRelease[]): Map<string, RenderedRelease[]> {
  return groupBy(releases, ({ release }) => release);
}

/** The releases among some objects, and those that their charts create. */
function withNestedReleases(
  roots: readonly Manifest[],
  outputs: ReadonlyMap<string, readonly RenderedRelease[]>,
): ReadonlyMap<string, unknown> {
  const names = (objects: readonly Manifest[]) =>
    objects
      .filter((each) => isType(each, Kinds.HelmRelease))
      .map(({ metadata }) => `${metadata.namespace}/${metadata.name}`);
  return reachable(names(roots), (release) => (outputs.get(release) ?? []).flatMap(({ objects }) => names(objects)));
}

/** Whether a release hands its chart a secret, which the chart may then hash. Every release reads the cluster values, which are settings. */
function isGivenSecret(object: Manifest): boolean {
  if (!isType(object, Kinds.HelmRelease)) return false;
  const readsSecret = listAt(object, ['spec', 'valuesFrom']).some(
    (source) => valueAt(source, ['kind']) === Kinds.Secret.kind && valueAt(source, ['name']) !== VALUES_SECRET,
  );
  return readsSecret || credentialsIn(valueAt(object, ['spec', 'values'])).length > 0;
}
