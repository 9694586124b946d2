import { Command, Option } from 'commander';
import { hasErrors } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import type { RenderInputOptions } from '../../workflows/render/render';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Exit, Invocation } from '../io';
import { withRenderOptions } from '../render-options';
import { printingListener } from '../report';

interface Flags extends InputFlags, RenderInputOptions {
  readonly stdout?: boolean;
}

/** `cozy8s render` */
export function renderCommand(program: Command, invocation: Invocation): void {
  withRenderOptions(withInputOptions(program.command('render')))
    .description('run Helm on every release, for review; never apply the result')
    .option('-o, --output <dir>', 'the folder to write; keep it outside the output of synth')
    .addOption(new Option('--stdout', 'print every object').conflicts('output'))
    .addHelpText(
      'after',
      '\nExample:\n  cozy8s render -f cluster/ --source cozystack-packages=../cozystack/packages -o rendered',
    )
    .action(async (flags: Flags, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      const paths = inputPaths(flags, command);
      const { renderInput } =
        require('../../workflows/render/render') as typeof import('../../workflows/render/render');
      const { rendering, diagnostics, objectsWritten } = await renderInput(paths, flags, printingListener(invocation));
      if (hasErrors(diagnostics)) invocation.exitCode = Exit.wrongInput;
      if (objectsWritten !== undefined)
        invocation.stderr.write(`Wrote ${counted(objectsWritten, 'object')} to ${flags.output}\n`);
      if (flags.output) return;
      const { releaseYaml } = require('../../render/output') as typeof import('../../render/output');
      for (const release of rendering.releases) invocation.stdout.write(releaseYaml(release));
    });
}
