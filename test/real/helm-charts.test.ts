import { readFileSync, writeFileSync } from 'node:fs';
import {
  ChartRepository,
  packagedChart,
  pushCharts,
  startChartRepository,
  useEmptyHome,
} from './support/chart-repository';
import { output } from './support/programs';
import { Registry, startRegistry } from './support/registry';
import { importChart } from '../../src/render/components/import-chart';
import { ChartClient, pullChart } from '../../src/tools/helm-charts';
import { digestOf } from '../../src/tools/oci';

const VERSIONS = ['1.0.0', '1.2.0+build.1', '2.0.0', '3.0.0-rc.1'];
let archives: string[];
let repository: ChartRepository;
let registry: Registry;

beforeAll(async () => {
  useEmptyHome();
  [repository, registry] = await Promise.all([startChartRepository(), startRegistry()]);
  archives = await Promise.all(VERSIONS.map((version) => packagedChart('web', version)));
  await repository.publish(...archives);
  await pushCharts(`oci://${registry.host}/charts`, ...archives);
});
beforeEach(useEmptyHome);
afterAll(() => Promise.all([repository.stop(), registry.stop()]));

describe.each([
  ['a Helm repository', () => ({ repository: `${repository.url}/`, name: 'web' })],
  ['an OCI registry', () => ({ repository: `oci://${registry.host}/charts`, name: 'web' })],
])('%s', (_kind, chart) => {
  it('lists the versions of a chart', async () => {
    expect((await new ChartClient().versions(chart())).sort()).toEqual(VERSIONS);
  });

  it('resolves a range as Helm does, and latest to no prerelease', () => {
    const client = new ChartClient();
    expect(client.pull({ ...chart(), version: '>=1.0, <2.0' })).toMatchObject({
      version: '1.2.0+build.1',
      digest: digestOf(readFileSync(archives[1])),
    });
    expect(client.pull({ ...chart(), version: 'latest' }).version).toBe('2.0.0');
  });

  it('refuses the digest of another version, even one that is cached', () => {
    const { digest } = pullChart({ ...chart(), version: '1.0.0' });
    expect(() => pullChart({ ...chart(), version: '2.0.0', digest })).toThrow('[chart-digest-mismatch]');
  });

  it('pulls again what was damaged in the cache', () => {
    writeFileSync(pullChart({ ...chart(), version: '1.0.0' }).file, 'damaged');
    expect(readFileSync(pullChart({ ...chart(), version: '1.0.0' }).file)).toEqual(readFileSync(archives[0]));
  });

  it('is imported at the version and the digest that a range resolves to', () => {
    const { repository: repo, name } = chart();
    const [source] = importChart(name, { repo, version: '~1.0' }).values();
    expect(source).toContain(`version: "1.0.0",\n      digest: "${digestOf(readFileSync(archives[0]))}"`);
    expect(source).toContain('readonly greeting?: string;');
  });

  it('names a version that is not there', () => {
    expect(() => pullChart({ ...chart(), version: '9.9.9' })).toThrow(/chart-unavailable.*web 9\.9\.9/);
  });
});

it("takes the digest of a registry's manifest as a pin too", () => {
  const request = { repository: `oci://${registry.host}/charts`, name: 'web', version: '1.0.0' };
  const pulled = pullChart(request);
  expect(pulled.manifestDigest).toMatch(/^sha256:/);
  useEmptyHome();
  expect(pullChart({ ...request, digest: pulled.manifestDigest }).digest).toBe(pulled.digest);
});

it('uses the login of a repository that was added to Helm, and the cache once that has gone', async () => {
  const guarded = await startChartRepository('reader:sesame');
  const request = { repository: guarded.url, name: 'web', version: '1.0.0' };
  try {
    await guarded.publish(archives[0]);
    expect(() => pullChart(request)).toThrow(/401.*\n.*helm repo add/);
    await output('helm', ['repo', 'add', 'guarded', guarded.url, '--username=reader', '--password-stdin'], {
      input: 'sesame',
    });
    expect(pullChart(request).version).toBe('1.0.0');
  } finally {
    await guarded.stop();
  }
  expect(pullChart(request).version).toBe('1.0.0');
  expect(() => pullChart({ ...request, version: '^1' })).toThrow('connection refused');
});
