/** Imports a release from a registry, to which Flux has pushed it as Cozystack's build does. */
import * as path from 'node:path';
import { useEmptyHome } from './support/chart-repository';
import { output } from './support/programs';
import { Registry, startRegistry } from './support/registry';
import { builtInCatalog } from '../../src/catalog/built-in';
import { readCatalogFile } from '../../src/catalog/catalog-file';
import { diff } from '../review/support';
import { CLI, cozy8s, inputFile, printed } from '../support/cli';
import { readTree, tempFolder } from '../support/files';
import { imported, nextRelease } from '../support/next-release';
import { application, platformPackage } from '../support/objects';

let registry: Registry;
let release: Awaited<ReturnType<typeof imported>>;
let digest: string;
const checkout = nextRelease();
const urlOf = (name: string) => `oci://${registry.host}/${name}`;

async function push(name: string, folder: string): Promise<string> {
  const origin = ['--source=https://git.example.com/cozystack', '--revision=main', '--output=json'];
  return JSON.parse(await output('flux', ['push', 'artifact', urlOf(name), `--path=${folder}`, ...origin])).digest;
}

beforeAll(async () => {
  useEmptyHome();
  registry = await startRegistry();
  digest = await push('cozystack-packages:v1.7.0', path.join(checkout, 'packages'));
  await push('fork:latest', path.join(checkout, 'packages'));
  await push('other:v1.7.0', tempFolder({ 'a.yaml': 'a: 1\n' }));
  release = await imported(urlOf('cozystack-packages:v1.7.0'));
});
afterAll(() => registry.stop());

test("an artifact gives its checkout's kinds and packages, under the version of its tag", async () => {
  const { kinds, sources, platform } = readCatalogFile((await imported(checkout)).catalog);
  expect(readCatalogFile(release.catalog)).toMatchObject({ version: 'v1.7.0', kinds, sources, platform });
  expect(release.text).toContain('How many operators may run at once.');
});

test('the operator is pointed at the imported artifact, and not at the earlier one that its installer names', async () => {
  const flags = ['--cozystack', release.catalog, '--mode', 'managed'];
  const objects = await printed('synth', '--stdout', '-f', inputFile(platformPackage()), ...flags);
  expect(objects.find(({ kind }) => kind === 'Deployment').spec.template.spec.containers[0].args).toEqual(
    expect.arrayContaining([
      `--platform-source-url=${urlOf('cozystack-packages')}`,
      `--platform-source-ref=digest=${digest}`,
    ]),
  );
});

test("the operator's CRDs are borrowed, and the import says so", () => {
  expect(readCatalogFile(release.catalog).crds).toEqual(builtInCatalog().crds);
  expect(release.stderr).toContain(`${urlOf('cozystack-packages:v1.7.0')}: warning [borrowed-crds]`);
});

test("a built-in kind's outputs are checked against the imported chart", () => {
  expect(readCatalogFile(release.catalog).kinds.Redis.unverified).toEqual({
    outputs: ['sentinelPort', 'readOnlyHost', 'sentinelHost', 'password'],
  });
});

test('diff says that what it knows of hooks is unverified for that chart', async () => {
  const sides = [{}, { tier: 'cold' }].map((values) => [application('Redis', 'cache', values)]);
  const { notes } = await diff(sides[0], sides[1], '--cozystack', release.catalog);
  expect(notes).toEqual([expect.stringMatching(/charts of Redis differ.*unverified/)]);
});

test('an artifact is found by digest or under another name, and goes to imports/cozystack by default', async () => {
  const byDigest = await imported(urlOf(`cozystack-packages@${digest}`), '--release-version', 'v1.7.0');
  expect(readTree(byDigest.folder)).toEqual(readTree(release.folder));
  const cwd = tempFolder();
  await output(process.execPath, [CLI, 'import', urlOf('fork:latest'), '--no-effects'], { cwd });
  expect(readCatalogFile(path.join(cwd, 'imports/cozystack/catalog.json')).version).toBe('v1.6.2');
});

test('values that were saved on Windows give the same classes and the same pin', async () => {
  const saved = Object.entries(readTree(path.join(checkout, 'packages'))).map(([name, text]) => [
    name,
    name.endsWith('values.yaml') ? `\uFEFF${text.replaceAll('\n', '\r\n')}` : text,
  ]);
  const other = await push('cozystack-packages:windows', tempFolder(Object.fromEntries(saved)));
  const { text } = await imported(urlOf('cozystack-packages:windows'), '--release-version', 'v1.7.0');
  expect(text.replaceAll(other, digest)).toBe(release.text);
});

test.each([
  ['cozystack-packages', 'names no release'],
  ['cozystack-packages:v9.9.9', '[source-unavailable]'],
  ['other:v1.7.0', '[nothing-to-import]'],
])('%s is refused, and nothing is written', async (name, problem) => {
  const folder = tempFolder();
  const result = await cozy8s('import', urlOf(name), '-o', folder);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(problem) });
  expect(readTree(folder)).toEqual({});
});

test('a login in the URL is refused, and not printed', async () => {
  const { stderr } = await cozy8s('import', `oci://me:hunter2@${registry.host}/cozystack-packages:v1.7.0`);
  expect(stderr).toContain('holds a login');
  expect(stderr).not.toContain('hunter2');
});
