/** The name of a kind's resource, as Kubernetes' code generators form it. */
export function pluralOf(kind: string): string {
  const word = kind.toLowerCase();
  return word === 'endpoints' ? word : `${word.replace(/(?<=[^aeiou])y$/, 'ie').replace(/s$/, 'se')}s`;
}
