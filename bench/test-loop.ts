/** `npm run bench:tests -- FOLDER|REVISION` times `npm test` beside that of another checkout or Git revision. */
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { atMost, report, ROOT } from './measure';

const LIMIT = 0.33;
const NOT_COPIED = ['.git', '.tools', 'dist', 'lib', 'node_modules'];

/** Standard output is kept for the table. */
function run(cwd: string, program: string, ...args: string[]): void {
  execFileSync(program, args, { cwd, stdio: ['ignore', process.stderr, 'inherit'] });
}

/** A checkout is copied, because its tests would rebuild its `lib`. */
function copyBaseline(baseline: string, folder: string): void {
  const source = path.resolve(baseline);
  const isCheckout = existsSync(path.join(source, 'package.json'));
  if (isCheckout) {
    cpSync(source, folder, { recursive: true, filter: (file) => !NOT_COPIED.includes(path.relative(source, file)) });
  } else {
    const revision = ['rev-parse', '--verify', '--end-of-options', `${baseline}^{commit}`];
    const commit = execFileSync('git', revision, { cwd: ROOT, encoding: 'utf8' }).trim();
    run(ROOT, 'git', 'clone', '--quiet', '--shared', '--no-checkout', '.', folder);
    run(folder, 'git', 'checkout', '--quiet', commit);
  }
  const packages = path.join(source, 'node_modules');
  if (isCheckout && existsSync(packages)) symlinkSync(packages, path.join(folder, 'node_modules'), 'junction');
  else run(folder, 'npm', 'ci');
}

/** The wall time of `npm test`, which must pass. */
function secondsOfTests(project: string, cache: string): number {
  const start = performance.now();
  run(project, 'npm', 'test', '--', `--cacheDirectory=${cache}`);
  return (performance.now() - start) / 1000;
}

const [baseline] = process.argv.slice(2);
if (!baseline) throw new Error('Name a checkout or a Git revision to compare with: npm run bench:tests -- 75dbf4d');
void report([
  (scratch) => {
    const folder = path.join(scratch, 'baseline');
    copyBaseline(baseline, folder);
    return ['empty', 'filled'].map((state) =>
      atMost(
        LIMIT,
        `\`npm test\` with Jest's cache ${state}, against that of ${baseline}`,
        secondsOfTests(ROOT, path.join(scratch, 'cache')),
        secondsOfTests(folder, path.join(scratch, 'baseline-cache')),
      ),
    );
  },
]);
