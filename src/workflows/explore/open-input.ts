import { loadCatalog } from '../../catalog/catalog-file';
import type { Synthesis } from '../../constructs/private/synthesis';
import { CODES } from '../../core/codes';
import { Diagnostic, DiagnosticError, severityOf } from '../../core/diagnostic';
import { ClusterInput } from '../../fleet/cluster-input';
import { Input, readInput } from '../../manifests/read';
import { Selection, selectionOf } from '../../manifests/selection/selection';
import { viewCluster } from '../../model/view-cluster';
import { buildFrom, buildOneCluster, fleetIn, InputFlags } from '../input';
import { Invocation, Output } from '../../cli/io';
import { printDiagnostics } from '../../cli/report';

/** The version of the JSON that `list` and `why` print. */
export const EXPLORE_FORMAT_VERSION = 1;

/** An input that could be read whole, with what the checks say about it. */
export interface OpenInput {
  readonly selection: Selection;
  readonly diagnostics: readonly Diagnostic[];
}

/** Builds an input. Errors that a waiver could accept do not stop it: these commands are how one mends them. */
export function openInput(input: Input, flags: InputFlags): OpenInput {
  return opened(buildFrom(input, flags), () => input);
}

function openCluster(fleet: string, flags: InputFlags): OpenInput {
  const synthesis = buildOneCluster(fleet, flags);
  return opened(synthesis, () => new ClusterInput(synthesis.definition).assemble());
}

function opened({ cluster, diagnostics }: Synthesis, inputOf: () => Input): OpenInput {
  if (!cluster || diagnostics.some(({ code }) => !CODES[code].waivable))
    throw new DiagnosticError(errorsOf(diagnostics));
  return { selection: selectionOf(inputOf().objects, cluster), diagnostics };
}

/** The errors that bear on packages. The cluster's CA changes none, so nobody has to fetch it to look at them. */
export function errorsOf(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return diagnostics.filter((each) => severityOf(each) === 'error' && each.code !== 'cluster-ca-required');
}

/** What there is to explore: the input or a fleet's cluster, whose errors are printed, or else the bare catalog. */
export function exploredSelection(flags: InputFlags, { stderr }: Invocation): Selection {
  const fleet = fleetIn(flags.file ?? [], flags);
  if (!flags.file) return selectionOf([], viewCluster([], loadCatalog(flags.cozystack)));
  const { selection, diagnostics } = fleet ? openCluster(fleet, flags) : openInput(readInput(flags.file), flags);
  printDiagnostics(errorsOf(diagnostics), stderr);
  return selection;
}

/** Prints an answer for programs. */
export function printJson(answer: object, output: Output): void {
  output.write(`${JSON.stringify({ formatVersion: EXPLORE_FORMAT_VERSION, ...answer }, undefined, 2)}\n`);
}
