import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { GeneratedFile } from './generated-file';
import { builtInCatalog } from '../../src/catalog/built-in';
import { emitClass, emitProps } from '../../src/codegen/application-class';
import { docComment, literal, typeName } from '../../src/codegen/identifiers';
import { InterfaceOptions } from '../../src/codegen/interfaces';
import { ApplicationKind } from '../../src/catalog/types';
import { mapValues, sameJson, unlessEmpty } from '../../src/core/json';
import { Schema, schemaAt } from '../../src/core/schema';
import { MODULE_KINDS, TENANT_KIND } from '../../src/cozystack/applications';
import { kebabCase } from '../../src/core/kebab-case';
import { kindDescriptions } from './kind-list';
import { KindDescription, Output } from '../../src/cozystack/kind-description';
import { fieldDoc } from '../../src/cozystack/kinds/shared/field-docs';
import { manualUrl } from '../../src/cozystack/manual';

const { kinds, version } = builtInCatalog();
const DESCRIPTIONS = new Map(kindDescriptions().map((each) => [each.kind, each]));
const PRESETS = schemaAt(kinds.Postgres.schema, ['resourcesPreset'])?.enum ?? [];

/** A tenant's methods take these types, so they are outside `apps`: Python cannot import two modules from each other. */
const SHARED_TYPES = `
/** A preset of CPU and memory, such as \`t1.nano\`: a series and a size. Names without a series, such as \`nano\`, are deprecated. */
export type ResourcesPreset = ${PRESETS.map(literal).join(' | ')};

/** An amount of CPU and memory. */
export interface ComputeResources {
  /**
   * CPU cores, as a whole number such as \`2\` or as text such as \`500m\`.
   * @default - the resources preset's amount if there is a preset, otherwise the chart's default
   */
  readonly cpu?: string | number;

  /**
   * Memory, as text such as \`4Gi\` or as a number of bytes.
   * @default - the resources preset's amount if there is a preset, otherwise the chart's default
   */
  readonly memory?: string | number;
}
`;

/** A class for each kind of the default release. `Tenant` is written by hand. */
export function applicationClasses(): GeneratedFile[] {
  const all = Object.values(kinds).filter(({ kind }) => kind !== TENANT_KIND);
  const taken = new Set(all.map(({ kind }) => typeName(kind).toLowerCase()));
  const settings = all.filter(hasSettings).map(
    (kind) =>
      emitProps(kind, {
        name: `${kind.kind}Settings`,
        description: `The Helm values of a tenant's \`${kind.kind}\` module.`,
        prefix: kind.kind,
        field: fieldsOf(kind),
      }).text,
  );
  const exported = [
    '../app-bases/bucket-backup-options',
    '../app-bases/subnet',
    ...all.map(({ kind }) => `./${kebabCase(kind)}`),
  ];
  return [
    { path: 'src/constructs/module-settings.ts', text: [SHARED_TYPES, ...settings].join('\n') },
    ...all.map((kind) => ({ path: `src/constructs/apps/${kebabCase(kind.kind)}.ts`, text: moduleOf(kind, taken) })),
    { path: 'src/constructs/apps/index.ts', text: exported.map((from) => `export * from '${from}';`).join('\n') },
  ];
}

function descriptionOf(kind: string): KindDescription {
  const description = DESCRIPTIONS.get(kind);
  if (!description) throw new Error(`describe the kind ${kind} in src/cozystack/kinds/${kebabCase(kind)}.ts`);
  return description;
}

function hasSettings({ kind, schema }: ApplicationKind): boolean {
  return Object.values(MODULE_KINDS).includes(kind) && unlessEmpty(schema.properties) !== undefined;
}

function sharedTypeOf(schema: Schema): string | undefined {
  if (sameJson(schema.enum, PRESETS)) return 'ResourcesPreset';
  const types = mapValues(schema.properties ?? {}, (inner) => inner.type);
  return sameJson(types, { cpu: 'quantity', memory: 'quantity' }) && !schema.required ? 'ComputeResources' : undefined;
}

function fieldsOf({ kind }: ApplicationKind): InterfaceOptions['field'] {
  const { deprecatedFields } = descriptionOf(kind);
  return (path, schema) => ({
    type: sharedTypeOf(schema),
    description: fieldDoc(descriptionOf(kind), path),
    deprecated: deprecatedFields?.paths.includes(path.join('.')) ? deprecatedFields.advice : undefined,
  });
}

function moduleOf(kind: ApplicationKind, taken: Set<string>): string {
  const name = typeName(kind.kind);
  const props = `${name}Props`;
  const description = descriptionOf(kind.kind);
  const imports = new Set(["import { Construct } from 'constructs';"]);
  const imported = (symbol: string, from: string, how = 'import') => {
    if (symbol !== name) imports.add(`${how} { ${symbol} } from '${from}';`);
    return symbol;
  };
  const type = (symbol: string, from: string) => imported(symbol, from, 'import type');

  const supertypes = [type('ApplicationOptions', '../application')];
  if (hasSettings(kind)) supertypes.push(type(`${kind.kind}Settings`, '../module-settings'));
  const isBare = !unlessEmpty(kind.schema.properties);
  if (isBare) imports.add('/* eslint-disable @typescript-eslint/no-empty-object-type -- jsii needs an interface */');
  const { text, renamed } = emitProps(hasSettings(kind) ? { ...kind, schema: {} } : kind, {
    name: props,
    description: `Properties of \`${name}\`.`,
    extends: supertypes.join(', '),
    prefix: name,
    taken,
    field: (path, schema) => {
      const override = fieldsOf(kind)?.(path, schema);
      if (override?.type) type(override.type, '../module-settings');
      return override;
    },
    builtIn: {
      description,
      className: (other) => type(other, `${DESCRIPTIONS.has(other) ? '.' : '../app-bases'}/${kebabCase(other)}`),
    },
  });
  const base = imported(...baseOf(name, description));
  const members = Object.entries(description.outputs ?? {}).map(
    ([member, output]) =>
      docComment(output.doc) + outputMember(member, output, (symbol) => type(symbol, 'cdk8s-plus-28')),
  );
  const given =
    renamed.length > 0
      ? `${imported('restoreKeys', '../../codegen/renamed-keys')}(props, ${literal(renamed)})`
      : 'props';
  const statements = [`super(scope, id, { ...${given}, kind: ${literal(kind.kind)} });`];
  const see = description.manualPage && manualUrl(description.manualPage, version);
  return [
    [...imports].join('\n'),
    text,
    emitClass({ name, description: description.summary, see, base, props, statements, members }),
  ].join('\n\n');
}

/**
 * The class that a kind's class extends, and its module. A kind whose props take constructs has a base of its own.
 * The library does not export the bases, so jsii shows their members on the generated classes.
 */
function baseOf(name: string, { kind, outputs, bucketBackup }: KindDescription): [symbol: string, from: string] {
  const file = `app-bases/${kebabCase(kind)}`;
  if (existsSync(join(__dirname, '../../src/constructs', `${file}.ts`))) return [`${name}Base`, `../${file}`];
  if (bucketBackup) return ['DatabaseBase', '../app-bases/database-base'];
  return outputs ? ['ApplicationBase', '../app-bases/application-base'] : ['Application', '../application'];
}

/** The property or method for an output. `plusType` imports a type of cdk8s-plus, and returns its name. */
function outputMember(name: string, output: Output, plusType: (symbol: string) => string): string {
  if ('port' in output) return `public readonly ${name}: number = ${output.port};`;
  if ('text' in output) return `public get ${name}(): string { return this._text('${name}'); }`;
  const [type, method] = output.key ? [plusType('EnvValue'), '_envValue'] : [plusType('ISecret'), '_secret'];
  return output.perUser
    ? `public ${name}(user: string): ${type} { return this.${method}('${name}', user); }`
    : `public get ${name}(): ${type} { return this.${method}('${name}'); }`;
}
