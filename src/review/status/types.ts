import { Location } from '../../core/diagnostic';

/** How something stands. `pending` may end by itself; `unknown` could not be read, and never counts as ready. */
export type State = 'ready' | 'pending' | 'failing' | 'unknown';

/** An object on a cluster. A tenant or an application goes by its own kind and name only where it is a subject. */
export interface ObjectName {
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
}

/** The platform, a tenant, an application, or another object of the manifests that reports its health. */
export interface SubjectStatus extends ObjectName {
  readonly type: 'platform' | 'tenant' | 'application' | 'object';
  /** The namespace of the tenant that it is, or lies in. */
  readonly tenant?: string;
  /** What Flux last applied of it. Absent before the first time, and where Flux's Kustomizations cannot be read. */
  readonly revision?: string;
  readonly state: State;
  /** Positions in the report's `causes`. */
  readonly causes: readonly number[];
}

/** Something that is not ready and waits for nothing else. */
export interface FirstCause {
  readonly state: Exclude<State, 'ready'>;
  readonly object: ObjectName;
  /** In the words of its controller, or of its latest warning event. */
  readonly message: string;
  /** The way to it from the nearest subject. It ends with `object`. */
  readonly chain: readonly ObjectName[];
  /** The stages, Packages, releases and workloads that are not ready because of it. */
  readonly waiting: readonly ObjectName[];
  /** Where the nearest declared object of the chain is written. */
  readonly source?: Location;
}

/** Whether a set of manifests is live on a cluster. It holds no secret. */
export interface ClusterStatus {
  /** The cluster's name in a fleet. */
  readonly cluster?: string;
  readonly context: string;
  /** The revision that was asked for. */
  readonly wantedRevision?: string;
  /** Whether every subject is ready. */
  readonly isLive: boolean;
  readonly subjects: readonly SubjectStatus[];
  /** Failures first, and then those that hold up the most. */
  readonly causes: readonly FirstCause[];
  /** What could not be seen, in whole sentences. */
  readonly notes: readonly string[];
}
