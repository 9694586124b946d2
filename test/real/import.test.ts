import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import {
  ChartRepository,
  packagedChart,
  pushCharts,
  startChartRepository,
  useEmptyHome,
} from './support/chart-repository';
import { output, SHARED } from './support/programs';
import { Registry, startRegistry } from './support/registry';
import { BUILT_IN_VERSIONS, builtInCatalog } from '../../src/catalog/built-in';
import { readCatalogFile } from '../../src/catalog/catalog-file';
import { mapValues } from '../../src/core/json';
import { compileErrors } from '../support/compiler';
import { CLI, cozy8s } from '../support/cli';
import { readTree, tempFolder } from '../support/files';

const withoutProse = (value: unknown) =>
  JSON.parse(
    JSON.stringify(value, (key, inner) => (key === 'description' && typeof inner === 'string' ? undefined : inner)),
  );

test.each(BUILT_IN_VERSIONS.map((version) => builtInCatalog(version)))(
  "upstream's files of $version give the built-in kinds, with their descriptions",
  async (builtIn) => {
    const folder = tempFolder();
    const { exitCode } = await cozy8s('import', path.join(SHARED, 'cozystack', builtIn.version), '-o', folder);
    expect(exitCode).toBe(0);
    const { kinds, sources } = readCatalogFile(path.join(folder, 'catalog.json'));
    // The folder holds no charts, so the import cannot tell that they are the built-in ones.
    const facts = mapValues(kinds, ({ unverified: _unverified, ...rest }) => rest);
    expect([withoutProse(facts), sources]).toEqual([builtIn.kinds, builtIn.sources]);
    const { description } = kinds.Postgres.schema.properties?.replicas ?? {};
    expect(readFileSync(path.join(folder, 'index.ts'), 'utf8')).toContain(` * ${description}\n`);
    expect(compileErrors(path.join(folder, 'index.ts'))).toEqual([]);
  },
);

describe('a chart', () => {
  let repository: ChartRepository;
  let registry: Registry;

  beforeAll(async () => {
    useEmptyHome();
    [repository, registry] = await Promise.all([startChartRepository(), startRegistry()]);
    const archives = await Promise.all(['1.2.0+b.1', '2.0.0'].map((version) => packagedChart('meter', version)));
    await Promise.all([repository.publish(...archives), pushCharts(`oci://${registry.host}/charts`, ...archives)]);
  });
  afterAll(() => Promise.all([repository.stop(), registry.stop()]));

  const withHosts = (text: string) => text.replace('REPOSITORY', repository.url).replace('REGISTRY', registry.host);

  test.each([
    ['meter --repo REPOSITORY --chart-version 1.x --name billing', 'billing/billing.ts', 'REPOSITORY', '1.2.0+b.1'],
    ['oci://REGISTRY/charts/meter', 'meter/meter.ts', 'oci://REGISTRY/charts', '2.0.0'],
    ['oci://REGISTRY/charts/meter/ --chart-version 1.x', 'meter/meter.ts', 'oci://REGISTRY/charts', '1.2.0+b.1'],
    ['oci://REGISTRY/charts/meter:1.2.0_b.1', 'meter/meter.ts', 'oci://REGISTRY/charts', '1.2.0+b.1'],
  ])('is imported and pinned by import %s', async (args, file, url, version) => {
    const cwd = tempFolder();
    await output(process.execPath, [CLI, 'import', ...withHosts(args).split(' ')], { cwd });
    const text = readTree(path.join(cwd, 'imports'))[file];
    expect(text).toContain(`("${withHosts(url)}", "meter", {\n      version: "${version}",\n      digest: "sha256:`);
    expect(text).toContain('readonly greeting?: string;');
  });

  test.each([
    ['oci://REGISTRY/charts/other', 'chart-unavailable'],
    ['oci://REGISTRY/charts/meter:2.0.0 --chart-version 1.x', 'has a tag'],
  ])('is refused by import %s', async (args, problem) => {
    const folder = tempFolder();
    const result = await cozy8s('import', ...withHosts(args).split(' '), '-o', folder);
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(problem) });
    expect(readTree(folder)).toEqual({});
  });
});
