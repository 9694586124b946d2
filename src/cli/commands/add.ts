import { Command } from 'commander';
import type { AddOptions } from '../../workflows/explore/add';
import { editablePaths, EditFlags, printEdit, withEditOptions } from '../edit-options';
import { repeated } from '../input-options';
import { Invocation } from '../io';
import { printingListener } from '../report';

/** `cozy8s add` */
export function addCommand(program: Command, invocation: Invocation): void {
  withEditOptions(program.command('add'))
    .description('edit the input so that it installs packages, with their dependencies')
    .option('--variant <[package=]variant>', 'the variant of the package, or of a dependency; repeats', repeated)
    .option('--into <file>', "the file for new Package documents (default: the PackageSource's, or the platform's)")
    .addHelpText('after', '\nExample:\n  cozy8s add gpu-operator --variant vgpu -f cluster/')
    .action((names: string[], flags: EditFlags & AddOptions, command: Command) => {
      const paths = editablePaths(flags, command);
      if (names.length > 1 && flags.variant?.some((each) => !each.includes('=')))
        command.error('error: with several packages, write --variant <package>=<variant>');
      const { addPackages } = require('../../workflows/explore/add') as typeof import('../../workflows/explore/add');
      const edit = addPackages(names, paths, flags, printingListener(invocation));
      if (edit) printEdit(edit, flags, invocation);
    });
}
