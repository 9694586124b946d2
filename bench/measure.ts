import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';

/** The project's root. */
export const ROOT = path.join(__dirname, '..');

/** The compiled command line. */
export const CLI = path.join(ROOT, 'lib/cli/main.js');

/** One figure beside its baseline. */
export interface Row {
  readonly work: string;
  readonly measured: string;
  readonly baseline: string;
  readonly ratio: number;
  readonly target: string;
  readonly met: boolean;
}

/** A group of figures. It is given an empty folder, which goes afterwards. */
export type Benchmark = (scratch: string) => Row[] | Promise<Row[]>;

/** What one process took. */
export interface Cost {
  readonly seconds: number;
  readonly megabytes: number;
}

const REPORT_MEMORY = path.join(__dirname, 'report-memory.js');

/** Runs Node once, and takes its wall time and peak memory. */
export function runNode(args: readonly string[], expectedStatus = 0, environment: NodeJS.ProcessEnv = {}): Cost {
  const start = process.hrtime.bigint();
  const { status, stderr, output } = spawnSync(process.execPath, ['--require', REPORT_MEMORY, ...args], {
    cwd: ROOT,
    env: { ...process.env, ...environment },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
    maxBuffer: Infinity,
  });
  const seconds = Number(process.hrtime.bigint() - start) / 1e9;
  if (status !== expectedStatus) throw new Error(`node ${args.join(' ')} exited with ${status}:\n${stderr}`);
  return { seconds, megabytes: parseInt(String(output[3])) / 1024 };
}

/** The median cost of each piece of work. They take turns, so that a busy moment falls on all alike. */
export function medians(rounds: number, ...works: (() => Cost)[]): Cost[] {
  const samples = Array.from({ length: rounds }, () => works.map((work) => work()));
  const median = (values: number[]) => values.sort((a, b) => a - b)[Math.floor(values.length / 2)];
  return works.map((_, index) => ({
    seconds: median(samples.map((round) => round[index].seconds)),
    megabytes: median(samples.map((round) => round[index].megabytes)),
  }));
}

/** A row whose ratio must not pass a limit. */
export function atMost(
  limit: number,
  work: string,
  measured: number,
  baseline: number,
  unit: 's' | 'MB' | 'runs' | 'requests' = 's',
): Row {
  const format = (amount: number) => `${amount.toFixed(unit === 's' ? 2 : 0)} ${unit}`;
  const ratio = measured / baseline;
  return {
    work,
    measured: format(measured),
    baseline: format(baseline),
    ratio,
    target: `at most ${limit}`,
    met: ratio <= limit,
  };
}

/** Runs benchmarks and prints their table. The exit code is 1 where a target is missed. */
export async function report(benchmarks: readonly Benchmark[]): Promise<void> {
  console.log('| Work | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|');
  for (const benchmark of benchmarks) {
    const scratch = mkdtempSync(path.join(tmpdir(), 'cozy8s-bench-'));
    try {
      for (const row of await benchmark(scratch)) {
        console.log(
          `| ${[row.work, row.measured, row.baseline, row.ratio.toFixed(2), row.target, row.met ? 'yes' : 'no'].join(' | ')} |`,
        );
        if (!row.met) process.exitCode = 1;
      }
    } finally {
      rmSync(scratch, { recursive: true, force: true });
    }
  }
}
