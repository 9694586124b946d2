import { Command, InvalidArgumentError, Option } from 'commander';
import { DEFAULT_VERSION } from '../catalog/built-in';
import { isDnsLabel, MAX_LABEL_LENGTH } from '../core/names';
import { Waiver, waiverFault } from '../model/waivers';
import type { InputOptions } from '../workflows/input';

/** The flags that say what the input is, and how it is read. */
export interface InputFlags extends InputOptions {
  readonly file?: string[];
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

function namespaceName(text: string): string {
  if (text === '' || isDnsLabel(text)) return text;
  throw new InvalidArgumentError(
    `Use lowercase letters, digits and inner dashes, at most ${MAX_LABEL_LENGTH} characters.`,
  );
}

/** The flag `--mode`. */
export function modeOption(): Option {
  const description =
    "expanded writes every part of the platform, and managed leaves them to Cozystack's platform chart";
  return new Option('--mode <mode>', `${description} (default: expanded)`).choices(['expanded', 'managed']);
}

/** The flag `--rules`. */
export function rulesOption(): Option {
  return new Option('--rules <file>', 'a .ts or .js file that exports house rules; repeats').argParser(repeated);
}

/** Adds the flags that say how an input is read. */
export function withBuildOptions(command: Command): Command {
  return command
    .option(
      '-n, --namespace <name>',
      'the namespace for objects without metadata.namespace, as in kubectl',
      namespaceName,
    )
    .addOption(modeOption())
    .option('--installer-values <file>', "a values file for Cozystack's installer chart")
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
    .addOption(rulesOption())
    .option('--waive <code=reason>', 'waive the findings with this code; repeats', waiver);
}

/** Adds `-f`, and the flags that say how it is read. */
export function withInputOptions(command: Command): Command {
  return withBuildOptions(
    withClusterOption(
      command.option(
        '-f, --file <path>',
        'the input: a file, a folder, or - for standard input; repeats. Or a single fleet file or program',
        repeated,
      ),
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
