import { isChoice, isCount, SAMPLE_WORD, samplesOf } from './samples';
import { compact, isMap, JsonMap, listAt, mapAt, mapValues, Path, valueAt, withValueAt } from '../core/json';
import { Schema } from '../core/schema';
import { isUnset } from '../object-kinds/differences';

/** A place in a kind's values that can be changed by itself. */
export interface Field {
  /** Joined by dots, with `*` for an entry. */
  readonly pattern: string;
  /** Where it is in the sample values, which have one entry in each map and each list. */
  readonly path: Path;
  readonly schema: Schema;
  /** `entries` is a map or a list as a whole, and `name` is what tells a list's item from the others. */
  readonly role: 'value' | 'entries' | 'name';
  /** For a value, the values to try. For entries: none, the sample, both, the other alone, and both in reverse. */
  readonly samples: readonly unknown[];
  /** Whether users can leave it without a value. */
  readonly mayBeUnset: boolean;
  /** The fields of the same name in the maps around it, nearest first. It may take its value from them. */
  readonly namesakes: readonly Field[];
}

/** The fields of a kind, and values in which all of them have a place. */
export interface Subject {
  readonly fields: readonly Field[];
  /** The chart's defaults. */
  readonly defaults: JsonMap;
  /** The defaults with one entry in each map and list. It has what is required, and what it could otherwise inherit. */
  readonly sparse: JsonMap;
  /** The same with a value in every field, and every switch on. */
  readonly full: JsonMap;
}

const [FIRST_KEY, SECOND_KEY] = [`${SAMPLE_WORD}a`, `${SAMPLE_WORD}b`];

/** Lists the fields of a schema. Free-form values have none, and so are never judged. */
export function subjectOf(schema: Schema, defaults: JsonMap): Subject {
  const fields: Field[] = [];

  /** Returns the field's sparse value. */
  const walk = (inner: Schema, steps: string[], path: Path, usual: unknown, isRequired: boolean, outer: Field[]) => {
    const pattern = steps.join('.');
    const common = { pattern, path, schema: inner, mayBeUnset: false, namesakes: [] };
    if (inner.properties) return walkProperties(inner, steps, path, usual, outer);
    const entry = inner.items ?? inner.entries;
    if (entry) {
      if (!entry.type || (entry.type === 'object' && !entry.properties && !entry.entries?.type)) return usual;
      const given = Object.values(usual ?? {})[0];
      const first: unknown = walk(entry, [...steps, '*'], [...path, inner.items ? 0 : FIRST_KEY], given, true, outer);
      const samples = inner.items ? listSamples(first, entry, pattern) : mapSamples(first);
      fields.push({ ...common, role: 'entries', samples });
      return samples[1];
    }
    if (!inner.type || inner.type === 'object') return usual;
    if (steps.at(-1) === 'name' && typeof path.at(-2) === 'number') {
      fields.push({ ...common, role: 'name', samples: [FIRST_KEY] });
      return FIRST_KEY;
    }
    const given = usual ?? inner.default;
    const samples = samplesOf(pattern, inner, given);
    const namesakes = isUnset(given) ? outer.filter((each) => each.path.at(-1) === steps.at(-1)) : [];
    const mayBeUnset = given === '' || (!isRequired && isUnset(given));
    fields.push({ ...common, role: 'value', samples, mayBeUnset, namesakes });
    return isUnset(given) && (!mayBeUnset || namesakes.length > 0) ? filling(inner, samples) : given;
  };

  const walkProperties = (inner: Schema, steps: string[], path: Path, usual: unknown, outer: Field[]): JsonMap => {
    const values = { ...mapAt(usual ?? inner.default, []) };
    const isNested = ({ properties, entries, items }: Schema) => Number(Boolean(properties ?? entries ?? items));
    // Plain values come first, because those in the maps beside them may inherit from them.
    const properties = Object.entries(inner.properties ?? {}).sort(([, a], [, b]) => isNested(a) - isNested(b));
    const isEntry = steps.includes('*');
    const beside: Field[] = [];
    for (const [key, property] of properties.filter(([each]) => !/[.*]|^_/.test(each))) {
      const isRequired = isEntry && Boolean(inner.required?.includes(key));
      const value = walk(property, [...steps, key], [...path, key], values[key], isRequired, [...beside, ...outer]);
      const isAbsent = isMap(value) && Object.keys(value).length === 0 && !isRequired && !(key in values);
      if (!isAbsent) values[key] = value;
      if (!isNested(property) && fields.at(-1)?.role === 'value') beside.push(...fields.slice(-1));
    }
    return compact(values);
  };

  const sparse = walkProperties(schema, [], [], defaults, []);
  const full = fields.reduce((values, { role, path, schema: inner, samples }) => {
    const isFilled = role === 'value' && (inner.type === 'boolean' || isUnset(valueAt(values, path)));
    return isFilled ? withField(values, path, filling(inner, samples)) : values;
  }, sparse);
  return { fields, defaults, sparse, full };
}

/** A copy of the values in which a field has another value, or none. */
export function withField(values: JsonMap, path: Path, value: unknown): JsonMap {
  if (value !== undefined) return withValueAt(values, path, value) as JsonMap;
  if (valueAt(values, path) === undefined) return values;
  const rest = compact({ ...mapAt(values, path.slice(0, -1)), [String(path.at(-1))]: undefined });
  return withValueAt(values, path.slice(0, -1), rest) as JsonMap;
}

/** What a field holds while users leave it out. */
export function unsetValue({ schema }: Field): unknown {
  return schema.default === '' ? '' : undefined;
}

/** Whether some values have the entries that a field lies in. */
export function hasPlaceFor({ pattern, path }: Field, values: JsonMap): boolean {
  const depth = pattern.split('.').lastIndexOf('*') + 1;
  const entry = valueAt(values, path.slice(0, depth));
  return entry !== undefined && (depth === 0 || !path.includes(0) || listsAreSamples(path, values));
}

/** Whether a field can decide what happens to another: it lies outside all entries, or in one that holds the other. */
export function governs(field: Field, other: Field): boolean {
  const entry = field.pattern.slice(0, field.pattern.lastIndexOf('*') + 1);
  return field !== other && other.pattern.startsWith(entry);
}

function listsAreSamples(path: Path, values: JsonMap): boolean {
  return path.every((step, index) => step !== 0 || listAt(values, path.slice(0, index)).length === 1);
}

function filling(schema: Schema, samples: readonly unknown[]): unknown {
  return schema.type === 'boolean' || (isCount(schema) && !isChoice(schema)) ? samples.at(-1) : samples[0];
}

function mapSamples(entry: unknown): JsonMap[] {
  return [[], [FIRST_KEY], [FIRST_KEY, SECOND_KEY], [SECOND_KEY]].map((keys) =>
    Object.fromEntries(keys.map((key) => [key, entry])),
  );
}

function listSamples(first: unknown, schema: Schema, pattern: string): unknown[][] {
  const other = (value: unknown, inner: Schema = {}, path = pattern) =>
    inner.type === 'string' || !isMap(first)
      ? (samplesOf(path, inner, value).find((each) => each !== value) ?? value)
      : value;
  const second = !isMap(first)
    ? other(first, schema)
    : first.name === FIRST_KEY
      ? { ...first, name: SECOND_KEY }
      : mapValues(first, (value, key) => other(value, schema.properties?.[key], key));
  return [[], [first], [first, second], [second], [second, first]];
}
