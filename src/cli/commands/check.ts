import { Command, Option } from 'commander';
import { check, CheckOptions } from '../../workflows/check';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { hasErrors } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import { Exit, Invocation } from '../io';
import { requireRenderForItsFlags, withRenderOptions } from '../render-options';
import {
  diagnosticsAsJson,
  diagnosticsForGitHub,
  diagnosticsForGitLab,
  printDiagnostics,
  printingListener,
  printLines,
} from '../report';

interface CheckFlags extends InputFlags, CheckOptions {
  readonly format: 'text' | 'json' | 'github' | 'gitlab';
  readonly strict?: boolean;
}

const NOT_RENDERED = 'The charts were not rendered. Add --render to check what Helm makes of them.';
const STOPPED = 'The charts were not rendered, because of the errors. Correct those, and check again.';

/** `cozy8s check` */
export function checkCommand(program: Command, invocation: Invocation): void {
  const renderFlag = ['--render', 'run Helm on every release, and check what it renders'] as const;
  withRenderOptions(withInputOptions(program.command('check')).option(...renderFlag))
    .description('check input files, the clusters of a fleet, or the output of synth for mistakes')
    .addOption(
      new Option('--format <format>', 'how findings are printed')
        .choices(['text', 'json', 'github', 'gitlab'])
        .default('text'),
    )
    .option('--strict', 'exit 1 on warnings too')
    .addHelpText(
      'after',
      '\nExamples:\n  cozy8s check -f cluster/ --format github\n  cozy8s check -f cluster/ --render',
    )
    .action(async (flags: CheckFlags, command: Command) => {
      requireRenderForItsFlags(flags, command);
      const { stdout, stderr } = invocation;
      const paths = inputPaths(flags, command);
      const { diagnostics, stages, isRendered, notes } = await check(paths, flags, printingListener(invocation));
      const remarks = isRendered ? notes : [...notes, flags.render ? STOPPED : NOT_RENDERED];
      if (flags.format === 'json') stdout.write(diagnosticsAsJson(diagnostics, { isRendered, notes }));
      else printLines(remarks, stderr);
      if (flags.format === 'github') stdout.write(diagnosticsForGitHub(diagnostics));
      if (flags.format === 'gitlab') stdout.write(diagnosticsForGitLab(diagnostics, paths[0]));
      if (flags.format === 'text') {
        printDiagnostics(diagnostics, stderr);
        const objects = stages.flatMap((stage) => stage.objects);
        if (diagnostics.length === 0) stderr.write(`No findings in ${counted(objects.length, 'object')}\n`);
      }
      if (flags.strict ? diagnostics.length > 0 : hasErrors(diagnostics)) invocation.exitCode = Exit.wrongInput;
    });
}
