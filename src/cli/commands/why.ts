import { Command, Option } from 'commander';
import type { WhyFlags } from '../../workflows/explore/why';
import { withInputOptions } from '../../workflows/input';
import { Invocation } from '../io';

/** `cozy8s why` */
export function whyCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('why'))
    .description('say what brings a package in, and what needs it')
    .argument('<package>', 'its name; cozystack. may be left out')
    .addOption(new Option('--format <format>', 'how the answer is printed').choices(['text', 'json']).default('text'))
    .addHelpText('after', '\nExample:\n  cozy8s why cert-manager -f cluster/')
    .action((name: string, flags: WhyFlags) => {
      const { explainPackage } = require('../../workflows/explore/why') as typeof import('../../workflows/explore/why');
      explainPackage(name, flags, invocation);
    });
}
