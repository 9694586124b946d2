import { Command, InvalidArgumentError, Option } from 'commander';
import { Invocation } from './io';
import { printDiagnostics } from './report';
import { loadCatalog } from '../catalog/catalog-file';
import type { Synthesis } from '../constructs/synthesis';
import { Diagnostic, DiagnosticError, hasErrors } from '../core/diagnostic';
import { readText, readYamlMap } from '../core/text-file';
import type { BuildOptions } from '../manifests/build';
import { readInput } from '../manifests/read';
import type { Cluster } from '../model/cluster';
import { Waiver, waiverFault } from '../model/waivers';

/** The flags that say what the input is. */
export interface InputFlags {
  readonly file?: string[];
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

/** Adds the flags that say how an input is read. */
export function withBuildOptions(command: Command): Command {
  return command
    .addOption(
      new Option('--mode <mode>', 'who expands the platform (default: expanded)').choices(['expanded', 'managed']),
    )
    .option('--installer-values <file>', "values of upstream's installer chart")
    .option('--cluster-ca <file>', "the cluster's CA certificate, needed with OIDC")
    .option('--cozystack <version>', 'the Cozystack release, or an imported catalog (default: v1.6.2)')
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
    command.option('-f, --file <path>', 'a file, a folder, or - for standard input; repeats', repeated),
  );
}

/** The files of `-f`. Without any, the command line is wrong. */
export function inputPaths(flags: InputFlags, command: Command): string[] {
  return flags.file ?? command.error("error: required option '-f, --file <path>' not specified");
}

/** Reads, lifts and checks an input. Every fault of it comes back as a diagnostic. */
export function buildInput(
  paths: readonly string[],
  flags: InputFlags,
  moreRules?: BuildOptions['moreRules'],
): Synthesis {
  const input = readInput(paths);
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
    moreRules,
  };
  // Checking against the wrong release, or without these files, would only add misleading findings.
  if (failures.length > 0) return { stages: [], diagnostics: [...input.diagnostics, ...failures] };
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loads cdk8s, which commands without constructs are spared
  const { build } = require('../manifests/build') as typeof import('../manifests/build');
  return build(input, options);
}

/** Throws where there are errors, and otherwise prints the warnings. */
export function requireSound(synthesis: Synthesis, { stderr }: Invocation): Synthesis & { cluster: Cluster } {
  const { cluster, diagnostics } = synthesis;
  if (hasErrors(diagnostics) || !cluster) throw new DiagnosticError(diagnostics);
  printDiagnostics(diagnostics, stderr);
  return { ...synthesis, cluster };
}
