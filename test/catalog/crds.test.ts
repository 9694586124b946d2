import { BUILT_IN_VERSIONS, builtInCatalog } from '../../src/catalog/built-in';
import { parseCatalog } from '../../src/catalog/catalog-file';
import { crdKind, crdKinds, crdSchema, lenderOfCrds, typesWithSchema } from '../../src/catalog/crds';
import { crdFactsOf } from '../../src/catalog/importer/crd-facts';
import { valueAt } from '../../src/core/json';
import { Kinds } from '../../src/core/kinds';
import { manifest } from '../../src/core/manifest';

describe.each(BUILT_IN_VERSIONS)('the CRDs of Cozystack %s', (version) => {
  const catalog = builtInCatalog(version);

  test('a kind has its served versions and the component that installs it', () => {
    expect(crdKind(catalog, { apiVersion: 'metallb.io/v9', kind: 'BGPPeer' })).toEqual({
      plural: 'bgppeers',
      namespaced: true,
      versions: ['v1beta2', 'v1beta1'],
      components: ['cozystack.metallb/metallb'],
    });
  });

  test('each component is one of the catalog', () => {
    const known = Object.entries(catalog.sources).flatMap(([source, { spec }]) =>
      (spec.variants ?? []).flatMap(({ components = [] }) => components.map(({ name }) => `${source}/${name}`)),
    );
    const named = Object.values(crdKinds(catalog)).flatMap(({ components }) => components);
    expect(named.filter((each) => !known.includes(each))).toEqual([]);
  });

  test('the schemas are whole, and hold no descriptions', () => {
    const text = JSON.stringify(typesWithSchema(catalog).map((type) => crdSchema(catalog, type)));
    expect(text).toContain('"hostDevices"');
    expect(text).not.toMatch(/"\$ref"|"description":"/);
  });
});

describe('an imported catalog', () => {
  const spec = { type: 'object', description: 'Prose.', properties: { description: { type: 'string' } } };
  const definition = manifest(
    Kinds.CustomResourceDefinition,
    { name: 'communities.metallb.io' },
    {
      spec: {
        group: 'metallb.io',
        scope: 'Namespaced',
        names: { kind: 'Community', plural: 'communities' },
        versions: [
          { name: 'v1', served: false },
          { name: 'v2', served: true, schema: { openAPIV3Schema: { type: 'object', properties: { spec } } } },
        ],
      },
    },
  );
  const packageCrds = crdFactsOf([{ definition, component: 'acme.lb/lb' }], () => []);
  const type = { apiVersion: 'metallb.io/v2', kind: 'Community' };

  test('answers from its own CRDs, and keeps a field that is named description', () => {
    const catalog = parseCatalog(JSON.stringify({ ...builtInCatalog(), packageCrds }));
    expect(crdKind(catalog, type)?.versions).toEqual(['v2']);
    expect(valueAt(crdSchema(catalog, type), ['properties', 'spec'])).toEqual({ ...spec, description: undefined });
    expect(lenderOfCrds(catalog)).toBeUndefined();
  });

  test('without CRDs borrows those of the default release', () => {
    expect(lenderOfCrds(parseCatalog(JSON.stringify({ ...builtInCatalog(), version: 'v9.0.0' })))).toBe('v1.6.2');
  });

  test('with damaged CRDs is refused', () => {
    const damaged = { ...builtInCatalog(), packageCrds: { ...packageCrds, kinds: { 'a/B': {} } } };
    expect(() => parseCatalog(JSON.stringify(damaged))).toThrow("the catalog's CRDs are damaged");
  });
});
