import { builtInCatalog } from '../../src/catalog/built-in';
import { sortedBy } from '../../src/core/collections';
import { idOf } from '../../src/core/manifest';
import { overlay } from '../../src/core/merge';
import { liveSide } from '../../src/model/live';
import { withApiDefaults } from '../../src/cozystack/server-defaults';
import { inputFile, printed } from '../support/cli';
import { settled } from '../support/live-cluster';
import { application, find, namesOf, pkg, platformPackage, tenant } from '../support/objects';

const catalog = builtInCatalog();
const synthesized = (objects: object[], ...flags: string[]) =>
  printed('synth', '--stdout', '-f', inputFile(...objects), ...flags);
const sideOf = (dump: any[], declared: any[]) => liveSide(dump, { declared, catalog });

const input = [
  platformPackage(),
  pkg('cozystack.velero', { components: { velero: { values: { debug: true } } } }),
  tenant('root', {}),
  tenant('acme'),
  application('Redis', 'cache', { replicas: 2 }),
];

test.each([
  ['managed mode', ['--mode', 'managed']],
  ['expanded mode', []],
  ["objects of Cozystack's API", ['--mode', 'managed', '--application-form', 'api-object']],
])('a cluster equals the output that it was made from, in %s', async (_, flags) => {
  const output = await synthesized(input, ...flags);
  const { objects, uncompared } = sideOf(settled(output), output);
  expect(objects).toEqual(sortedBy(output, idOf));
  // What is not compared is equal as a matter of course.
  expect(uncompared.filter(({ kind }) => /^(?:Package|Deployment|HelmRelease|Tenant|Redis)$/.test(kind))).toEqual([]);
});

test('a changed value, a new application and a deleted one all show', async () => {
  const output = await synthesized(input, '--mode', 'managed');
  const later = [...input.slice(0, 3), tenant('acme', { etcd: true }), application('Redis', 'other')];
  const { objects } = sideOf(settled(await synthesized(later, '--mode', 'managed')), output);
  expect(find(objects, 'HelmRelease', 'tenant-acme').spec.values).toEqual({ etcd: true });
  expect(namesOf(objects, 'HelmRelease')).toEqual(['redis-other', 'tenant-acme', 'tenant-root']);
});

test("through Cozystack's API a chosen default is no change, and hides no other", async () => {
  const output = await synthesized([application('Redis', 'cache', { replicas: 2 })]);
  const read = (values: object) => application('Redis', 'cache', withApiDefaults(values, catalog.kinds.Redis.schema));
  expect(sideOf([read({})], output).objects).toEqual(output);
  expect(sideOf([read({ size: '9Gi' })], output).objects).toEqual([
    overlay(output[0], { spec: { values: { replicas: 2, size: '9Gi' } } }),
  ]);
});

test('what the dump cannot tell of is said to be uncompared, and is not taken for missing', async () => {
  const output = await synthesized(input, '--mode', 'managed');
  const packages = settled(output).filter((object) => object.kind === 'Package');
  const { objects, uncompared } = sideOf(packages, output);
  expect(objects).toEqual(sortedBy(output, idOf));
  expect(namesOf(uncompared, 'HelmRelease')).toContain('redis-cache');
  expect(namesOf(uncompared, 'Package')).toEqual([]);
});

test('the side is of the release that the operator runs', async () => {
  const old = settled(await synthesized([platformPackage()], '--mode', 'managed', '--cozystack', 'v1.5.4'));
  expect(sideOf(old, await synthesized([platformPackage()], '--mode', 'managed')).catalog.version).toBe('v1.5.4');
});
