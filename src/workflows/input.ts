import * as path from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { Invocation } from '../cli/io';
import { printDiagnostics } from '../cli/report';
import { DEFAULT_VERSION } from '../catalog/built-in';
import { loadCatalog } from '../catalog/catalog-file';
import type { Synthesis } from '../constructs/private/synthesis';
import { unique } from '../core/collections';
import { Diagnostic, DiagnosticError, hasErrors, inReportOrder } from '../core/diagnostic';
import { readText, readYamlMap } from '../core/text-file';
import { isFleet } from '../fleet/fleet-file';
import type { ClusterSynthesis } from '../fleet/synthesis';
import type { BuildOptions } from '../manifests/build';
import { Input, readInput } from '../manifests/read';
import type { Cluster } from '../cozystack/cluster';
import { Waiver, waiverFault } from '../model/waivers';

/** The flags that say what the input is. */
export interface InputFlags {
  readonly file?: string[];
  readonly cluster?: string[];
  readonly mode?: BuildOptions['mode'];
  readonly installerValues?: string;
  readonly clusterCa?: string;
  readonly cozystack?: string;
  readonly applicationForm?: BuildOptions['applicationForm'];
  readonly waive?: Waiver[];
}

/** Collects a flag that repeats. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function waiver(text: string, earlier: Waiver[] = []): Waiver[] {
  const [code, ...reason] = text.split('=');
  const parsed = { code, reason: reason.join('=') };
  const fault = waiverFault(parsed);
  if (fault) throw new InvalidArgumentError(`${fault.message}. ${fault.next}`);
  return [...earlier, parsed];
}

/** The flag `--mode`. */
export function modeOption(): Option {
  const description = "expanded writes every part of the platform, and managed leaves them to upstream's chart";
  return new Option('--mode <mode>', `${description} (default: expanded)`).choices(['expanded', 'managed']);
}

/** Adds the flags that say how an input is read. */
export function withBuildOptions(command: Command): Command {
  return command
    .addOption(modeOption())
    .option('--installer-values <file>', "values of upstream's installer chart")
    .option('--cluster-ca <file>', "the cluster's CA certificate, needed with OIDC")
    .option(
      '--cozystack <version>',
      `the Cozystack release, or an imported catalog (default: the input's, or else ${DEFAULT_VERSION})`,
    )
    .addOption(
      new Option(
        '--application-form <form>',
        'how tenants and applications are written (default: helm-release)',
      ).choices(['helm-release', 'api-object']),
    )
    .option('--waive <code=reason>', 'accept the findings with this code; repeats', waiver);
}

/** Adds `-f`, and the flags that say how it is read. */
export function withInputOptions(command: Command): Command {
  return withBuildOptions(
    withClusterOption(
      command.option('-f, --file <path>', 'a file, a folder, or - for standard input; repeats. Or one fleet', repeated),
    ),
  );
}

/** Adds `--cluster`. */
export function withClusterOption(command: Command): Command {
  return command.option(
    '--cluster <name>',
    "one of the fleet's clusters; repeats where a command takes several",
    repeated,
  );
}

/** The files of `-f`. Without any, the command line is wrong. */
export function inputPaths(flags: InputFlags, command: Command): string[] {
  return flags.file ?? command.error("error: required option '-f, --file <path>' not specified");
}

/** Reads, lifts and checks an input, or one cluster of a fleet. Every fault of it comes back as a diagnostic. */
export function buildInput(
  paths: readonly string[],
  flags: InputFlags,
  moreRules?: BuildOptions['moreRules'],
): Synthesis {
  return orDiagnostics(() => {
    const fleet = fleetIn(paths, flags);
    return fleet === undefined
      ? buildFrom(readInput(paths), flags, moreRules)
      : buildOneCluster(fleet, flags, moreRules);
  });
}

/** The same for an input that has been read. */
export function buildFrom(input: Input, flags: InputFlags, moreRules?: BuildOptions['moreRules']): Synthesis {
  const diagnostics = withFleetsNamed(input.diagnostics);
  return orDiagnostics(() => {
    const options = { ...buildOptionsOf(flags), moreRules };
    const { buildEncrypted } = require('../manifests/encrypted') as typeof import('../manifests/encrypted');
    const synthesis = buildEncrypted({ ...input, diagnostics }, options);
    return { ...synthesis, diagnostics: withOutputsNamed(synthesis.diagnostics, input.outputs) };
  }, diagnostics);
}

/** The fleet that the paths name, if they name one. A fleet comes alone, and `--cluster` needs one. */
export function fleetIn(paths: readonly string[], flags: Pick<InputFlags, 'cluster'> = {}): string | undefined {
  const file = paths.find(isFleet);
  if (file !== undefined && paths.length > 1) throw new DiagnosticError(notAlone(file));
  if (file !== undefined || !flags.cluster) return file;
  const unreadable = readInput(paths).diagnostics.filter(({ code }) => code === 'unreadable-file');
  if (unreadable.length > 0) throw new DiagnosticError(unreadable);
  const message = '--cluster picks from a fleet, and the input is not one';
  throw new DiagnosticError({ code: 'fleet-usage', message, next: 'Give a fleet file with -f, or leave it out.' });
}

/** Synthesizes the clusters that `--cluster` names, or else all. The other flags win over the fleet's settings. */
export function buildClusters(
  fleet: string,
  flags: InputFlags,
  moreRules?: BuildOptions['moreRules'],
): ClusterSynthesis[] {
  return fleetSynthesis().synthesizeFleet(fleet, flags.cluster, { ...buildOptionsOf(flags), moreRules });
}

/** The same where a command needs exactly one cluster. */
export function buildOneCluster(
  fleet: string,
  flags: InputFlags,
  moreRules?: BuildOptions['moreRules'],
): ClusterSynthesis {
  return fleetSynthesis().synthesizeOne(fleet, flags.cluster, { ...buildOptionsOf(flags), moreRules });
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
export function buildOptionsOf(flags: InputFlags): BuildOptions {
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
  const options: BuildOptions = {
    catalog: attempt(flags.cozystack, loadCatalog),
    installer: attempt(flags.installerValues, readYamlMap),
    clusterCa: attempt(flags.clusterCa, readText),
    mode: flags.mode,
    applicationForm: flags.applicationForm,
    waivers: flags.waive,
  };
  if (failures.length > 0) throw new DiagnosticError(failures);
  return options;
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
  const next = 'Name the input alone, or one output. Keep -o outside the folders of -f.';
  return inReportOrder(clashing.map((file) => ({ code: 'duplicate-object', file, message, next })));
}

function notAlone(file: string): Diagnostic {
  const message = 'this is a fleet, which names its inputs itself';
  return { code: 'fleet-usage', file, message, next: 'Give it to -f alone.' };
}

/** Throws where there are errors, and otherwise prints the warnings. */
export function requireSound<T extends Synthesis>(synthesis: T, { stderr }: Invocation): T & { cluster: Cluster } {
  const { cluster, diagnostics } = synthesis;
  if (hasErrors(diagnostics) || !cluster) throw new DiagnosticError(diagnostics);
  printDiagnostics(diagnostics, stderr);
  return { ...synthesis, cluster };
}
