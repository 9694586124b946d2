import { Command } from 'commander';
import type { DelFlags } from '../../workflows/explore/del';
import { editablePaths, withEditOptions } from '../../workflows/explore/edit-options';
import { Invocation } from '../io';

/** `cozy8s del` */
export function delCommand(program: Command, invocation: Invocation): void {
  withEditOptions(program.command('del'))
    .description('edit the input so that it no longer installs packages, nor what needs them')
    .option('-y, --yes', 'do not ask before other packages go too, or before Flux will uninstall one')
    .addHelpText('after', '\nExample:\n  cozy8s del kafka-operator --yes -f cluster/')
    .action(async (names: string[], flags: DelFlags, command: Command) => {
      const paths = editablePaths(flags, command);
      const { removePackages } = require('../../workflows/explore/del') as typeof import('../../workflows/explore/del');
      await removePackages(names, paths, flags, invocation);
    });
}
