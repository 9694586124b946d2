/** Builds the packages in a copy of the checkout, installs them elsewhere, and uses them as their users would. */
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { pathToFileURL } from 'node:url';
import { exampleSources, inputWith, libraryExample } from './support/library-example';
import { output } from './support/programs';
import { toYamlStream } from '../../src/core/yaml-writer';
import { CLI } from '../support/cli';
import { readTree, ROOT, tempFolder } from '../support/files';
import { blocksOf } from '../support/manual';
import { AWKWARD_TEXT, nextRelease } from '../support/next-release';
import { application, platformPackage } from '../support/objects';

const FIXTURES = path.join(ROOT, 'test/fixtures/installed');
const QUIET = ['--prefer-offline', '--no-audit', '--no-fund'];
const PEERS = ['cdk8s', 'cdk8s-plus-28', 'constructs'];
const versionOf = (name: string) =>
  JSON.parse(readFileSync(path.join(ROOT, 'node_modules', name, 'package.json'), 'utf8')).version;

let copy: string;
let fromTarball: string;
/** What the TypeScript program writes when the library comes from the tarball. */
let expected: Record<string, string>;

/** A Git repository of the working tree as it is, without what Git ignores. */
async function commitCopy(): Promise<string> {
  const folder = tempFolder();
  const listed = await output('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: ROOT });
  for (const file of listed.split('\0').filter((each) => each !== '' && existsSync(path.join(ROOT, each))))
    cpSync(path.join(ROOT, file), path.join(folder, file));
  const git = (...args: string[]) =>
    output('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd: folder });
  await git('init', '--quiet');
  await git('add', '--all');
  await git('commit', '--quiet', '--no-gpg-sign', '--message', 'Copy');
  return folder;
}

/** A new project that depends on the library and its peers. */
async function install(specifier: string): Promise<string> {
  const project = tempFolder({
    'package.json': '{ "private": true }',
    'main.ts': readFileSync(path.join(FIXTURES, 'main.ts')),
    'input.yaml': toYamlStream([platformPackage(), application('Redis', 'cache', {}, 'tenant-root')]),
  });
  const others = [...PEERS, '@types/node'].map((name) => `${name}@${versionOf(name)}`);
  await output('npm', ['install', ...QUIET, specifier, ...others], { cwd: project });
  return project;
}

/** Compiles the project's program, and returns what it synthesizes. */
async function runProgramOf(project: string, module: 'commonjs' | 'node16'): Promise<Record<string, string>> {
  const options = ['--strict', '--skipLibCheck', '--target', 'es2022', '--module', module];
  await output(process.execPath, [require.resolve('typescript/bin/tsc'), ...options, 'main.ts'], { cwd: project });
  await output(process.execPath, ['main.js', 'out'], { cwd: project });
  return readTree(path.join(project, 'out'));
}

async function expectCommandLineToWork(project: string): Promise<void> {
  const cozy8s = (...args: string[]) => output(path.join(project, 'node_modules/.bin/cozy8s'), args, { cwd: project });
  await cozy8s('synth', '-f', 'input.yaml', '-o', 'stages');
  expect(Object.keys(readTree(path.join(project, 'stages')))).toEqual(
    expect.arrayContaining(['operator/kustomization.yaml', expect.stringMatching(/^tenant-root\/.*redis-cache/)]),
  );
  expect(await cozy8s('expand', '-f', 'stages')).toContain('kind: ArtifactGenerator');
}

beforeAll(async () => {
  copy = await commitCopy();
  await output('npm', ['ci', '--ignore-scripts', ...QUIET], { cwd: copy });
  await output('npm', ['run', 'compile'], { cwd: copy });
  const tarballs = tempFolder();
  await output('npm', ['pack', '--pack-destination', tarballs], { cwd: copy });
  fromTarball = await install(path.join(tarballs, readdirSync(tarballs)[0]));
  // That is the module resolution of a project from `cdk8s init`. It does not know `exports`.
  expected = await runProgramOf(fromTarball, 'commonjs');
});

test('installed from npm pack, the library and the command line synthesize', async () => {
  const written = Object.values(expected).join('');
  expect(written).toContain('name: postgres-orders-credentials');
  expect(written).toContain('max_connections: null');
  await expectCommandLineToWork(fromTarball);
});

test('the package brings no copy of its peers, and no sources or tests', () => {
  const installed = path.join(fromTarball, 'node_modules/cdk8s-cozystack');
  const { peerDependencies } = JSON.parse(readFileSync(path.join(installed, 'package.json'), 'utf8'));
  expect(Object.keys(peerDependencies).sort()).toEqual(PEERS);
  const unwanted = ['src', 'test', ...PEERS.map((peer) => `node_modules/${peer}`)];
  expect(unwanted.filter((entry) => existsSync(path.join(installed, entry)))).toEqual([]);
});

test.concurrent('installed from a Git URL, they do the same', async () => {
  const project = await install(`git+${pathToFileURL(copy)}`);
  expect(await runProgramOf(project, 'node16')).toEqual(expected);
  await expectCommandLineToWork(project);
});

test.concurrent(
  'a Python program synthesizes the same bytes as its TypeScript twin, can review and render, and uses imported classes',
  async () => {
    await output('npm', ['run', 'package:python'], { cwd: copy });
    const wheels = path.join(copy, 'dist/packages/python');
    const [wheel] = readdirSync(wheels).filter((file) => file.endsWith('.whl'));
    const project = tempFolder();
    const python = path.join(project, 'venv/bin/python');
    await output('python3', ['-m', 'venv', 'venv'], { cwd: project });
    await output(python, ['-m', 'pip', 'install', '--quiet', path.join(wheels, wheel)]);
    // jsii would otherwise keep the unpacked library in the user's cache.
    const env = { JSII_RUNTIME_PACKAGE_CACHE: 'disabled' };
    await output(python, [path.join(FIXTURES, 'main.py'), 'out'], { cwd: project, env });
    expect(readTree(path.join(project, 'out'))).toEqual(expected);

    const args = [inputWith({ colour: 'red' }), inputWith({ colour: 'blue' }), exampleSources()];
    const program = `${libraryExample('python')}\nmain(*${JSON.stringify(args)})`;
    const printed = await output(python, ['-c', program], { env: { ...env, COZY8S_CACHE_DIR: tempFolder() } });
    expect(printed.trimEnd().split('\n')).toEqual([
      'True 0 <!-- cozy8s diff -->',
      `CHANGED ConfigMap settings [('data.colour', '"blue"')]`,
      "['web']",
      'acme/web RENDERED 1',
    ]);

    const imports = [
      'import',
      nextRelease(),
      '-o',
      'imports/cozystack',
      '--release-version=v1.7.0',
      '--language=python',
    ];
    await output(process.execPath, [CLI, ...imports], { cwd: project });
    const withImports = { env: { ...env, PYTHONPATH: project } };
    expect(JSON.parse(await output(python, [path.join(FIXTURES, 'imported.py')], withImports))).toEqual({
      values: [
        { theme: 'dark', 'page-size': 5, global: false, name: 'Docs', spaces: { team: { ownerID: '7', from: 'b' } } },
        { tier: 'cold' },
        { tpm: true, disks: [{ name: 'os' }] },
      ],
      labels: expect.objectContaining({ team: 'docs' }),
      host: 'rfrm-redis-cache.tenant-shop.svc',
      doc: expect.stringContaining(AWKWARD_TEXT),
      version: 'v1.7.0',
      platform: expect.objectContaining({ tracing: { enabled: true, sampleRate: 2 } }),
      operator: expect.arrayContaining(['--helmrelease-interval=7m']),
    });

    const rules = blocksOf('house-rules.md').find(({ language }) => language === 'python')?.code ?? '';
    const withRules = { env: { ...env, PYTHONPATH: tempFolder({ 'rules.py': rules }) } };
    expect((await output(python, [path.join(FIXTURES, 'house_rules.py')], withRules)).split('\n')).toEqual([
      'prod/Shop warning acme.size-limit the tenant tenant-shop: takes 40Gi below root',
      expect.stringMatching(/^prod\/Shop\/Demo error rule-failed the house rule acme.broken failed.*no such team/),
      'prod/Shop/Orders error acme.no-external-databases Postgres tenant-shop/orders: is reachable from outside the cluster',
      '',
    ]);
  },
);
