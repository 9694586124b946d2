import { rmSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { output } from './support/programs';
import { toYamlStream } from '../../src/core/yaml-writer';
import { DESTROY } from '../review/support';
import { cozy8s, inputFile } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';
import { application, platformPackage, tenant } from '../support/objects';

const database = (size: string, name = 'orders') => toYamlStream([application('Postgres', name, { size })]);
const SHRINK = '--accept shrink:Postgres/tenant-acme/orders:size';

async function commit(cwd: string): Promise<string> {
  const git = (...args: string[]) =>
    output('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], { cwd });
  await git('init', '-q');
  await git('add', '-A');
  await git('commit', '-q', '--no-gpg-sign', '-m', 'State');
  return cwd;
}

test('--base reads the output of synth from a commit', async () => {
  const folder = tempFolder();
  const out = path.join(folder, 'clusters/prod');
  const write = (size: string) =>
    cozy8s('synth', '-o', out, '-f', inputFile(platformPackage(), application('Postgres', 'orders', { size })));
  await write('50Gi');
  await commit(folder);
  expect(await cozy8s('diff', '--base', 'HEAD', out)).toEqual({
    exitCode: 0,
    stdout: expect.stringMatching(/^No changes.$/m),
    stderr: '',
  });
  await write('5Gi');
  expect(await cozy8s('diff', '--base', 'HEAD', out)).toMatchObject({
    exitCode: 3,
    stdout: expect.stringContaining(SHRINK),
  });
});

test('--base knows that a stage with a Kustomization of its own leaves its objects running', async () => {
  const folder = tempFolder();
  const write = (...objects: object[]) =>
    cozy8s(
      'synth',
      '-o',
      `${folder}/prod`,
      '-f',
      inputFile(tenant('other'), ...objects),
      '--flux-source=a',
      '--flux-path=prod',
    );
  await write(application('Postgres', 'orders', {}, 'tenant-acme', DESTROY));
  await commit(folder);
  await write();
  expect(await cozy8s('diff', '--base', 'HEAD', `${folder}/prod`)).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('1 orphaned'),
  });
});

test.each(['.', 'my cluster', 'my cluster/bä se.yaml'])('--base reads %j, as it was saved', async (side) => {
  const saved = `\ufeff${database('50Gi').replaceAll('\n', '\r\n')}`;
  const folder = await commit(
    tempFolder({ 'my cluster/bä se.yaml': saved, '.github/ci.yml': 'on: push', 'notes.txt': '[' }),
  );
  writeFiles(folder, { 'my cluster/bä se.yaml': database('5Gi') });
  expect((await cozy8s('diff', '--base', 'HEAD', path.join(folder, side))).stdout).toContain(SHRINK);
});

test('--base follows links to files and folders, as the disk does', async () => {
  const folder = tempFolder({
    'shared/a.yaml': database('1Gi', 'a'),
    'b.yaml': database('1Gi', 'b'),
    'prod/c.yaml': database('1Gi', 'c'),
  });
  symlinkSync('../shared', path.join(folder, 'prod/shared'));
  symlinkSync('../b.yaml', path.join(folder, 'prod/b.yaml'));
  symlinkSync('../prod', path.join(folder, 'prod/loop'));
  await commit(folder);
  expect((await cozy8s('diff', '--base', 'HEAD', path.join(folder, 'prod'))).stdout).toMatch(/^No changes.$/m);
});

test('--base reads a folder that has since moved', async () => {
  const folder = await commit(tempFolder({ 'old/db.yaml': database('50Gi') }));
  rmSync(path.join(folder, 'old'), { recursive: true });
  writeFiles(folder, { 'new/db.yaml': database('5Gi') });
  const [old, now] = ['old', 'new'].map((name) => path.join(folder, name));
  expect((await cozy8s('diff', '--base', 'HEAD', old, now)).stdout).toContain(SHRINK);
  expect(await cozy8s('diff', '--base', 'HEAD', now)).toMatchObject({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining('--allow-empty'),
  });
  expect((await cozy8s('diff', '--base', 'HEAD', now, '--allow-empty')).stdout).toContain('1 added');
});

test.each([
  ['no-such-branch', 'the Git repository has no commit no-such-branch'],
  ['^HEAD', 'the Git repository has no commit'],
  ['--all', 'cannot be given to git'],
  ['HEAD', 'HEAD:broken.yaml:'],
])('--base %s is a clear error', async (ref, message) => {
  const folder = await commit(tempFolder({ 'db.yaml': database('1Gi'), 'broken.yaml': 'a: [b' }));
  rmSync(path.join(folder, 'broken.yaml'));
  expect(await cozy8s('diff', `--base=${ref}`, folder)).toEqual({
    exitCode: 1,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('--base refuses a link that leaves the commit', async () => {
  const folder = tempFolder({ 'db.yaml': database('1Gi') });
  symlinkSync(tempFolder({ 'b.yaml': database('1Gi', 'b') }), path.join(folder, 'more'));
  expect((await cozy8s('diff', '--base', 'HEAD', await commit(folder))).stderr).toContain('outside the commit');
});

test('--base refuses a submodule, whose files the commit does not hold', async () => {
  const folder = tempFolder({ 'db.yaml': database('1Gi'), 'shared/b.yaml': database('1Gi', 'b') });
  await commit(path.join(folder, 'shared'));
  await commit(folder);
  expect((await cozy8s('diff', '--base', 'HEAD', folder)).stderr).toMatch(/HEAD:shared.*submodule/);
});

test('--base checks a kustomization under the name without an extension', async () => {
  const folder = await commit(tempFolder({ 'db.yaml': database('1Gi'), Kustomization: 'namePrefix: a-' }));
  rmSync(path.join(folder, 'Kustomization'));
  expect((await cozy8s('diff', '--base', 'HEAD', folder)).stderr).toMatch(/HEAD:Kustomization.*namePrefix/);
});

test('--base outside a repository is a clear error', async () => {
  expect((await cozy8s('diff', '--base', 'HEAD', tempFolder({ 'db.yaml': database('1Gi') }))).stderr).toContain(
    'inside a Git repository',
  );
});
