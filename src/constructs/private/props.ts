import { Construct } from 'constructs';
import { holdsLazy } from './layers';
import { DiagnosticError, Fault } from '../../core/diagnostic';
import { JsonMap } from '../../core/json';

interface SourceIdentity {
  readonly kind: string;
  readonly name: string;
  readonly namespace: string;
}

/** The name behind a reference that is given by object or by name. */
export function nameOf(reference: { readonly name: string } | string): string;
export function nameOf(reference: { readonly name: string } | string | undefined): string | undefined;
export function nameOf(reference: { readonly name: string } | string | undefined): string | undefined {
  return typeof reference === 'string' ? reference : reference?.name;
}

/** The props that go into a spec as they are. A misspelt one goes too, so that the checks can report it. */
export function specProps(props: object, ...handledElsewhere: string[]): JsonMap {
  const common = ['name', 'namespace', 'labels', 'annotations', 'removalPolicy', 'values'];
  return Object.fromEntries(
    Object.entries(props).filter(([key]) => !common.includes(key) && !handledElsewhere.includes(key)),
  );
}

/** An error in the use of the API, which cannot wait for the checks because the call has nothing to return. */
export function misuse(construct: Construct, fault: Fault): Error {
  return new DiagnosticError({ ...fault, constructPath: construct.node.path });
}

/** Refuses lazy values in the props that a construct must know at once. They would be taken for something else. */
export function requirePlain<T extends object>(construct: Construct, props: T, ...keys: (keyof T & string)[]): void {
  const late = keys.find((key) => holdsLazy(props?.[key]));
  if (late === undefined) return;
  const message = `the prop ${late} is lazy, and is needed when the construct is created`;
  throw misuse(construct, { code: 'late-value', message, next: 'Give it as a plain value.' });
}

/** A source as Flux objects refer to it. */
export function sourceReference(source: SourceIdentity | undefined): SourceIdentity | undefined {
  return source && { kind: source.kind, name: source.name, namespace: source.namespace };
}

/** An entry of `dependsOn`, from an object, a `name` or a `namespace/name`. */
export function dependencyReference(other: Omit<SourceIdentity, 'kind'> | string): {
  name: string;
  namespace?: string;
} {
  if (typeof other !== 'string') return { name: other.name, namespace: other.namespace };
  const [name, namespace] = other.split('/').reverse();
  return { name, namespace };
}
