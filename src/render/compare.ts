import { artifactOf } from './charts';
import { ClusterRenderer } from './cluster-renderer';
import { causesOfHarms } from './harm-causes';
import { releaseKey } from './mask';
import { reachedReleases } from './reach';
import { HOST, keyIn, outcomeKey, ReleaseTask } from './release-task';
import { releaseId } from './releases';
import { describeRelease, openHelm, RenderSession } from './render';
import { namesOfSource } from './sources';
import { assumptions, standInsFor } from './stand-ins';
import { applicationAround } from './suppliers';
import { ReleaseOutcome, Rendering, RenderOptions } from './types';
import { Labels, PLATFORM_PACKAGE } from '../catalog/conventions';
import { unique } from '../core/collections';
import { Finding } from '../core/diagnostic';
import { compact, sameJson } from '../core/json';
import { describe, idOf } from '../core/manifest';
import { isFluxSource } from '../core/kinds';
import { Cluster } from '../cozystack/cluster';
import type { RenderedRelease, RenderedSides } from '../review/types';

/** A cluster, and how to render it. */
export interface Side {
  readonly cluster: Cluster;
  readonly options: RenderOptions;
}

/** Two renders that can be compared. */
export interface Comparison {
  readonly before: Rendering;
  readonly after: Rendering;
  /** What a review needs of them. */
  readonly rendered: RenderedSides;
  /** What makes the comparison itself doubtful. */
  readonly findings: readonly Finding[];
}

/**
 * Renders what a change reaches on both sides, and what that needs, with generated values masked.
 * @param rendersAll whether the other releases are rendered too. The review is the same.
 */
export async function renderSides(before: Side, after: Side, rendersAll = false): Promise<Comparison> {
  const selected = new Set<string>();
  const scope = {
    ...(await openHelm()),
    selected,
    // The review of an upgrade lists the images of the whole cluster.
    rendersAll: rendersAll || before.cluster.catalog.version !== after.cluster.catalog.version,
  };
  const open = ({ cluster, options }: Side, other: Side) =>
    new RenderSession(
      cluster,
      { ...options, masksGenerated: true },
      { ...scope, standIns: standInsFor(cluster, other.cluster) },
    );
  const sessions = [open(before, after), open(after, before)];
  for (const { renderer } of sessions) for (const { key } of unmodelledPlatform(renderer)) selected.add(key);

  const reached = new Set<string>();
  for (let count = -1; count < selected.size + reached.size;) {
    count = selected.size + reached.size;
    for (const session of sessions) await session.render();
    // What one side came to need is rendered on the other before the two are compared.
    if (selected.size + reached.size > count) continue;
    for (const key of await reachedReleases(sessions[0].renderer, sessions[1].renderer, reached)) {
      reached.add(key);
      selected.add(key);
    }
  }

  const [old, now] = sessions.map(({ renderer }) => renderer);
  const [earlier, later] = [await sessions[0].result(), await sessions[1].result()];
  const sides = { before: comparable(earlier, later, old), after: comparable(later, earlier, now) };
  const reachedOutcomes = new Set([old, now].flatMap((renderer) => outcomeKeys(renderer, reached)));
  const isReached = (outcome: ReleaseOutcome) => reachedOutcomes.has(releaseKey(outcome));
  const namespaces = later.releases.filter(isReached).map(({ release }) => release.split('/')[0]);
  return {
    before: earlier,
    after: later,
    rendered: {
      ...sides,
      causes: await causesOfHarms(sides, old, now),
      uncompared: uncompared(earlier, later).filter(isReached).map(describeRelease),
      assumptions: assumptions(now.settings.standIns, namespaces),
    },
    findings: sharedFolders(before, after),
  };
}

/** Where no model mirrors the platform chart, only Helm can tell which Packages there are. */
function unmodelledPlatform(renderer: ClusterRenderer): ReleaseTask[] {
  const { mode, complete } = renderer.settings.cluster;
  const isPlatform = ({ release }: ReleaseTask) => release.metadata.labels?.[Labels.package] === PLATFORM_PACKAGE;
  return mode === 'managed' && !complete ? renderer.tasks.filter(isPlatform) : [];
}

function outcomeKeys(renderer: ClusterRenderer, keys: ReadonlySet<string>): string[] {
  const unplaced = renderer.unplaced.filter((object) => keys.has(keyIn(HOST, object)));
  return [
    ...[...keys].flatMap((key) => renderer.task(key) ?? []).map(outcomeKey),
    ...unplaced.map((object) => releaseKey({ release: releaseId(object) })),
  ];
}

/**
 * The releases of a side that can be compared. One that is blocked or failed on either side is left out of both, and so is
 * what it may have created: otherwise they would look added or removed.
 */
function comparable(side: Rendering, other: Rendering, renderer: ClusterRenderer): RenderedRelease[] {
  const byKey = new Map(side.releases.map((outcome) => [releaseKey(outcome), outcome]));
  const tasks = new Map(renderer.selectedTasks.map((task) => [outcomeKey(task), task]));
  const unrendered = new Set(
    [...side.releases, ...other.releases].filter(({ status }) => status !== 'rendered').map(releaseKey),
  );
  // A guest's release is created by another of that guest, or by one of the host.
  const parentOf = ({ guestCluster, parent: release = '' }: ReleaseOutcome) =>
    byKey.get(releaseKey({ guestCluster, release })) ?? byKey.get(releaseKey({ release }));
  const isDoubtful = (outcome: ReleaseOutcome | undefined, seen: readonly ReleaseOutcome[] = []): boolean =>
    outcome !== undefined &&
    !seen.includes(outcome) &&
    (unrendered.has(releaseKey(outcome)) || isDoubtful(parentOf(outcome), [...seen, outcome]));
  return side.releases
    .filter((outcome) => !isDoubtful(outcome))
    .map(({ release, guestCluster, objects }) => {
      const task = tasks.get(releaseKey({ release, guestCluster }));
      const applicationKind = task && applicationAround(task, renderer.settings.cluster.catalog)?.kind;
      return compact({ release, guestCluster, objects, applicationKind });
    });
}

/** The releases that fail after the change, and those of both sides that one side did not render. */
function uncompared(before: Rendering, after: Rendering): ReleaseOutcome[] {
  const earlier = new Map(before.releases.map((outcome) => [releaseKey(outcome), outcome.status]));
  return after.releases.filter((outcome) => {
    const statuses = unique([outcome.status, earlier.get(releaseKey(outcome))]);
    return (
      outcome.status === 'failed' || (!statuses.includes(undefined) && statuses.some((each) => each !== 'rendered'))
    );
  });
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
