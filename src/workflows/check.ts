import { buildClusters, buildFrom, checkInput, fleetIn, fleetSynthesis, InputOptions, orDiagnostics } from './input';
import { Listener } from './listener';
import type { HelmOptions } from './render/helm';
import type { Synthesis } from '../constructs/private/synthesis';
import { DiagnosticError } from '../core/diagnostic';
import { readInput } from '../manifests/read';

/** How to check an input. */
export interface CheckOptions extends InputOptions, HelmOptions {
  /** Whether Helm runs on every release, and the objects that it renders are judged too. */
  readonly render?: boolean;
}

/** What a check found. */
export interface CheckOutcome extends Pick<Synthesis, 'stages' | 'diagnostics'> {
  /** Whether Helm ran. An error that concerns the whole input keeps it from running. */
  readonly isRendered: boolean;
  /** What was assumed, and what could not be judged, in whole sentences. In a fleet, each begins with the cluster's name. */
  readonly notes: readonly string[];
}

/** Checks an input, or every selected cluster of a fleet. Every fault comes back as a diagnostic. */
export async function check(
  paths: readonly string[],
  options: CheckOptions,
  listener: Listener = {},
): Promise<CheckOutcome> {
  if (!options.render) return { ...checkInput(paths, options), isRendered: false, notes: [] };
  const { checkWithHelm } = require('./render/helm') as typeof import('./render/helm');
  try {
    const fleet = fleetIn(paths, options);
    if (fleet === undefined) {
      const synthesis = orDiagnostics(() => buildFrom(readInput(paths), options));
      return { ...synthesis, ...(await checkWithHelm(synthesis, options, listener)) };
    }
    const clusters = [];
    for (const cluster of buildClusters(fleet, options))
      clusters.push({ ...cluster, ...(await checkWithHelm(cluster, options, listener)) });
    return {
      stages: clusters.flatMap(({ stages }) => stages),
      diagnostics: fleetSynthesis().fleetDiagnostics(clusters),
      isRendered: clusters.every(({ isRendered }) => isRendered),
      notes: clusters.flatMap(({ definition, notes }) => notes.map((note) => `${definition.name}: ${note}`)),
    };
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    return { stages: [], diagnostics: error.diagnostics, isRendered: false, notes: [] };
  }
}
