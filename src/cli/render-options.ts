import { Command, InvalidArgumentError } from 'commander';
import type { HelmOptions } from '../workflows/render/helm';
import { fullKubeVersion, isApiVersion } from '../workflows/render/versions';

/** Reads one more `NAME=DIR` of a flag that repeats. */
export function namedFolder(text: string, earlier: ReadonlyMap<string, string> = new Map()): Map<string, string> {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=DIR.');
  if (earlier.has(name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return new Map(earlier).set(name, folder);
}

function kubeVersion(text: string): string {
  const version = fullKubeVersion(text);
  if (!version) throw new InvalidArgumentError('Write it as 1.33.12.');
  return version;
}

function apiVersions(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every(isApiVersion)) return [...earlier, ...names];
  throw new InvalidArgumentError('Write each as GROUP/VERSION or GROUP/VERSION/Kind.');
}

function parseJobs(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 999.');
  return Number(text);
}

/** Adds the flags that say how to render. */
export function withRenderOptions(command: Command): Command {
  return command
    .option('--source <name=dir>', 'read a Flux source from a folder, and do not fetch it; repeats', namedFolder)
    .option('--kube-version <version>', "the cluster's Kubernetes version (default: 1.33.12)", kubeVersion)
    .option('--api-versions <list>', 'further API versions that charts are told of; repeats', apiVersions)
    .option('--jobs <count>', 'how many Helm processes run at once (default: by the cores, at most 8)', parseJobs);
}

/** Refuses those flags without `--render`, where they would be ignored. */
export function requireRenderForItsFlags(flags: HelmOptions & { readonly render?: boolean }, command: Command): void {
  if (!flags.render && (flags.source ?? flags.sourceBefore ?? flags.kubeVersion ?? flags.apiVersions ?? flags.jobs))
    command.error('error: the flags for rendering go with --render');
}

/** Adds those flags, and the one that only a comparison has. */
export function withRenderChangeOptions(command: Command): Command {
  return withRenderOptions(command).option(
    '--source-before <name=dir>',
    'the folder of a source for the old side, where it differs from --source; repeats',
    namedFolder,
  );
}
