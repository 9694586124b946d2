/** How a message quotes a value. What counts as a secret is decided in `secrets/`. */
import { isMap, Path } from './json';
import { leadsToSecret } from './secrets/places';
import { hideInText, MASK } from './secrets/text';

const LONGEST_SHOWN = 80;

/**
 * A value's type, for a message about a value of the wrong shape. Its content is never shown: it was meant for other keys
 * than the one it is under, so that key does not tell whether it is a secret.
 */
export function showType(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isMap(value)) return 'a map';
  if (value === null || value === undefined) return 'empty';
  return typeof value === 'string' ? 'text' : `a ${typeof value}`;
}

/** A value for a message: short, on one line, and never a credential. */
export function show(value: unknown, path: Path = []): string {
  if (typeof value === 'object' || value === undefined) return showType(value);
  const shown = typeof value === 'string' ? hideInText(value) : value;
  if (shown === MASK || leadsToSecret(path)) return `${showType(value)} (not shown)`;
  const text = JSON.stringify(shown);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}
