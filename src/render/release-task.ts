import type { Chart } from './chart-files';
import type { HelmOutput, TemplateJob } from './helm-runner';
import { releaseKey } from './mask';
import { Release, releaseId } from './releases';
import { Identity, idOf } from '../core/manifest';

/** The host cluster's name. */
export const HOST = '';

/** One release, and how far its rendering has come. */
export interface ReleaseTask {
  /** The same on both sides of a change. */
  readonly key: string;
  readonly release: Release;
  /** The cluster that holds the HelmRelease, and the one that it installs into. The host's name is empty. */
  readonly ownerCluster: string;
  readonly target: string;
  /** The release that creates this one. */
  readonly parent?: ReleaseTask;
  /** The object of the input that it comes from. */
  readonly origin: Identity;
  /** Whether it stands for something that the input leaves to others, such as the platform. */
  readonly isStandIn: boolean;
  chart?: Chart;
  job?: TemplateJob;
  needsLookup?: boolean;
  /** How much its cluster held when `lookup` last failed it. */
  objectsAtLastLookup?: number;
  output?: HelmOutput;
  /** Why the last attempt gave nothing. */
  error?: unknown;
}

/** The key of an object in a cluster. For a HelmRelease, it is the key of its task. */
export function keyIn(cluster: string, object: Identity): string {
  return `${cluster} ${idOf(object)}`;
}

/** The key of a task's outcome. */
export function outcomeKey({ target, release }: ReleaseTask): string {
  return releaseKey({ guestCluster: target, release: releaseId(release) });
}

/** A task, then the one that creates it, and so on. */
export function withAncestors(task: ReleaseTask | undefined): ReleaseTask[] {
  return task ? [task, ...withAncestors(task.parent)] : [];
}

/** Whether the input sets values of this very release, and not only of one that creates it. */
export function takesInputValues({ parent, origin, isStandIn }: ReleaseTask): boolean {
  return !isStandIn && (!parent || idOf(parent.origin) !== idOf(origin));
}
