import { restartsPods } from './attention/objects';
import { PlainChange } from './changes';
import { installedNames } from './graph/package-graph';
import { placedObjects } from './rendered';
import { Transition } from './transition';
import { Change, RenderedSides, Upgrade } from './types';
import { settingChanges } from './upgrade-settings';
import { groupBy, unique } from '../core/collections';
import { compact, mapAt, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, identity, idOf, isType, Manifest } from '../core/manifest';
import { Masker } from '../core/secrets/masker';
import { Cluster } from '../cozystack/cluster';
import { isOlder, migrationsOf, operatorVersion, splitImage, tagOf } from '../cozystack/platform/versions';
import { watchOf } from '../cozystack/watched-objects';
import { imagesIn } from '../model/named-images';

/** An object that a chart renders differently, with its forms on the two sides. */
interface RenderedDifference {
  readonly change: PlainChange;
  readonly before?: Manifest;
  readonly after?: Manifest;
}

/**
 * What a change of the release, or of the migration target, brings.
 * @param renderedChanges the changes to what the charts render, by the keys of `placedObjects`
 */
export function upgradeOf(
  transition: Transition,
  changes: readonly Change[],
  masker: Masker,
  rendered?: RenderedSides,
  renderedChanges: ReadonlyMap<string, PlainChange> = new Map(),
): Upgrade | undefined {
  const { before, after } = transition;
  const [old, now] = [before, after].map(migrationsOf);
  const migrations =
    old && now && now.target > old.target ? { first: old.target, last: now.target - 1, run: now.run } : undefined;
  const [from, to] = [before.catalog.version, after.catalog.version];
  const settings = settingChanges(before, after, masker);
  if (from === to && !migrations && settings.length === 0) return undefined;

  const [earlier, later] = [rendered?.before ?? [], rendered?.after ?? []].map(placedObjects);
  const differences = Array.from(renderedChanges, ([key, change]) => ({
    change,
    before: earlier.get(key)?.object,
    after: later.get(key)?.object,
  }));
  // An orphan keeps running, and so keeps its images.
  const orphans = differences.flatMap((each) => (each.change.action === 'orphaned' && each.before) || []);
  const [oldObjects, newObjects] = [earlier, later].map((side) => Array.from(side.values(), ({ object }) => object));
  const [oldImages, newImages] = [imagesOf(before, oldObjects), imagesOf(after, [...newObjects, ...orphans])];
  const images = unique([...oldImages.keys(), ...newImages.keys()])
    .sort()
    .map((name) => compact({ name: masker.name(name), before: oldImages.get(name), after: newImages.get(name) }))
    .filter((image) => image.before !== image.after);
  return compact({
    from,
    to,
    migrations,
    packages: packageChanges(transition, changes, differences),
    kinds: comingAndGoing([...before.kinds.keys()], [...after.kinds.keys()]),
    settings,
    images,
    workloads: rendered && workloadChanges(differences),
    notes: [...(migrations ? staleNameNotes(from, to) : []), ...staleImageNotes(transition, migrations?.run)],
  });
}

function comingAndGoing(before: readonly string[], after: readonly string[]) {
  return {
    added: after.filter((name) => !before.includes(name)).sort(),
    removed: before.filter((name) => !after.includes(name)).sort(),
  };
}

function packageChanges(
  { before, after, outcomes }: Transition,
  changes: readonly Change[],
  differences: readonly RenderedDifference[],
): Upgrade['packages'] {
  const [had, has] = [before, after].map(installedNames);
  const packageOf = (release = '') => {
    const [namespace, name] = release.split('/');
    return outcomes.get(idOf(identity(Kinds.HelmRelease, name, namespace)))?.after?.origin?.package;
  };
  const touched = new Set([
    ...changes.map((change) => change.package),
    ...differences.map(({ change }) => packageOf(change.release)),
  ]);
  return { ...comingAndGoing(had, has), changed: has.filter((name) => had.includes(name) && touched.has(name)) };
}

function workloadChanges(differences: readonly RenderedDifference[]): Upgrade['workloads'] {
  const workloads = differences.filter(({ before, after }) => watchOf((after ?? before) as Manifest).rollsPods);
  const named = (wanted: (difference: RenderedDifference) => unknown) =>
    workloads
      .filter(wanted)
      .map(({ change: { apiVersion, kind, name, namespace, guestCluster } }) =>
        [describe({ apiVersion, kind, metadata: { name, namespace } }), guestCluster].filter(Boolean).join(' in '),
      )
      .sort();
  return {
    added: named(({ change }) => change.action === 'added'),
    removed: named(({ change }) => change.action === 'removed'),
    restarted: named(({ before, after }) => before && after && restartsPods(before, after)),
  };
}

/** An import that was given no version is named after its images, and the heading then reads as a downgrade. */
function staleNameNotes(from: string, to: string): string[] {
  if (!isOlder(to, from)) return [];
  return [
    `This is an upgrade: the release named ${to} has later migrations than ${from}. To correct its name, import it again with --release-version.`,
  ];
}

/** Between releases, a checkout names the images of an earlier one. Its migration image then lacks the new scripts. */
function staleImageNotes({ before, after }: Transition, runsMigrations?: boolean): string[] {
  if (!runsMigrations) return [];
  const [old, now] = [before, after].map((cluster) => tagOf(migrationsOf(cluster)?.image));
  const [running, operator] = [before, after].map(operatorVersion);
  return [
    old &&
      now &&
      isOlder(now, old) &&
      `The migration image is tagged ${now}, which is older than ${old}. If it lacks these migrations, the upgrade stops there. Set migrations.image to an image that is built from this release.`,
    running &&
      operator &&
      isOlder(operator, running) &&
      `The operator's image is tagged ${operator}, which is older than ${running}. Unless the release was built with that tag, set cozystackOperator.image in the installer's values.`,
  ].filter((note): note is string => Boolean(note));
}

/** The tags and digests in use, by repository. */
function imagesOf(cluster: Cluster, rendered: readonly Manifest[]): Map<string, string> {
  const references = [...cluster.objects.values(), ...rendered].flatMap((object) => {
    if (!isType(object, Kinds.OCIRepository)) return imagesIn(object).map(({ name }) => name);
    const { digest, tag = 'latest' } = mapAt(object, ['spec', 'ref']);
    const url = String(valueAt(object, ['spec', 'url'])).replace(/^oci:\/\/(?:.*@)?/, '');
    return digest ? `${url}@${digest}` : `${url}:${tag}`;
  });
  const images = [migrationsOf(cluster)?.image, ...references]
    .filter((each) => typeof each === 'string')
    .map(splitImage);
  return new Map(
    Array.from(
      groupBy(images, (image) => image.name),
      ([name, uses]) => [
        name,
        unique(uses.map((use) => use.version))
          .sort()
          .join(', '),
      ],
    ),
  );
}
