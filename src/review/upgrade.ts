import { Masker } from '../core/secrets/masker';
import { Transition } from './transition';
import { Change, ReviewOptions, Upgrade } from './types';
import { groupBy, unique } from '../core/collections';
import { compact, mapAt, valueAt, visit } from '../core/json';
import { Kinds } from '../core/kinds';
import { isType, Manifest } from '../core/manifest';
import { Cluster } from '../cozystack/cluster';
import { installedNames } from './graph/package-graph';
import { migrationsOf, splitImage } from '../cozystack/platform/versions';

/** What a change of the release, or of the migration target, brings. */
export function upgradeOf(
  { before, after }: Transition,
  changes: readonly Change[],
  masker: Masker,
  rendered: ReviewOptions['rendered'],
): Upgrade | undefined {
  const [old, now] = [before, after].map(migrationsOf);
  const migrations =
    old && now && now.target > old.target ? { first: old.target, last: now.target - 1, run: now.run } : undefined;
  const [from, to] = [before.catalog.version, after.catalog.version];
  if (from === to && !migrations) return undefined;

  const [had, has] = [before, after].map((cluster) => new Set(installedNames(cluster)));
  const touched = new Set(changes.map((change) => change.package));
  const packages = {
    added: [...has].filter((name) => !had.has(name)),
    removed: [...had].filter((name) => !has.has(name)),
    changed: [...has].filter((name) => had.has(name) && touched.has(name)),
  };
  const [oldImages, newImages] = [imagesOf(before, rendered?.before), imagesOf(after, rendered?.after)];
  const images = unique([...oldImages.keys(), ...newImages.keys()])
    .sort()
    .map((name) => compact({ name: masker.name(name), before: oldImages.get(name), after: newImages.get(name) }))
    .filter((image) => image.before !== image.after);
  return compact({ from, to, migrations, packages, images });
}

/** The tags and digests in use, by repository. */
function imagesOf(cluster: Cluster, rendered: readonly { objects: readonly Manifest[] }[] = []): Map<string, string> {
  const references: unknown[] = [migrationsOf(cluster)?.image];
  for (const object of [...cluster.objects.values(), ...rendered.flatMap((release) => release.objects)]) {
    if (isType(object, Kinds.OCIRepository)) {
      const { digest, tag = 'latest' } = mapAt(object, ['spec', 'ref']);
      const url = String(valueAt(object, ['spec', 'url'])).replace(/^oci:\/\/(?:.*@)?/, '');
      references.push(digest ? `${url}@${digest}` : `${url}:${tag}`);
    } else if (!isType(object, Kinds.HelmRelease) && !isType(object, Kinds.CustomResourceDefinition)) {
      visit(
        object.spec,
        (value, path) => path.at(-1) === 'image' && /containers$/i.test(String(path.at(-3))) && references.push(value),
      );
    }
  }
  const images = references.filter((each) => typeof each === 'string').map(splitImage);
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
