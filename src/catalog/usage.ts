/**
 * What `import` found that a kind's chart runs, as formulas over the kind's values.
 * A path is joined by dots, with `*` for an entry of a map or an item of a list.
 */
export interface WorkloadFormulas {
  /** The workload's name, in which a word that begins with `*` stands for the name of its entry. */
  readonly name: string;
  /** The path of the entries that each have such a workload, such as `nodeGroups.*`. */
  readonly each?: string;
  /** The members of a `Workload`, by their keys joined by spaces: `containers nats resources limits.cpu`. */
  readonly figures: Readonly<Record<string, Formula>>;
}

/** A constant, `null` for an absent member, or a way to work it out. */
export type Formula = number | string | boolean | null | Product | Copy | Cases | Unknown;

/** The platform's allocation ratios, by which a chart divides a limit to get the request. */
export type Ratios = Readonly<Record<'cpu' | 'memory' | 'ephemeral-storage', number>>;

/** The product of some values. It is absent where one of them is unset. */
export interface Product {
  readonly of: readonly string[];
  /** Set where the one value is a preset: which of its sizes counts. */
  readonly preset?: 'cpu' | 'memory';
  /** A constant factor. */
  readonly times?: number;
  /** The allocation ratio that divides it. */
  readonly per?: keyof Ratios;
}

/** The text of a value. */
export interface Copy {
  readonly text: string;
}

/** A choice by one value. A case is `unset`, `empty`, or the value as text. */
export interface Cases {
  readonly by: string;
  readonly cases: Readonly<Record<string, Formula>>;
  readonly otherwise: Formula;
}

/** A figure that follows from the values in a way that no formula describes. */
export interface Unknown {
  readonly unknown: true;
}
