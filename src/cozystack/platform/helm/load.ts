/** The code that runs Helm, loaded on first use. */
export function helm(): typeof import('./index') {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- the built-in releases start without it
  return require('./index') as typeof import('./index');
}
