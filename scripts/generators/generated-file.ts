/** A file that `npm run generate` writes. It adds the marker and formats the text. */
export interface GeneratedFile {
  /** Relative to the project's root. */
  readonly path: string;
  readonly text: string;
}
