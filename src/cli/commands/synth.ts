import { Command, Option } from 'commander';
import { writeOutputFolder } from '../../core/output-folder';
import { toYamlStream } from '../../core/yaml-writer';
import { deliveryFaults } from '../../model/rules/delivery';
import { Delivery, stageFiles } from '../../model/stage-files';
import { buildInput, InputFlags, inputPaths, requireSound, withInputOptions } from '../input-options';
import { Invocation } from '../io';
import { counted } from '../report';

interface SynthFlags extends InputFlags {
  readonly output?: string;
  readonly stdout?: boolean;
  readonly fluxSource?: string;
  readonly fluxPath?: string;
}

/** `cozy8s synth` */
export function synthCommand(program: Command, invocation: Invocation): void {
  withInputOptions(program.command('synth'))
    .description('check the input and write its stages')
    .option('-o, --output <dir>', 'the folder to write; only files that an earlier run wrote are replaced')
    .addOption(new Option('--stdout', 'print every object, stage by stage').conflicts(['output', 'fluxSource']))
    .option(
      '--flux-source <[kind/]name[.namespace]>',
      'the Flux source that holds the output: writes a Kustomization for each stage',
    )
    .option('--flux-path <path>', "the output folder's path inside that source")
    .addHelpText(
      'after',
      '\nExample:\n  cozy8s synth -f cluster/ -o clusters/prod --flux-source fleet --flux-path clusters/prod',
    )
    .action((flags: SynthFlags, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      const delivery = deliveryOf(flags, command);
      const { stages } = requireSound(buildInput(inputPaths(flags, command), flags), invocation);
      const objects = stages.flatMap((stage) => stage.objects);
      if (!flags.output) {
        invocation.stdout.write(toYamlStream(objects));
        return;
      }
      writeOutputFolder(flags.output, stageFiles(stages, delivery));
      invocation.stderr.write(
        `Wrote ${counted(objects.length, 'object')} in ${counted(stages.length, 'stage')} to ${flags.output}\n`,
      );
    });
}

/** Reads a source as the Flux command line writes one. */
function deliveryOf({ fluxSource, fluxPath }: SynthFlags, command: Command): Delivery | undefined {
  if (fluxSource === undefined && fluxPath === undefined) return undefined;
  if (fluxSource === undefined || fluxPath === undefined)
    command.error('error: --flux-source and --flux-path go together');
  const [, kind = 'GitRepository', name, namespace] = /^(?:([^/]*)\/)?(.*?)(?:\.([^.]*))?$/s.exec(fluxSource) ?? [];
  const delivery = { source: { kind, name, namespace }, path: fluxPath };
  const [fault] = deliveryFaults(delivery);
  return fault ? command.error(`error: ${fault.message}. ${fault.next}`) : delivery;
}
