import * as path from 'node:path';
import { withScratchSync } from './cache';
import { GitArgument, gitFailure, operand, runGitSync } from './git';
import { DiagnosticError } from '../core/diagnostic';

/**
 * Lends a private copy of a whole commit, for files that refer to others anywhere in their repository.
 * The user's working tree and index are not touched.
 * @param work is given the place of `file` in the copy, and the copy's root
 */
export function withCheckout<T>(ref: string, file: string, work: (copy: string, root: string) => T): T {
  return withScratchSync((scratch) => {
    const git = (args: GitArgument[], cwd: string) => {
      const result = runGitSync(args, { cwd, env: { GIT_INDEX_FILE: path.join(scratch, 'index') } });
      if (result.ok) return result.stdout.toString().replace(/\n$/, '');
      const message = `cannot read ${file} at ${ref}: ${gitFailure(result)}`;
      throw new DiagnosticError({
        code: 'unreadable-revision',
        message,
        next: 'Check the name. A shallow clone must fetch it first.',
      });
    };
    const folder = path.dirname(path.resolve(file));
    const [top, prefix] = ['--show-toplevel', '--show-prefix'].map((what) => git(['rev-parse', what], folder));
    const root = path.join(scratch, 'tree') + path.sep;
    git(['read-tree', '--no-sparse-checkout', operand(`${ref}^{commit}`)], top);
    git(['checkout-index', '--all', `--prefix=${root}`], top);
    return work(path.join(root, prefix, path.basename(file)), root);
  });
}
