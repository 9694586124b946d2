import { claim, typeName } from '../../../src/codegen/identifiers';
import { emitInterfaces } from '../../../src/codegen/interfaces';
import { mapValues, own, unlessEmpty } from '../../../src/core/json';
import { Schema } from '../../../src/core/schema';

/** Kubernetes' large types, by keys that only they have. Typing each copy would double the library. */
const UNTYPED: Readonly<Record<string, readonly string[]>> = {
  PodSpec: ['containers', 'initContainers'],
  Container: ['image', 'livenessProbe'],
  Volume: ['emptyDir', 'hostPath'],
  Affinity: ['nodeAffinity', 'podAffinity'],
  PodSecurityContext: ['fsGroup', 'runAsUser'],
};

/** Shapes that recur under many keys, by their keys. A module has one type for each. */
const COMMON: Readonly<Record<string, { name: string; summary: string; fields: Record<string, string> }>> = {
  name: { name: 'NameReference', summary: 'Refers to something by its name.', fields: { name: 'The name.' } },
  'key,name': {
    name: 'KeyReference',
    summary: 'Refers to one key of a Secret or a ConfigMap.',
    fields: { key: 'The key.', name: 'The name of the Secret or ConfigMap.' },
  },
  'matchExpressions,matchLabels': {
    name: 'LabelSelector',
    summary: 'Selects objects by their labels.',
    fields: { matchExpressions: 'Conditions that must all hold.', matchLabels: 'Labels that must all be present.' },
  },
  'key,operator,values': {
    name: 'SelectorRequirement',
    summary: 'One condition of a selector.',
    fields: {
      key: 'The label or field to test.',
      operator: 'The test, such as `In`, `NotIn`, `Exists` or `DoesNotExist`.',
      values: 'The values to compare with.',
    },
  },
};

/** The interfaces of one module. Parts that are equal, and are under the same key, share one. */
export class SpecTypes {
  public readonly declarations: string[] = [];
  private readonly known = new Map<string, string>();

  /** @param taken the names of the module's other types, in lower case */
  constructor(private readonly taken: Set<string>) {}

  /**
   * Declares the interface of a schema with fixed keys, and those inside it. Returns its name.
   * @param field where the schema is, as `kubectl explain` takes it: `ipaddresspools.spec`
   */
  public declare(schema: Schema, wanted: string, field: string, group: string): string {
    const common = own(COMMON, keysOf(schema).sort().join());
    const identity = JSON.stringify([common ? '' : field.split('.').at(-1), schema]);
    const known = this.known.get(identity);
    if (known) return known;

    const isFirstCommon = common && !this.taken.has(common.name.toLowerCase());
    const name = claim(isFirstCommon ? common.name : wanted, this.taken);
    const slot = this.declarations.push('') - 1;
    const typeAt = (path: readonly string[], at: Schema): string | undefined => {
      if (untypedName(at)) return 'Record<string, any>';
      if (keysOf(at).length === 0) return undefined;
      const key = typeName(path[0]);
      return this.declare(at, name + (path.length > 1 ? singular(key) : key), `${field}.${path[0]}`, group);
    };
    const docAt = ([key]: readonly string[], at: Schema) => {
      const untyped = untypedName(at.items ?? at);
      return [
        common?.fields[key] ?? `See \`kubectl explain --api-version ${group} ${field}.${key}\`.`,
        untyped && `It takes the keys of Kubernetes' ${untyped}, which the checks verify.`,
        schema.properties?.[key].immutable && 'It cannot change once the object exists.',
      ];
    };
    // The emitter's sentence on immutable values is for applications.
    const properties = mapValues(schema.properties ?? {}, (each) => ({ ...each, immutable: undefined }));
    const { text, renamed } = emitInterfaces(
      { ...schema, properties },
      {
        name,
        description: common?.summary ?? `The fields of \`${field}\`.`,
        field: (path, at) => ({ type: typeAt(path, at), description: docAt(path, at).filter(Boolean).join(' ') }),
      },
    );
    if (renamed.length > 0) throw new Error(`jsii refuses the key ${renamed[0].key} of ${field}`);
    this.declarations[slot] = text;
    this.known.set(identity, name);
    return name;
  }
}

function singular(word: string): string {
  return word.replace(/ies$/, 'y').replace(/(?<=ch|ss)es$|(?<=[a-z][a-rt-z])s$/, '');
}

function keysOf(schema: Schema): string[] {
  return Object.keys(unlessEmpty(schema.properties) ?? {});
}

function untypedName(schema: Schema): string | undefined {
  return Object.keys(UNTYPED).find((name) => UNTYPED[name].every((key) => keysOf(schema).includes(key)));
}
