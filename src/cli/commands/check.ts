import { Command, Option } from 'commander';
import type { Synthesis } from '../../constructs/private/synthesis';
import { hasErrors } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import { readInput } from '../../manifests/read';
import {
  buildClusters,
  buildFrom,
  fleetIn,
  fleetSynthesis,
  orDiagnostics,
  InputFlags,
  inputPaths,
  withInputOptions,
} from '../../workflows/input';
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
      const { diagnostics, stages } = checked(inputPaths(flags, command), flags);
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

/** The stages and findings of the input, or of every selected cluster together. */
function checked(paths: readonly string[], flags: InputFlags): Synthesis {
  return orDiagnostics(() => {
    const fleet = fleetIn(paths, flags);
    if (fleet === undefined) return buildFrom(readInput(paths), flags);
    const clusters = buildClusters(fleet, flags);
    const diagnostics = fleetSynthesis().fleetDiagnostics(clusters);
    return { stages: clusters.flatMap((cluster) => cluster.stages), diagnostics };
  });
}
