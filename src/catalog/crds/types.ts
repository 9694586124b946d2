import { JsonMap } from '../../core/json';

/** A kind that Cozystack adds to Kubernetes. */
export interface CrdKind {
  readonly plural: string;
  readonly namespaced: boolean;
  /** The versions that are served. The one that is stored comes first. */
  readonly versions: readonly string[];
  /** The components that install the kind, each as `PACKAGE/COMPONENT`. There are none where the operator installs it. */
  readonly components: readonly string[];
  /** The components whose charts hold the CRD too, and install it only with other values or for an application. */
  readonly optionalIn?: readonly string[];
  /** Set where a program registers the kind when it starts, so that no chart shows the CRD. */
  readonly atRunTime?: boolean;
}

/** The kinds of one release, by `GROUP/Kind`. */
export type CrdKinds = Readonly<Record<string, CrdKind>>;

/** The OpenAPI schemas of the kinds that a platform's owner writes. They have no descriptions, metadata or status. */
export interface CrdSchemas {
  /** By `GROUP/VERSION/Kind`. */
  readonly roots: Readonly<Record<string, JsonMap>>;
  /** The parts that several schemas have, by digest. `{ "$ref": DIGEST }` stands for one. */
  readonly parts: Readonly<Record<string, JsonMap>>;
}

/** What a release's charts and programs define. */
export interface CrdFacts {
  readonly kinds: CrdKinds;
  readonly schemas: CrdSchemas;
}
