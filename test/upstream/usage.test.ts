/** Compares the formulas in the catalog with what upstream's charts render, on values that the importer never tried. */
import fc from 'fast-check';
import { catalog, CHECKOUT } from './support/checkout';
import { builtInCatalog, builtInEffects } from '../../src/catalog/built-in';
import { own } from '../../src/core/json';
import { coalesce } from '../../src/core/merge';
import { Schema } from '../../src/core/schema';
import { effectiveValues } from '../../src/cozystack/applications';
import { hardLimitsOf, LIMIT_RANGE } from '../../src/cozystack/quotas';
import { Surroundings } from '../../src/model/usage/amounts';
import { Footprint, footprintOf } from '../../src/model/usage/footprint';
import { workloadsFrom } from '../../src/model/usage/formulas';
import { workloadsOf } from '../../src/object-kinds/workloads';
import { amountOf } from '../../src/core/quantity';
import { ApplicationRenderer } from '../../src/probe/application-renderer';
import { chartsBelow } from '../../src/probe/charts';
import { helmVersion } from '../../src/tools/helm';

const DRAWS = Number(process.env.USAGE_DRAWS ?? 30);
const RATIOS = { cpu: 3, memory: 1.5, 'ephemeral-storage': 7 };
const CLUSTER = {
  'cpu-allocation-ratio': '3',
  'memory-allocation-ratio': '1.5',
  'ephemeral-storage-allocation-ratio': '7',
};
const kinds = Object.values(catalog.kinds);
const findChart = chartsBelow(CHECKOUT, catalog.sources, kinds);
const surroundings: Surroundings = {
  ratios: RATIOS,
  hasLimitRange: true,
  sizeOf: (name) => own(builtInCatalog(catalog.version).stock?.instanceSizes, name),
};

/** Values that fit a schema. Other texts than sizes and names keep their defaults, since charts expect formats there. */
function valuesFor(schema: Schema, key: string, isEntry = false): fc.Arbitrary<unknown> {
  const name = fc.constantFrom('red', 'green', 'blue');
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === 'boolean') return fc.boolean();
  if (schema.type === 'integer')
    return fc.integer({ min: Math.max(0, schema.minimum ?? 0), max: Math.max(6, schema.minimum ?? 0) });
  if (schema.items)
    return fc.uniqueArray(valuesFor(schema.items, key, true), { maxLength: 3, selector: (item: any) => item?.name });
  if (schema.properties) {
    const inner = Object.entries(schema.properties).filter(([each]) => !/^(?:kubelet|oidc|valuesOverride)$/.test(each));
    const requiredKeys = isEntry
      ? inner.map(([each]) => each).filter((each) => schema.required?.includes(each) || each === 'name')
      : [];
    const fields = Object.fromEntries(inner.map(([each, of]) => [each, valuesFor(of, each)]));
    return fc.record(fields, { requiredKeys }).map((map) => JSON.parse(JSON.stringify(map)));
  }
  if (schema.entries?.type)
    return fc.dictionary(name, valuesFor(schema.entries, key, true), { maxKeys: 3, noNullPrototype: true });
  if (schema.type === 'object') return fc.constant(undefined).map(() => ({}));
  if (/^(?:cpu|sockets)$/.test(key)) return fc.constantFrom('1', '3', '6');
  if (/^(?:memory|size|storage)$|Size$/.test(key)) return fc.constantFrom('1536Mi', '7Gi', '9G');
  if (key === 'instanceType') return fc.constantFrom('u1.large', 'cx1.medium', 'gn1.xlarge', 'o1.large');
  if (key === 'url') return fc.constant('https://example.org/disk.img');
  return schema.default === undefined || key === 'name' ? name : fc.constant(schema.default);
}

async function rendererOf(name: string): Promise<ApplicationRenderer> {
  const kind = catalog.kinds[name];
  const findNested = (chart: string) =>
    kinds.some(({ chartRef }) => chartRef.name === chart) ? undefined : findChart(chart);
  return new ApplicationRenderer(kind, findChart(kind.chartRef.name)!, findNested, await helmVersion());
}

function figuresOf({ use, maximum, temporary, bareContainers }: Footprint) {
  return {
    use,
    maximum,
    temporary,
    bare: [...new Set(bareContainers.map((each) => JSON.stringify(each)))].sort(),
  };
}

test.each(Object.keys(catalog.kinds))(
  'a %s takes what its rendered objects ask for',
  async (name) => {
    const [kind, renderer] = [catalog.kinds[name], await rendererOf(name)];
    const formulas = builtInEffects(catalog.version)?.[name].workloads;
    const draws = [{}, ...fc.sample(valuesFor(kind.schema, ''), { numRuns: DRAWS, seed: 17 })] as any[];
    const renders = await Promise.all(
      draws.map((values) => renderer.render(coalesce(renderer.defaults, values), CLUSTER)),
    );
    const compared = draws.flatMap((values, index) => {
      const { objects, error } = renders[index];
      if (error) return [];
      const rendered = objects
        .filter((each) => each.kind !== 'HelmRelease')
        .flatMap((each) => workloadsOf(each, objects));
      const predicted = workloadsFrom(formulas!, effectiveValues(values, kind), kind.schema, RATIOS);
      const [ours, theirs] = [predicted, rendered].map((workloads) => footprintOf(workloads, surroundings));
      expect({ values, ...figuresOf(ours) }).toEqual({ values, ...figuresOf(theirs) });
      // Saying too much is safe. Postgres has its backup container only with one of two kinds of credentials.
      expect(ours.unseen).toEqual(expect.arrayContaining([...theirs.unseen]));
      return [values];
    });
    expect(compared.length).toBeGreaterThan(DRAWS / 3);
  },
  300_000,
);

test("a tenant's limits and defaults are those of its rendered ResourceQuota and LimitRange", async () => {
  const renderer = await rendererOf('Tenant');
  const resourceQuotas = {
    cpu: 9,
    memory: '10Gi',
    storage: '1Ti',
    'ephemeral-storage': '70Gi',
    pods: 40,
    'services.loadbalancers': 2,
    'nvidia.com/gpu': 1,
  };
  const { objects } = await renderer.render(coalesce(renderer.defaults, { resourceQuotas }), CLUSTER);
  const specOf = (kind: string) => objects.find((each) => each.kind === kind)?.spec as any;
  const amounts = (map: object, prefix = '') =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [prefix + key, amountOf(value)]));

  const { 'limits.nvidia.com/gpu': _, ...enforced } = amounts(specOf('ResourceQuota').hard);
  const ours = hardLimitsOf({ values: { resourceQuotas } } as any, RATIOS);
  expect(Object.fromEntries(ours.map(({ resource, limit }) => [resource, limit]))).toEqual(enforced);
  const [range] = specOf('LimitRange').limits;
  expect(LIMIT_RANGE).toEqual({ ...amounts(range.default, 'limits.'), ...amounts(range.defaultRequest, 'requests.') });
});
