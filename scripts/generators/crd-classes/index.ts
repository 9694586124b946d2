import { CRD_MODULES, CrdModule } from './modules';
import { SpecTypes } from './spec-types';
import { builtInCatalog } from '../../../src/catalog/built-in';
import { crdKind, crdSchema, typesWithSchema } from '../../../src/catalog/crds';
import { CrdKind } from '../../../src/catalog/crds/types';
import { emitClass } from '../../../src/codegen/application-class';
import { docComment, literal, typeName } from '../../../src/codegen/identifiers';
import { compact, unlessEmpty } from '../../../src/core/json';
import { kebabCase } from '../../../src/core/kebab-case';
import { groupOf, ObjectType } from '../../../src/core/manifest';
import { schemaFromOpenApi } from '../../../src/core/schema';
import { GeneratedFile } from '../generated-file';

const catalog = builtInCatalog();

const IMPORTS = `import type { ApiObjectMetadata, GroupVersionKind } from 'cdk8s';
import type { Construct } from 'constructs';
import { CustomResource } from '../private/custom-resource';
`;

/** A class for each kind whose schema the default release holds, in the version that the cluster stores. */
export function crdClasses(): GeneratedFile[] {
  const types = typesWithSchema(catalog).filter((type) => type.apiVersion.endsWith(`/${factsOf(type).versions[0]}`));
  const isIn = (module: CrdModule, type: ObjectType) => module.groups.test(groupOf(type)) && type.kind in module.kinds;
  const homeless = types.find((type) => !CRD_MODULES.some((module) => isIn(module, type)));
  if (homeless) throw new Error(`describe the kind ${homeless.kind} in scripts/generators/crd-classes/modules.ts`);
  return CRD_MODULES.map((module) => {
    const ordered = Object.keys(module.kinds).map((kind) => {
      const type = types.find((each) => each.kind === kind && isIn(module, each));
      if (!type) throw new Error(`the catalog has no schema for the kind ${kind} of ${module.name}`);
      return type;
    });
    return { path: `src/constructs/imports/${kebabCase(module.name)}.ts`, text: moduleOf(module, ordered) };
  });
}

function factsOf(type: ObjectType): CrdKind {
  return crdKind(catalog, type) as CrdKind;
}

/** As `cdk8s import` spells it. jsii would take `IPAddressPoolProps` for an interface with methods. */
function className(kind: string): string {
  return typeName(kebabCase(kind));
}

function moduleOf(module: CrdModule, types: readonly ObjectType[]): string {
  const names = types.flatMap(({ kind }) => [className(kind), `${className(kind)}Props`]);
  const specs = new SpecTypes(new Set(names.map((name) => name.toLowerCase())));
  const classes = types.map((type) => classOf(module, type, specs));
  return [IMPORTS, ...classes, ...specs.declarations].join('\n');
}

function classOf(module: CrdModule, type: ObjectType, specs: SpecTypes): string {
  const name = className(type.kind);
  const { plural, namespaced } = factsOf(type);
  const { spec: schema, ...others } = schemaFromOpenApi(crdSchema(catalog, type)).properties ?? {};
  if (!schema || unlessEmpty(others)) throw new Error(`the kind ${type.kind} must have a spec, and no other field`);
  const spec = specs.declare(schema, `${name}Spec`, `${plural}.spec`, type.apiVersion);
  const facts = compact({ namespaced, namespace: module.namespace });
  const namespace = module.namespace ? `the namespace \`${module.namespace}\`` : "the cdk8s chart's namespace";
  const metadataDoc = docComment(
    `The object's name, labels and annotations${namespaced ? ', and its namespace' : '. It has no namespace'}.`,
    { default: `- a name from the construct's path${namespaced ? `, in ${namespace}` : ''}` },
  );
  const props = `/** Properties of \`${name}\`. */
export interface ${name}Props {
${metadataDoc}readonly metadata?: ApiObjectMetadata;

/** What the object asks for. */
readonly spec: ${spec};
}
`;
  return [
    props,
    emitClass({
      name,
      description: `${module.kinds[type.kind]}\n\nIt is written as \`${type.kind}\` of \`${type.apiVersion}\`.`,
      base: 'CustomResource',
      props: `${name}Props`,
      statements: [`super(scope, id, { ...props, ...${name}.GVK }, ${literal(facts)});`],
      members: [
        `/** The API version and the kind. */\npublic static readonly GVK: GroupVersionKind = ${literal(type)};`,
      ],
    }),
  ].join('\n');
}
