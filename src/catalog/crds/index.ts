/** What a catalog knows of the kinds that packages add to Kubernetes. The data is read on first use. */
import { CrdFacts, CrdKind, CrdKinds, CrdSchemas } from './types';
import { memoize } from '../../core/collections';
import { isMap, JsonMap, mapValues, own, sameJson } from '../../core/json';
import { groupOf, ObjectType } from '../../core/manifest';
import { DEFAULT_VERSION, findBuiltInCatalog } from '../built-in';
import { BUILT_IN_RELEASES } from '../releases';
import { CatalogData } from '../types';

/** The facts of a built-in release. */
export function builtInCrds(version: string): CrdFacts | undefined {
  const files = BUILT_IN_RELEASES.get(version);
  return (
    files && {
      get kinds() {
        return files.crdKinds() as CrdKinds;
      },
      get schemas() {
        return files.crdSchemas() as CrdSchemas;
      },
    }
  );
}

/**
 * The built-in release whose facts stand in for a catalog that has none, such as one that was imported without Helm.
 * They may be out of date for it, so they are reason for a warning at most.
 */
export const lenderOfCrds = memoize((catalog: CatalogData): string | undefined => {
  if (catalog.packageCrds) return undefined;
  const release = findBuiltInCatalog(catalog.version);
  if (!release) return DEFAULT_VERSION;
  return release.sources === catalog.sources || sameJson(release.sources, catalog.sources)
    ? undefined
    : release.version;
});

const factsOf = memoize(
  (catalog: CatalogData): CrdFacts =>
    catalog.packageCrds ?? (builtInCrds(findBuiltInCatalog(catalog.version)?.version ?? DEFAULT_VERSION) as CrdFacts),
);

/** Every kind that a catalog's packages or its operator install, by `GROUP/Kind`. */
export function crdKinds(catalog: CatalogData): CrdKinds {
  return factsOf(catalog).kinds;
}

/** One of those kinds, whichever version is asked for. */
export function crdKind(catalog: CatalogData, type: ObjectType): CrdKind | undefined {
  return own(crdKinds(catalog), `${groupOf(type)}/${type.kind}`);
}

/** The package that installs a kind. Of several, the first. There is none where the operator installs the kind. */
export function packageOfKind({ components }: CrdKind): string | undefined {
  return components[0]?.split('/')[0];
}

/** The types whose schemas a catalog holds, in each version that is served. */
export function typesWithSchema(catalog: CatalogData): ObjectType[] {
  return Object.keys(factsOf(catalog).schemas.roots).map((key) => {
    const [group, version, kind] = key.split('/');
    return { apiVersion: `${group}/${version}`, kind };
  });
}

/** The OpenAPI schema of a whole object, less its `apiVersion`, `kind`, `metadata` and `status`. */
export function crdSchema(catalog: CatalogData, { apiVersion, kind }: ObjectType): JsonMap | undefined {
  const { schemas } = factsOf(catalog);
  const root = own(schemas.roots, `${apiVersion}/${kind}`);
  return root && expanderOf(schemas)(root);
}

const expanderOf = memoize(({ parts }: CrdSchemas) => {
  const expand = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(expand) : isMap(value) ? expandMap(value) : value;
  const expandMap = memoize((map: JsonMap): JsonMap =>
    typeof map.$ref === 'string' ? expandMap(own(parts, map.$ref) ?? {}) : mapValues(map, expand),
  );
  return expandMap;
});
