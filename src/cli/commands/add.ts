import { Command } from 'commander';
import type { AddFlags } from '../../workflows/explore/add';
import { editablePaths, withEditOptions } from '../../workflows/explore/edit-options';
import { repeated } from '../../workflows/input';
import { Invocation } from '../io';

/** `cozy8s add` */
export function addCommand(program: Command, invocation: Invocation): void {
  withEditOptions(program.command('add'))
    .description('edit the input so that it installs packages, with what they need')
    .option('--variant <[package=]variant>', 'the variant of the package, or of a dependency; repeats', repeated)
    .option('--into <file>', "the file for new Package documents (default: the PackageSource's, or the platform's)")
    .addHelpText('after', '\nExample:\n  cozy8s add gpu-operator --variant vgpu -f cluster/')
    .action((names: string[], flags: AddFlags, command: Command) => {
      const paths = editablePaths(flags, command);
      if (names.length > 1 && flags.variant?.some((each) => !each.includes('=')))
        command.error('error: with several packages, write --variant <package>=<variant>');
      const { addPackages } = require('../../workflows/explore/add') as typeof import('../../workflows/explore/add');
      addPackages(names, paths, flags, invocation);
    });
}
