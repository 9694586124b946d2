import { docComment } from './identifiers';
import { emitInterfaces, FieldOverride, InterfaceOptions, Interfaces } from './interfaces';
import { own } from '../core/json';
import { ApplicationKind } from '../catalog/types';

/** The props that every application has. A chart's key of the same name is set through `values`. */
export const COMMON_PROPS = ['annotations', 'form', 'kind', 'labels', 'name', 'removalPolicy', 'tenant', 'values'];

/** The fields that take a construct, by kind and path, with its class. `src/constructs/app-bases` resolves them. */
const REFERENCES: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  KubernetesNodes: { cluster: 'Kubernetes' },
  VMDisk: { 'source.disk': 'VMDisk' },
  VMInstance: { 'disks.*': 'VMDisk', 'networks.*': 'Subnet' },
  VirtualPrivateCloud: { 'peers.*': 'VirtualPrivateCloud' },
};

/** Fields without which the chart fails, although its schema does not say so. */
const REQUIRED: Readonly<Record<string, string>> = { ExternalDNS: 'provider', KubernetesNodes: 'cluster' };

/** How to write the props of a kind. */
export interface PropsOptions extends InterfaceOptions {
  /** For a built-in kind: how the source names a class of the `apps` module. */
  readonly builtInClass?: (name: string) => string;
}

/** The props of an application kind. */
export function emitProps({ kind, schema }: ApplicationKind, options: PropsOptions): Interfaces {
  const { builtInClass } = options;
  const field: InterfaceOptions['field'] = (path, inner): FieldOverride => {
    const key = path.join('.');
    if (path.length === 1 && COMMON_PROPS.includes(key)) return { omit: true };
    const reference = own(own(REFERENCES, kind), key);
    return {
      ...options.field?.(path, inner),
      reference: reference && builtInClass?.(reference),
      required: builtInClass && own(REQUIRED, kind) === key ? true : undefined,
    };
  };
  return emitInterfaces(schema, { ...options, field });
}

/** The parts of an application class, as source. */
export interface ClassParts {
  readonly name: string;
  readonly description: string;
  readonly base: string;
  readonly props: string;
  /** The body of its constructor. */
  readonly statements: readonly string[];
}

/** An application class. The module must import `Construct`. */
export function emitClass({ name, description, base, props, statements }: ClassParts): string {
  return `${docComment(description)}export class ${name} extends ${base} {
  constructor(scope: Construct, id: string, props: ${props}) {
${statements.map((statement) => `    ${statement}\n`).join('')}  }
}
`;
}
