import Ajv, { ValidateFunction } from 'ajv';
import { createApp } from '../../examples/platform/app';
import { PlatformMode, PlatformVariant } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { defaultsOf } from '../../src/core/schema';
import { cozy8s, findingsIn } from '../support/cli';
import { synthesized } from '../support/constructs';
import { fleetFile } from '../support/fleet';
import { application, packageSource, pkg, platformPackage, tenant } from '../support/objects';

async function validator(version: string): Promise<(document: unknown) => unknown[]> {
  const schema = JSON.parse((await cozy8s('schema', '--cozystack', version)).stdout);
  const validate: ValidateFunction = new Ajv({ strictTypes: false, code: { optimize: false } }).compile(schema);
  return (document) => (validate(document) ? [] : (validate.errors as unknown[]));
}

const flux = (apiVersion: string, kind: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name: 'a', namespace: 'a' },
  spec,
});
const git = (spec: object) => flux('source.toolkit.fluxcd.io/v1', 'GitRepository', spec);
const release = (spec: object) => flux('helm.toolkit.fluxcd.io/v2', 'HelmRelease', spec);

let faultsOf: (document: unknown) => unknown[];
beforeAll(async () => (faultsOf = await validator('v1.6.2')));

test.each(['v1.6.2', 'v1.5.4'])(
  'every kind of %s is taken bare and with its defaults, and not with a stray key',
  async (version) => {
    const faults = version === 'v1.6.2' ? faultsOf : await validator(version);
    const { kinds, platform } = builtInCatalog(version);
    expect(faults(platformPackage(platform.defaults))).toEqual([]);
    for (const { kind, schema } of Object.values(kinds)) {
      expect([kind, ...faults(application(kind, 'a', defaultsOf(schema)))]).toEqual([kind]);
      expect([kind, ...faults(application(kind, 'a'))]).toEqual([kind]);
      expect([kind, faults(application(kind, 'a', { stray: 1 })).length > 0]).toEqual([kind, !schema.entries]);
    }
  },
);

test.each([PlatformMode.EXPANDED, PlatformMode.MANAGED])("the example's objects are taken in %s mode", (mode) => {
  const warn = jest.spyOn(console, 'warn').mockImplementation();
  expect(synthesized(createApp({ variant: PlatformVariant.ISP_FULL, mode })).flatMap(faultsOf)).toEqual([]);
  warn.mockRestore();
});

test.each([
  ['an empty document', null],
  ['a kind that it does not know', flux('example.com/v1', 'Package', { any: 1 })],
  ['a package of your own', pkg('acme.a', { variant: 'big', components: { a: { values: { b: null } } } })],
  ['a null that the API server drops', pkg('cozystack.metallb', { components: null })],
  ['a null that removes a default', application('Postgres', 'a', { storageClass: null, size: 5 })],
  ['part of a map that has defaults', application('Postgres', 'a', { backup: { retentionPolicy: '7d' } })],
  ['a release with values alone', release({ values: { a: 1 } })],
])('%s is taken', (_, document) => {
  expect(faultsOf(document)).toEqual([]);
});

test.each([
  ['a misspelt platform value', platformPackage({ publishing: { hots: 'a' } })],
  ['an unknown platform variant', platformPackage({}, 'isp-ful')],
  ['an unknown package in a list', platformPackage({ bundles: { enabledPackages: ['nfs'] } })],
  ["another package's variant", pkg('cozystack.metallb', { variant: 'oidc' })],
  ['an unknown component', pkg('cozystack.metallb', { components: { cilium: {} } })],
  ['a component without a path', packageSource('acme.a', { components: [{ name: 'a' }] })],
  ['a source without a URL', git({ interval: '1m' })],
  ['a bad duration', git({ interval: 'often', url: 'https://example.com/a.git' })],
  ['a release without an interval', release({ releaseName: 'a' })],
  ['a bad quantity', application('Postgres', 'a', { size: '10 GB' })],
  ['text for a number', application('Postgres', 'a', { replicas: '3' })],
  ['a user with nothing after it', application('Postgres', 'a', { users: { app: null } })],
  ['a setting beside spec', { ...tenant('a'), ingress: true }],
  ['a bad item of a list', { apiVersion: 'v1', kind: 'List', items: [tenant('a', { ingress: 'maybe' })] }],
])('%s is refused, and check objects too', async (_, document) => {
  expect(faultsOf(document)).not.toEqual([]);
  expect(await findingsIn([document])).not.toEqual([]);
});

test.each([
  [true, { clusters: { a: null, b: { mode: 'managed' } } }],
  [true, { repositories: { r: { oci: 'oci://example.com/c' } }, installerValues: {} }],
  [true, { variant: 'isp-full', platformValues: { publishing: { host: 'a.example' } } }],
  [false, { git: { ulr: 'a' } }],
  [false, { clusters: { a: { mode: 'manged' } } }],
  [false, { clusters: { a: { variant: 'isp-full', platformValues: { publishing: { hots: 'a' } } } } }],
  [false, { inputs: [tenant('a', { ingress: 'maybe' })] }],
])('the schema and check agree on a fleet (sound: %s) with %j', async (isSound, more) => {
  const settings = { inputs: [platformPackage()], clusters: { a: {} }, ...more };
  expect(faultsOf({ apiVersion: 'cozy8s/v1', kind: 'Fleet', ...settings }).length === 0).toBe(isSound);
  expect((await cozy8s('check', '-f', fleetFile(settings))).exitCode).toBe(isSound ? 0 : 1);
});
