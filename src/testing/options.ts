/** What a snapshot holds. */
export interface SnapshotOptions {
  /**
   * Also the CRDs and the PackageSources that are exactly as Cozystack ships them.
   * @default false
   */
  readonly includeCatalog?: boolean;
}

/** What may be destroyed. */
export interface DestructiveChangeOptions {
  /**
   * The identifiers of the destructive changes that are meant, as the failure prints them.
   * @default - none
   */
  readonly accept?: string[];
}
