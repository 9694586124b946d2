import { Command, Option } from 'commander';
import { counted } from '../../core/wording';
import { guestsLeftOut } from '../../model/guest-stages';
import { stageStream } from '../../model/stage-files';
import { Stage } from '../../model/stages';
import { deliveryOf } from '../../workflows/delivery';
import { SynthOptions, synthStages, synthToFolder } from '../../workflows/synth';
import { InputFlags, inputPaths, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { printingListener } from '../report';

interface SynthFlags extends InputFlags, SynthOptions {
  readonly output?: string;
  readonly stdout?: boolean;
}

/** `cozy8s synth` */
export function synthCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('synth'))
    .description('check the input and write its manifests, in a folder for each stage that Flux applies')
    .option('-o, --output <dir>', 'the folder to write; only files that an earlier run wrote are replaced')
    .addOption(new Option('--stdout', 'print every object, stage by stage').conflicts(['output', 'fluxSource']))
    .option(
      '--flux-source <[kind/]name[.namespace]>',
      'the Flux source that holds the output: writes a Kustomization for each stage',
    )
    .option('--flux-path <path>', "the output folder's path inside that source")
    .option('--decryption-secret <name>', 'the Secret with the SOPS key, for encrypted objects (default: sops-age)')
    .addHelpText(
      'after',
      '\nExamples:\n  cozy8s synth -f cluster/ -o clusters/prod --flux-source fleet --flux-path clusters/prod\n  cozy8s synth -f fleet.yaml -o clusters',
    )
    .action((flags: SynthFlags, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      // A faulty --flux-path is an error with --stdout too, which does not use it.
      deliveryOf(flags);
      const [paths, listener] = [inputPaths(flags, command), printingListener(invocation)];
      if (!flags.output) {
        const stages = synthStages(paths, flags, listener);
        listener.onDiagnostics?.(guestsLeftOut(stages));
        invocation.stdout.write(stageStream(stages));
        return;
      }
      for (const { folder, stages } of synthToFolder(paths, flags.output, flags, listener))
        invocation.stderr.write(`Wrote ${sizeOf(stages)} to ${folder}\n`);
    });
}

function sizeOf(stages: readonly Stage[]): string {
  return `${counted(stages.flatMap((stage) => stage.objects).length, 'object')} in ${counted(stages.length, 'stage')}`;
}
