import { Command } from 'commander';
import { toYamlStream } from '../../core/yaml-writer';
import { expand, expansionGaps } from '../../model/expand';
import { buildInput, InputFlags, inputPaths, requireSound, withInputOptions } from '../../workflows/input';
import { Invocation } from '../io';

/** `cozy8s expand` */
export function expandCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('expand'))
    .description('print what the controllers will derive; never apply it')
    .addHelpText('after', '\nExample:\n  cozy8s expand -f platform.yaml')
    .action((flags: InputFlags, command: Command) => {
      const { cluster } = requireSound(buildInput(inputPaths(flags, command), flags, expansionGaps), invocation);
      const derived = expand(cluster);
      if (derived.length > 0) invocation.stdout.write(toYamlStream(derived));
      else
        invocation.stderr.write(
          'The operator derives nothing from this input. cozy8s render shows what charts create.\n',
        );
    });
}
