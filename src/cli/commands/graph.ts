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
    .argument('[packages...]', 'only these, with what they need and what needs them')
    .option('-i, --installed', 'only the packages that the input installs, in their chosen variants')
    .option('--components', "also each package's releases")
    .option('--transitive', 'follow the named packages to the end, and not one step')
    .addOption(
      new Option(
        '--edges <edges>',
        'essential leaves out those that others imply (default: essential in an SVG of everything, or else all)',
      ).choices(['all', 'essential']),
    )
    .addOption(
      new Option('--format <format>', 'the language (default: by the ending of --output, or else dot)').choices([
        'dot',
        'mermaid',
        'svg',
      ]),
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
