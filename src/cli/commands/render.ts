import { Command, Option } from 'commander';
import { hasErrors } from '../../core/diagnostic';
import { writeOutputFolder } from '../../core/output-folder';
import { counted } from '../../core/wording';
import { buildInput, InputFlags, inputPaths, requireSound, withInputOptions } from '../../workflows/input';
import { Exit, Invocation } from '../io';
import { RenderFlags, renderInput, summaryOf, withRenderOptions } from '../../workflows/render';
import { printDiagnostics } from '../report';

interface Flags extends InputFlags, RenderFlags {
  readonly output?: string;
  readonly stdout?: boolean;
}

/** `cozy8s render` */
export function renderCommand(program: Command, invocation: Invocation): void {
  withRenderOptions(withInputOptions(program.command('render')))
    .description('run Helm on every release, for review; never apply the result')
    .option('-o, --output <dir>', 'the folder to write, apart from the stages')
    .addOption(new Option('--stdout', 'print every object').conflicts('output'))
    .addHelpText(
      'after',
      '\nExample:\n  cozy8s render -f cluster/ --source cozystack-packages=../cozystack/packages -o rendered',
    )
    .action(async (flags: Flags, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      const paths = inputPaths(flags, command);
      const output = require('../../render/output') as typeof import('../../render/output');
      if (flags.output) output.requireApartFromStages(flags.output, paths);
      const input = requireSound(buildInput(paths, flags), invocation);
      const { rendering, diagnostics } = await renderInput(input, flags, invocation.stderr);
      printDiagnostics(diagnostics, invocation.stderr);
      invocation.stderr.write(`${summaryOf(rendering)}\n`);
      const failed = hasErrors(diagnostics);
      if (failed) invocation.exitCode = Exit.wrongInput;
      const count = rendering.releases.reduce((sum, { objects }) => sum + objects.length, 0);
      // Where nothing came of it, as with a registry that is down, the last output is worth more than an empty one.
      if (failed && count === 0) return;
      if (flags.output) {
        writeOutputFolder(flags.output, output.renderedFiles(rendering));
        invocation.stderr.write(`Wrote ${counted(count, 'object')} to ${flags.output}\n`);
      } else {
        for (const release of rendering.releases) invocation.stdout.write(output.releaseYaml(release));
      }
    });
}
