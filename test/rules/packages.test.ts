import { findingsIn } from '../support/cli';
import { packageSource, pkg, platformPackage as platform } from '../support/objects';
import { expectFinding, RuleCase } from '../support/rule-cases';

const component = (name: string, install: object = {}, rest: object = {}) => ({
  name,
  path: `x/${name}`,
  install: { namespace: 'acme', ...install },
  ...rest,
});
const withComponents = (...components: object[]) => packageSource('acme.a', { components });
const needing = (name: string, ...dependsOn: string[]) => [packageSource(name, { dependsOn }), pkg(name)];
const withSourceRef = (sourceRef?: object) => ({
  ...packageSource('acme.a'),
  spec: { ...packageSource('acme.a').spec, sourceRef },
});
const flux = (kind: string, name: string, spec: object, namespace = 'acme') => ({
  apiVersion: kind === 'HelmRelease' ? 'helm.toolkit.fluxcd.io/v2' : 'source.toolkit.fluxcd.io/v1',
  kind,
  metadata: { name, namespace },
  spec: { interval: '5m', ...spec },
});
const release = (name: string, spec: object = {}) =>
  flux('HelmRelease', name, { chartRef: { kind: 'OCIRepository', name: 'c' }, ...spec });
const git = (namespace: string) => flux('GitRepository', 'acme', { url: 'https://git.example/a.git' }, namespace);

const CASES: RuleCase[] = [
  [
    'a dependency that is not installed',
    [platform(), ...needing('acme.a', 'cozystack.hami')],
    'missing-dependency',
    'acme.a -> cozystack.hami',
  ],
  [
    'a misspelt dependency',
    [platform(), ...needing('acme.a', 'cozystack.metalb')],
    'missing-dependency',
    'Did you mean cozystack.metallb?',
  ],
  [
    'the whole chain that waits',
    [packageSource('acme.c'), ...needing('acme.a', 'acme.b'), ...needing('acme.b', 'acme.c')],
    'missing-dependency',
    'acme.a -> acme.b -> acme.c',
  ],
  ['a package that needs itself', needing('acme.a', 'acme.a'), 'dependency-cycle', 'acme.a -> acme.a'],
  [
    'components that need each other',
    [withComponents(component('x', { dependsOn: ['z'] }), component('z', { dependsOn: ['x'] }))],
    'dependency-cycle',
    'x -> z -> x',
  ],
  [
    'releases that need each other',
    [release('a', { dependsOn: [{ name: 'b' }] }), release('b', { dependsOn: [{ name: 'a' }] })],
    'dependency-cycle',
    'acme/b',
  ],
  [
    'an unknown sibling',
    [withComponents(component('web', { dependsOn: ['bd'] }), component('db'))],
    'unknown-component',
    'Did you mean db?',
  ],
  [
    "an unknown component of upstream's",
    [platform(), pkg('cozystack.metallb', { components: { metalb: {} } })],
    'unknown-component',
    'Did you mean metallb?',
  ],
  [
    "another package's component",
    [platform(), pkg('cozystack.metallb', { components: { kubeovn: {} } })],
    'unknown-component',
    'cozystack.networking',
  ],
  [
    'values for a chart with no release',
    [pkg('cozystack.redis-application', { components: { redis: { values: { a: 1 } } } })],
    'component-not-installed',
    'redis',
  ],
  [
    'values that are no map',
    [pkg('cozystack.metallb', { components: { metallb: { values: [1] } } })],
    'invalid-value',
    'a list',
  ],
  [
    'a misspelt field',
    [platform(), pkg('cozystack.metallb', { component: {} })],
    'unknown-key',
    'Did you mean components?',
  ],
  [
    'a misspelt package without a platform',
    [pkg('cozystack.metalb')],
    'unknown-package',
    'Did you mean cozystack.metallb?',
  ],
  ['a package that needs its variant named', [pkg('cozystack.networking')], 'unknown-variant', 'kubeovn-cilium'],
  [
    'a misspelt ignored dependency',
    [pkg('cozystack.hami', { ignoreDependencies: ['cozystack.gpu-operatr'] })],
    'unknown-package',
    'cozystack.gpu-operator',
  ],
  ['a path that ends in a slash', [withComponents(component('x', {}, { path: 'x/' }))], 'invalid-component', '"x/"'],
  [
    'values files that drop the defaults',
    [withComponents(component('x', {}, { valuesFiles: ['prod.yaml'] }))],
    'values-file-replaces-defaults',
    'prod.yaml',
  ],
  ['a component in upper case', [withComponents(component('Web'))], 'invalid-name', 'acme-a-default-Web'],
  ['a component twice', [withComponents(component('x'), component('x'))], 'artifact-collision', 'acme-a-default-x'],
  [
    'a source name with a dot',
    [withSourceRef({ kind: 'GitRepository', name: 'a.b', namespace: 'c' })],
    'invalid-name',
    'a.b',
  ],
  ['no source', [withSourceRef()], 'missing-value', 'sourceRef'],
  [
    'the wrong kind of source',
    [git('c'), withSourceRef({ kind: 'OCIRepository', name: 'acme', namespace: 'c' })],
    'invalid-value',
    'is a GitRepository',
  ],
  ['a release that a package writes too', [...needing('acme.a'), release('a')], 'release-collision', 'acme/a'],
  ['a release with no chart', [flux('HelmRelease', 'a', {})], 'missing-value', 'neither chart nor chartRef'],
  ['a misspelt Flux field', [release('a', { instal: {} })], 'unknown-key', 'Did you mean install?'],
  [
    'a retired Flux API',
    [{ ...release('a'), apiVersion: 'helm.toolkit.fluxcd.io/v2beta1' }],
    'unknown-kind',
    'Use helm.toolkit.fluxcd.io/v2.',
  ],
  [
    'a source in a namespace that comes later',
    [git('acme'), ...needing('acme.a')],
    'stage-deadlock',
    'Declare the Namespace acme',
  ],
];

test.each(CASES.map((each) => [each[0], each] as const))('finds %s', (_, each) => expectFinding(...each));

test('a dependency that the input does not mention is taken on trust without a platform', async () => {
  expect(await findingsIn(needing('acme.a', 'cozystack.cert-manager', 'other.thing'))).toEqual([]);
});

test('a chain of 10,000 packages overflows nothing, and its cycle is shown in short', async () => {
  const count = 10_000;
  const chain = Array.from({ length: count }, (_, n) => needing(`acme.p${n}`, `acme.p${(n + 1) % count}`));
  expect(await findingsIn(chain.flat())).toMatchObject([
    { code: 'dependency-cycle', message: expect.stringContaining('(9989 more)') },
  ]);
});

test.each([
  { variants: 'x' },
  { variants: [null] },
  { variants: [{ name: 'a', components: [{ name: 1 }] }] },
  'text',
  [1],
])('a PackageSource with the spec %j gets a finding, and does not end the run', async (spec) => {
  const findings = await findingsIn([{ ...packageSource('acme.a'), spec }, pkg('acme.a'), pkg('cozystack.metalb')]);
  expect(findings.map((each) => each.code)).toEqual(expect.arrayContaining(['invalid-value', 'unknown-package']));
});
