import { spawn, spawnSync } from 'node:child_process';
import { DiagnosticError } from '../core/diagnostic';

/** How to run a program. There is never a shell: arguments reach the program as they are. */
export interface RunOptions {
  /** Its standard input. Secrets go here, never in an argument or a file. */
  readonly input?: string | Buffer;
  readonly cwd?: string;
  /** Laid over this process's environment. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  /** After this many milliseconds it is ended. */
  readonly timeout?: number;
}

/** What a program did. */
export interface RunResult {
  /** Whether it exited with 0. */
  readonly ok: boolean;
  /** Null where a signal ended it. */
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs a program to its end. It rejects only where the program cannot be started. */
export function runProgram(program: string, args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, spawnOptions(options));
    const [stdout, stderr]: Buffer[][] = [[], []];
    child.stdout.on('data', (piece: Buffer) => stdout.push(piece));
    child.stderr.on('data', (piece: Buffer) => stderr.push(piece));
    child.on('error', (error) => reject(cannotStart(program, error)));
    child.on('close', (status) =>
      resolve({ ok: status === 0, status, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() }),
    );
    // A program that exits before it has read its input says why in its own words.
    child.stdin.on('error', () => {});
    child.stdin.end(options.input);
  });
}

/** The same for constructs, which cannot wait. */
export function runProgramSync(program: string, args: readonly string[], options: RunOptions = {}): RunResult {
  const { error, status, stdout, stderr } = spawnSync(program, args, {
    ...spawnOptions(options),
    input: options.input ?? '',
    maxBuffer: Infinity,
  });
  if (error && stdout === null) throw cannotStart(program, error);
  return { ok: status === 0, status, stdout, stderr: stderr.toString() };
}

function spawnOptions({ cwd, env, timeout }: RunOptions) {
  return { cwd, timeout, env: { ...process.env, ...env } };
}

function cannotStart(program: string, error: NodeJS.ErrnoException): DiagnosticError {
  const message =
    error.code === 'ENOENT'
      ? `${program} is not installed, or not on the PATH`
      : `${program} cannot be started: ${error.message}`;
  return new DiagnosticError({ code: 'missing-program', message, next: `Install ${program} and run again.` });
}
