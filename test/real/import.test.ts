import { createServer } from 'node:http';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { AddressInfo } from 'node:net';
import * as path from 'node:path';
import { output, SHARED } from './support/programs';
import { BUILT_IN_CATALOGS } from '../../src/catalog/built-in';
import { readCatalogFile } from '../../src/catalog/catalog-file';
import { compileErrors } from '../apps/compiler';
import { CLI, cozy8s } from '../support/cli';
import { readTree, tempFolder } from '../support/files';

const withoutProse = (value: unknown) =>
  JSON.parse(
    JSON.stringify(value, (key, inner) => (key === 'description' && typeof inner === 'string' ? undefined : inner)),
  );

test.each(BUILT_IN_CATALOGS)(
  "upstream's files of $version give the built-in kinds, with their descriptions",
  async (builtIn) => {
    const folder = tempFolder();
    const { exitCode } = await cozy8s('import', path.join(SHARED, 'cozystack', builtIn.version), '-o', folder);
    expect(exitCode).toBe(0);
    const { kinds, sources } = readCatalogFile(path.join(folder, 'catalog.json'));
    expect([withoutProse(kinds), sources]).toEqual([builtIn.kinds, builtIn.sources]);
    const { description } = kinds.Postgres.schema.properties?.replicas ?? {};
    expect(readFileSync(path.join(folder, 'index.ts'), 'utf8')).toContain(` * ${description}\n`);
    expect(compileErrors(path.join(folder, 'index.ts'))).toEqual([]);
  },
);

test('a chart is imported from a Helm repository', async () => {
  const cwd = tempFolder({
    'meter/Chart.yaml': 'apiVersion: v2\nname: meter\nversion: 1.2.0\n',
    'meter/values.yaml': 'rate: 1\n',
  });
  const env = { XDG_CACHE_HOME: path.join(cwd, 'cache'), XDG_CONFIG_HOME: path.join(cwd, 'config') };
  await output('helm', ['package', 'meter'], { cwd, env });
  await output('helm', ['repo', 'index', '.'], { cwd, env });
  const server = createServer((request, response) =>
    response.end(readFileSync(path.join(cwd, path.basename(String(request.url))))),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const repo = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    const flags = ['--repo', repo, '--chart-version', '1.x', '--name', 'billing'];
    await output(process.execPath, [CLI, 'import', 'meter', ...flags], { cwd, env });
  } finally {
    server.close();
  }
  expect(readTree(path.join(cwd, 'imports'))['billing/billing.ts']).toMatch(/class Billing [^]*version: "1.2.0"/);
});
