/**
 * The address of a page in Cozystack's manual, which has an edition for each minor release.
 * @param release such as `v1.6.2`
 */
export function manualUrl(page: string, release: string): string {
  return `https://cozystack.io/docs/${release.split('.').slice(0, 2).join('.')}/${page}/`;
}
