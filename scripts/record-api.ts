/**
 * `npm run record-api` adds what is new to the record of the public surface, and fails on a breaking change.
 * It reads jsii's assembly, so `npm run compile` comes first.
 */
import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { choiceLines } from './surface/choices';
import { breakingChanges } from './surface/compare';
import { currentSurface } from './surface/current';

const RECORD = path.join(__dirname, '../docs/public-surface.txt');
const HEADER =
  '# What released programs and files may rely on. `npm run record-api` adds to it; nothing is ever taken out.';

const recorded = readFileSync(RECORD, 'utf8')
  .split(/\r?\n/)
  .filter((line) => /^[^#]/.test(line));
const current = [
  ...currentSurface(JSON.parse(readFileSync(path.join(__dirname, '../.jsii'), 'utf8'))),
  ...choiceLines(path.join(__dirname, '../src/index.ts')),
];
const broken = breakingChanges(recorded, current);
if (broken.length > 0) {
  console.error(`Breaking changes:\n${broken.map((line) => `  ${line}`).join('\n')}`);
  process.exitCode = 1;
} else {
  writeFileSync(RECORD, `${[HEADER, ...new Set(current)].join('\n')}\n`);
}
