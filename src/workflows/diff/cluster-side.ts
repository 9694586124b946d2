/** A cluster, or its dump, as the earlier side of a review. */
import { Diagnostic } from '../../core/diagnostic';
import { ciphertextsIn, isEncrypted } from '../../core/ciphertext';
import { sortedBy } from '../../core/collections';
import { Path, valueAt, withValueAt } from '../../core/json';
import { annotate, describe, groupOf, idOf, Manifest } from '../../core/manifest';
import { counted, listed } from '../../core/wording';
import { Annotations } from '../../cozystack/annotations';
import { applicationOf } from '../../cozystack/applications';
import { Input } from '../../manifests/read';
import { liveSide } from '../../model/live';
import { asRelease } from '../../model/live-object';
import { Drift, driftOf, JudgedDifference } from '../../review/drift/drift';
import { DriftVerdict } from '../../review/drift/types';
import { Side } from '../../review/types';
import { CatalogData } from '../../catalog/types';

/** How a cluster was read, where it is no dump. */
export interface ClusterReading {
  readonly context: string;
  /** The ids of the declared objects that the user may not read. */
  readonly unread: ReadonlySet<string>;
}

/** The two sides of what Flux will do to a cluster. */
export interface ClusterSides {
  readonly before: Side & { readonly catalog: CatalogData };
  readonly after: readonly Manifest[];
  readonly drift: Pick<Drift, 'entries' | 'notes'>;
  /** Where a dump cannot tell whether Flux removes something: the two sides if it does. */
  readonly atWorst?: { readonly before: readonly Manifest[]; readonly after: readonly Manifest[] };
}

/** The objects of a dump, spelt as the other side spells them. */
export function dumpAsSide({ objects }: Input, other: Parameters<typeof liveSide>[1]) {
  return liveSide(
    objects.filter(({ served }) => served !== 'deleting').map(({ manifest }) => manifest),
    other,
  );
}

/** The warning that a dump cannot tell of some objects. */
export function uncomparedWarnings(uncompared: readonly Manifest[], reading?: ClusterReading): Diagnostic[] {
  if (uncompared.length === 0) return [];
  const why = reading
    ? 'this role may not read that kind of object'
    : 'the dump does not seem to include that kind of object';
  const message = `${counted(uncompared.length, 'object')} could not be compared, because ${why}: ${listed(uncompared.map(describe), 3)}`;
  return [{ code: 'not-compared', message, next: 'To see changes to these objects, compare two sets of manifests.' }];
}

/**
 * The sides with which a review tells what Flux really does: a field that stays is on both, and only what Flux will
 * prune is not retained.
 */
export function clusterSides(
  input: Input & { reading?: ClusterReading },
  later: Side & { catalog: CatalogData },
  warnings: Diagnostic[],
): ClusterSides {
  const { reading, asServed = [] } = input;
  const side = dumpAsSide(input, { declared: later.manifests, catalog: later.catalog });
  const { catalog } = side;
  const outOfSight = new Set(side.uncompared);
  const wouldShow = (object: Manifest) => (reading ? !reading.unread.has(idOf(object)) : !outOfSight.has(object));
  const drift = driftOf(
    { objects: asServed, context: reading?.context, wouldShow },
    later.manifests,
    catalog,
    later.stageFolders,
  );
  warnings.push(
    ...uncomparedWarnings(
      later.manifests.filter((each) => !wouldShow(each) && !drift.found.has(each)),
      reading,
    ),
  );

  const keyOf = (object: Manifest) => idOf(asRelease(object, catalog));
  const declared = new Map(later.manifests.map((each) => [keyOf(each), each]));
  const shown = new Map(
    [...input.objects.map(({ manifest }) => manifest), ...side.objects].map((each) => [keyOf(each), each]),
  );
  const present = side.objects.flatMap((object) => {
    const manifest = declared.get(keyOf(object));
    if (!manifest) return [];
    const found = drift.found.get(manifest);
    if (!found) return outOfSight.has(manifest) && wouldShow(manifest) ? [] : object;
    return withCiphertextOf(
      manifest,
      outOfSight.has(manifest) ? withLiveValues(manifest, found.live, found.differences) : object,
    );
  });
  const sidesIf = (removed: readonly DriftVerdict[]) => ({
    before: sortedBy(
      [
        ...present,
        ...Array.from(drift.undeclared, ([live, { verdict }]) =>
          annotate(shown.get(keyOf(live)) as Manifest, {
            [Annotations.fluxPrune]: removed.includes(verdict) ? undefined : 'disabled',
          }),
        ),
      ],
      idOf,
    ),
    after: later.manifests.map((manifest) => {
      const found = drift.found.get(manifest);
      const staying = found?.differences.filter(({ fate }) => !removed.includes(fate.verdict)) ?? [];
      return found && staying.length > 0 ? withLiveValues(manifest, found.live, staying) : manifest;
    }),
  });
  const { before, after } = sidesIf(['pending', 'reverted']);
  const isUncertain = drift.entries.some(({ verdict }) => verdict === 'unknown');
  return {
    before: { manifests: before, catalog },
    after,
    drift,
    atWorst: isUncertain ? sidesIf(['pending', 'reverted', 'unknown']) : undefined,
  };
}

/** A manifest with the cluster's side of some differences. */
function withLiveValues(manifest: Manifest, live: Manifest, differences: readonly JudgedDifference[]): Manifest {
  const [from = [], to = []] = [live, manifest].map((each) => applicationOf(each)?.valuesPath);
  const inManifest = (path: Path) => (groupOf(live) === groupOf(manifest) ? path : [...to, ...path.slice(from.length)]);
  // The items of a list may be in another order on the cluster.
  const placed = differences.filter(({ path }) => path.every((step) => typeof step === 'string'));
  return placed.reduce(
    (object, { path, live: value }) => withValueAt(object, inManifest(path), value) as Manifest,
    manifest,
  );
}

/** The cluster holds in the clear what the manifest holds encrypted, which is no change. */
function withCiphertextOf(manifest: Manifest, live: Manifest): Manifest {
  if (!isEncrypted(manifest)) return live;
  const applied = ciphertextsIn(manifest).filter(({ path }) => valueAt(live, path) !== undefined);
  return applied.reduce<Manifest>((object, { path, text }) => withValueAt(object, path, text) as Manifest, {
    ...live,
    sops: manifest.sops,
  });
}
