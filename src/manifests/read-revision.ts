import { isUtf8 } from 'node:buffer';
import { existsSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { Input, isManifestFile, parseManifests } from './read';
import { DiagnosticError } from '../core/diagnostic';
import { GitArgument, gitFailure, operand, runGitSync } from '../tools/git';

/** What `git cat-file` says of one name. `type` is an object's, or why there is none. */
interface GitObject {
  readonly id: string;
  readonly type: string;
  readonly content: Buffer;
}

const LINK = '120000';
const SUBMODULE = '160000';

/**
 * Reads a file or a folder as a commit has it, without touching the working tree or writing a file.
 * The result is absent where that commit has no such path.
 */
export function readRevision(ref: string, location: string): Input | undefined {
  const { cwd, rest } = nearestFolder(path.resolve(location));
  const refuse = (message: string, next: string) => new DiagnosticError({ code: 'unreadable-revision', message, next });
  const git = (args: GitArgument[], input?: string, next = 'Fetch the commit with its files, and run again.') => {
    const result = runGitSync(args, { cwd, input });
    if (!result.ok) throw refuse(`cannot read ${location} at ${ref}: ${gitFailure(result)}`, next);
    return result.stdout;
  };
  const prefix = git(['rev-parse', '--show-prefix'], '', 'Name a path inside a Git repository.')
    .toString()
    .replace(/\n$/, '');
  const resolved = runGitSync(['rev-parse', '--verify', '--quiet', operand(`${ref}^{commit}`)], { cwd });
  if (!resolved.ok) throw refuse(`git knows no commit ${ref}`, 'Check the name. A shallow clone must fetch it first.');
  const commit = resolved.stdout.toString().trim();
  const top = path.posix.join(prefix, ...rest).replace(/^\.$|\/$/, '');
  const load = (names: readonly string[]) =>
    gitObjects(git(['cat-file', '--batch', '--follow-symlinks', '-z'], names.map((name) => `${name}\0`).join('')));

  const input: Input = { objects: [], diagnostics: [] };
  const seen = new Set<string>();
  const take = (file: string, { id, type, content }: GitObject, isNamed: boolean): unknown => {
    const label = `${ref}:${file}`;
    const unreadable = (message: string, next: string) =>
      input.diagnostics.push({ code: 'unreadable-file', file: label, message, next });
    if (type === 'tree') return readTree(file, id);
    if (type !== 'blob')
      return unreadable(
        'the commit does not hold what this leads to',
        'Check the commit out, and compare the two folders.',
      );
    if (!isNamed && !isManifestFile(path.posix.basename(file))) return undefined;
    if (!isUtf8(content)) return unreadable('the file is not UTF-8', 'Save it as UTF-8.');
    return parseManifests(new TextDecoder().decode(content), label, input);
  };
  const readTree = (folder: string, id: string): void => {
    // A link can lead back to a folder above it.
    if (seen.has(id)) return;
    seen.add(id);
    const entries = git(['ls-tree', '-r', '-z', '--full-tree', id])
      .toString()
      .split('\0')
      .filter(Boolean)
      .flatMap((line) => {
        const [, mode, object, name] = /^(\d+) \w+ (\w+)\t(.*)$/s.exec(line) ?? [];
        const isSkipped = name.split('/').some((part) => part.startsWith('.') || part === 'node_modules');
        const isWanted = mode === LINK || mode === SUBMODULE || isManifestFile(path.posix.basename(name));
        const file = path.posix.join(folder, name);
        return isSkipped || !isWanted ? [] : { file, name: mode === LINK ? `${commit}:${file}` : object };
      });
    load(entries.map(({ name }) => name)).forEach((object, index) => take(entries[index].file, object, false));
  };

  const [start] = load([`${commit}:${top}`]);
  if (start.type === 'missing') return undefined;
  take(top, start, true);
  return input;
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
    const [, id = '', type = 'missing', size] =
      /^(?:([0-9a-f]+) )?([a-z]+) (\d+)$/.exec(output.toString('utf8', at, end)) ?? [];
    objects.push({ id, type, content: output.subarray(end + 1, end + 1 + Number(size ?? 0)) });
    at = size === undefined ? end + 1 : end + Number(size) + 2;
  }
  return objects;
}
