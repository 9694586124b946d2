import { existsSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { withScratchSync } from './cache';
import { GitArgument, gitFailure, operand, runGitSync } from './git';
import { DiagnosticError } from '../core/diagnostic';

/** A private copy of a commit's files. */
export interface Revision {
  /** The top of the repository in the copy, with a separator at its end. */
  readonly root: string;
  /** The place in the copy of the path that was asked for. Nothing is there if the commit lacks that path. */
  readonly copy: string;
  /** The places of the submodules, which are empty folders in the copy. */
  readonly submodules: readonly string[];
}

const LINK = '120000';
const SUBMODULE = '160000';
/** The copy's index must hold every file, and leave nothing in the user's repository. */
const PLAIN_INDEX = ['-c', 'core.sparseCheckout=false', '-c', 'core.splitIndex=false'];

/**
 * Lends a private copy of a commit. The user's working tree and index are not touched.
 * @param isWanted which files at or below `location` to copy, by name. Without it, or where a link may lead elsewhere,
 * the whole commit is copied.
 */
export function withRevision<T>(
  ref: string,
  location: string,
  work: (revision: Revision) => T,
  isWanted?: (name: string) => boolean,
): T {
  const { cwd, rest } = nearestFolder(path.resolve(location));
  const git = (args: GitArgument[], options = {}, next = 'Fetch the commit with its files, and run again.') => {
    const result = runGitSync(args, { cwd, ...options });
    if (!result.ok) throw refusal(`cannot read ${location} at ${ref}: ${gitFailure(result)}`, next);
    return result.stdout.toString().replace(/\n$/, '');
  };
  const [top, prefix] = ['--show-toplevel', '--show-prefix'].map((what) =>
    git(['rev-parse', what], {}, 'Name a path inside a Git repository.'),
  );
  const resolved = runGitSync(['rev-parse', '--verify', '--quiet', operand(`${ref}^{commit}`)], { cwd });
  const commit = resolved.stdout.toString().trim();
  if (!resolved.ok || !/^[0-9a-f]+$/.test(commit)) {
    throw refusal(
      `the Git repository has no commit ${ref}`,
      'Check the name of the ref. In a shallow clone, fetch the commit first.',
    );
  }

  return withScratchSync((scratch) => {
    const root = path.join(realpathSync(scratch), 'tree') + path.sep;
    const inIndex = (args: string[], input?: string) =>
      git([...PLAIN_INDEX, ...args], { cwd: top, input, env: { GIT_INDEX_FILE: path.join(scratch, 'index') } });
    inIndex(['read-tree', commit]);
    const entries = inIndex(['ls-files', '--stage', '-z'])
      .split('\0')
      .filter(Boolean)
      .map((line) => ({ mode: line.split(' ', 1)[0], file: line.slice(line.indexOf('\t') + 1) }));
    const start = path.posix.join(prefix, ...rest).replace(/\/$/, '');
    const near = entries.filter(({ file }) => isWithin(file, start) || isWithin(start, file));
    const chosen =
      !isWanted || near.some(({ mode }) => mode === LINK)
        ? entries
        : near.filter(({ mode, file }) => mode === SUBMODULE || file === start || isWanted(path.posix.basename(file)));
    mkdirSync(root);
    inIndex(['checkout-index', `--prefix=${root}`, '-z', '--stdin'], chosen.map(({ file }) => `${file}\0`).join(''));
    const submodules = entries.flatMap(({ mode, file }) => (mode === SUBMODULE ? path.join(root, file) : []));
    return work({ root, copy: path.join(root, start), submodules });
  });
}

function isWithin(file: string, folder: string): boolean {
  return folder === '.' || `${file}/`.startsWith(`${folder}/`);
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
