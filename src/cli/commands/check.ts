import { Command, Option } from 'commander';
import { checkInput } from '../../workflows/input';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { hasErrors } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import { Exit, Invocation } from '../io';
import { diagnosticsAsJson, diagnosticsForGitHub, printDiagnostics } from '../report';

interface CheckFlags extends InputFlags {
  readonly format: 'text' | 'json' | 'github';
  readonly strict?: boolean;
}

/** `cozy8s check` */
export function checkCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('check'))
    .description('run the rules on input files, on the clusters of a fleet, or on the output of synth')
    .addOption(
      new Option('--format <format>', 'how findings are printed').choices(['text', 'json', 'github']).default('text'),
    )
    .option('--strict', 'exit 1 on warnings too')
    .addHelpText('after', '\nExample:\n  cozy8s check -f cluster/ --format github')
    .action((flags: CheckFlags, command: Command) => {
      const { diagnostics, stages } = checkInput(inputPaths(flags, command), flags);
      if (flags.format === 'json') invocation.stdout.write(diagnosticsAsJson(diagnostics));
      else if (flags.format === 'github') invocation.stdout.write(diagnosticsForGitHub(diagnostics));
      else if (diagnostics.length > 0) printDiagnostics(diagnostics, invocation.stderr);
      else
        invocation.stderr.write(
          `No findings in ${counted(stages.flatMap((stage) => stage.objects).length, 'object')}\n`,
        );
      if (flags.strict ? diagnostics.length > 0 : hasErrors(diagnostics)) invocation.exitCode = Exit.wrongInput;
    });
}
