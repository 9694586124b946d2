import { derivedReport, factsReport, formatReport, TO_DO } from '../scripts/release/report';
import { BUILT_IN_VERSIONS, builtInCatalog, builtInEffects } from '../src/catalog/built-in';
import { crdKinds } from '../src/catalog/crds';
import { chartForHelm } from '../src/catalog/kept-charts';
import { CatalogData } from '../src/catalog/types';
import { overlay } from '../src/core/merge';

const current = builtInCatalog('v1.6.2');
const changed = (change: object) => overlay(current, change) as unknown as CatalogData;

test.each(BUILT_IN_VERSIONS)('%s has nothing to report against itself', (version) => {
  expect(formatReport(factsReport(builtInCatalog(version), builtInCatalog(version)))).toBe('');
});

test('the report on v1.6.2 names what it brought', () => {
  const [before, after] = ['v1.5.4', 'v1.6.2'].map((version) => builtInCatalog(version));
  expect(factsReport(before, after)).toMatchObject({
    Kinds: expect.arrayContaining(['+ KubernetesNodes']),
    Packages: expect.arrayContaining(['+ cozystack.kubernetes-nodes-application']),
    'Platform values': expect.arrayContaining(['~ migrations.targetVersion: 46 to 54']),
  });
  const derived = (catalog: CatalogData) => ({
    effects: builtInEffects(catalog.version) ?? {},
    crdKinds: crdKinds(catalog),
  });
  expect(derivedReport(derived(before), derived(after), {})).toMatchObject({
    'Destructive changes of values': expect.arrayContaining([expect.stringMatching(/^\+ KubernetesNodes\./)]),
    'Kinds that packages install': expect.arrayContaining(['+ sdn.cozystack.io/SecurityGroup']),
  });
});

test('what needs a change by hand is listed as to do', () => {
  const { Redis, Qdrant: _gone, ...others } = current.kinds;
  const { authEnabled: _retired, ...properties } = Redis.schema.properties ?? {};
  const kinds = {
    ...others,
    Redis: { ...Redis, schema: { ...Redis.schema, properties }, unverified: { outputs: [] } },
    Wiki: { ...Redis, kind: 'Wiki' },
  };
  expect(factsReport(current, { ...changed({ installer: { templatesDigest: 'other' } }), kinds })[TO_DO]).toEqual([
    expect.stringContaining('Mirror packages/core/installer'),
    expect.stringContaining('Describe the kind Wiki'),
    expect.stringContaining('Give Qdrant a replacement'),
    expect.stringContaining('advice on Redis.authEnabled'),
    expect.stringMatching(/changed charts: Redis\.$/),
  ]);
});

test('a changed default shows both values', () => {
  const after = changed({ kinds: { Redis: { schema: { properties: { replicas: { default: 5 } } } } } });
  expect(factsReport(current, after)['Keys of kinds']).toEqual(['~ Redis.replicas: default 2 to 5']);
});

test('a catalog that was imported before its release became built in keeps its chart for Helm', () => {
  const platform = { ...current.platform, chart: { 'Chart.yaml': '' } };
  expect(chartForHelm(platform)).toBeUndefined();
  expect(chartForHelm({ ...platform, bundles: undefined })?.size).toBe(1);
});
