import type { Fault } from '../../core/diagnostic';
import { Path } from '../../core/json';

/** Something in an object that the cluster does not accept. */
export interface Objection {
  readonly path: Path;
  /** Set where a key or a value does not fit the schema. */
  readonly code?: Fault['code'];
  /** What is wrong, as a clause that follows the object's name and a colon. */
  readonly problem: string;
  /** The next step, in whole sentences. */
  readonly next: string;
  /** Set where the cluster may accept the object after all, or accepts it and ignores a part. */
  readonly isDoubt?: boolean;
}

/** What one check makes of an object. */
export interface Verdict {
  readonly objections: readonly Objection[];
  /** How many CEL expressions could not be evaluated. */
  readonly unjudged?: number;
}
