import { memoizeByText } from './collections';
import { JsonMap, sortedKeys } from './json';

// An allow-list: parsers disagree about far too many bare words for a list of dangerous ones to be complete.
const PLAIN = /^[A-Za-z_/][\w./@=+-]*(?:[:, ][\w./@=+-]+)*$/;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null)$/i;
// What JSON leaves raw although YAML forbids it, or reads it as a line break.
const NEEDS_ESCAPE = /[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/g;
const UNFIT_FOR_BLOCK = /^\s|[ \t]$|\n\n$|[ \t]\n|[^\n\t -~\xa1-\u2027\u202a-\ud7ff]/;
// Parsers look no further than 1,024 bytes for the colon after a key.
const LONGEST_SIMPLE_KEY = 250;
const FIRST_KEYS = ['apiVersion', 'kind', 'metadata', 'name', 'namespace'];

/** A value as one YAML document, with its keys in a fixed order. Every parser reads it back as the same value. */
export function toYaml(value: unknown): string {
  return isBlock(value) ? block(value, '') : `${scalar(value, '')}\n`;
}

/** Several documents, each after a `---`, so that files can be joined as they are. */
export function toYamlStream(values: readonly unknown[]): string {
  return values.map((value) => `---\n${toYaml(value)}`).join('');
}

/** Text as a YAML scalar on one line. */
export function quoteYaml(text: string): string {
  if (PLAIN.test(text) && (text.length > 'false'.length || !KEYWORD.test(text))) return text;
  return JSON.stringify(text).replace(NEEDS_ESCAPE, (raw) => `\\u${raw.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

const quoteKey = memoizeByText(quoteYaml);

function isBlock(value: unknown): value is object {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.length > 0;
  for (const key in value) if ((value as JsonMap)[key] !== undefined) return true;
  return false;
}

function scalar(value: unknown, indent: string): string {
  if (typeof value === 'number') return number(value);
  if (typeof value !== 'string') return JSON.stringify(value ?? null);
  if (!value.includes('\n') || UNFIT_FOR_BLOCK.test(value)) return quoteYaml(value);
  const lines = value.replace(/\n$/, '').split('\n');
  return `${value.endsWith('\n') ? '|' : '|-'}\n${lines.map((line) => line && `${indent}  ${line}`).join('\n')}`;
}

function number(value: number): string {
  const text = Number.isInteger(value) && !Number.isSafeInteger(value) ? value.toExponential() : String(value);
  // Strict YAML 1.1 takes an exponent only after a decimal point.
  return text.replace(/^(-?\d+)e/, '$1.0e');
}

function block(value: object, indent: string): string {
  const inner = `${indent}  `;
  let text = '';
  if (Array.isArray(value)) {
    for (const item of value) {
      text += `${indent}- ${isBlock(item) ? block(item, inner).slice(inner.length) : `${scalar(item, indent)}\n`}`;
    }
    return text;
  }
  for (const key of orderedKeys(value)) {
    const item = (value as JsonMap)[key];
    if (item === undefined) continue;
    const quoted = quoteKey(key);
    text += quoted.length > LONGEST_SIMPLE_KEY ? `${indent}? ${quoted}\n${indent}:` : `${indent}${quoted}:`;
    text += isBlock(item) ? `\n${block(item, inner)}` : ` ${scalar(item, indent)}\n`;
  }
  return text;
}

function orderedKeys(map: object): string[] {
  const keys = sortedKeys(map);
  if (keys.length < 2) return keys;
  const first = FIRST_KEYS.filter((key) => keys.includes(key));
  return first.length === 0 ? keys : first.concat(keys.filter((key) => !first.includes(key)));
}
