import { newestInRange } from '../src/core/version-range';
import { withDigestInVersion } from '../src/render/chart-version';
import { chartMetadata } from '../src/tools/chart-archive';
import { findingsIn } from './support/cli';

const flux = (group: string, kind: string, id: string, spec: object) => {
  const [namespace, name] = id.split('/');
  const apiVersion = `${group}.toolkit.fluxcd.io/${group === 'helm' ? 'v2' : 'v1'}`;
  return { apiVersion, kind, metadata: { name, namespace }, spec: { interval: '5m', ...spec } };
};
const sourceRef = { kind: 'HelmRepository', name: 'charts', namespace: 'sources' };
const release = (id: string, spec: object = {}) =>
  flux('helm', 'HelmRelease', id, { chart: { spec: { chart: 'proxy', sourceRef, ...spec } } });
const codesIn = async (...objects: object[]) => (await findingsIn(objects)).map(({ code }) => code);

describe('two releases whose namespace and name join to the same text', () => {
  const first = release('shop/db-proxy');

  test.each([
    ['collide where they ask for different charts', { version: '2.x' }, ['release-collision', 'release-collision']],
    ['earn a warning where they ask for the same', {}, ['shared-helm-chart', 'shared-helm-chart']],
    ['are fine with sources in different namespaces', { sourceRef: { ...sourceRef, namespace: undefined } }, []],
  ])('%s', async (_, spec, codes) => expect(await codesIn(first, release('shop-db/proxy', spec))).toEqual(codes));

  test('a declared HelmChart counts too', async () => {
    const spec = { chart: 'other', sourceRef: { kind: 'HelmRepository', name: 'charts' } };
    expect(await codesIn(first, flux('source', 'HelmChart', 'sources/shop-db-proxy', spec))).toContain(
      'release-collision',
    );
  });
});

test.each([
  ['HelmRelease', (id: string) => release(id)],
  [
    'Kustomization',
    (id: string) =>
      flux('kustomize', 'Kustomization', id, { prune: true, sourceRef: { kind: 'GitRepository', name: 'a' } }),
  ],
])('the name of a %s must fit a label', async (_, named) => {
  expect(await codesIn(named(`shop/${'a'.repeat(63)}`))).toEqual([]);
  expect(await codesIn(named(`shop/${'a'.repeat(64)}`))).toEqual(['invalid-name']);
});

test("the HelmReleases that an application's chart creates must fit a label too", async () => {
  const messages = async (length: number) => {
    const metadata = { name: 'a'.repeat(length), namespace: 'tenant-shop' };
    const findings = await findingsIn([
      { apiVersion: 'apps.cozystack.io/v1alpha1', kind: 'Kubernetes', metadata, spec: {} },
    ]);
    return findings
      .filter(({ code }) => code === 'nested-release-name')
      .map(({ message, next }) => `${message} ${next}`);
  };
  expect(await messages(27)).toEqual([]);
  expect(await messages(28)).toEqual([
    expect.stringMatching(/HelmRelease kubernetes-a+-prometheus-operator-crds.*at most 27 /),
  ]);
});

const oci = (ref: object) => flux('source', 'OCIRepository', 'shop/a', { url: 'oci://registry.example.com/a', ref });

test.each([
  ['a range with a comma and !=', release('shop/a', { version: '>=1.0.0, !=1.1.0' }), []],
  ['the word latest', release('shop/a', { version: 'latest' }), ['invalid-value']],
  ['a variable', release('shop/a', { version: '${VERSION}' }), []],
  [
    'any version of a chart from Git',
    release('shop/a', { version: 'x y', sourceRef: { kind: 'GitRepository', name: 'a' } }),
    [],
  ],
  ['conditions that nothing separates', oci({ semver: '>=1<2' }), ['invalid-value']],
  ['a range beside a digest', oci({ semver: '>=1<2', digest: `sha256:${'a'.repeat(64)}` }), []],
])('check judges %s as Flux does', async (_, object, codes) => expect(await codesIn(object)).toEqual(codes));

test.each([
  ['*', 'v1.10.0'],
  ['>=0.0.0-0', '2.0.0-rc.10'],
  ['>=1.0.0, !=1.10.0', '1.9.0'],
  ['>=3', undefined],
  ['<1', 'v0.02.03'],
])('of the tags that Flux takes for versions, the newest in %s is %s', (range, tag) => {
  const tags = ['latest', '1.9.0', 'v1.10.0', '2.0.0-rc.10', '2.0.0-rc.9', '3.1', 'v0.02.03', '3.0.0_build'];
  expect(newestInRange(tags, range)).toBe(tag);
});

describe("the digest in an OCI chart's version", () => {
  const revision = `sha256:${'ab'.repeat(32)}`;
  const versionOf = (text: string, tag?: string) =>
    chartMetadata(withDigestInVersion(new Map([['Chart.yaml', Buffer.from(text)]]), { revision, tag })).version;

  test.each([
    'name: a\nversion: v1.2.0+old # note\n',
    '{"name": "a", "version": "1.2"}',
    'name: a\nversion:\n  1.2.0\n',
  ])('replaces the build metadata in %j', (text) => expect(versionOf(text, '1.2.0_other')).toBe('1.2.0+abababababab'));

  test("is refused under a tag that is another version than the chart's", () => {
    expect(() => versionOf('version: 1.2.0', '1.3.0')).toThrow('Flux refuses the tag 1.3.0');
    expect(versionOf('version: 1.2.0', 'stable')).toBe('1.2.0+abababababab');
  });
});
