import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { toYamlStream } from '../../src/core/yaml-writer';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s, inputFile } from '../support/cli';
import { readTree, tempFile, tempFolder, writeFiles } from '../support/files';
import { application, platformPackage } from '../support/objects';

const cluster = (replicas: number) =>
  inputFile(platformPackage(), ...Array.from({ length: 300 }, (_, n) => application('Redis', `r${n}`, { replicas })));
const [OLD, NEW] = [cluster(1), cluster(2)];

/** Runs a command line in a process of its own, behind the words that set its conditions. */
const runAfter = ([program, ...words]: string[], ...args: string[]) => runProgram(program, [...words, CLI, ...args]);
const FULL_DISK = ['sh', '-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath];

/** A Node that kills itself in the place of one call to the file system. */
function killedAt(call: string, count: number): string[] {
  const script = `const fs = require('fs'), real = fs.${call}; let calls = 0;
    fs.${call} = (...args) => (++calls === ${count} ? process.kill(process.pid, 'SIGKILL') : real(...args));`;
  return [process.execPath, '--require', tempFile(script, 'kill.js')];
}

async function outputOf(input: string, parent = tempFolder()) {
  const out = path.join(parent, 'out');
  writeFiles(out, { 'README.md': 'mine' });
  await cozy8s('synth', '-f', input, '-o', out);
  return { parent, out, files: readTree(out) };
}

test.each([
  ['while it writes the files', killedAt('writeFileSync', 200), 'out'],
  // The first rename only finds out whether the folder can be renamed.
  ['between the two renames', killedAt('renameSync', 3), '.out.cozy8s-previous'],
])('a kill %s leaves the previous output whole, and the next run clears up', async (_, node, place) => {
  const { parent, out, files } = await outputOf(OLD);
  expect((await runAfter(node, 'synth', '-f', NEW, '-o', out)).status).toBeNull();
  expect(readdirSync(parent).sort()).toEqual(['.out.cozy8s-lock', '.out.cozy8s-next', place]);
  expect(readTree(path.join(parent, place))).toEqual(files);
  await cozy8s('synth', '-f', NEW, '-o', out);
  expect([readTree(out), readdirSync(parent)]).toEqual([(await outputOf(NEW)).files, ['out']]);
});

test('a disk that takes no more leaves the previous output', async () => {
  const { parent, out, files } = await outputOf(OLD);
  const { status, stderr } = await runAfter(FULL_DISK, 'synth', '-f', NEW, '-o', out);
  expect([status, stderr]).toEqual([1, expect.stringContaining('[output-failed] EFBIG')]);
  expect([readTree(out), readdirSync(parent)]).toEqual([files, ['out']]);
});

test.each([
  ['a disk that takes no more', FULL_DISK, 1],
  ['a kill', killedAt('renameSync', 1), null],
])('%s leaves a file that add edits as it was', async (_, node, status) => {
  const text = '# A comment.\n'.repeat(2000) + toYamlStream([platformPackage()]);
  const folder = tempFolder({ 'platform.yaml': text });
  const result = await runAfter(node, 'add', 'nfs-driver', '-f', folder);
  expect([result.status, result.stderr.includes('[write-failed] EFBIG')]).toEqual([status, status === 1]);
  expect(readTree(folder)['platform.yaml']).toBe(text);
});

test.each(['.', 'tenant-acme'])('an output whose folder %s is read-only is left as it is', async (folder) => {
  const { parent, out, files } = await outputOf(OLD);
  await runProgram('chmod', ['-R', 'a-w', path.join(out, folder)]);
  // Root may write anywhere, unless it gives that power up.
  const unprivileged = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];
  const { status, stderr } = await runAfter([...unprivileged, process.execPath], 'synth', '-f', NEW, '-o', out);
  await runProgram('chmod', ['-R', 'u+w', out]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('[output-failed] EACCES')]);
  expect([readTree(out), readdirSync(parent)]).toEqual([files, ['out']]);
});

const LEVELS = Array.from({ length: 60 }, (_, n) => `a${n + 1}: &a${n + 1} {l: *a${n}, r: *a${n}}`);
const BOMB = `a0: &a0 [x]\n${LEVELS.join('\n')}`;
const WIDE = `a: &a {${Array.from({ length: 1000 }, (_, n) => `k${n}: 1`).join(', ')}}\n`;

test.each([
  ['an alias bomb', BOMB],
  ['an alias bomb in a large file', '# A comment.\n'.repeat(800_000) + BOMB],
  ['a million merged keys', `${WIDE}b:\n${'- <<: *a\n'.repeat(50_000)}`],
  ['nesting without end', '['.repeat(5_000_000)],
  ['a file past the limit', Buffer.alloc(65 * 2 ** 20, '#')],
])('%s is refused within a small heap', async (_, content) => {
  const node = [process.execPath, '--max-old-space-size=128'];
  const { status, stderr } = await runAfter(node, 'check', '-f', tempFile(content));
  expect([status, stderr]).toEqual([1, expect.stringContaining('[input-too-large]')]);
});
