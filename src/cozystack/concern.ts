import { JsonMap } from '../core/json';
import { ClusterChange } from './hazard';

/** The kinds of change that destroy nothing and still need a reviewer's eye, most urgent first. They are public API. */
export const CONCERN_KINDS = [
  'exposure',
  'authentication',
  'backup',
  'redundancy',
  'quota',
  'address',
  'house-rule',
  'restart',
] as const;

export type ConcernKind = (typeof CONCERN_KINDS)[number];

/** A change that needs attention, as a rule finds it. */
export interface Concern {
  readonly kind: ConcernKind;
  /** The object that it is about, for people. Without one, it is the platform. */
  readonly subject?: string;
  /** Whole sentences. */
  readonly message: string;
  /** The names that the message counts. */
  readonly names?: readonly string[];
  /** The code of the house rule that reports it. */
  readonly code?: string;
}

/** A house rule, ready to judge a change. */
export type ChangeRule = (change: ClusterChange) => Concern[];

/** A change of one value that needs attention. */
export interface ValueConcern {
  /** Matches the value's path, joined by dots. */
  readonly path: RegExp;
  /** What must hold for the map around the value, both before and after the change. */
  readonly while?: (siblings: JsonMap) => boolean;
  /** Which changes count. Without it, any change at or below the path does. */
  readonly when?: (before: unknown, after: unknown) => boolean;
  readonly kind: ConcernKind;
  /** What happens on the cluster, as a sentence. */
  readonly outcome: string;
}

/**
 * A way into an application or an object, in a sentence that names the value which opens it. A review reports the
 * sentences that are true after a change and were not true before it.
 */
export type Opening = readonly [kind: 'exposure' | 'authentication', sentence: string];
