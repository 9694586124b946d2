import { COMMON_PROPS, emitProps } from './application-class';
import { claim, typeName } from './identifiers';
import { emitInterfaces, Interfaces } from './interfaces';
import { builtInCatalog } from '../catalog/built-in';
import { ApplicationKind, CatalogData } from '../catalog/types';
import { own } from '../core/json';
import { Schema, schemaAt } from '../core/schema';
import { describeKind } from '../cozystack/describe-kind';
import { installerSchema } from '../cozystack/platform/installer';
import { platformSchema } from '../cozystack/platform/values';

/** The classes of an import, in no particular language. */
export interface ImportedClasses {
  readonly kinds: readonly KindClass[];
  /** Only a release has one. */
  readonly platform?: ImportedClass;
}

/** A class with its props. */
export interface ImportedClass {
  readonly name: string;
  readonly description: string;
  readonly props: Interfaces;
}

/** The class of an application kind. */
export interface KindClass extends ImportedClass {
  readonly kind: string;
  /** The class of the `apps` module that it extends. */
  readonly builtIn?: string;
}

/** The values of a release's two charts, with the comments of their `values.yaml` as descriptions. */
export type ValueComments = Readonly<Record<'platform' | 'installer', Schema>>;

/** The props of the library's `Platform` that a release's values do not decide. */
export const PLATFORM_OWN_PROPS = [
  'mode',
  'clusterCa',
  'rootTenant',
  'enabledPackages',
  'disabledPackages',
  'sourceRef',
  'values',
];

/** The names that the modules use for something else. */
const RESERVED = ['Array', 'Construct', 'False', 'None', 'Object', 'Pick', 'Record', 'True'];

/** A class for each of these kinds, and with `comments` one for the catalog's platform. */
export function importedClasses(
  catalog: CatalogData,
  kinds: readonly ApplicationKind[],
  comments?: ValueComments,
): ImportedClasses {
  const taken = new Set(RESERVED.map((name) => name.toLowerCase()));
  // Classes choose first, so that no inner type takes the name of a kind.
  const names = kinds.map(({ kind }) => claim(typeName(kind), taken));
  const props = names.map((name) => claim(`${name}Props`, taken));
  return {
    kinds: kinds.map((kind, index) => kindClass(kind, names[index], props[index], taken)),
    platform: comments && platformClass(catalog, comments, taken),
  };
}

function kindClass(kind: ApplicationKind, name: string, propsName: string, taken: Set<string>): KindClass {
  const builtIn = own(builtInCatalog().kinds, kind.kind);
  // The same chart under the same release name: a later release or a fork of it, which keeps its outputs.
  const isBuiltIn = builtIn?.prefix === kind.prefix && builtIn.chartRef.name === kind.chartRef.name;
  const shadowed = COMMON_PROPS.filter((key) => own(kind.schema.properties, key));
  const note = shadowed.length > 0 ? ` Set the chart's own ${shadowed.join(', ')} through \`values\`.` : '';
  const props = emitProps(kind, {
    name: propsName,
    description: `Properties of \`${name}\`.${note}`,
    extends: 'cozystack.ApplicationOptions',
    prefix: name,
    taken,
    verbatimKeys: true,
    field: (_, schema) => ({ deprecated: deprecationIn(schema.description) }),
    builtIn: isBuiltIn
      ? { description: describeKind(kind.kind), className: (each) => `cozystack.apps.${each}` }
      : undefined,
  });
  const unverified = (isBuiltIn && kind.unverified?.outputs) || [];
  const description = [
    kind.schema.description ?? `An application of the kind \`${kind.kind}\`.`,
    unverified.length > 0 && `These outputs are unverified for this release's chart: ${unverified.join(', ')}.`,
  ];
  return {
    kind: kind.kind,
    name,
    description: description.filter(Boolean).join('\n\n'),
    props,
    builtIn: isBuiltIn ? typeName(kind.kind) : undefined,
  };
}

/** Cozystack's schemas have no flag for it: the description of a deprecated field begins with the word. */
function deprecationIn(description = ''): string | undefined {
  return /^deprecated\b/i.test(description) ? 'The chart deprecates this key.' : undefined;
}

function platformClass(catalog: CatalogData, comments: ValueComments, taken: Set<string>): ImportedClass {
  const name = claim('Platform', taken);
  const installer = installerSchema(catalog);
  const raw: Schema = { type: 'object', entries: {}, description: 'Raw values. They override the other props.' };
  const schema: Schema = {
    properties: {
      ...platformSchema(catalog).properties,
      variant: { type: 'string', enum: Object.keys(catalog.platform.variants), description: 'The preset of bundles.' },
      installer: {
        ...installer,
        description: "The values of Cozystack's installer chart, which configure the operator.",
        properties: { ...installer.properties, values: raw },
      },
    },
    required: ['variant'],
  };
  const commented: Schema = { properties: { ...comments.platform.properties, installer: comments.installer } };
  const props = emitInterfaces(schema, {
    name: claim(`${name}Props`, taken),
    description: `Properties of \`${name}\`. The defaults are the chart's, before the variant's preset.`,
    extends: `Pick<cozystack.PlatformProps, ${PLATFORM_OWN_PROPS.map((key) => `'${key}'`).join(' | ')}>`,
    prefix: name,
    taken,
    verbatimKeys: true,
    defaults: { ...catalog.platform.defaults, variant: undefined, installer: catalog.installer.defaults },
    field: (keys) => ({
      omit: keys.length === 1 && [...PLATFORM_OWN_PROPS, 'catalog'].includes(keys[0]),
      description: schemaAt(commented, keys)?.description,
    }),
  });
  const description = `The platform of Cozystack ${catalog.version}, with props for the values of that release's charts.`;
  return { name, description, props };
}
