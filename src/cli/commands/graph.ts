import { Command, Option } from 'commander';
import type { GraphOptions } from '../../workflows/explore/graph';
import { inputPaths, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { printingListener } from '../report';

/** `cozy8s graph`, or `cozy8s dot` */
export function graphCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('graph'))
    .alias('dot')
    .description('draw the dependencies of the packages')
    .argument('[packages...]', 'draw only these packages, with their dependencies and dependents')
    .option('-i, --installed', 'only the packages that the input installs, in their chosen variants')
    .option('--components', "also draw each package's HelmReleases")
    .option('--transitive', 'also draw the indirect dependencies and dependents of the named packages')
    .addOption(
      new Option(
        '--edges <edges>',
        'which dependencies to draw: essential leaves out those that follow from others (default: essential in an SVG of all packages, or else all)',
      ).choices(['all', 'essential']),
    )
    .addOption(
      new Option(
        '--format <format>',
        'the output format (default: by the file extension of --output, or else dot)',
      ).choices(['dot', 'mermaid', 'svg']),
    )
    .option('-o, --output <file>', 'the file to write (default: standard output)')
    .addHelpText('after', '\nExample:\n  cozy8s graph --installed -f cluster/ -o packages.svg')
    .action((names: string[], flags: GraphOptions, command: Command) => {
      if (flags.installed) inputPaths(flags, command);
      if (flags.transitive && names.length === 0) command.error('error: --transitive needs the name of a package');
      const { drawGraph } = require('../../workflows/explore/graph') as typeof import('../../workflows/explore/graph');
      const text = drawGraph(names, flags, printingListener(invocation));
      if (!flags.output) invocation.stdout.write(text);
    });
}
