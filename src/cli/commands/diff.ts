import { Command, Option } from 'commander';
import { hasErrors } from '../../core/diagnostic';
import { STDIN } from '../../core/text-file';
import type { KubeTarget } from '../../tools/kubectl';
import type { DiffOptions } from '../../workflows/diff/diff';
import { notEmpty } from '../cluster-options';
import { withBuildOptions, withClusterOption } from '../input-options';
import { Exit, Invocation } from '../io';
import { requireRenderForItsFlags, withRenderChangeOptions } from '../render-options';
import { printDiagnostics, printingListener } from '../report';
import { printReviews, ReviewFlags, withReviewOptions } from '../review-options';

const EXAMPLES = `
Examples:
  cozy8s diff old/ new/
  cozy8s diff --base origin/main clusters/prod --format markdown
  cozy8s diff --base origin/main cluster/ --synth
  cozy8s diff --context prod clusters/prod
  cozy8s diff --base origin/main fleet.yaml --cluster prod --render`;

/** `cozy8s diff` */
export function diffCommand(program: Command, invocation: Invocation): void {
  const command = program
    .command('diff')
    .description('show what a change does to the cluster; exit 3 if the change is destructive')
    .argument('<before>', 'a file or folder of manifests, a fleet, or - for standard input')
    .argument('[after]', 'the later side, like <before>; with --base, it defaults to <before> as it is on disk')
    .option('--base <ref>', 'read <before> from this Git commit')
    .addOption(
      new Option(
        '--context <name>',
        'compare the cluster of this kubeconfig context with the one side given, to find drift',
      )
        .argParser(notEmpty)
        .conflicts(['base', 'baseCozystack', 'render']),
    )
    .option('--kubeconfig <file>', "the kubeconfig of --context (default: kubectl's)", notEmpty)
    .option('--synth', 'synthesize both sides first, and compare the output')
    .option('--render', 'run Helm on the affected releases, and also judge the rendered objects')
    .option(
      '--allow-empty',
      'treat a side without objects, or a path that the --base commit lacks, as an empty cluster',
    )
    .option(
      '--base-cozystack <version>',
      'the Cozystack release of <before>, if it differs from --cozystack and <before> does not record it',
    );
  withRenderChangeOptions(withBuildOptions(withClusterOption(withReviewOptions(command))))
    .addHelpText('after', EXAMPLES)
    .action(async (first: string, second: string | undefined, flags: DiffOptions & KubeTarget & ReviewFlags) => {
      const readsCluster = flags.context !== undefined;
      if (second === undefined && flags.base === undefined && !readsCluster)
        command.error('error: give two sides, or one with --base <ref> or --context <name>');
      if (second !== undefined && readsCluster)
        command.error('error: with --context, the cluster is one side: give only the other');
      if (flags.kubeconfig !== undefined && !readsCluster) command.error('error: --kubeconfig needs --context');
      if (first === STDIN && (second === STDIN || flags.base !== undefined)) {
        command.error('error: only one side can be standard input, and not that of --base');
      }
      requireRenderForItsFlags(flags, command);
      const listener = printingListener(invocation);
      const { reviews, diagnostics } = await (readsCluster
        ? (require('../../workflows/diff/drift') as typeof import('../../workflows/diff/drift')).diffWithCluster(
            first,
            flags,
            listener,
          )
        : (require('../../workflows/diff/diff') as typeof import('../../workflows/diff/diff')).diff(
            first,
            second ?? first,
            flags,
            listener,
          ));
      printDiagnostics(diagnostics, invocation.stderr);
      printReviews(reviews, flags, invocation);
      if (hasErrors(diagnostics)) invocation.exitCode = Exit.wrongInput;
    });
}
