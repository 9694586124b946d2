/**
 * Any part of a generated `spec` type, to be laid over what a construct's other props give. A field may also be `null`.
 *
 * It takes whatever a plain map took in earlier releases, unless a known field has the wrong type or an unknown key
 * inside it. jsii sees only the index signature, so that Python still passes a dict.
 */
export type SpecFields<Spec> = AnyPartOf<Spec & Record<string, any>>;

type AnyPartOf<T> = { readonly [Key in keyof T]?: Loose<T[Key]> };

/** A choice becomes any text, because TypeScript widens it to that in a variable. An editor still offers the choices. */
type Loose<T> = unknown extends T
  ? any
  : T extends string
    ? T | (string & {}) | null
    : T extends readonly (infer Item)[]
      ? readonly Loose<Item>[] | null
      : T extends object
        ? AnyPartOf<T> | null
        : T | null;
