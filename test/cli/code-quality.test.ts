import * as path from 'node:path';
import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s, inputFile } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';
import { application } from '../support/objects';

test('check --format gitlab prints a Code Quality report, whose fingerprints survive a move to another line', async () => {
  const folder = tempFolder();
  const file = path.join(folder, 'shop.yaml');
  const reportAfter = async (comments: string) => {
    writeFiles(folder, { 'shop.yaml': comments + toYaml(application('Redis', 'cache', { replicsa: 1, sise: '1Gi' })) });
    const { stdout, exitCode } = await cozy8s('check', '-f', file, '--format', 'gitlab');
    expect(exitCode).toBe(1);
    return JSON.parse(stdout);
  };
  const [first, second] = await reportAfter('');
  expect(first).toEqual({
    description: expect.stringContaining('replicsa'),
    check_name: 'unknown-key',
    fingerprint: expect.stringMatching(/^[0-9a-f]{32}$/),
    severity: 'critical',
    location: { path: path.relative('', file), lines: { begin: 7 } },
  });
  expect(second.fingerprint).not.toBe(first.fingerprint);
  expect((await reportAfter('# A comment\n'))[0]).toMatchObject({
    fingerprint: first.fingerprint,
    location: { lines: { begin: 8 } },
  });
});

test('the report of a sound input is an empty list', async () => {
  const file = inputFile(application('Redis', 'cache'));
  expect(await cozy8s('check', '-f', file, '--format', 'gitlab')).toMatchObject({ exitCode: 0, stdout: '[]\n' });
});

test("no line of a Markdown report can be one of GitLab's quick actions, which begin with a slash", async () => {
  const sides = ['a', 'b\n/approve\r/merge'].map((host) => inputFile(application('Harbor', 'images', { host })));
  const { stdout } = await cozy8s('diff', ...sides, '--format', 'markdown');
  expect(stdout).toContain('/approve');
  expect(stdout).not.toMatch(/^\s*\//m);
});
