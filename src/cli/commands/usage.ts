import { Command, Option } from 'commander';
import type { UsageOptions } from '../../workflows/usage';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { printingListener } from '../report';
import { usesColor, withColorOptions } from '../review-options';

/** `cozy8s usage` */
export function usageCommand(program: Command, invocation: Invocation): void {
  withColorOptions(withInputOptions(program.command('usage')))
    .description('show what each tenant takes, against its quota')
    .option('-a, --applications', 'also list the applications and modules of each tenant, in text and CSV')
    .addOption(
      new Option(
        '--format <format>',
        'the output format (default: by the file extension of --output, or else text)',
      ).choices(['text', 'json', 'csv', 'html']),
    )
    .option('-o, --output <file>', 'the file to write (default: standard output)')
    .addHelpText(
      'after',
      '\nExamples:\n  cozy8s usage -f cluster/ --applications\n  cozy8s usage -f cluster/ -o usage.html',
    )
    .action((flags: InputFlags & UsageOptions, command: Command) => {
      const paths = inputPaths(flags, command);
      const { reportUsage } = require('../../workflows/usage') as typeof import('../../workflows/usage');
      const color = flags.output ? flags.color : usesColor(flags, invocation);
      const text = reportUsage(paths, { ...flags, color }, printingListener(invocation));
      if (!flags.output) invocation.stdout.write(text);
    });
}
