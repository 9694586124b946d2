import { isMap, maskUrlLogin, Path } from './json';

const SENSITIVE_KEY =
  /pass(?:word|wd|phrase)s?$|secret$|token$|credentials?$|(?:access|api|secret|private|account|consumer|application)[-_]?key(?:id)?$/i;
const LONGEST_SHOWN = 80;

/** Whether a key's name says that it holds a credential. */
export function isSensitiveKey(key: string): boolean {
  return SENSITIVE_KEY.test(key);
}

/** A value for a message: short, on one line, and never a credential. */
export function show(value: unknown, path: Path = []): string {
  if (Array.isArray(value)) return 'a list';
  if (isMap(value)) return 'a map';
  if (value === null || value === undefined) return 'empty';
  if (isSensitiveKey(String(path.at(-1))) || path.at(-2) === 'users') return `a ${typeof value} (not shown)`;
  const text = JSON.stringify(typeof value === 'string' ? maskUrlLogin(value) : value);
  return text.length > LONGEST_SHOWN ? `${text.slice(0, LONGEST_SHOWN)}…` : text;
}
