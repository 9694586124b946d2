import { Command, InvalidArgumentError, Option } from 'commander';
import type * as Formats from '../../review/status/format';
import type * as Workflow from '../../workflows/status/status';
import { notEmpty, timeoutOption } from '../cluster-options';
import { InputFlags, inputPaths, repeated, withInputOptions } from '../input-options';
import { Exit, Invocation } from '../io';
import { printingListener } from '../report';
import { usesColor, withColorOptions } from '../review-options';

interface StatusFlags extends InputFlags, Workflow.StatusOptions, Formats.StatusStyle {
  readonly format: 'text' | 'json';
}

const EXAMPLES = `
Examples:
  cozy8s status -f clusters/prod --context prod
  cozy8s status -f clusters/prod --context prod --wait --revision HEAD
  cozy8s status -f fleet.yaml --context prod=admin@prod --context staging=admin@staging`;

/** `cozy8s status` */
export function statusCommand(program: Command, invocation: Invocation): void {
  const status = program
    .command('status')
    .description('show whether the manifests are live on the cluster, and why not; exit 1 if they are not');
  withInputOptions(status)
    .option('--kubeconfig <file>', "the kubeconfig (default: kubectl's)", notEmpty)
    .option(
      '--context <[cluster=]name>',
      "the kubeconfig context; repeats for a fleet (default: the cluster's name, or the current context)",
      (text, earlier?: string[]) => repeated(notEmpty(text), earlier),
    )
    .option('--tenant <namespace>', 'show only this tenant and those below it', given)
    .option(
      '--revision <[cluster=]commit>',
      'the commit that must be applied; repeats for a fleet (default: the latest that Flux has fetched)',
      (text, earlier?: string[]) => repeated(given(text), earlier),
    )
    .option('--wait', 'wait until everything is live, or the timeout passes')
    .addOption(timeoutOption('how long --wait may take', '10m'))
    .addOption(new Option('--format <format>', 'how the status is printed').choices(['text', 'json']).default('text'))
    .option('--all', 'print every row and every cause of a long status');
  withColorOptions(status)
    .addHelpText('after', EXAMPLES)
    .action(async (flags: StatusFlags, command: Command) => {
      if (!flags.wait && command.getOptionValueSource('timeout') === 'cli')
        command.error('error: --timeout needs --wait');
      const workflow: typeof Workflow = require('../../workflows/status/status');
      const { statusAsJson, statusAsText }: typeof Formats = require('../../review/status/format');
      const clusters = await workflow.status(inputPaths(flags, command), flags, printingListener(invocation));
      const style = { all: flags.all, color: usesColor(flags, invocation) };
      invocation.stdout.write(flags.format === 'json' ? statusAsJson(clusters) : statusAsText(clusters, style));
      if (clusters.some(({ isLive }) => !isLive)) invocation.exitCode = Exit.wrongInput;
    });
}

/** A variable that is not set must not pass for any revision, or for all tenants. */
function given(text: string): string {
  if (text === '') throw new InvalidArgumentError('The value is empty.');
  return text;
}
