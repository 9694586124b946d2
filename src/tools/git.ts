import { RunOptions, runProgram, runProgramSync, RunResult } from './process';
import { DiagnosticError } from '../core/diagnostic';
import { show } from '../core/sensitive';
import { withoutCredentials } from '../core/secrets/urls';

/** Text that came from a user or a file, such as a URL, a ref or a path. */
export interface Operand {
  readonly operand: string;
}

/** A word of our own, or a user's text. */
export type GitArgument = string | Operand;

const UNATTENDED = {
  GIT_TERMINAL_PROMPT: '0',
  GCM_INTERACTIVE: 'never',
  // `ext::` and other remote helpers would make a program of a URL.
  GIT_ALLOW_PROTOCOL: 'file:git:http:https:ssh',
  GIT_LITERAL_PATHSPECS: '1',
  LC_ALL: 'C',
  // Inside a Git hook these name the hook's repository, and would override `cwd`.
  GIT_DIR: undefined,
  GIT_WORK_TREE: undefined,
  GIT_INDEX_FILE: undefined,
};

/** Marks a user's text, which git is then never given where it could read it as a flag. */
export function operand(text: string): Operand {
  return { operand: text };
}

/** Runs git with nobody to answer a prompt. The user's own configuration and credential helpers still apply. */
export async function runGit(args: readonly GitArgument[], options: RunOptions = {}): Promise<RunResult> {
  return runProgram('git', args.map(word), withoutPrompts(options));
}

/** The same for constructs, which cannot wait. */
export function runGitSync(args: readonly GitArgument[], options: RunOptions = {}): RunResult {
  return runProgramSync('git', args.map(word), withoutPrompts(options));
}

/** Why git failed, in its own words: on one line, without its hints and without the credentials of a URL. */
export function gitFailure({ stderr, status }: RunResult): string {
  const lines = stderr.split(/[\r\n]+/).flatMap((line) => (line.startsWith('hint:') ? [] : line.trim() || []));
  return (
    withoutCredentials(lines.join(' ')) || (status === null ? 'git was ended by a signal' : `git exited with ${status}`)
  );
}

function word(argument: GitArgument): string {
  if (typeof argument === 'string') return argument;
  if (!/^-|^$|\0/.test(argument.operand)) return argument.operand;
  throw new DiagnosticError({
    code: 'invalid-value',
    message: `${show(argument.operand)} cannot be given to git`,
    next: 'A URL, ref or path must not be empty or begin with a dash.',
  });
}

function withoutPrompts(options: RunOptions): RunOptions {
  return { ...options, env: { ...UNATTENDED, ...options.env } };
}
