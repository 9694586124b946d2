import * as path from 'node:path';
import { deliveryOf, DeliveryOptions } from './delivery';
import {
  buildClusters,
  buildFrom,
  buildOneCluster,
  fleetIn,
  fleetSynthesis,
  InputOptions,
  requireSound,
} from './input';
import { Listener } from './listener';
import { UsageError } from './usage-error';
import { DiagnosticError, hasErrors } from '../core/diagnostic';
import { startLockKeeperEarly } from '../core/lock-keeper';
import { earlierOutputIn, writeOutputFolder } from '../core/output-folder';
import { unlistedManifestWarnings } from '../core/unlisted-manifests';
import { readInput } from '../manifests/read';
import { stageFiles } from '../model/stage-files';
import { Stage } from '../model/stages';

/** How to synthesize an input into a folder. */
export interface SynthOptions extends InputOptions, DeliveryOptions {}

/** The output folder of one cluster. */
export interface WrittenOutput {
  readonly folder: string;
  readonly stages: readonly Stage[];
}

/** The stages of an input, or of one cluster of a fleet. Nothing is written. */
export function synthStages(
  paths: readonly string[],
  options: InputOptions,
  listener: Listener = {},
): readonly Stage[] {
  const fleet = fleetIn(paths, options);
  const synthesis =
    fleet === undefined
      ? buildFrom(readInput(paths), options)
      : fleetSynthesis().withSyncReminder(buildOneCluster(fleet, options), options.waive);
  return requireSound(synthesis, listener).stages;
}

/** Writes the stages of an input, or a subfolder for each cluster of a fleet. After any error, nothing is written. */
export function synthToFolder(
  paths: readonly string[],
  folder: string,
  options: SynthOptions,
  listener: Listener = {},
): WrittenOutput[] {
  startLockKeeperEarly();
  const delivery = deliveryOf(options);
  const fleet = fleetIn(paths, options);
  if (fleet === undefined) {
    const { stages } = requireSound(buildFrom(readInput(paths), options), listener);
    writeOutputFolder(folder, stageFiles(stages, delivery, earlierOutputIn(folder)));
    listener.onDiagnostics?.(unlistedManifestWarnings(folder, options.waive));
    return [{ folder, stages }];
  }
  if (delivery)
    throw new UsageError(
      "--flux-source and --flux-path do not apply to a fleet: each cluster's git settings say where Flux finds the output",
    );
  const { fleetDiagnostics, withSyncReminder, writeClusters } = fleetSynthesis();
  const clusters = buildClusters(fleet, options).map((cluster) => withSyncReminder(cluster, options.waive));
  const diagnostics = fleetDiagnostics(clusters);
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  listener.onDiagnostics?.(diagnostics);
  const warnings = writeClusters(folder, clusters, options.waive);
  listener.onDiagnostics?.(warnings);
  return clusters.map(({ definition, stages }) => ({ folder: path.join(folder, definition.name), stages }));
}
