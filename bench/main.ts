/** `npm run bench [-- NAME...]` runs the files `bench/NAME.bench.ts`, or all of them, against the compiled library. */
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { Benchmark } from './measure';

async function main(wanted: readonly string[]): Promise<void> {
  const all = readdirSync(__dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
  console.log('| Work | Measured | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|');
  for (const name of wanted.length > 0 ? wanted : all) {
    const benchmark: Benchmark = createRequire(__filename)(`./${name}.bench`).benchmark;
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

void main(process.argv.slice(2));
