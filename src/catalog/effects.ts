import type { WorkloadFormulas } from './usage';
import type { HarmKind, Trigger } from '../object-kinds';

/**
 * What `import` found by changing each field of a kind and rendering its chart.
 * A path is joined by dots, with `*` for any entry of a map or item of a list.
 */
export interface KindEffects {
  /** The fingerprint of the chart that was probed. A catalog from an earlier importer lacks it. */
  readonly chartFingerprint?: string;
  /** The harmful changes. Of those that fit one field, the first one counts. */
  readonly changes: readonly Effect[];
  /** For a field that is unset or empty: the fields whose value it takes, nearest first. */
  readonly inherits: Readonly<Record<string, readonly string[]>>;
  /** The fields that the chart ignores, or that reach nothing harmful. A field in neither list was not judged. */
  readonly harmless: readonly string[];
  readonly unescaped: readonly UnescapedText[];
  /** What the chart runs. A catalog from an earlier importer lacks it. */
  readonly workloads?: readonly WorkloadFormulas[];
}

/** A way in which a value changes: a trigger of the table of object kinds, or one that only a chart's logic needs. */
export type Direction =
  Trigger | 'comes' | 'turns-on' | 'count-rises' | 'count-is-or-was-one' | 'is-rewritten' | 'is-reordered' | 'steps';

/** A switch, a choice or a count, as conditions tell them apart: `null` is unset, and a count above 1 is `several`. */
export type State = string | number | boolean | null;

/** The state of a field that is set, whatever to. */
export const ANY_VALUE = '*';

/** The states in which other fields keep something from happening, by path. One of them is enough. */
export type Exceptions = Readonly<Record<string, readonly State[]>>;

/** A change of one field that harms a rendered object. */
export interface Effect {
  readonly path: string;
  readonly when: Direction;
  /** With `steps`: the harmful changes, each from one value to another. */
  readonly steps?: readonly (readonly [before: State, after: State])[];
  readonly unless?: Exceptions;
  readonly kind: HarmKind;
  /** The kind of the rendered object. */
  readonly object: string;
  /** The field of that object. Absent where the object goes. */
  readonly field?: string;
  /** The table's sentences on what happens. */
  readonly outcome: string;
}

/** Where a template prints a text into YAML without escaping it. */
export type Placement =
  /** As a whole value without quotes. */
  | 'bare'
  /** The same, in a field that takes only text. */
  | 'bare-text'
  /** At the start, or further on, in a longer value without quotes. */
  | 'bare-start'
  | 'bare-inside'
  | 'double-quotes'
  | 'single-quotes'
  /** Where only a line break does harm, as in a block of text. */
  | 'one-line'
  /** On lines of its own, where it is read as YAML. */
  | 'yaml';

/** A text that a chart prints as it is, so that some values break the YAML or change their meaning. */
export interface UnescapedText {
  readonly path: string;
  /** Set where it is the key of the entry at the path. */
  readonly isKey?: boolean;
  readonly placement: Placement;
  readonly unless?: Exceptions;
}
