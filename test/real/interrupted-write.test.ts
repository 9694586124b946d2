import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, watch } from 'node:fs';
import * as path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s, inputFile } from '../support/cli';
import { readTree, tempFolder, writeFiles } from '../support/files';
import { application, platformPackage } from '../support/objects';

const cluster = (replicas: number) =>
  inputFile(platformPackage(), ...Array.from({ length: 300 }, (_, n) => application('Redis', `r${n}`, { replicas })));
const [OLD, NEW] = [cluster(1), cluster(2)];

async function outputOf(input: string, parent = tempFolder()) {
  const out = path.join(parent, 'out');
  writeFiles(out, { 'README.md': 'mine' });
  await cozy8s('synth', '-f', input, '-o', out);
  return { parent, out, files: readTree(out) };
}

test('a kill in the middle of writing leaves one whole output, and the next run clears up', async () => {
  const { files: after } = await outputOf(NEW);
  const { parent, out, files: before } = await outputOf(OLD);
  let killed = 0;
  for (const delay of [0, 10, 25, 50, 100]) {
    const watcher = watch(parent);
    const child = spawn(process.execPath, [CLI, 'synth', '-f', NEW, '-o', out], { stdio: 'ignore' });
    const closed = once(child, 'close');
    await once(watcher, 'change');
    watcher.close();
    await setTimeout(delay);
    child.kill('SIGKILL');
    if ((await closed)[1] === 'SIGKILL') killed++;
    // Between the two renames the old output stands aside, whole.
    expect([before, after]).toContainEqual(readTree(existsSync(out) ? out : path.join(parent, '.out.cozy8s-previous')));
    await cozy8s('synth', '-f', OLD, '-o', out);
    expect([readTree(out), readdirSync(parent)]).toEqual([before, ['out']]);
  }
  expect(killed).toBeGreaterThan(0);
});

test('a disk that takes no more leaves the previous output', async () => {
  const { parent, out, files } = await outputOf(OLD);
  const { status, stderr } = await runProgram('sh', [
    '-c',
    'ulimit -f 8; exec "$@"',
    'sh',
    process.execPath,
    CLI,
    'synth',
    '-f',
    NEW,
    '-o',
    out,
  ]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('[output-failed]')]);
  expect([readTree(out), readdirSync(parent)]).toEqual([files, ['out']]);
});

test.each(['.', 'tenant-acme'])('an output whose folder %s is read-only is left as it is', async (folder) => {
  const { parent, out, files } = await outputOf(OLD);
  await runProgram('chmod', ['-R', 'a-w', path.join(out, folder)]);
  // Root may write anywhere, unless it gives that power up.
  const unprivileged = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : ['env'];
  const { status, stderr } = await runProgram(unprivileged[0], [
    ...unprivileged.slice(1),
    process.execPath,
    CLI,
    'synth',
    '-f',
    NEW,
    '-o',
    out,
  ]);
  await runProgram('chmod', ['-R', 'u+w', out]);
  expect([status, stderr]).toEqual([1, expect.stringContaining('[output-failed] EACCES')]);
  expect([readTree(out), readdirSync(parent)]).toEqual([files, ['out']]);
});

test('an alias bomb is refused within a small heap', async () => {
  const levels = Array.from({ length: 60 }, (_, n) => `a${n + 1}: &a${n + 1} {l: *a${n}, r: *a${n}}`);
  const input = `a0: &a0 [x]\n${levels.join('\n')}`;
  const { status, stderr } = await runProgram(process.execPath, ['--max-old-space-size=128', CLI, 'check', '-f', '-'], {
    input,
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining('[input-too-large]')]);
});
