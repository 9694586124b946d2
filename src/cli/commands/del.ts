import { Command } from 'commander';
import { agrees } from '../confirm';
import { editablePaths, EditFlags, printEdit, withEditOptions } from '../edit-options';
import { Exit, Invocation } from '../io';
import { printingListener, printLines } from '../report';

/** `cozy8s del` */
export function delCommand(program: Command, invocation: Invocation): void {
  withEditOptions(program.command('del'))
    .description('edit the input so that it no longer installs these packages, nor the packages that depend on them')
    .option(
      '-y, --yes',
      'do not ask before removing other packages too, or before a removal that makes Flux uninstall a package',
    )
    .addHelpText('after', '\nExample:\n  cozy8s del kafka-operator --yes -f cluster/')
    .action(async (names: string[], flags: EditFlags & { yes?: boolean }, command: Command) => {
      const paths = editablePaths(flags, command);
      const { removePackages } = require('../../workflows/explore/del') as typeof import('../../workflows/explore/del');
      const confirm = flags.yes ? undefined : () => agrees(invocation);
      const outcome = await removePackages(names, paths, flags, { ...printingListener(invocation), confirm });
      if (outcome.result === 'declined') {
        printLines(['Nothing was changed. Answer yes, or pass --yes.'], invocation.stderr);
        invocation.exitCode = Exit.destructive;
      } else if (outcome.result === 'removed') {
        printEdit(outcome.edit, flags, invocation);
        if (outcome.retained.length > 0) printLines(howToUninstall(outcome.retained), invocation.stderr);
      }
    });
}

function howToUninstall(packages: readonly string[]): string[] {
  return [
    'A removed Package keeps running on a cluster that has it. Once this change is applied, uninstall with:',
    `  kubectl delete packages.cozystack.io ${packages.join(' ')}`,
    'That also deletes any CRDs that its charts hold, with their objects.',
  ];
}
