/** `npm run bench [-- NAME...]` runs the files `bench/NAME.bench.ts`, or all of them, against the compiled library. */
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { report } from './measure';

const wanted = process.argv.slice(2);
const all = readdirSync(__dirname).flatMap((file) => /^(.*)\.bench\.ts$/.exec(file)?.[1] ?? []);
void report((wanted.length > 0 ? wanted : all).map((name) => createRequire(__filename)(`./${name}.bench`).benchmark));
