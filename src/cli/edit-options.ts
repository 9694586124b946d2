import { Command } from 'commander';
import { Io } from './io';
import { printDiagnostics, printLines } from './report';
import { STDIN } from '../core/text-file';
import type { CheckedEdit, EditOptions } from '../workflows/explore/editable-input';
import { InputFlags, inputPaths, repeated, withBuildOptions } from './input-options';

/** The flags that `add` and `del` share. */
export interface EditFlags extends InputFlags, EditOptions {}

/** Adds the arguments and the flags that `add` and `del` share. */
export function withEditOptions(command: Command): Command {
  return withBuildOptions(command.option('-f, --file <path>', 'a file or a folder to edit; repeats', repeated))
    .argument('<packages...>', "the packages' names; the prefix cozystack. may be left out")
    .option('--dry-run', 'say what would change, and write nothing');
}

/** The files of `-f`, which must be ones that can be written. */
export function editablePaths(flags: InputFlags, command: Command): string[] {
  const paths = inputPaths(flags, command);
  return paths.includes(STDIN)
    ? command.error('error: standard input cannot be edited: give -f a file or a folder')
    : paths;
}

/** Prints what an edit changed in each file, and its findings. */
export function printEdit({ files, diagnostics }: CheckedEdit, { dryRun }: EditOptions, { stdout, stderr }: Io): void {
  const report = [...files].flatMap(([file, { changes }]) => [
    `${dryRun ? 'Would change' : 'Changed'} ${file}:`,
    ...changes.map((change) => `  ${change}`),
  ]);
  printLines(report, stdout);
  printDiagnostics(diagnostics, stderr);
}
