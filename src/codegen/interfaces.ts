import { claim, docComment, DocTags, isMemberName, literal, memberName, typeName } from './identifiers';
import { RenamedKey } from './renamed-keys';
import { isMap, own, unlessEmpty } from '../core/json';
import { defaultsOf, Schema } from '../core/schema';

/** What a caller may say about one field, in place of what its schema implies. */
export interface FieldOverride {
  /** Its type, as source. Nothing is emitted for what the field holds. */
  readonly type?: string;
  /** A class whose instances may stand in for the value, as source. */
  readonly reference?: string;
  readonly description?: string;
  readonly required?: boolean;
  /** What follows `@default`. */
  readonly defaultText?: string;
  /** What follows `@deprecated`. */
  readonly deprecated?: string;
  /** Leaves the field out. */
  readonly omit?: boolean;
}

/** How to write the interfaces of a schema. */
export interface InterfaceOptions {
  /** The name of the outermost interface. */
  readonly name: string;
  /** Its doc comment. */
  readonly description: string;
  /** What it extends, as source. */
  readonly extends?: string;
  /** What the names of the inner interfaces begin with. By default, `name`. */
  readonly prefix?: string;
  /** The type names in use, in lower case. Those that are emitted are added, so one set can serve a whole module. */
  readonly taken?: Set<string>;
  /** The chart's default values. A required key that they supply is optional. By default, those in the schema. */
  readonly defaults?: unknown;
  /** Keeps every key's spelling, in quotes where need be, and renames none. TypeScript accepts that; jsii does not. */
  readonly verbatimKeys?: boolean;
  /** Asked about every field. In the path, `*` stands for every item of a list or entry of a map; those are asked about too. */
  readonly field?: (path: readonly string[], schema: Schema) => FieldOverride | undefined;
}

/** The interfaces of a schema. */
export interface Interfaces {
  /** TypeScript source with no imports. */
  readonly text: string;
  /** The keys whose property has another name. Pass them to `restoreKeys`. */
  readonly renamed: RenamedKey[];
  /** The same interfaces as data, for another language. The outermost comes first. */
  readonly shapes: readonly Shape[];
}

/** An interface. */
export interface Shape {
  readonly name: string;
  /** Where it is in the schema, with `*` for every item or entry. */
  readonly keys: readonly string[];
  readonly description: string;
  readonly fields: readonly ShapeField[];
}

/** A field of an interface. */
export interface ShapeField {
  readonly key: string;
  readonly schema: Schema;
  readonly required: boolean;
  readonly description: string;
  readonly tags: DocTags;
}

/** A position in a schema. */
interface Place {
  readonly keys: readonly string[];
  readonly properties: RenamedKey['path'];
  /** The name that an interface here would like. */
  readonly name: string;
  readonly defaults: unknown;
  /** Whether a class is accepted here too. */
  readonly takesReference?: boolean;
}

/** Types are structural, and every construct has a `name`: without this, a database would pass for a disk. */
const NO_CONSTRUCT = '  /** @internal */\n  readonly _manifest?: never;\n';

const LONGEST_DEFAULT = 160;

const SCALAR_TYPES = {
  string: 'string',
  integer: 'number',
  number: 'number',
  boolean: 'boolean',
  quantity: 'string | number',
  'int-or-string': 'string | number',
};

/** Writes a schema as exported interfaces that jsii accepts. Keys and descriptions may be any text. */
export function emitInterfaces(root: Schema, options: InterfaceOptions): Interfaces {
  const taken = options.taken ?? new Set<string>();
  const declarations: string[] = [];
  const renamed: RenamedKey[] = [];
  const shapes: Shape[] = [];

  const typeOf = (schema: Schema, place: Place): string => {
    const { type, reference } = options.field?.(place.keys, schema) ?? {};
    const plain = type ?? plainTypeOf(schema, { ...place, takesReference: reference !== undefined });
    return reference ? `${reference} | ${plain}` : plain;
  };

  const plainTypeOf = (schema: Schema, place: Place): string => {
    if (schema.enum?.every((choice) => typeof choice === 'string')) return schema.enum.map(literal).join(' | ');
    if (schema.type === undefined) return 'any';
    if (schema.type !== 'array' && schema.type !== 'object') return SCALAR_TYPES[schema.type];
    if (unlessEmpty(schema.properties)) {
      const name = claim(place.name, taken);
      declare(name, `The settings under \`${place.keys.join('.')}\`.`, schema, place);
      return name;
    }
    const inner = typeOf(schema.items ?? schema.entries ?? {}, {
      keys: [...place.keys, '*'],
      properties: [...place.properties, null],
      name: place.name.replace(/(?<=[a-z][a-rt-z])s$/, ''),
      // Helm lays no default under an item or an entry that the user adds.
      defaults: undefined,
    });
    if (schema.type === 'object') return `Record<string, ${inner}>`;
    return inner.includes(' | ') ? `Array<${inner}>` : `${inner}[]`;
  };

  const declare = (name: string, description: string, schema: Schema, place: Place, base?: string): void => {
    const slot = declarations.push('') - 1;
    const shapeFields: ShapeField[] = [];
    shapes.push({ name, keys: place.keys, description, fields: shapeFields });
    const properties = propertyNames(Object.keys(schema.properties ?? {}), options.verbatimKeys);
    const fields = Object.entries(schema.properties ?? {}).flatMap(([key, inner]) => {
      const property = properties.get(key) as string;
      const at: Place = {
        keys: [...place.keys, key],
        properties: [...place.properties, property],
        name: place.name + typeName(key),
        defaults: isMap(place.defaults) ? own(place.defaults, key) : undefined,
      };
      const override = options.field?.(at.keys, inner) ?? {};
      if (override.omit) return [];
      const type = typeOf(inner, at);
      if (property !== key) renamed.push({ path: at.properties, key });
      const required = override.required ?? (schema.required?.includes(key) && at.defaults === undefined);
      const text = [
        override.description ?? inner.description ?? `The chart's \`${at.keys.join('.')}\`.`,
        [...limitsOf(inner), ...(property === key ? [] : [`In the Helm values, this key is spelt \`${key}\`.`])].join(
          ' ',
        ),
      ];
      const usual = required
        ? undefined
        : (override.defaultText ?? defaultText(inner, at.defaults, override.type !== undefined));
      const [prose, tags] = [text.filter(Boolean).join('\n\n'), { default: usual, deprecated: override.deprecated }];
      shapeFields.push({ key, schema: inner, required: Boolean(required), description: prose, tags });
      const doc = docComment(prose, tags, '  ');
      const label = /^[A-Za-z_$][\w$]*$/.test(property) ? property : literal(property);
      return [`${doc}  readonly ${label}${required ? '' : '?'}: ${type};\n`];
    });
    if (place.takesReference) fields.push(NO_CONSTRUCT);
    const head = `export interface ${name}${base ? ` extends ${base}` : ''}`;
    declarations[slot] = `${docComment(description)}${head} {${fields.length > 0 ? '\n' : ''}${fields.join('\n')}}\n`;
  };

  taken.add(options.name.toLowerCase());
  const defaults = options.defaults ?? defaultsOf(root);
  const top = { keys: [], properties: [], name: options.prefix ?? options.name, defaults };
  declare(options.name, options.description, root, top, options.extends);
  return { text: declarations.join('\n'), renamed, shapes };
}

/** The property of each key. A key that jsii accepts keeps its name, whatever the others turn into. */
function propertyNames(keys: readonly string[], verbatim = false): Map<string, string> {
  const stays = (key: string) => verbatim || isMemberName(key);
  const taken = new Set(keys.filter(stays).map((key) => key.toLowerCase()));
  return new Map(keys.map((key) => [key, stays(key) ? key : claim(memberName(key), taken)]));
}

function limitsOf(schema: Schema): string[] {
  const range = (least: number | undefined, most: number | undefined, unit: string) => [
    least !== undefined && `At least ${least}${unit}.`,
    most !== undefined && `At most ${most}${unit}.`,
  ];
  const sentences = [
    schema.type === 'quantity' && 'A Kubernetes quantity: text such as `10Gi` or `500m`, or a whole number.',
    schema.type === 'integer' && 'A whole number.',
    schema.enum?.some((choice) => typeof choice !== 'string') && `One of ${schema.enum.map(literal).join(', ')}.`,
    ...range(schema.minimum, schema.maximum, ''),
    ...range(schema.minLength, schema.maxLength, ' characters'),
    ...range(schema.minItems, schema.maxItems, ' items'),
    schema.pattern !== undefined && `The value must match \`${schema.pattern}\`.`,
    schema.immutable && 'Immutable: the value cannot change once the application exists.',
  ];
  return sentences.filter((sentence) => typeof sentence === 'string');
}

/** @param isOpaque whether the fields inside have no comments of their own to give their defaults */
function defaultText(schema: Schema, ofChart: unknown, isOpaque: boolean): string {
  const value = ofChart ?? schema.default;
  if (value === undefined || value === null) return '- not set';
  if (isMap(value) && unlessEmpty(schema.properties) && !isOpaque) return '- the defaults of its fields';
  const text = literal(value);
  return text.length > LONGEST_DEFAULT ? "- the chart's own, which is too long to show here" : text;
}
