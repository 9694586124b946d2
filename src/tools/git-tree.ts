import { existsSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { GitArgument, gitFailure, operand, runGitSync } from './git';
import { append } from '../core/collections';
import { DiagnosticError } from '../core/diagnostic';

/** A file or a folder as a commit has it. Paths lead from the top of the repository. */
export interface GitTree {
  readonly root: string;
  /** The names in each folder. */
  readonly folders: ReadonlyMap<string, readonly string[]>;
  readonly files: ReadonlyMap<string, Buffer>;
  /** Submodules, and links to nothing that the commit holds. */
  readonly unreachable: readonly string[];
}

/** What `git cat-file` says of one name. `type` is an object's, or why there is none. */
interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly content: Buffer;
}

const LINK = '120000';
const SUBMODULE = '160000';

/**
 * Reads a path at a commit into memory: the working tree is not touched, and no secret is written anywhere.
 * The result is absent where that commit has no such path.
 * @param isWanted which of a folder's files to load, by name
 */
export function readGitTree(ref: string, location: string, isWanted: (name: string) => boolean): GitTree | undefined {
  const { cwd, rest } = nearestFolder(path.resolve(location));
  const git = (args: GitArgument[], input = '', next = 'Fetch the commit with its files, and run again.') => {
    const result = runGitSync(args, { cwd, input });
    if (!result.ok) throw refusal(`cannot read ${location} at ${ref}: ${gitFailure(result)}`, next);
    return result.stdout;
  };
  const prefix = git(['rev-parse', '--show-prefix'], '', 'Name a path inside a Git repository.').toString();
  const resolved = runGitSync(['rev-parse', '--verify', '--quiet', operand(`${ref}^{commit}`)], { cwd });
  const commit = resolved.stdout.toString().trim();
  if (!resolved.ok || !/^[0-9a-f]+$/.test(commit)) {
    throw refusal(`git knows no commit ${ref}`, 'Check the name. A shallow clone must fetch it first.');
  }
  const inCommit = (file: string) => `${commit}:${file === '.' ? '' : file}`;
  const load = (names: readonly string[]) =>
    gitObjects(git(['cat-file', '--batch', '--follow-symlinks', '-z'], names.map((name) => `${name}\0`).join('')));

  const root = path.posix.join(prefix.replace(/\/?\n$/, ''), ...rest);
  const tree = {
    root,
    folders: new Map<string, string[]>(),
    files: new Map<string, Buffer>(),
    unreachable: [] as string[],
  };
  const listed = new Set<string>();
  const enter = (file: string, top: string): void => {
    for (let at = file, isNew = true; at !== top && isNew; at = path.posix.dirname(at)) {
      isNew = !tree.folders.has(path.posix.dirname(at));
      append(tree.folders, path.posix.dirname(at), path.posix.basename(at));
    }
  };
  const take = (file: string, { id, type, content }: GitObject): void => {
    if (type === 'blob') tree.files.set(file, content);
    else if (type !== 'tree') tree.unreachable.push(file);
    // A link can lead back to a folder above it.
    if (type !== 'tree' || listed.has(id)) return;
    listed.add(id);
    tree.folders.set(file, []);
    const lines = git(['ls-tree', '-r', '-z', '--full-tree', id]).toString().split('\0').filter(Boolean);
    const wanted = lines.flatMap((line) => {
      const [, mode, object, name] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
      const inner = path.posix.join(file, name);
      enter(inner, file);
      if (mode === SUBMODULE) tree.unreachable.push(inner);
      else if (mode === LINK) return { inner, name: inCommit(inner) };
      else if (isWanted(path.posix.basename(name))) return { inner, name: object };
      return [];
    });
    load(wanted.map(({ name }) => name)).forEach((object, index) => take(wanted[index].inner, object));
  };

  const [start] = load([inCommit(root)]);
  if (start.type === 'missing') return undefined;
  take(root, start);
  return tree;
}

function refusal(message: string, next: string): DiagnosticError {
  return new DiagnosticError({ code: 'unreadable-revision', message, next });
}

/** The change may have deleted the path, so git runs in the nearest folder that is still there. */
function nearestFolder(location: string): { cwd: string; rest: string[] } {
  if (existsSync(location) && statSync(location).isDirectory()) return { cwd: location, rest: [] };
  const { cwd, rest } = nearestFolder(path.dirname(location));
  return { cwd, rest: [...rest, path.basename(location)] };
}

/** Splits the output of `git cat-file --batch`. */
function gitObjects(output: Buffer): GitObject[] {
  const objects: GitObject[] = [];
  for (let at = 0; at < output.length;) {
    const end = output.indexOf('\n', at);
    const header = output.toString('utf8', at, end);
    const [, id = '', type = 'missing', size] = /^(?:([0-9a-f]+) )?([a-z]+) (\d+)$/.exec(header) ?? [];
    objects.push({ id, type, content: output.subarray(end + 1, end + 1 + Number(size ?? 0)) });
    at = size === undefined ? end + 1 : end + Number(size) + 2;
  }
  return objects;
}
