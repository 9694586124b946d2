import { artifactOf } from './charts';
import { releaseKey } from './mask';
import { renderCluster } from './render';
import { namesOfSource } from './sources';
import { ReleaseOutcome, Rendering, RenderOptions } from './types';
import { Finding } from '../core/diagnostic';
import { sameJson } from '../core/json';
import { describe, idOf } from '../core/manifest';
import { isFluxSource } from '../core/kinds';
import { Cluster } from '../cozystack/cluster';

/** A cluster, and how to render it. */
export interface Side {
  readonly cluster: Cluster;
  readonly options: RenderOptions;
}

/** Two renders that can be compared. */
export interface Comparison {
  readonly before: Rendering;
  readonly after: Rendering;
  /** What makes the comparison itself doubtful. */
  readonly findings: readonly Finding[];
}

/**
 * Renders both sides of a change, with generated values masked. A release that is blocked or failed on either side has no
 * objects on both, and neither has what it may have created: otherwise they would look added or removed.
 */
export async function renderSides(before: Side, after: Side): Promise<Comparison> {
  const [earlier, later] = [await renderMasked(before), await renderMasked(after)];
  return {
    before: comparable(earlier, later),
    after: comparable(later, earlier),
    findings: sharedFolders(before, after),
  };
}

function renderMasked({ cluster, options }: Side): Promise<Rendering> {
  return renderCluster(cluster, { ...options, masksGenerated: true });
}

function comparable(side: Rendering, other: Rendering): Rendering {
  const byKey = new Map(side.releases.map((outcome) => [releaseKey(outcome), outcome]));
  const unrendered = new Set(other.releases.filter(({ status }) => status !== 'rendered').map(releaseKey));
  // A guest's release is created by another of that guest, or by one of the host.
  const parentOf = ({ guestCluster, parent: release = '' }: ReleaseOutcome) =>
    byKey.get(releaseKey({ guestCluster, release })) ?? byKey.get(releaseKey({ release }));
  const isDoubtful = (outcome: ReleaseOutcome | undefined, seen: readonly ReleaseOutcome[] = []): boolean =>
    outcome !== undefined &&
    !seen.includes(outcome) &&
    (unrendered.has(releaseKey(outcome)) || isDoubtful(parentOf(outcome), [...seen, outcome]));
  return { ...side, releases: side.releases.map((each) => (isDoubtful(each) ? { ...each, objects: [] } : each)) };
}

/** A source that moves to another revision while one folder stands for both would show no change to its charts. */
function sharedFolders(before: Side, after: Side): Finding[] {
  return [...after.cluster.objects.values()].filter(isFluxSource).flatMap((source): Finding[] => {
    const earlier = before.cluster.objects.get(idOf(source));
    const folderOf = ({ options }: Side) =>
      namesOfSource(source).flatMap((name) => options.sources?.get(name) ?? [])[0];
    const folder = folderOf(after);
    if (!earlier || !folder || folder !== folderOf(before) || sameJson(artifactOf(earlier), artifactOf(source)))
      return [];
    const message = `${describe(source)} changes, and both sides are rendered from ${folder}, so changes to its charts are not shown`;
    return [
      { code: 'source-shared', object: source, message, next: `Add --source-before ${source.metadata.name}=DIR.` },
    ];
  });
}
