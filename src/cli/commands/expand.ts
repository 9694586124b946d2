import { Command } from 'commander';
import { toYamlStream } from '../../core/yaml-writer';
import { expandSynthesis } from '../../workflows/expand';
import { buildInput } from '../../workflows/input';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { printingListener } from '../report';

/** `cozy8s expand` */
export function expandCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('expand'))
    .description(
      "print the HelmReleases and other objects that Cozystack's controllers will create; for review only, never apply them",
    )
    .addHelpText('after', '\nExample:\n  cozy8s expand -f platform.yaml')
    .action((flags: InputFlags, command: Command) => {
      const derived = expandSynthesis(buildInput(inputPaths(flags, command), flags), printingListener(invocation));
      if (derived.length > 0) invocation.stdout.write(toYamlStream(derived));
      else
        invocation.stderr.write(
          'The operator derives nothing from this input. cozy8s render shows what charts create.\n',
        );
    });
}
