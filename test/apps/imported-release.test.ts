import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { teamTenant } from './samples';
import { PlatformMode } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { overlay } from '../../src/core/merge';
import { fingerprintOf } from '../../src/probe/chart-fingerprint';
import { cozy8s, findingsIn } from '../support/cli';
import { compileErrors } from '../support/compiler';
import { codesIn, stagedChart, synthesized } from '../support/constructs';
import { readTree, tempFile, tempFolder, writeFiles } from '../support/files';
import { imported, nextRelease } from '../support/next-release';
import { application, find, tenant } from '../support/objects';

let release: Awaited<ReturnType<typeof imported>>;
beforeAll(async () => {
  release = await imported(nextRelease(), '--release-version', 'v1.7.0', '--no-effects');
});

describe('the platform of an imported release', () => {
  test("has props for that release's values, with the chart's comments", () => {
    expect(release.text).toMatch(/Whether requests are traced\.\s+\* @default false/);
    expect(release.text).toMatch(/How many operators may run at once\.\s+\* @default 1/);
    const main = `import { PlatformMode, PlatformVariant } from 'cdk8s-cozystack';
      import { Platform } from '.';
      declare const chart: import('cdk8s').Chart;
      new Platform(chart, 'A', { variant: PlatformVariant.ISP_FULL, mode: PlatformMode.MANAGED, tracing: { enabled: true } });
      new Platform(chart, 'B', { variant: 'isp-full', installer: { surge: 2 }, rootTenant: { etcd: true } });
      new Platform(chart, 'C', { variant: 'isp-full', tracing: { enable: true } });
      new Platform(chart, 'D', { variant: 'isp-hosted' });`;
    writeFiles(release.folder, { 'main.ts': main });
    expect(compileErrors(path.join(release.folder, 'main.ts')).map(({ line }) => line)).toEqual([6, 7]);
  });

  test("uses the imported catalog, and passes its props on in the chart's spelling", () => {
    const { chart } = stagedChart();
    const values = {
      publishing: { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' },
      networking: { kubeovn: { MASTER_NODES: '192.0.2.1' } },
      tracing: { enabled: true },
    };
    const props = { variant: 'isp-full', mode: PlatformMode.MANAGED, installer: { surge: 2 }, ...values };
    expect(new release.module.Platform(chart, 'Cozystack', props).catalog.version).toBe('v1.7.0');
    const { spec } = find(synthesized(chart), 'Package', 'cozystack.cozystack-platform');
    expect(spec.components.platform.values).toMatchObject(values);
  });
});

test('a prop that the chart deprecates is marked', () => {
  expect(release.text).toMatch(/@deprecated[^/]+\/\s+readonly "page-size"/);
});

describe('a built-in kind with another chart', () => {
  test('is reported by the import, which names the outputs that it could not confirm', () => {
    expect(release.stderr).toMatch(/\[unverified-rules\] the checks of Redis, VMInstance that/);
    expect(release.stderr).toMatch(/\[unverified-output\].*Redis\.host/);
  });

  test('warns once a program reads an unverified output', () => {
    const { chart } = stagedChart();
    const cache = new release.module.Redis(teamTenant(undefined, chart), 'Cache', { name: 'cache', tier: 'cold' });
    expect(codesIn(chart)).toEqual([]);
    expect(cache.host).toBe('rfrm-redis-cache.tenant-shop.svc');
    expect(codesIn(chart)).toEqual(['unverified-output']);
  });

  test('keeps its checks, which say that they are unverified', async () => {
    const objects = [application('Redis', 'c'.repeat(46), { external: true })];
    const [finding] = await findingsIn(objects, '--cozystack', release.catalog);
    expect(finding).toMatchObject({ code: 'invalid-name', next: expect.stringContaining('unverified') });
    expect(await findingsIn(objects)).toMatchObject([{ next: expect.not.stringContaining('unverified') }]);
  });

  test('is refused where the mark is damaged', async () => {
    const stored = JSON.parse(readFileSync(release.catalog, 'utf8'));
    stored.kinds.Redis.unverified = true;
    const catalog = tempFile(JSON.stringify(stored), 'catalog.json');
    expect((await cozy8s('schema', '--cozystack', catalog)).stderr).toContain('Redis is damaged');
  });
});

test("a new module of a tenant has one writer: the tenant's chart, or an application", async () => {
  const { Tenant, Etcd } = builtInCatalog().kinds;
  const kinds = {
    Tenant: overlay(Tenant, { schema: { properties: { computeplane: { type: 'boolean' } } } }),
    ComputePlane: { ...Etcd, kind: 'ComputePlane' },
  };
  const catalog = tempFile(JSON.stringify({ formatVersion: 1, extends: 'v1.6.2', kinds }), 'catalog.json');
  const findings = (computeplane: boolean) =>
    findingsIn([tenant('acme', { computeplane }), application('ComputePlane', 'computeplane')], '--cozystack', catalog);
  expect(await findings(false)).toEqual([]);
  expect(await findings(true)).toMatchObject([{ code: 'release-collision', next: expect.stringContaining('Remove') }]);
});

describe("a chart's fingerprint", () => {
  const { Redis } = builtInCatalog().kinds;
  const nestedRelease = (name: string) => `chartRef:\n  kind: ExternalArtifact\n  name: ${name}\n`;
  const CHART = {
    'templates/all.yaml': `${nestedRelease('host')}---\nkubeConfig: {}\n${nestedRelease('guest')}`,
    'charts/cozy-lib/templates/_lib.tpl': 'a',
    'files/versions.yaml': 'a',
  };
  const filesOf = (files: object) => new Map(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)]));
  const fingerprint = (files: object = {}, nested: Record<string, string> = {}, kind = Redis) =>
    fingerprintOf(kind, filesOf({ ...CHART, ...files }), (name) => filesOf({ 'values.yaml': nested[name] ?? '' }));

  test.each([
    ['a template', () => fingerprint({ 'templates/tests/more.yaml': '' })],
    ['its library', () => fingerprint({ 'charts/cozy-lib/templates/_lib.tpl': 'b' })],
    ['a file that a template may read', () => fingerprint({ 'files/versions.yaml': 'b' })],
    ['a chart that it installs on the host', () => fingerprint({}, { host: 'b' })],
    ['its schema', () => fingerprint({}, {}, { ...Redis, schema: {} })],
  ])('changes with %s', (_, changed) => expect(changed()).not.toBe(fingerprint()));

  test.each([
    ['prose, tests and pictures', () => fingerprint({ 'README.md': 'b', 'tests/a.yaml': 'b', 'icon.png': 'b' })],
    ['a pinned image', () => fingerprint({ 'images/redis.tag': 'b' })],
    ['line ends', () => fingerprint({ 'templates/all.yaml': CHART['templates/all.yaml'].replaceAll('\n', '\r\n') })],
    ['a chart for a guest cluster', () => fingerprint({}, { guest: 'b' })],
    ['descriptions', () => fingerprint({}, {}, { ...Redis, schema: { ...Redis.schema, description: 'b' } })],
  ])('does not change with %s', (_, same) => expect(same()).toBe(fingerprint()));
});

test('--language python writes a package in place of index.ts, with the same catalog', async () => {
  const folder = tempFolder();
  await cozy8s('import', nextRelease(), '-o', folder, '--release-version=v1.7.0', '--no-effects', '--language=python');
  const files = readTree(folder);
  expect(Object.keys(files).sort()).toEqual(['.cozy8s.json', '__init__.py', 'catalog.json']);
  expect(files['catalog.json']).toBe(readFileSync(release.catalog, 'utf8'));
});
