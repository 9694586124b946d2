import { createHash } from 'node:crypto';
import { groupBy, sortedBy, unique } from '../../core/collections';
import { compact, isMap, JsonMap, listAt, mapAt, mapValues, unlessEmpty, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { CrdFacts, CrdKind, CrdSchemas } from '../crds/types';

/** A CRD, and what installs it. */
export interface InstalledCrd {
  readonly definition: Manifest;
  /** As `PACKAGE/COMPONENT`. Absent where the operator installs the CRD. */
  readonly component?: string;
  readonly atRunTime?: boolean;
}

/** The kinds that a platform's owner writes, as `GROUP/Kind`. The catalog keeps the schemas of these alone. */
const WRITTEN_BY_OWNERS = [
  /^metallb\.io\/(?!\w*(?:Status|State)$)/,
  /^piraeus\.io\//,
  /^cert-manager\.io\/(?:Certificate|ClusterIssuer|Issuer)$/,
  /^v1\.edp\.epam\.com\/Keycloak(?:Client|ClientScope|RealmGroup|RealmIdentityProvider|RealmRole|RealmUser)$/,
  /^(?:(?:strategy\.)?backups|gateway|sdn)\.cozystack\.io\//,
  /^\w+\.(?:toolkit|extensions)\.fluxcd\.io\//,
];

/** A part of a schema that is shorter than this, as JSON, is not worth a reference. */
const SHORTEST_SHARED = 120;

/**
 * The facts of some CRDs.
 * @param holdersOf the components whose charts hold the CRD of that name, whether they install it or not
 */
export function crdFactsOf(crds: readonly InstalledCrd[], holdersOf: (name: string) => readonly string[]): CrdFacts {
  const keyOf = ({ definition: { spec } }: InstalledCrd) =>
    `${valueAt(spec, ['group'])}/${valueAt(spec, ['names', 'kind'])}`;
  const byKind = sortedBy(groupBy(crds, keyOf), ([key]) => key);
  const schemas = byKind
    .filter(([key]) => WRITTEN_BY_OWNERS.some((pattern) => pattern.test(key)))
    .flatMap(([key, [{ definition }]]) =>
      servedVersions(definition).flatMap((version) => {
        const schema = valueAt(version, ['schema', 'openAPIV3Schema']);
        return isMap(schema) ? [[key.replace('/', `/${version.name}/`), bodySchema(schema)] as const] : [];
      }),
    );
  return {
    kinds: Object.fromEntries(byKind.map(([key, installed]) => [key, kindOf(installed, holdersOf)])),
    schemas: withSharedParts(Object.fromEntries(schemas)),
  };
}

/** Some facts, with the kinds that the operator installs taken from another release. */
export function withOperatorKinds({ kinds, schemas }: CrdFacts, lender: CrdFacts): CrdFacts {
  const lent = Object.fromEntries(Object.entries(lender.kinds).filter(([, { components }]) => components.length === 0));
  const roots = Object.entries(lender.schemas.roots).filter(([key]) => key.replace(/\/[^/]+\//, '/') in lent);
  return {
    kinds: { ...kinds, ...lent },
    schemas: {
      roots: { ...schemas.roots, ...Object.fromEntries(roots) },
      parts: { ...lender.schemas.parts, ...schemas.parts },
    },
  };
}

function servedVersions({ spec }: Manifest): JsonMap[] {
  const served = listAt(spec, ['versions'])
    .filter(isMap)
    .filter((version) => version.served !== false);
  return [...served.filter(({ storage }) => storage), ...served.filter(({ storage }) => !storage)];
}

function kindOf(installed: readonly InstalledCrd[], holdersOf: (name: string) => readonly string[]): CrdKind {
  const [{ definition }] = installed;
  const byOperator = installed.some(({ component }) => component === undefined);
  const components = byOperator ? [] : unique(installed.flatMap(({ component }) => component ?? [])).sort();
  const others = byOperator ? [] : holdersOf(definition.metadata.name).filter((each) => !components.includes(each));
  return compact({
    plural: String(valueAt(definition.spec, ['names', 'plural'])),
    namespaced: valueAt(definition.spec, ['scope']) !== 'Cluster',
    versions: unique(installed.flatMap((each) => servedVersions(each.definition).map(({ name }) => String(name)))),
    components,
    optionalIn: unlessEmpty(unique(others).sort()),
    atRunTime: installed.every(({ atRunTime }) => atRunTime) || undefined,
  });
}

function bodySchema(schema: JsonMap): JsonMap {
  const isBody = (key: unknown) => !['apiVersion', 'kind', 'metadata', 'status'].includes(String(key));
  const properties = Object.fromEntries(Object.entries(mapAt(schema, ['properties'])).filter(([key]) => isBody(key)));
  const required = unlessEmpty(listAt(schema, ['required']).filter(isBody));
  return withoutProse(compact({ ...schema, properties, required }));
}

/** A schema without upstream's sentences, and without what only says how two writers share a field. */
function withoutProse(schema: JsonMap): JsonMap {
  const inner = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(inner) : isMap(value) ? withoutProse(value) : value;
  return compact(
    mapValues(schema, (value, key) => {
      if (['description', 'example', 'title', 'externalDocs', 'x-kubernetes-map-type'].includes(key)) return undefined;
      if (key === 'x-kubernetes-list-type' && value === 'atomic') return undefined;
      if (key === 'x-kubernetes-validations') return (value as JsonMap[]).map(({ rule }) => ({ rule }));
      if (key === 'properties') return mapValues(value as JsonMap, inner);
      return key === 'default' || key === 'enum' ? value : inner(value);
    }),
  );
}

/** Pod templates, affinities and selectors recur in many schemas. Each is kept once. */
function withSharedParts(roots: Readonly<Record<string, JsonMap>>): CrdSchemas {
  const uses = new Map<string, number>();
  const count = (value: unknown): void => {
    if (typeof value !== 'object' || value === null) return;
    const text = JSON.stringify(value);
    uses.set(text, (uses.get(text) ?? 0) + 1);
    // What lies inside a shared part is stored with it, and so is used once.
    if (uses.get(text) === 1) Object.values(value).forEach(count);
  };
  Object.values(roots).forEach(count);

  const parts = new Map<string, JsonMap>();
  const share = (value: unknown): unknown => {
    if (!isMap(value)) return Array.isArray(value) ? value.map(share) : value;
    const [text, shared] = [JSON.stringify(value), mapValues(value, share)];
    if (text.length < SHORTEST_SHARED || uses.get(text) === 1) return shared;
    const digest = `p${createHash('sha256').update(text).digest('hex').slice(0, 9)}`;
    parts.set(digest, shared);
    return { $ref: digest };
  };
  const sharedRoots = mapValues(roots, share) as Record<string, JsonMap>;
  return { roots: sharedRoots, parts: Object.fromEntries(sortedBy(parts, ([digest]) => digest)) };
}
