import { Command } from 'commander';
import { STDIN } from '../../core/text-file';
import type { SideFlags } from '../diff-sides';
import { withBuildOptions } from '../input-options';
import { Invocation } from '../io';
import { printReviews, ReviewFlags, withReviewOptions } from '../review-options';

const EXAMPLES = `
Examples:
  cozy8s diff old/ new/
  cozy8s diff --base origin/main clusters/prod --format markdown
  cozy8s diff --base origin/main cluster/ --synth`;

/** `cozy8s diff` */
export function diffCommand(program: Command, invocation: Invocation): void {
  const command = program
    .command('diff')
    .description('show what a change does to the cluster; exit 3 where it destroys something')
    .argument('<before>', 'a file or folder of manifests, or - for standard input')
    .argument('[after]', 'the same; with --base, it is <before> as it is on disk unless you give it')
    .option('--base <ref>', 'read <before> from this Git commit')
    .option('--synth', 'the sides are input: compare what synth writes for them')
    .option('--allow-empty', 'take a side without objects, or a path that --base lacks, as an empty cluster')
    .option('--base-cozystack <version>', 'the Cozystack release of <before>, where it differs and does not say');
  withBuildOptions(withReviewOptions(command))
    .addHelpText('after', EXAMPLES)
    .action((first: string, second: string | undefined, flags: SideFlags & ReviewFlags) => {
      if (second === undefined && flags.base === undefined)
        command.error('error: give two sides, or one with --base <ref>');
      if (first === STDIN && (second === STDIN || flags.base !== undefined)) {
        command.error('error: only one side can be standard input, and not that of --base');
      }
      /* eslint-disable @typescript-eslint/no-require-imports -- other commands are spared the review */
      const { loadSides } = require('../diff-sides') as typeof import('../diff-sides');
      const { reviewChange } = require('../../review/review') as typeof import('../../review/review');
      /* eslint-enable @typescript-eslint/no-require-imports */
      const { before, after, warnings } = loadSides(first, second ?? first, flags);
      printReviews([reviewChange(before, after, { accept: flags.accept })], flags, invocation, warnings);
    });
}
