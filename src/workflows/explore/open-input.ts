import { loadCatalog } from '../../catalog/catalog-file';
import type { Synthesis } from '../../constructs/private/synthesis';
import { definitionOf, Diagnostic, DiagnosticError, severityOf } from '../../core/diagnostic';
import { ClusterInput } from '../../fleet/cluster-input';
import { Input, readInput } from '../../manifests/read';
import { Selection, selectionOf } from '../../manifests/selection/selection';
import { viewCluster } from '../../model/view-cluster';
import { buildFrom, buildOneCluster, fleetIn, InputOptions } from '../input';
import { Listener } from '../listener';

/** What to explore. */
export interface ExploreOptions extends InputOptions {
  /** The input or a fleet. Without it, the bare catalog is explored. */
  readonly file?: string[];
}

/** An input that could be read whole, with what the checks say about it. */
export interface OpenInput {
  readonly selection: Selection;
  readonly diagnostics: readonly Diagnostic[];
}

/** Builds an input. Errors that a waiver could accept do not stop it: these commands are how one mends them. */
export function openInput(input: Input, options: InputOptions): OpenInput {
  return asOpenInput(buildFrom(input, options), () => input);
}

function openCluster(fleet: string, options: InputOptions): OpenInput {
  const synthesis = buildOneCluster(fleet, options);
  return asOpenInput(synthesis, () => new ClusterInput(synthesis.definition).assemble());
}

function asOpenInput({ cluster, diagnostics }: Synthesis, inputOf: () => Input): OpenInput {
  if (!cluster || diagnostics.some((each) => !definitionOf(each).waivable))
    throw new DiagnosticError(errorsOf(diagnostics));
  return { selection: selectionOf(inputOf().objects, cluster), diagnostics };
}

/** The errors that bear on packages. The cluster's CA changes none, so nobody has to fetch it to look at them. */
export function errorsOf(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter((each) => severityOf(each) === 'error' && each.code !== 'cluster-ca-required');
}

/** What there is to explore: the input or a fleet's cluster, whose errors go to the listener, or else the bare catalog. */
export function exploredSelection(options: ExploreOptions, listener: Listener): Selection {
  const fleet = fleetIn(options.file ?? [], options);
  if (!options.file) return selectionOf([], viewCluster([], loadCatalog(options.cozystack)));
  const { selection, diagnostics } = fleet ? openCluster(fleet, options) : openInput(readInput(options.file), options);
  listener.onDiagnostics?.(errorsOf(diagnostics));
  return selection;
}
