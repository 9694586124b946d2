import { existsSync, lstatSync, readFileSync, realpathSync } from 'node:fs';
import * as path from 'node:path';
import { FileMap, readFolder } from '../core/file-tree';
import { parseYamlMap } from '../tools/chart-yaml';
import { overlay } from '../core/merge';
import { toYaml } from '../core/yaml-writer';

/** One step of an ArtifactGenerator's artifact. */
export interface CopyOperation {
  readonly from: string;
  readonly to: string;
  readonly strategy?: string;
  readonly exclude?: readonly string[];
}

/** The files of a Flux source on disk. */
export interface SourceTree {
  readonly folder: string;
  /** The path inside the source that the folder stands for, where that is not its root. */
  readonly mountedAt?: string;
}

const GLOB = /[*?[\]]/;

/** What Flux leaves out when it packs an artifact. */
const NOT_PACKED =
  /\.(?:jpe?g|gif|png|wmv|flv|tar\.gz|zip)$|(?:^|\/)(?:\.(?:github|circleci)\/|\.(?:git(?:ignore|modules|attributes)|(?:sops|flux)\.yaml|(?:goreleaser|travis|gitlab-ci|drone)\.yml)$)/;

/** The files without those that Flux leaves out of an artifact. */
export function withoutIgnoredFiles(files: FileMap): Map<string, Buffer> {
  return new Map([...files].filter(([name]) => !NOT_PACKED.test(name)));
}

/** A file's content, a folder's files, or undefined. As in Flux, nothing is reached through a link or outside the source. */
export function readFromSource({ folder, mountedAt }: SourceTree, wanted: string): Buffer | FileMap | undefined {
  const inSource = path.posix.join('.', wanted);
  const inFolder = mountedAt === undefined ? inSource : path.posix.relative(mountedAt, inSource);
  if (inFolder.split(/[/\\]/).includes('..')) return undefined;
  const target = path.resolve(realpathSync(folder), inFolder);
  if (!existsSync(target) || realpathSync(target) !== target) return undefined;
  return lstatSync(target).isDirectory() ? readFolder(target, 'skip') : readFileSync(target);
}

/** Runs copy operations into an empty artifact. Mirrors internal/builder of Flux's source-watcher. */
export function assembleArtifact(
  operations: readonly CopyOperation[],
  sources: ReadonlyMap<string, SourceTree>,
): FileMap {
  const artifact = new Map<string, Buffer>();
  for (const operation of operations) {
    const [, alias, pattern] = /^@([^/]*)\/?(.*)$/s.exec(operation.from) ?? [];
    const source = sources.get(alias);
    if (!source) throw new Error(`${operation.from} names no source of its ArtifactGenerator`);
    const to = operation.to.replace(/^@artifact\/?/, '');
    const isFolder = to === '' || to.endsWith('/') || [...artifact.keys()].some((name) => name.startsWith(`${to}/`));
    const matches = matchesOf(source, pattern, isFolder);
    if (matches.size === 0) throw new Error(`the source ${alias} has nothing at ${pattern}`);
    const excluded = (operation.exclude ?? []).map((glob) => globPattern(glob.includes('/') ? glob : `**/${glob}`));
    for (const [name, content] of matches) {
      if (excluded.some((glob) => glob.test(name))) continue;
      const target = path.posix.join('.', to, name);
      const present = operation.strategy === 'Merge' ? artifact.get(target) : undefined;
      artifact.set(
        target,
        present
          ? mergeValuesFiles([
              [target, present],
              [pattern, content],
            ])
          : content,
      );
    }
  }
  return withoutIgnoredFiles(artifact);
}

/** Values files as one: maps merge, and anything else replaces, `null` too. */
export function mergeValuesFiles(files: readonly (readonly [name: string, content: Buffer])[]): Buffer {
  return Buffer.from(toYaml(overlay(...files.map(([name, content]) => parseYamlMap(content.toString(), name)))));
}

/** What a pattern copies, by the paths that the files get below the destination. */
function matchesOf(source: SourceTree, pattern: string, intoFolder: boolean): FileMap {
  const segments = pattern.split('/').filter(Boolean);
  const firstGlob = segments.findIndex((segment) => GLOB.test(segment));
  const fixed = firstGlob < 0 ? segments : segments.slice(0, firstGlob);
  const found = readFromSource(source, fixed.join('/')) ?? new Map<string, Buffer>();
  const last = fixed.at(-1) ?? '';
  if (Buffer.isBuffer(found)) return new Map(firstGlob < 0 ? [[intoFolder ? last : '', found]] : []);
  const under = (folder: string, files: Iterable<[string, Buffer]>) =>
    new Map(Array.from(files, ([name, content]) => [path.posix.join(folder, name), content]));
  if (firstGlob < 0) return under(last, found);
  const glob = segments.slice(firstGlob).join('/');
  if (glob === '**') return found;
  // Here `**` matches one level only, and a folder that matches is copied whole.
  const matcher = globPattern(glob.replaceAll('**', '*'));
  return under(
    fixed.join('/'),
    [...found].filter(([name]) => matcher.test(name)),
  );
}

/** Matches a path that fits the glob, or that lies in a folder which does. */
function globPattern(glob: string): RegExp {
  const wildcards: Record<string, string> = { '**/': '(?:.*/)?', '**': '.*', '*': '[^/]*', '?': '[^/]' };
  const source = glob.replace(/\*\*\/|\*\*?|\?|[.+(){}|$\\]/g, (token) => wildcards[token] ?? `\\${token}`);
  return new RegExp(`^${source}(?:/|$)`);
}
