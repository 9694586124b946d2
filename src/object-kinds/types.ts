import { Path } from '../core/json';
import { Manifest } from '../core/manifest';

/** The kinds of harm. Each is also a kind of risk in a review. */
export type HarmKind =
  'delete' | 'drop' | 'downgrade' | 'address-range' | 'replace' | 'shrink' | 'immutable' | 'refused';

/** Which change of a value is harmful. It is a plain word, so that it can be stored and given to `isTriggered` later. */
export type Trigger =
  | 'changes'
  | 'changes-once-set'
  | 'comes-or-goes'
  | 'goes'
  | 'turns-off'
  | 'size-falls'
  | 'count-falls'
  | 'count-reaches-zero'
  | 'retention-falls'
  | 'range-narrows'
  | 'major-falls'
  | 'minor-falls'
  | 'patch-falls'
  | 'skips-major'
  | 'skips-minor'
  | 'major-rises';

/** A change to one object that loses data, or that does not take effect. */
export interface Harm {
  readonly kind: HarmKind;
  /** The later version, or the earlier one where the object goes. */
  readonly object: Manifest;
  /** The field, such as `spec.replsets.rs0.size`. A list's item goes by its name, or else its position. Empty where the object goes. */
  readonly path: readonly string[];
  /** What tells this harm from the object's others in an identifier for `--accept`. */
  readonly detail: readonly string[];
  readonly when: Trigger;
  /** Set where the harm also depends on the rest of the object, such as `below 16`, so that `when` alone says too much. */
  readonly condition?: string;
  /** The field's values. They are not masked. */
  readonly before?: unknown;
  readonly after?: unknown;
  /** What will happen, in whole sentences that hold no value of the object. */
  readonly outcome: string;
  /** Whether the API server or a webhook rejects the update, so that the release or the stage fails. */
  readonly isRejected: boolean;
}

/**
 * A hook of a chart that makes a change work which the table calls harmful.
 *
 * @example
 * { kind: 'Service', field: 'spec.clusterIP', harm: 'immutable', reason: 'A hook deletes the Service first.' }
 */
export interface Repair {
  /** The kind of the object that the hook repairs. */
  readonly kind: string;
  /** Its name. By default, every object of the kind. */
  readonly name?: RegExp;
  /** The field, with all that lies under it. `*` stands for any key or item. */
  readonly field: string;
  /** A hook that lets a claim template grow repairs `immutable`, and leaves `shrink`. */
  readonly harm: HarmKind;
  /** What the hook does, and the template that holds it. */
  readonly reason: string;
}

/** What is known about how a change is applied. */
export interface ChangeOptions {
  readonly repairs?: readonly Repair[];
  /** Whether Flux deletes the object and creates it again when the update is rejected. */
  readonly isForced?: boolean;
}

/** Something in a single object that the API server, a webhook or the operator does not accept. */
export interface Refusal {
  readonly path: Path;
  /** What is wrong, in a whole sentence that may quote the value. */
  readonly problem: string;
  /** The next step, in a whole sentence. */
  readonly next: string;
  /** Set where the object is accepted, and most likely does not do what its author meant. */
  readonly isDoubt?: boolean;
}

/** One row of the table: a change that is harmful. */
export interface ChangeRule {
  /** Dotted paths from the object's root. `*` stands for any key or item. */
  readonly fields: readonly string[];
  readonly when: Trigger;
  readonly kind: HarmKind;
  readonly outcome: string;
  /** The file of the project that shows it, or `CRD`. A rule without one is our own precaution. */
  readonly source?: string;
  readonly isRejected?: boolean;
  /** Reports the field once, in place of each value inside it that differs. */
  readonly asWhole?: boolean;
  /** Replaces the field's path in the identifier. */
  readonly detail?: readonly string[];
  /** Limits the rule to some objects. */
  readonly only?: { readonly where: string; test(before: Manifest, after: Manifest): boolean };
}

/** One row of the table: something that is refused in a single object. */
export interface RefusalRule {
  /** What is refused, for the manual. */
  readonly what: string;
  /** The file of the project that shows it, or `CRD`. */
  readonly source: string;
  find(object: Manifest): Refusal[];
}

/** What is known of one kind of object. */
export interface KindEntry {
  /** What is lost with the object, such as `its databases`. Without it, the object can be deleted and applied again. */
  readonly holds?: string;
  /** The object holds data only where this field is set. */
  readonly holdsOnlyWith?: string;
  /** Set where sizes and classes in the spec are not the object's own volumes. */
  readonly hasNoVolumeFields?: boolean;
  /** The values that fields have while they are unset, by dotted path. */
  readonly defaults?: Readonly<Record<string, unknown>>;
  /** Where two rules fit one field, the first one counts. */
  readonly changes?: readonly ChangeRule[];
  readonly refusals?: readonly RefusalRule[];
}

/** The kinds of one API group. */
export interface GroupEntry {
  readonly kinds?: Readonly<Record<string, KindEntry>>;
  /** Further kinds that hold no data and have no rules, or `all` for every other kind of the group. */
  readonly settings?: readonly string[] | 'all';
}

/** Kubernetes, or an operator, at the version whose source the entries follow. */
export interface Project {
  readonly name: string;
  /** `owner/name` on GitHub. */
  readonly repository: string;
  /** The Git tag. */
  readonly version: string;
  readonly groups: Readonly<Record<string, GroupEntry>>;
}
