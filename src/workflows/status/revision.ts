import { statSync } from 'node:fs';
import * as path from 'node:path';
import { memoizeByText } from '../../core/collections';
import { DiagnosticError } from '../../core/diagnostic';
import { WantedRevision } from '../../review/status/stage-links';
import { GitArgument, operand, runGitSync } from '../../tools/git';

/** A commit or a digest, alone or at the end of a revision as Flux writes it: `main@sha1:0d1e…`. */
const HASH = /(?:^|(?:^|@)sha(?:1|256):)([0-9a-f]{7,64})$/;

/**
 * What `--revision` names. A later commit counts too, because Flux skips a commit when the next follows at once.
 * @param checkout a path in a clone of the repository, through which names such as `HEAD` and later commits are known
 */
export function wantedRevision(text: string, checkout = '.'): WantedRevision {
  const cwd = statSync(checkout, { throwIfNoEntry: false })?.isDirectory() ? checkout : path.dirname(checkout);
  const git = (...args: GitArgument[]) => {
    try {
      const { ok, stdout } = runGitSync(args, { cwd });
      return ok ? stdout.toString().trim() : undefined;
    } catch (error) {
      // A hash needs no Git.
      if (error instanceof DiagnosticError) return undefined;
      throw error;
    }
  };
  const hash =
    HASH.exec(text.toLowerCase())?.[1] ?? git('rev-parse', '--verify', '--quiet', operand(`${text}^{commit}`));
  if (!hash)
    throw new DiagnosticError({
      code: 'unreadable-revision',
      message: `--revision ${text} is not a commit's hash, and no Git repository at ${cwd} knows that name`,
      next: "Give at least the first 7 digits of the commit, or an OCI artifact's digest.",
    });
  const isIn = memoizeByText((revision) => {
    const applied = HASH.exec(revision)?.[1];
    return (
      applied !== undefined &&
      (applied.startsWith(hash) || git('merge-base', '--is-ancestor', hash, applied) !== undefined)
    );
  });
  return { name: hash, isIn };
}
