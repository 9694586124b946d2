import { Command } from 'commander';
import type * as Switching from '../../workflows/switch-mode';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Exit, Invocation } from '../io';
import { printingListener, printLines } from '../report';
import { confirmsContext, withWriteOptions, WriteFlags } from '../write-options';

interface SwitchFlags extends InputFlags, WriteFlags, Switching.SwitchOptions {
  readonly dryRun?: boolean;
}

/** `cozy8s switch-mode` */
export function switchModeCommand(program: Command, invocation: Invocation): void {
  withWriteOptions(withInputOptions(program.command('switch-mode')))
    .description("move a running cluster to the input's mode, managed or expanded, and uninstall nothing")
    .option('--allow-upgrades', "go on although the cluster's CA enters or leaves the cluster values")
    .option('--dry-run', 'compare the input with the cluster and print the steps; nothing is written')
    .addHelpText(
      'after',
      '\nRun it before you merge the change of mode. It tells you when to merge.\n\nExample:\n  cozy8s switch-mode -f cluster --mode expanded --cluster-ca ca.crt --context prod',
    )
    .action(async (flags: SwitchFlags, command: Command) => {
      const workflow: typeof Switching = require('../../workflows/switch-mode');
      const confirm = async () => !flags.dryRun && confirmsContext(flags, invocation);
      const listener = { ...printingListener(invocation), confirm };
      const mode = await workflow.switchMode(inputPaths(flags, command), flags, listener);
      const outcome = mode ? `The cluster is in ${mode} mode, and its platform has one writer` : 'Nothing was written';
      printLines([outcome], invocation.stderr);
      if (!mode && !flags.dryRun) invocation.exitCode = Exit.wrongInput;
    });
}
