import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { helmError, helmVersionFaults } from '../../src/tools/helm';
import { CLI, cozy8s, inputFile } from '../support/cli';
import { readTree, tempFolder } from '../support/files';
import { platformPackage } from '../support/objects';

const input = inputFile(platformPackage({}, 'default'));

test('render never writes into, below or around the stages, nor into its input', async () => {
  const parent = tempFolder();
  const [stages, link] = [path.join(parent, 'prod'), path.join(tempFolder(), 'link')];
  await cozy8s('synth', '-f', input, '-o', stages);
  symlinkSync(stages, link);
  const before = readTree(parent);
  for (const folder of [
    stages,
    path.join(stages, 'a/b'),
    path.join(link, 'a'),
    parent,
    path.join(path.dirname(input), 'out'),
  ]) {
    const result = await cozy8s('render', '-f', path.dirname(input), '-o', folder);
    expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('[render-among-stages]') });
  }
  expect(readTree(parent)).toEqual(before);
});

test('a missing helm gets one sentence', () => {
  const env = { PATH: tempFolder(), COZY8S_CACHE_DIR: tempFolder() };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, 'render', '-f', input, '--stdout'], {
    env,
    encoding: 'utf8',
  });
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(/^error \[missing-program\] helm is not installed, or not on the PATH\n.*\n1 error/m);
});

test.each([
  [`cozystack-package=${tempFolder()}`, 'Did you mean cozystack-packages?'],
  [`cozystack-packages=${input}`, 'is not a folder'],
])('a wrong --source stops the run before anything is fetched', async (source, message) => {
  const result = await cozy8s('render', '-f', input, '--stdout', '--source', source);
  expect(result).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(message) });
});

test.each([
  [[]],
  [['--stdout', '-o', 'out']],
  [['--stdout', '--source', 'folder']],
  [['--stdout', '--source', 'a=b', '--source', 'a=c']],
  [['--stdout', '--jobs', '0']],
  [['--stdout', '--kube-version', 'latest']],
  [['--stdout', '--api-versions', 'a b']],
])('%j is a wrong command line', async (flags) => {
  expect((await cozy8s('render', '-f', input, ...flags)).exitCode).toBe(2);
});

test('Helm 4.2 and later earn a warning', () => {
  const warned = ['3.19.0', '4.1.1+build', '4.2.0', '4.10.1', '5.0.0'].filter(
    (each) => helmVersionFaults(each).length > 0,
  );
  expect(warned).toEqual(['4.2.0', '4.10.1', '5.0.0']);
});

test("Helm's error comes on one line, without its warnings and its advice", () => {
  const stderr =
    'level=WARN msg="old"\nError: a.yaml:1\n  executing:\n    nil pointer\n\nUse --debug flag to render out invalid YAML\n';
  expect(helmError({ stderr, status: 1 })).toBe('Error: a.yaml:1 executing: nil pointer');
});
