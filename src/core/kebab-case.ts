/** Digits join the word before them, unless a small letter follows: `app1`, but `s-3user`. */
const WORD = /(?:[A-Z]+(?![a-z])|[A-Z]?[a-z]+)(?:\d+(?![a-z\d]))?|\d[a-z\d]*/g;

/** What Helm's `kebabcase` makes of ASCII text. Charts name objects with it. */
export function kebabCase(text: string): string {
  const dashed = text.replace(/[A-Za-z\d]+/g, (run) => (run.match(WORD) ?? []).join('-'));
  // An underscore stays where it continues a run of dots.
  return dashed.replace(/(\.[._-]*)|[_\s]/g, (_, dots?: string) => dots ?? '-').toLowerCase();
}
