import { loadAll, Type, YAMLException } from 'js-yaml';
import { isMap, JsonMap } from '../core/json';
import { Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { GO_SCHEMA, readPlainScalar, UnsafeNumber } from '../core/yaml-scalars';

const NOT_TEXT_START = /^[-+.\d~nNyYoOtTfF]/;

/** Charts are not the user's to mend, so a number beyond 2^53 is rounded, as in Helm's values, and not refused. */
const CHART_SCHEMA = GO_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:float', {
      kind: 'scalar',
      resolve: (word: string | null) => NOT_TEXT_START.test(word ?? '') && isNumber(readPlainScalar(word ?? '')),
      construct: (word: string) => {
        const value = readPlainScalar(word);
        return value instanceof UnsafeNumber ? Number(word.replaceAll('_', '')) || word : value;
      },
    }),
  ],
  explicit: [new Type('tag:yaml.org,2002:binary', { kind: 'scalar', construct: (text) => atob(text) })],
});

function isNumber(value: unknown): boolean {
  return typeof value === 'number' || value instanceof UnsafeNumber;
}

/** A map that has the same key twice. */
export class RepeatedKeyError extends Error {
  /** @param position where in the text the key stands for the second time */
  constructor(
    public readonly key: string,
    public readonly position: number,
  ) {
    super(`the key ${key} is repeated`);
  }
}

/** The documents of YAML from a chart or from Helm. By default the later of two equal keys wins, as in Helm. */
function parseDocuments(text: string, label: string, allowsRepeatedKeys = true): unknown[] {
  try {
    return loadAll(text, undefined, {
      schema: CHART_SCHEMA,
      json: allowsRepeatedKeys,
      maxDepth: 1000,
    } as object).filter((document) => document !== null && document !== undefined);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const { line = 0, position = 0 } = error.mark ?? {};
    if (error.reason === 'duplicated mapping key')
      throw new RepeatedKeyError(/^[^:\n,}]*/.exec(text.slice(position))?.[0] ?? '', position);
    // The full message quotes the lines around the fault, which may hold a password.
    throw new Error(`${label} is not valid YAML: ${error.reason} in line ${line + 1}`);
  }
}

/** Values: the maps of every document, laid over each other. */
export function parseYamlMap(text: string, label: string): JsonMap {
  const documents = parseDocuments(text, label);
  if (!documents.every(isMap)) throw new Error(`${label} does not hold a map`);
  return overlay(...documents);
}

/**
 * The objects that a program printed, with lists opened.
 * @param reader Kustomize refuses two things that Helm allows: a repeated key, and `generateName` in place of a name
 */
export function parseObjects(text: string, label: string, reader: 'helm' | 'kustomize' = 'helm'): Manifest[] {
  const open = (value: unknown): Manifest[] => {
    if (isMap(value) && String(value.kind).endsWith('List') && 'items' in value)
      return Array.isArray(value.items) ? value.items.flatMap(open) : [];
    if (isMap(value) && Object.keys(value).length === 0) return [];
    const metadata = isMap(value) && isMap(value.metadata) ? value.metadata : {};
    const name = metadata.name ?? metadata.generateName;
    if (reader === 'kustomize' && !metadata.name && metadata.generateName)
      throw new Error(`${label} has an object with the generateName ${name} and no name, which Flux refuses`);
    if (!isMap(value) || typeof value.apiVersion !== 'string' || typeof value.kind !== 'string' || !name)
      throw new Error(`${label} has a document without apiVersion, kind or metadata.name`);
    return [{ ...value, metadata: { ...metadata, name: String(name) } } as Manifest];
  };
  return parseDocuments(text, label, reader === 'helm').flatMap(open);
}
