/** What becomes of a difference between a cluster and its manifests, in the order of a report. They are public API. */
export const DRIFT_VERDICTS = ['stays', 'reverted', 'pending', 'orphaned', 'never-in-git', 'unknown'] as const;

export type DriftVerdict = (typeof DRIFT_VERDICTS)[number];

/** A program that set a field, or created an object. Kubernetes records programs, and not people. */
export interface Author {
  readonly manager: string;
  /** When it last wrote to the object. */
  readonly time?: string;
}

/** One field that differs. A value is absent where that side lacks the field. */
export interface DriftedField {
  /** An application's values have no prefix: `replicas`. */
  readonly path: string;
  readonly inGit?: unknown;
  readonly onCluster?: unknown;
}

/** Something to do about a drift. */
export interface Remedy {
  /** Whole sentences. */
  readonly advice: string;
  readonly command?: string;
}

/** The fields of one object that share a verdict, or the object as a whole. A tenant or an application goes by its own kind. */
export interface DriftEntry {
  readonly verdict: DriftVerdict;
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace?: string;
  readonly name: string;
  readonly fields: readonly DriftedField[];
  readonly setBy: readonly Author[];
  /** Whole sentences. */
  readonly notes: readonly string[];
  /** How to take it into Git. */
  readonly keep?: Remedy;
  readonly undo?: Remedy;
}
