/** What a snapshot holds. */
export interface SnapshotOptions {
  /**
   * Whether the snapshot also holds the CRDs and PackageSources that are exactly as Cozystack ships them.
   * @default false
   */
  readonly includeCatalog?: boolean;
}

/** Options of `assertNoDestructiveChange`. */
export interface DestructiveChangeOptions {
  /**
   * The destructive changes that you intend, each by the identifier that the failed assertion prints.
   * @default - none
   */
  readonly accept?: string[];
}
