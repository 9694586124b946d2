import { KindDescription } from './kind-description';
import { KIND_LOADERS } from './kinds';
import { own } from '../core/json';

const descriptions = new Map<string, Partial<KindDescription>>();

/** What we know about a kind beyond its schema. Of a third party's kind, that is nothing. */
export function describeKind(kind: string): Partial<KindDescription> {
  return descriptions.get(kind) ?? load(kind);
}

function load(kind: string): Partial<KindDescription> {
  const description = own(KIND_LOADERS, kind)?.() ?? {};
  descriptions.set(kind, description);
  return description;
}
