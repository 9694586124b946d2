import { FAILSAFE_SCHEMA, Type } from 'js-yaml';

// Mirrors resolve.go of go-yaml v2, the parser behind kubectl and Helm.
const NULL = /^(?:~|null|Null|NULL|)$/;
const TRUE = /^(?:y|Y|yes|Yes|YES|on|On|ON|true|True|TRUE)$/;
const FALSE = /^(?:n|N|no|No|NO|off|Off|OFF|false|False|FALSE)$/;
const INTEGER = /^([-+]?)(0[xX][\da-fA-F]+|0[oO][0-7]+|0[bB][01]+|0[0-7]*|[1-9]\d*)$/;
const FLOAT = /^[-+]?(?:\.\d+|\d+(?:\.\d*)?)(?:[eE][-+]?\d+)?$/;
const NOT_FINITE = /^(?:[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;

/** Stands in for a number that JSON or JavaScript would change, until the reader can report where it is. */
export class UnsafeNumber {
  constructor(public readonly text: string) {}

  // js-yaml turns a key into text, and as a key the number is exact. It passes over plain objects only.
  public readonly [Symbol.toStringTag] = 'UnsafeNumber';

  public toString(): string {
    return this.text;
  }
}

/** The number that Go reads an unquoted word as, if it does. */
function numberOf(word: string): number | UnsafeNumber | undefined {
  if (NOT_FINITE.test(word)) return new UnsafeNumber(word);
  // After a leading dot Go allows an underscore only between two digits.
  if (!/^[-+\d.]/.test(word) || (word.startsWith('.') && /\D_|_(?!\d)/.test(word))) return undefined;
  const digits = word.replaceAll('_', '').replace(/^0b([-+])(?=[01]+$)/, '$10b');
  const integer = INTEGER.exec(digits);
  if (integer) {
    const size = Number(integer[2].replace(/^0(?=\d)/, '0o'));
    if (Number.isSafeInteger(size)) return integer[1] === '-' && size > 0 ? -size : size;
    // A hex or binary word beyond 64 bits is no number at all to Go.
    return size > 2 ** 64 && !FLOAT.test(digits) ? undefined : new UnsafeNumber(word);
  }
  const float = FLOAT.test(digits) ? Number(digits) : NaN;
  if (!Number.isFinite(float)) return undefined;
  return /^[-+]?\d+$/.test(digits) && !Number.isSafeInteger(float) ? new UnsafeNumber(word) : float;
}

/** What an unquoted word means to kubectl and Helm. */
export function readPlainScalar(word: string): unknown {
  if (NULL.test(word)) return null;
  if (TRUE.test(word) || FALSE.test(word)) return TRUE.test(word);
  return numberOf(word) ?? word;
}

function scalarType(tag: string, accepts: (word: string) => boolean): Type {
  return new Type(`tag:yaml.org,2002:${tag}`, {
    kind: 'scalar',
    resolve: (word: string | null) => accepts(word ?? ''),
    construct: (word: string | null) => readPlainScalar(word ?? ''),
  });
}

const isNumber = (word: string) => numberOf(word) !== undefined;

/** YAML as Go reads it: `yes` is true, `0644` is 420, and dates and `12:30` stay text. */
export const GO_SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    scalarType('null', (word) => NULL.test(word)),
    scalarType('bool', (word) => TRUE.test(word) || FALSE.test(word)),
    scalarType('float', isNumber),
    scalarType('merge', (word) => word === '<<'),
  ],
  explicit: [scalarType('int', isNumber)],
});
