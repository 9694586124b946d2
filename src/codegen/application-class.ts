import { docComment } from './identifiers';
import { emitInterfaces, FieldOverride, InterfaceOptions, Interfaces } from './interfaces';
import { own } from '../core/json';
import { ApplicationKind } from '../catalog/types';
import { KindDescription } from '../cozystack/kind-description';

/** The props that every application has. A chart's key of the same name is set through `values`. */
export const COMMON_PROPS = ['annotations', 'form', 'kind', 'labels', 'name', 'removalPolicy', 'tenant', 'values'];

/** How to write the props of a kind. */
export interface PropsOptions extends InterfaceOptions {
  /** For a built-in kind: its description, and how the generated source names a class of the `apps` module. */
  readonly builtIn?: { readonly description: Partial<KindDescription>; readonly className: (name: string) => string };
}

/** The props of an application kind. */
export function emitProps({ schema }: ApplicationKind, options: PropsOptions): Interfaces {
  const { builtIn } = options;
  const field: InterfaceOptions['field'] = (path, inner): FieldOverride => {
    const key = path.join('.');
    if (path.length === 1 && COMMON_PROPS.includes(key)) return { omit: true };
    const reference = own(builtIn?.description.constructFields, key);
    return {
      ...options.field?.(path, inner),
      reference: reference && builtIn?.className(reference),
      required: builtIn?.description.requiredFields?.includes(key) ? true : undefined,
    };
  };
  return emitInterfaces(schema, { ...options, field });
}

/** The parts of an application class, as source. */
export interface ClassParts {
  readonly name: string;
  readonly description: string;
  /** The address of its page in Cozystack's manual. */
  readonly see?: string;
  readonly base: string;
  readonly props: string;
  /** The body of its constructor. */
  readonly statements: readonly string[];
  /** Its properties and methods. */
  readonly members?: readonly string[];
}

/** An application class. The module must import `Construct`. */
export function emitClass({ name, description, see, base, props, statements, members = [] }: ClassParts): string {
  return `${docComment(description, { see })}export class ${name} extends ${base} {
  constructor(scope: Construct, id: string, props: ${props}) {
${statements.map((statement) => `    ${statement}\n`).join('')}  }
${members.map((member) => `\n${member}\n`).join('')}}
`;
}
