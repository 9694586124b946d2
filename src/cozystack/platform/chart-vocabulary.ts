import { memoize } from '../../core/collections';
import { FileMap } from '../../core/file-tree';
import { isMap, own, Path } from '../../core/json';
import { Schema } from '../../core/schema';

const COMMENT = /\{\{-?\s*\/\*[\s\S]*?\*\/\s*-?\}\}|^\s*#.*$/gm;
const FIELD_OR_TEXT = /\.(\w+)|"([\w.-]+)"/g;
/** A key or a plain value of a values file, also one that is commented out as an example. */
const SETTING = /^[\s#]*([\w-]+):(?: +"?([\w.-]+))?/gm;

/** The words that a chart could mean as a key or as a choice. */
const vocabularyOf = memoize((chart: FileMap): ReadonlySet<string> => {
  const matches = [...chart].flatMap(([name, content]) => {
    if (name.startsWith('templates/')) return [...content.toString().replace(COMMENT, '').matchAll(FIELD_OR_TEXT)];
    return /^values[^/]*\.yaml$/.test(name) ? [...content.toString().matchAll(SETTING)] : [];
  });
  return new Set(matches.flatMap(([, ...words]) => words));
});

/**
 * A schema that also takes the given keys and choices that a chart names. A chart may read a key that its defaults lack,
 * and a new chart may have more choices than we know.
 */
export function widenedFor(schema: Schema, given: unknown, chart: FileMap | undefined): Schema {
  if (!chart) return schema;
  const words = vocabularyOf(chart);
  if (schema.enum && typeof given === 'string' && !schema.enum.includes(given) && words.has(given)) {
    return { ...schema, enum: [...schema.enum, given] };
  }
  if (!isMap(given) || !schema.properties) return schema;
  const widened = Object.entries(given).flatMap(([key, value]) => {
    const inner = own(schema.properties, key);
    if (inner) return [[key, widenedFor(inner, value, chart)]];
    return !schema.entries && words.has(key) ? [[key, { nullable: true }]] : [];
  });
  return { ...schema, properties: { ...schema.properties, ...Object.fromEntries(widened) } };
}

/** The paths of the given keys that a schema lacks. */
export function keysBeyond(schema: Schema, given: unknown, path: Path = []): Path[] {
  if (!isMap(given) || !schema.properties) return [];
  return Object.entries(given).flatMap(([key, value]) => {
    const inner = own(schema.properties, key) ?? schema.entries;
    return inner ? keysBeyond(inner, value, [...path, key]) : [[...path, key]];
  });
}
