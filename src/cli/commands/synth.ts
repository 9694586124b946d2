import * as path from 'node:path';
import { Command, Option } from 'commander';
import { DiagnosticError, hasErrors } from '../../core/diagnostic';
import { writeOutputFolder } from '../../core/output-folder';
import { toYamlStream } from '../../core/yaml-writer';
import { counted } from '../../core/wording';
import { readInput } from '../../manifests/read';
import { deliveryFaults } from '../../model/rules/delivery';
import { Delivery, stageFiles } from '../../model/stage-files';
import { Stage } from '../../model/stages';
import {
  buildClusters,
  buildFrom,
  buildOneCluster,
  fleetIn,
  fleetSynthesis,
  InputFlags,
  inputPaths,
  requireSound,
  withInputOptions,
} from '../../workflows/input';
import { Invocation } from '../io';
import { printDiagnostics } from '../report';

interface SynthFlags extends InputFlags {
  readonly output?: string;
  readonly stdout?: boolean;
  readonly fluxSource?: string;
  readonly fluxPath?: string;
  readonly decryptionSecret?: string;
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
    .option('--decryption-secret <name>', 'the Secret with the SOPS key, for encrypted objects (default: sops-age)')
    .addHelpText(
      'after',
      '\nExamples:\n  cozy8s synth -f cluster/ -o clusters/prod --flux-source fleet --flux-path clusters/prod\n  cozy8s synth -f fleet.yaml -o clusters',
    )
    .action((flags: SynthFlags, command: Command) => {
      if (!flags.output && !flags.stdout) command.error('error: give -o <dir> or --stdout');
      const delivery = deliveryOf(flags, command);
      const paths = inputPaths(flags, command);
      const fleet = fleetIn(paths, flags);
      if (fleet !== undefined) {
        if (delivery) command.error("error: a fleet says where Flux finds the output, under each cluster's git");
        synthFleet(fleet, flags, invocation);
        return;
      }
      const { stages } = requireSound(buildFrom(readInput(paths), flags), invocation);
      if (!flags.output) {
        invocation.stdout.write(asStream(stages));
        return;
      }
      writeOutputFolder(flags.output, stageFiles(stages, delivery));
      invocation.stderr.write(`Wrote ${sizeOf(stages)} to ${flags.output}\n`);
    });
}

/** Nothing is written unless every selected cluster is sound. */
function synthFleet(fleet: string, flags: SynthFlags, invocation: Invocation): void {
  const { fleetDiagnostics, withSyncReminder, writeClusters } = fleetSynthesis();
  if (!flags.output) {
    invocation.stdout.write(
      asStream(requireSound(withSyncReminder(buildOneCluster(fleet, flags), flags.waive), invocation).stages),
    );
    return;
  }
  const clusters = buildClusters(fleet, flags).map((cluster) => withSyncReminder(cluster, flags.waive));
  const diagnostics = fleetDiagnostics(clusters);
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  printDiagnostics(diagnostics, invocation.stderr);
  writeClusters(flags.output, clusters);
  for (const { definition, stages } of clusters)
    invocation.stderr.write(`Wrote ${sizeOf(stages)} to ${path.join(flags.output, definition.name)}\n`);
}

function asStream(stages: readonly Stage[]): string {
  return toYamlStream(stages.flatMap((stage) => stage.objects));
}

function sizeOf(stages: readonly Stage[]): string {
  return `${counted(stages.flatMap((stage) => stage.objects).length, 'object')} in ${counted(stages.length, 'stage')}`;
}

/** Reads a source as the Flux command line writes one. */
export function deliveryOf(
  { fluxSource, fluxPath, decryptionSecret }: Pick<SynthFlags, 'fluxSource' | 'fluxPath' | 'decryptionSecret'>,
  command: Command,
): Delivery | undefined {
  if (decryptionSecret !== undefined && fluxSource === undefined)
    command.error('error: --decryption-secret goes with --flux-source');
  if (fluxSource === undefined && fluxPath === undefined) return undefined;
  if (fluxSource === undefined || fluxPath === undefined)
    command.error('error: --flux-source and --flux-path go together');
  const [, kind = 'GitRepository', name, namespace] = /^(?:([^/]*)\/)?(.*?)(?:\.([^.]*))?$/s.exec(fluxSource) ?? [];
  const delivery = { source: { kind, name, namespace }, path: fluxPath, decryptionSecret };
  const [fault] = deliveryFaults(delivery);
  return fault ? command.error(`error: ${fault.message}. ${fault.next}`) : delivery;
}
