import { symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { runInNewContext } from 'node:vm';
import { snapshot } from '../../src/testing';
import { cozy8s } from '../support/cli';
import { readTree, tempFolder } from '../support/files';

const GIT = 'git+https://git.example.com/cdk8s-cozystack.git#v1';
const init = (folder: string, ...flags: string[]) => cozy8s('init', folder, '--library', GIT, ...flags);

test.each([
  ['isp-full', 'v1.6.2', 'expanded'],
  ['isp-full', 'v1.5.4', 'managed'],
  ['isp-full-generic', 'v1.6.2', 'managed'],
  ['isp-hosted', 'v1.5.4', 'expanded'],
  ['isp-hosted', 'v1.6.2', 'managed'],
])('a YAML project of %s, %s and %s mode has no findings, and gives its snapshot', async (variant, release, mode) => {
  const folder = tempFolder();
  const flags = `--language yaml --host a.example.org --variant ${variant} --cozystack ${release} --mode ${mode}`;
  const { exitCode, stdout } = await init(folder, ...flags.split(' '));
  const tree = readTree(folder);
  const { dependencies, scripts } = JSON.parse(tree['package.json']);
  expect(exitCode).toBe(0);
  expect(stdout.trim().split('\n')).toEqual(Object.keys(tree).map((name) => path.join(folder, name)));
  expect(tree['cluster/platform.yaml']).toContain('https://api.a.example.org:443');
  expect(tree['cozy8s.schema.json']).toBe((await cozy8s('schema', '--cozystack', release)).stdout);
  expect(dependencies['cdk8s-cozystack']).toBe(GIT);
  expect(['cluster/storage.yaml', 'cluster/addresses.yaml'].filter((file) => file in tree)).toHaveLength(
    variant === 'isp-hosted' ? 0 : 2,
  );

  const inProject = (script: string) => {
    const [, ...words] = script.split(' ');
    return words.map((word, index) => (['-f', '-o'].includes(words[index - 1]) ? path.join(folder, word) : word));
  };
  expect(await cozy8s(...inProject(scripts.check), '--strict')).toMatchObject({ exitCode: 0 });
  await cozy8s(...inProject(scripts.synth));
  const stages = snapshot(path.join(folder, 'manifests'));
  expect(stages.operator).toContain(`cozystack-operator:${release}`);
  expect('migrations' in stages).toBe(mode === 'expanded');
  const stored = runInNewContext(tree['test/__snapshots__/cluster.test.js.snap'], { exports: {} });
  for (const [stage, text] of Object.entries(stages)) expect(stored).toContain(`"${stage}": "${text}",`);
});

test('one file in the way, or one link, stops everything', async () => {
  const folder = tempFolder({ 'package.json': 'mine' });
  expect(await init(folder)).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('[file-exists]'),
  });
  expect(readTree(folder)).toEqual({ 'package.json': 'mine' });
  const linked = tempFolder();
  symlinkSync(path.join(folder, 'absent'), path.join(linked, 'tsconfig.json'));
  expect((await init(linked)).stderr).toContain('[file-exists]');
  expect((await init(path.join(folder, 'package.json'))).stderr).toContain('[write-failed]');
});

test("a new repository's own README and .gitignore are kept", async () => {
  const folder = tempFolder({ 'README.md': 'mine', '.gitignore': 'mine' });
  expect((await init(folder)).stderr).toContain('It should list node_modules/');
  expect(readTree(folder)).toMatchObject({
    'README.md': 'mine',
    '.gitignore': 'mine',
    'src/main.ts': expect.any(String),
  });
});

test.each([
  [['--host', 'a"; b'], 1, 'host'],
  [['--disk', 'sdb'], 1, 'not a device path'],
  [['--addresses', '192.0.2.9-192.0.2'], 1, '192.0.2.9-192.0.2'],
  [['--git-url', 'git@example.com:a.git'], 1, 'url'],
  [['--git-url', 'https://me:hunter2@example.com/a.git'], 1, 'holds credentials'],
  [['--library', './absent.tgz'], 1, '[invalid-library]'],
  [['--cozystack', 'v1.5.3'], 1, 'Did you mean v1.5.4?'],
  [['--language', 'go'], 2, 'typescript, yaml'],
  [['--dry-run'], 0, 'Nothing was written'],
])('%j writes nothing', async (flags, exitCode, words) => {
  const folder = tempFolder();
  const result = await init(folder, ...flags);
  expect(result).toMatchObject({ exitCode, stderr: expect.stringContaining(words) });
  expect(result.stderr).not.toContain('hunter2');
  expect(readTree(folder)).toEqual({});
});
