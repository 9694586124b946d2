/** What stands in for a secret. It is the same for every secret, so that it tells nothing about one. */
export const MASK = '(hidden)';

/** Text without the user and password of any URL in it. */
export function withoutCredentials(text: string): string {
  return text.replace(/:\/\/[^/\s]*@/g, '://***@');
}
