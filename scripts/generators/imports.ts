import { GeneratedFile } from './generated-file';
import { builtInCatalog } from '../../src/catalog/built-in';
import { Kinds } from '../../src/core/kinds';
import { ObjectType } from '../../src/core/manifest';
import { Schema } from '../../src/core/schema';

const MODULES: Record<string, ObjectType[]> = {
  'cozystack.io': [Kinds.Package, Kinds.PackageSource, Kinds.ApplicationDefinition],
  'toolkit.fluxcd.io': [
    Kinds.GitRepository,
    Kinds.OCIRepository,
    Kinds.HelmRepository,
    Kinds.HelmRelease,
    Kinds.Kustomization,
    Kinds.ArtifactGenerator,
  ],
};

/** The `spec` types of the Cozystack and Flux kinds. Unlike `cdk8s import`, this keeps every key's spelling. */
export function importedTypes(): GeneratedFile[] {
  const { schemas } = builtInCatalog();
  return Object.entries(MODULES).map(([module, kinds]) => ({
    path: `imports/${module}.d.ts`,
    text: kinds
      .map(({ apiVersion, kind }) => `export interface ${kind}Spec ${typeOf(schemas[`${apiVersion}/${kind}`])}\n`)
      .join('\n'),
  }));
}

function typeOf(schema: Schema): string {
  if (schema.enum) return schema.enum.map((choice) => JSON.stringify(choice)).join(' | ');
  switch (schema.type) {
    case undefined:
      return 'unknown';
    case 'integer':
      return 'number';
    case 'quantity':
    case 'int-or-string':
      return 'string | number';
    case 'array':
      return `ReadonlyArray<${typeOf(schema.items ?? {})}>`;
    case 'object': {
      if (!schema.properties) return `Readonly<Record<string, ${typeOf(schema.entries ?? {})}>>`;
      const field = ([key, inner]: [string, Schema]) =>
        `readonly ${JSON.stringify(key)}${schema.required?.includes(key) ? '' : '?'}: ${typeOf(inner)};`;
      return `{\n${Object.entries(schema.properties).map(field).join('\n')}\n}`;
    }
    default:
      return schema.type;
  }
}
