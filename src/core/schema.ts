import { compact, isMap, JsonMap, listAt, mapValues, own, Path, unlessEmpty } from './json';

/** The shape of a value. With no `type`, anything goes. */
export interface Schema {
  readonly type?: 'object' | 'array' | 'string' | 'integer' | 'number' | 'boolean' | 'quantity' | 'int-or-string';
  readonly description?: string;
  readonly default?: unknown;
  readonly enum?: readonly unknown[];
  /** The fixed keys of an object. */
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly required?: readonly string[];
  /** The shape under every other key of an object. Without it, other keys are mistakes. */
  readonly entries?: Schema;
  readonly items?: Schema;
  readonly nullable?: boolean;
  /** The value cannot change once the object exists. */
  readonly immutable?: boolean;
  readonly pattern?: string;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly minItems?: number;
  readonly maxItems?: number;
}

const TYPES = ['object', 'array', 'string', 'integer', 'number', 'boolean'];
const LIMITS = ['minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems'];

/** Reads an OpenAPI or JSON schema. Descriptions are kept only on request. */
export function schemaFromOpenApi(source: unknown, keepDescriptions = false): Schema {
  if (!isMap(source)) return {};
  const convert = (inner: unknown) => schemaFromOpenApi(inner, keepDescriptions);
  const declaredTypes = [source.type].flat();
  const type = typeOf(source);
  const properties = isMap(source.properties) ? mapValues(source.properties, convert) : undefined;
  const isFreeForm =
    source['x-kubernetes-preserve-unknown-fields'] === true ||
    source.additionalProperties === true ||
    (!properties && source.additionalProperties !== false);
  const entries = isMap(source.additionalProperties)
    ? convert(source.additionalProperties)
    : isFreeForm
      ? {}
      : undefined;
  const rules = listAt(source, ['x-kubernetes-validations']);
  return compact({
    type,
    description: keepDescriptions && typeof source.description === 'string' ? source.description : undefined,
    default: source.default,
    enum: unlessEmpty(listAt(source, ['enum'])),
    pattern: type !== 'quantity' && typeof source.pattern === 'string' ? source.pattern : undefined,
    ...Object.fromEntries(LIMITS.filter((key) => typeof source[key] === 'number').map((key) => [key, source[key]])),
    nullable: source.nullable === true || declaredTypes.includes('null') || undefined,
    immutable: rules.some((rule) => isMap(rule) && rule.rule === 'self == oldSelf') || undefined,
    required: unlessEmpty(listAt(source, ['required']).map(String)),
    properties,
    entries: type === 'object' ? entries : undefined,
    items: type === 'array' ? convert(source.items) : undefined,
  });
}

function typeOf(source: JsonMap): Schema['type'] {
  if (source['x-kubernetes-int-or-string']) {
    return String(source.pattern).includes('KMGTPE') ? 'quantity' : 'int-or-string';
  }
  const [type, ...others] = [source.type].flat().filter((name) => name !== 'null');
  if (type === undefined && isMap(source.properties)) return 'object';
  return others.length === 0 && TYPES.includes(type as string) ? (type as Schema['type']) : undefined;
}

/** The shape that a chart's default values imply, for charts that have no schema. */
export function schemaFromDefaults(value: unknown): Schema {
  if (Array.isArray(value)) return { type: 'array', items: {} };
  if (isMap(value)) {
    return unlessEmpty(value)
      ? { type: 'object', properties: mapValues(value, schemaFromDefaults) }
      : { type: 'object', entries: {} };
  }
  return value === null ? {} : { type: typeof value as 'string' | 'number' | 'boolean' };
}

/** The default values of the chart that a schema describes. */
export function defaultsOf(schema: Schema): JsonMap {
  const defaults = mapValues(schema.properties ?? {}, (property) =>
    isMap(property.default) ? { ...defaultsOf(property), ...property.default } : property.default,
  );
  return compact(defaults);
}

/** The part of a schema that governs the value at a path. */
export function schemaAt(schema: Schema, path: Path): Schema | undefined {
  return path.reduce<Schema | undefined>(
    (outer, step) => (typeof step === 'number' ? outer?.items : (own(outer?.properties, step) ?? outer?.entries)),
    schema,
  );
}
