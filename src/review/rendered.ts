import { identityFields, PlainChange } from './changes';
import { comparableObject } from './effective';
import { changedFields } from './fields';
import { Hazard } from '../cozystack/hazard';
import { hazardOf } from './risks/harms';
import { Masker } from '../core/secrets/masker';
import { Transition } from './transition';
import { RenderedRelease, ReviewOptions } from './types';
import { VALUES_SECRET } from '../catalog/conventions';
import { groupBy, unique } from '../core/collections';
import { credentialsIn } from '../core/secrets/places';
import { reachable } from '../core/graph';
import { compact, listAt, sameJson, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { groupOf, idOf, isType, Manifest } from '../core/manifest';
import { harmOfDeletion, harmsOfChange, isHelmHook, isKeptByHelm } from '../object-kinds';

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
  const releases = [transition.before, transition.after].flatMap((cluster) => [...cluster.objects.values()]);
  const withSecrets = withNestedReleases(releases.filter(isGivenSecret), [...rendered.before, ...rendered.after]);
  const derivedMasker = masker.forDerivedValues();
  const staying = new Set(rendered.after.map((each) => each.release));
  const changes = new Map<string, PlainChange>();
  const hazards: Hazard[] = [];
  for (const key of unique([...before.keys(), ...after.keys()])) {
    const [old, now] = [before.get(key), after.get(key)];
    const { object, release, guestCluster } = (now ?? old) as Placed;
    if (old && now && sameJson(old.object, now.object)) continue;
    const ownMasker = withSecrets.has(release) ? derivedMasker : masker;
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
    if (isHelmHook(object)) continue;
    const place = guestCluster ?? release;
    // A release that goes as a whole is reported as that.
    const deletion = action === 'removed' && staying.has(release) ? harmOfDeletion(object) : undefined;
    if (deletion && (!reported.has(release) || isReportedApart(object))) {
      const message = `The chart of ${release} no longer renders it. ${deletion.outcome}`;
      hazards.push({ kind: 'delete', subject: object, changeKey: key, detail: [place], message });
    }
    for (const harm of old && now && !reported.has(release) ? harmsOfChange(old.object, object) : []) {
      hazards.push({ ...hazardOf(harm, ownMasker), subject: object, changeKey: key, detail: [place, ...harm.detail] });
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
  const outputs = groupBy(rendered, ({ release }) => release);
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

/** A risk of an application's values stands for its operator's objects, and never for a volume, a namespace or a CRD. */
function isReportedApart(object: Manifest): boolean {
  return groupOf(object) === '' || isType(object, Kinds.CustomResourceDefinition);
}
