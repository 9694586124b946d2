import * as path from 'node:path';
import { Listener } from './listener';
import { loadCatalog } from '../catalog/catalog-file';
import { CatalogData } from '../catalog/types';
import type { Synthesis } from '../constructs/private/synthesis';
import { unique } from '../core/collections';
import { Diagnostic, DiagnosticError, hasErrors, inReportOrder } from '../core/diagnostic';
import { readText, readYamlMap } from '../core/text-file';
import { isFleet } from '../fleet/fleet-file';
import type { ClusterSynthesis } from '../fleet/synthesis';
import type { BuildOptions } from '../manifests/build';
import { Input, readInput } from '../manifests/read';
import { loadRules } from '../manifests/rule-files';
import type { Cluster } from '../cozystack/cluster';
import type { Waiver } from '../model/waivers';

/** How an input is read. Each option is the command-line flag of the same name. */
export interface InputOptions {
  readonly cluster?: string[];
  readonly namespace?: string;
  readonly mode?: BuildOptions['mode'];
  readonly installerValues?: string;
  readonly clusterCa?: string;
  readonly cozystack?: string;
  /** A catalog that is at hand. It wins over `cozystack`. */
  readonly catalog?: CatalogData;
  readonly applicationForm?: BuildOptions['applicationForm'];
  readonly rules?: string[];
  readonly waive?: Waiver[];
}

/** Reads, lifts and checks an input, or one cluster of a fleet. Every fault of it comes back as a diagnostic. */
export function buildInput(
  paths: readonly string[],
  options: InputOptions,
  moreRules?: BuildOptions['moreRules'],
): Synthesis {
  return orDiagnostics(() => {
    const fleet = fleetIn(paths, options);
    return fleet === undefined
      ? buildFrom(readInput(paths), options, moreRules)
      : buildOneCluster(fleet, options, moreRules);
  });
}

/** The same for an input that has been read. */
export function buildFrom(read: Input, options: InputOptions, moreRules?: BuildOptions['moreRules']): Synthesis {
  const input = inNamespace(read, options);
  const diagnostics = withFleetsNamed(input.diagnostics);
  return orDiagnostics(() => {
    const buildOptions = { ...buildOptionsOf(options), moreRules };
    const { buildEncrypted } = require('../manifests/encrypted') as typeof import('../manifests/encrypted');
    const synthesis = buildEncrypted({ ...input, diagnostics }, buildOptions);
    return { ...synthesis, diagnostics: withOutputsNamed(synthesis.diagnostics, input.outputs) };
  }, diagnostics);
}

/** The stages and findings of the input, or of every selected cluster of a fleet together. */
export function checkInput(paths: readonly string[], options: InputOptions): Synthesis {
  return orDiagnostics(() => {
    const fleet = fleetIn(paths, options);
    if (fleet === undefined) return buildFrom(readInput(paths), options);
    const clusters = buildClusters(fleet, options);
    const diagnostics = fleetSynthesis().fleetDiagnostics(clusters);
    return { stages: clusters.flatMap((cluster) => cluster.stages), diagnostics };
  });
}

/** An input in the namespace that the options give. An empty one counts as none, as in kubectl. */
export function inNamespace<T extends Input>(input: T, { namespace }: InputOptions): T {
  if (!namespace) return input;
  const { withNamespace } = require('../manifests/with-namespace') as typeof import('../manifests/with-namespace');
  return withNamespace(input, namespace);
}

/** `sync` reads a fleet with no such flag, and so would deliver something other than what was checked. */
export function refuseNamespaceForFleet({ namespace }: InputOptions): void {
  if (!namespace) return;
  const message = '--namespace does not apply to a fleet';
  throw new DiagnosticError({ code: 'fleet-usage', message, next: "Set metadata.namespace in the fleet's inputs." });
}

/** The fleet that the paths name, if they name one. A fleet comes alone, and `--cluster` needs one. */
export function fleetIn(paths: readonly string[], options: InputOptions = {}): string | undefined {
  const file = paths.find(isFleet);
  if (file !== undefined && paths.length > 1) throw new DiagnosticError(notAlone(file));
  if (file !== undefined) refuseNamespaceForFleet(options);
  if (file !== undefined || !options.cluster) return file;
  const unreadable = readInput(paths).diagnostics.filter(({ code }) => code === 'unreadable-file');
  if (unreadable.length > 0) throw new DiagnosticError(unreadable);
  const message = '--cluster picks a cluster from a fleet, but the input is not a fleet';
  throw new DiagnosticError({
    code: 'fleet-usage',
    message,
    next: 'Give a fleet file with -f, or leave out --cluster.',
  });
}

/** Synthesizes the clusters that `--cluster` names, or else all. The other flags win over the fleet's settings. */
export function buildClusters(
  fleet: string,
  options: InputOptions,
  moreRules?: BuildOptions['moreRules'],
): ClusterSynthesis[] {
  return fleetSynthesis().synthesizeFleet(fleet, options.cluster, { ...buildOptionsOf(options), moreRules });
}

/** The same where a command needs exactly one cluster. */
export function buildOneCluster(
  fleet: string,
  options: InputOptions,
  moreRules?: BuildOptions['moreRules'],
): ClusterSynthesis {
  return fleetSynthesis().synthesizeOne(fleet, options.cluster, { ...buildOptionsOf(options), moreRules });
}

/** Loaded once the input has turned out to be a fleet. */
export function fleetSynthesis(): typeof import('../fleet/synthesis') {
  return require('../fleet/synthesis');
}

/** Gives a `DiagnosticError` as a synthesis that failed. */
export function orDiagnostics(work: () => Synthesis, earlier: readonly Diagnostic[] = []): Synthesis {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    return { stages: [], diagnostics: [...earlier, ...error.diagnostics] };
  }
}

/** Throws where a file cannot be read: a check without it would only add misleading findings. */
export function buildOptionsOf(options: InputOptions): BuildOptions {
  const failures: Diagnostic[] = [];
  const attempt = <T>(file: string | undefined, read: (file: string) => T): T | undefined => {
    try {
      return file === undefined ? undefined : read(file);
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      failures.push(...error.diagnostics);
      return undefined;
    }
  };
  const built: BuildOptions = {
    catalog: options.catalog ?? attempt(options.cozystack, loadCatalog),
    installer: attempt(options.installerValues, readYamlMap),
    clusterCa: attempt(options.clusterCa, readText),
    mode: options.mode,
    applicationForm: options.applicationForm,
    rules: options.rules?.flatMap((file) => attempt(file, loadRules) ?? []),
    waivers: options.waive,
  };
  if (failures.length > 0) throw new DiagnosticError(failures);
  return built;
}

/** A fleet file inside a folder reads as an object without a name, which is not the thing to say about it. */
function withFleetsNamed(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const files = diagnostics.flatMap(({ code, file }) => (code === 'invalid-object' && file) || []);
  const fleets = new Set(unique(files).filter(isFleet));
  return diagnostics.map((each) => (each.file && fleets.has(each.file) ? notAlone(each.file) : each));
}

/** An output that is read with its own input clashes with it in every object, and all of that has one cause. */
function withOutputsNamed(diagnostics: readonly Diagnostic[], outputs: readonly string[] = []): readonly Diagnostic[] {
  const isIn = (folder: string, { file }: Diagnostic) => file?.startsWith(folder + path.sep);
  const clashes = diagnostics.filter(({ code }) => code === 'duplicate-object' || code === 'not-yours');
  const clashing = outputs.filter((folder) => clashes.some((each) => isIn(folder, each)));
  if (clashing.length === 0) return diagnostics;
  const message = 'this folder is an output of synth, and the rest of the input declares the same objects';
  const next = 'Give -f either the input or one output folder, not both. Keep -o outside the folders of -f.';
  return inReportOrder(clashing.map((file) => ({ code: 'duplicate-object', file, message, next })));
}

function notAlone(file: string): Diagnostic {
  const message = 'this file is a fleet, which lists its own inputs and cannot be combined with other input';
  return { code: 'fleet-usage', file, message, next: 'Give the fleet file as the only -f.' };
}

/** Throws where there are errors, and otherwise gives the warnings to the listener. */
export function requireSound<T extends Pick<Synthesis, 'cluster' | 'diagnostics'>>(
  synthesis: T,
  listener: Listener,
): T & { cluster: Cluster } {
  const { cluster, diagnostics } = synthesis;
  if (hasErrors(diagnostics) || !cluster) throw new DiagnosticError(diagnostics);
  listener.onDiagnostics?.(diagnostics);
  return { ...synthesis, cluster };
}
