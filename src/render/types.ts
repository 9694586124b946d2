import type { Artifact } from './charts';
import type { Finding } from '../core/diagnostic';
import type { Identity, Manifest } from '../core/manifest';

/** How to render. */
export interface RenderOptions {
  /** Folders that stand for Flux sources, by `NAME` or `NAMESPACE/NAME`. */
  readonly sources?: ReadonlyMap<string, string>;
  /** The host cluster's Kubernetes version. */
  readonly kubeVersion?: string;
  /** What every chart is told that the cluster serves, beside what is known. */
  readonly apiVersions?: readonly string[];
  /** How many Helm processes run at once. */
  readonly jobs?: number;
  /** Whether values that a chart makes up anew on every run are masked. */
  readonly masksGenerated?: boolean;
  readonly onProgress?: (done: number, known: number) => void;
}

/** What came of one release. */
export interface ReleaseOutcome {
  /** The HelmRelease, as `namespace/name`. */
  readonly release: string;
  /** The object of the input that it comes from, through however many releases. */
  readonly origin: Identity;
  /** Where it is installed, as `namespace/name`, unless that is the host. */
  readonly guestCluster?: string;
  /** The release that creates this one. */
  readonly parent?: string;
  readonly chart: string;
  readonly status: 'rendered' | 'blocked' | 'failed';
  /** Why it is blocked, or failed. */
  readonly reason?: string;
  /** Each with its namespace, where its kind has one. */
  readonly objects: readonly Manifest[];
  /** Equal where the objects come from the same run of Helm. */
  readonly renderId?: string;
  readonly fromCache?: boolean;
}

/** A cluster, rendered. */
export interface Rendering {
  readonly helmVersion: string;
  readonly kubeVersion: string;
  /** The host's first, then by guest cluster; within each by name. */
  readonly releases: readonly ReleaseOutcome[];
  readonly artifacts: readonly Artifact[];
  /** Failures, blocked releases and warnings. */
  readonly findings: readonly Finding[];
  /** The keys of `RenderOptions.sources` that a release needed. */
  readonly usedSources: ReadonlySet<string>;
}
