import { Command, Option } from 'commander';
import type { ListFlags } from '../../workflows/explore/list';
import { inputPaths, withInputOptions } from '../../workflows/input';
import { Invocation } from '../io';

/** `cozy8s list` */
export function listCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('list'))
    .description('list the packages of the catalog, and of the input if there is one')
    .option('-i, --installed', 'only the packages that the input installs')
    .option('--components', "also each package's components")
    .addOption(new Option('--format <format>', 'how the list is printed').choices(['text', 'json']).default('text'))
    .addHelpText('after', '\nExample:\n  cozy8s list --installed -f cluster/')
    .action((flags: ListFlags, command: Command) => {
      if (flags.installed) inputPaths(flags, command);
      const { listPackages } = require('../../workflows/explore/list') as typeof import('../../workflows/explore/list');
      listPackages(flags, invocation);
    });
}
