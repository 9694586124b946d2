import { ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { WriteLock } from '../../src/core/write-lock';
import { toYaml } from '../../src/core/yaml-writer';
import { editLock, EMPTY_LOCK, readLock } from '../../src/fleet/lock/lock-file';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s, inputFile } from '../support/cli';
import { readTree, tempFile, tempFolder, writeFiles } from '../support/files';
import { application, platformPackage } from '../support/objects';

const cluster = (replicas: number) =>
  inputFile(...Array.from({ length: 20 }, (_, n) => application('Redis', `r${n}`, { replicas })));
const [FIRST, SECOND] = [cluster(1), cluster(2)];
const LONGER_THAN_STALE = 7_000;
// Root may write anywhere, unless it gives that power up.
const UNPRIVILEGED = process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override'] : [];

const started: ChildProcess[] = [];
afterEach(() => started.splice(0).forEach((child) => child.kill('SIGKILL')));

function start(words: string[]) {
  const child = spawn(words[0], words.slice(1), { stdio: ['ignore', 'ignore', 'pipe'] });
  started.push(child);
  let stderr = '';
  child.stderr.on('data', (text) => (stderr += text));
  return { child, ended: once(child, 'close').then(([status]) => ({ status, stderr })) };
}

/** Starts Node, and returns once it has blocked its main thread in its nth call of `writeFileSync`. */
async function pausedAtWrite(nth: number, args: string[], wrapper: string[] = []) {
  const [paused, go] = ['paused', 'go'].map((name) => path.join(tempFolder(), name));
  const script = `const fs = require('fs'), write = fs.writeFileSync; let calls = 0;
    fs.writeFileSync = (...args) => {
      if (++calls === ${nth}) {
        write(${JSON.stringify(paused)}, '');
        while (!fs.existsSync(${JSON.stringify(go)})) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
      }
      return write(...args);
    };`;
  const run = start([...wrapper, process.execPath, '--require', tempFile(script, 'pause.js'), ...args]);
  while (!existsSync(paused) && run.child.exitCode === null) await setTimeout(50);
  return { ...run, resume: () => (writeFileSync(go, ''), run.ended) };
}

const synth = (input: string, out: string) => [CLI, 'synth', '-f', input, '-o', out];

async function expectOutputOf(input: string, out: string) {
  const alone = tempFolder();
  await cozy8s('synth', '-f', input, '-o', alone);
  expect(readTree(out)).toEqual(readTree(alone));
  expect([readdirSync(out), readdirSync(path.dirname(out))]).toEqual([readdirSync(alone), ['out']]);
}

test.each([
  ['that can be renamed', 'u+w'],
  ['whose parent is read-only', 'a-w'],
])('a second synth waits for a long write to a folder %s', async (_, mode) => {
  const out = path.join(tempFolder(), 'out');
  await cozy8s('synth', '-f', SECOND, '-o', out);
  await runProgram('chmod', [mode, path.dirname(out)]);
  const first = await pausedAtWrite(10, synth(FIRST, out), UNPRIVILEGED);
  const second = start([...UNPRIVILEGED, process.execPath, ...synth(SECOND, out)]);
  await setTimeout(LONGER_THAN_STALE);
  expect(second.child.exitCode).toBeNull();
  expect([await first.resume(), await second.ended]).toMatchObject([{ status: 0 }, { status: 0 }]);
  await runProgram('chmod', ['u+w', path.dirname(out)]);
  await expectOutputOf(SECOND, out);
});

test('two runs that wait for a killed one take turns', async () => {
  const out = path.join(tempFolder(), 'out');
  const killed = await pausedAtWrite(10, synth(FIRST, out));
  const waiting = [1, 2].map(() => start([process.execPath, ...synth(SECOND, out)]).ended);
  killed.child.kill('SIGKILL');
  expect(await Promise.all(waiting)).toMatchObject([{ status: 0 }, { status: 0 }]);
  await expectOutputOf(SECOND, out);
});

test('a run that was suspended does not undo the run that took its lock', async () => {
  const out = path.join(tempFolder(), 'out');
  const suspended = await pausedAtWrite(10, synth(FIRST, out));
  suspended.child.kill('SIGSTOP');
  expect(await cozy8s('synth', '-f', SECOND, '-o', out)).toMatchObject({ exitCode: 0 });
  suspended.child.kill('SIGCONT');
  expect(await suspended.resume()).toEqual({ status: 1, stderr: expect.stringContaining('[locked]') });
  await expectOutputOf(SECOND, out);
});

test('two processes that edit a lockfile keep both entries', async () => {
  const file = path.join(tempFolder(), 'fleet.lock');
  const copy = (url: string) => ({ url, ref: 'v1', mirror: 'oci://mirror', digest: `sha256:${'0'.repeat(64)}` });
  const module = JSON.stringify(path.join(path.dirname(CLI), '../fleet/lock/lock-file'));
  const lock = JSON.stringify({ ...EMPTY_LOCK, packages: [copy('a')] });
  const program = `require(${module}).editLock(process.argv[1], {}, async (_, save) => save(${lock}))`;
  const first = await pausedAtWrite(1, ['-e', program, file]);
  const second = editLock(file, {}, async (before = EMPTY_LOCK, save) =>
    save({ ...before, packages: [...before.packages, copy('b')] }),
  );
  await Promise.all([first.resume(), second]);
  expect(readLock(file)?.packages.map(({ url }) => url)).toEqual(['a', 'b']);
  expect(readdirSync(path.dirname(file))).toEqual(['fleet.lock']);
});

test('a sweep of the cache waits for a run that begins to use an old entry, and then keeps the entry', async () => {
  const name = `renders/${'0'.repeat(64)}`;
  const cache = tempFolder({ [name]: 'text' });
  const [entry, asks] = [path.join(cache, name), path.join(tempFolder(), 'asks')];
  utimesSync(entry, 0, 0);
  const program = `const wait = Atomics.wait;
    Atomics.wait = (...args) => (require('fs').writeFileSync(${JSON.stringify(asks)}, ''), wait(...args));
    require(${JSON.stringify(path.join(path.dirname(CLI), '../tools/cache'))}).sweepCache();`;
  const sweep = await WriteLock.inside(cache).hold(async () => {
    const run = start(['env', `COZY8S_CACHE_DIR=${cache}`, process.execPath, '-e', program]);
    while (!existsSync(asks) && run.child.exitCode === null) await setTimeout(50);
    utimesSync(entry, new Date(), new Date());
    return run;
  });
  expect([await sweep.ended, readTree(cache)]).toEqual([{ status: 0, stderr: '' }, { [name]: 'text' }]);
});

test.each([
  ['add', (folder: string) => ['add', 'nfs-driver', '-f', folder], '[not-editable]'],
  ['init', (folder: string) => ['init', folder, '--library', '1.0.0'], '[file-exists]'],
])('of two runs of %s, the later one refuses to write over the first', async (_, argsFor, code) => {
  const folder = tempFolder();
  writeFiles(folder, { 'platform.yaml': toYaml(platformPackage()) });
  const first = await pausedAtWrite(1, [CLI, ...argsFor(folder)]);
  // The second run first waits when it asks for the lock, and by then it has read the files.
  const waits = path.join(tempFolder(), 'waits');
  const spy = `const wait = Atomics.wait;
    Atomics.wait = (...args) => (require('fs').writeFileSync(${JSON.stringify(waits)}, ''), wait(...args));`;
  const second = start([process.execPath, '--require', tempFile(spy, 'spy.js'), CLI, ...argsFor(folder)]);
  while (!existsSync(waits) && second.child.exitCode === null) await setTimeout(50);
  expect(await first.resume()).toMatchObject({ status: 0 });
  expect(await second.ended).toEqual({ status: 1, stderr: expect.stringContaining(code) });
});
