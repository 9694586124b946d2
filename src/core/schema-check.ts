import { memoize } from './collections';
import type { Fault } from './diagnostic';
import { formatPath, isMap, JsonMap, own, Path, setOwn } from './json';
import { isQuantity } from './quantity';
import { Schema } from './schema';
import { looksGenerated, secrecyOfName } from './secrets/names';
import { show, showType } from './sensitive';
import { didYouMean, nearest } from './suggest';

/** How to word the faults of one check. */
export interface SchemaCheckOptions {
  /** What the value is, to begin a sentence: `Postgres orders`. */
  readonly subject: string;
  /** A better next step for a key or value that earlier releases had. */
  readonly advise?: (path: Path, value: unknown) => string | undefined;
  /** The API server drops a `null` field of a custom resource; Helm's schema check refuses it. */
  readonly nullIsAbsent?: boolean;
  /** Top-level values that are known to fit. Where the very same value is met, it is not checked again. */
  readonly fitting?: JsonMap;
}

/** The faults of a value, and what remains of it without the faulty parts. */
export interface SchemaCheck {
  readonly faults: Fault[];
  readonly sound: unknown;
}

const EXPECTED = {
  object: 'a map',
  array: 'a list',
  string: 'text',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  quantity: 'a quantity such as 10Gi, 500m or 2',
  'int-or-string': 'a whole number or text',
};

/**
 * Checks a value against a schema. Keys that the schema lacks are faults, although upstream would ignore them.
 * Nothing is copied but what must lose a part, because nearly all that passes through here is sound.
 */
export function checkSchema(root: unknown, rootSchema: Schema, options: SchemaCheckOptions): SchemaCheck {
  const faults: Fault[] = [];
  const path: (string | number)[] = [];
  const report = (code: Fault['code'], at: Path, value: unknown, message: string, next: string) => {
    faults.push({ code, path: at, message: `${options.subject}${message}`, next: options.advise?.(at, value) ?? next });
  };
  const isAbsent = (value: unknown) => value === undefined || (value === null && options.nullIsAbsent);

  const checkMap = (map: JsonMap, schema: Schema): JsonMap => {
    let sound = map;
    for (const key of Object.keys(map)) {
      const value = map[key];
      if (map === root && value !== undefined && value === options.fitting?.[key]) continue;
      const inner = own(schema.properties, key) ?? schema.entries;
      if (!inner) {
        const at = [...path, key];
        const slip = value === null ? valueReadAsKey(key, map, schema, path) : undefined;
        if (slip) report('unknown-key', [...path], undefined, slip.message, slip.next);
        else report('unknown-key', at, value, ` has no key ${formatPath(at)}`, keyAdvice(key, schema, rootSchema));
      }
      const checked = inner && !isAbsent(value) ? checkAt(key, value, inner) : undefined;
      if (checked === value) continue;
      if (sound === map) sound = { ...map };
      if (checked === undefined) delete sound[key];
      else setOwn(sound, key, checked);
    }
    for (const key of schema.required ?? []) {
      if (!isAbsent(own(map, key))) continue;
      const usual = own(schema.properties, key)?.default;
      const next =
        usual === undefined
          ? 'Add the key, with a value.'
          : `Add the key, with a value. Its default, ${show(usual)}, is not filled in here.`;
      report('missing-value', [...path, key], undefined, ` needs ${formatPath([...path, key])}`, next);
    }
    return sound;
  };

  const checkAt = (step: string | number, value: unknown, schema: Schema): unknown => {
    path.push(step);
    const checked = check(value, schema);
    path.pop();
    return checked;
  };

  const check = (value: unknown, schema: Schema): unknown => {
    if (value === null && schema.nullable) return null;
    const next = adviceIfInvalid(value, schema);
    if (next) {
      const shown = hasShape(value, schema) ? show(value, path) : showType(value);
      report('invalid-value', [...path], value, `: ${formatPath(path) || 'the value'} is ${shown}`, next);
      return undefined;
    }
    if (schema.type === 'object') return checkMap(value as JsonMap, schema);
    if (schema.type !== 'array') return value;
    const given = value as unknown[];
    const items = given.map((item, index) => checkAt(index, item, schema.items ?? {}));
    return items.every((item, index) => item === given[index]) ? given : items.filter((item) => item !== undefined);
  };

  return { sound: check(root, rootSchema), faults };
}

/** What to do about a value that does not fit, or nothing where it fits. */
function adviceIfInvalid(value: unknown, schema: Schema): string | undefined {
  if (schema.enum && !schema.enum.includes(value)) {
    const choices = schema.enum.filter((choice) => choice !== '').map(String);
    const guess = nearest(String(value), choices);
    return `${guess ? `Did you mean ${guess}? ` : ''}Use one of ${choices.join(', ')}.`;
  }
  if (schema.type && !hasType(value, schema.type)) {
    const isBareScalar = typeof value === 'number' || typeof value === 'boolean';
    const quotable = isBareScalar && hasType(String(value), schema.type);
    return quotable ? 'It must be text: put it in quotes.' : `It must be ${EXPECTED[schema.type]}.`;
  }
  if (typeof value === 'number') return adviceIfOutOfRange(value, schema.minimum, schema.maximum, '');
  if (Array.isArray(value)) return adviceIfOutOfRange(value.length, schema.minItems, schema.maxItems, ' items long');
  if (typeof value !== 'string') return undefined;
  if (schema.pattern && patternOf(schema)?.test(value) === false) return `It must match ${schema.pattern}.`;
  return adviceIfOutOfRange(value.length, schema.minLength, schema.maxLength, ' characters long');
}

/** Whether a value is of the type that a schema asks for, even if it is not one of the values that it allows. */
function hasShape(value: unknown, { type }: Schema): boolean {
  if (type === 'integer') return typeof value === 'number';
  if (type === 'quantity' || type === 'int-or-string') return typeof value === 'number' || typeof value === 'string';
  return type === undefined || hasType(value, type);
}

function hasType(value: unknown, type: NonNullable<Schema['type']>): boolean {
  switch (type) {
    case 'object':
      return isMap(value);
    case 'array':
      return Array.isArray(value);
    case 'integer':
      return Number.isInteger(value);
    case 'int-or-string':
      return Number.isInteger(value) || typeof value === 'string';
    case 'quantity':
      return hasType(value, 'int-or-string') && isQuantity(value as string | number);
    default:
      return typeof value === type;
  }
}

function adviceIfOutOfRange(amount: number, least: number | undefined, most: number | undefined, unit: string) {
  if (least !== undefined && amount < least) return `It must be at least ${least}${unit}.`;
  return most !== undefined && amount > most ? `It must be at most ${most}${unit}.` : undefined;
}

const patternOf = memoize(({ pattern = '' }: Schema): RegExp | undefined => {
  // JavaScript would read these without an error, and as something else than Go does.
  if (/\[:\w+:\]|\\[pPAzQ]/.test(pattern)) return undefined;
  try {
    return new RegExp(pattern);
  } catch {
    // Go has syntax that JavaScript lacks, such as `(?i)`. The cluster enforces such a pattern; we cannot.
    return undefined;
  }
});

/**
 * In `{password:abc}` and in `{password: abc,def}`, YAML reads a part of the value as a key without a value. Such a key is
 * not named.
 */
export function valueReadAsKey(
  key: string,
  map: JsonMap,
  schema: Schema,
  path: Path,
): Pick<Fault, 'message' | 'next'> | undefined {
  const place = formatPath(path) || 'the value';
  const name = /^([\w.-]+)[:=\s]/.exec(key)?.[1];
  const known = Object.keys(schema.properties ?? {});
  const isBesideCredential = known.some((other) => own(map, other) && secrecyOfName(other) === 'credential');
  if ((isBesideCredential && !nearest(key, known)) || looksGenerated(name ?? key)) {
    const next =
      'YAML may have read part of the previous value as a key. If so, put that value in quotes. Otherwise remove the key.';
    return { message: `: ${place} has an unknown key without a value (not shown)`, next };
  }
  if (name === undefined) return undefined;
  return {
    message: `: ${place} has ${name} and its value run together, so YAML reads them as one key`,
    next: `Write ${name}, a colon and a space, and then the value.`,
  };
}

function keyAdvice(key: string, schema: Schema, rootSchema: Schema): string {
  const siblings = Object.keys(schema.properties ?? {});
  const homes = nearest(key, siblings)?.toLowerCase() === key.toLowerCase() ? [] : pathsNamed(key, rootSchema, []);
  if (homes.length === 0 || homes.length > 6) return didYouMean(key, siblings);
  return `Did you mean ${homes.map(formatPath).join(' or ')}?`;
}

/** Where else a schema has a key: a right key at the wrong depth is as common as a misspelt one. */
function pathsNamed(key: string, schema: Schema, path: Path): Path[] {
  return Object.entries(schema.properties ?? {}).flatMap(([name, inner]) =>
    name === key ? [[...path, name]] : pathsNamed(key, inner, [...path, name]),
  );
}
