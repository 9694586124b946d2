import { Command, CommanderError } from 'commander';
import { checkCommand } from './commands/check';
import { expandCommand } from './commands/expand';
import { synthCommand } from './commands/synth';
import { CATALOGS_COMMANDS } from './groups/catalogs';
import { REVIEW_COMMANDS } from './groups/review';
import { EXPLORE_COMMANDS } from './groups/explore';
import { RENDER_COMMANDS } from './groups/render';
import { COMPONENTS_COMMANDS } from './groups/components';
import { CLUSTER_COMMANDS } from './groups/cluster';
import { FLEET_COMMANDS } from './groups/fleet';
import { Exit, Invocation, Io } from './io';
import { printDiagnostics } from './report';
import { DiagnosticError, messageOf, printable } from '../core/diagnostic';

const COMMANDS = [
  synthCommand,
  checkCommand,
  expandCommand,
  ...CATALOGS_COMMANDS,
  ...REVIEW_COMMANDS,
  ...EXPLORE_COMMANDS,
  ...RENDER_COMMANDS,
  ...COMPONENTS_COMMANDS,
  ...CLUSTER_COMMANDS,
  ...FLEET_COMMANDS,
];

/** The command line's definition. */
export function createProgram(invocation: Invocation): Command {
  const program = new Command('cozy8s')
    .description('Run Cozystack from Git: synthesize, check and review a platform and its tenants, offline.')
    // eslint-disable-next-line @typescript-eslint/no-require-imports -- the file is outside what the compiler copies
    .version(require('../../package.json').version)
    .exitOverride()
    .showHelpAfterError('(add --help for the usage)')
    .configureOutput({
      writeOut: (text) => invocation.stdout.write(text),
      writeErr: (text) => invocation.stderr.write(text),
    });
  for (const define of COMMANDS) define(program, invocation);
  return program;
}

/** Runs one command line and returns its exit code. It never throws. */
export async function run(args: readonly string[], io: Io): Promise<number> {
  const { stdout, stderr } = io;
  const invocation: Invocation = {
    stdout,
    stderr,
    // Opening `process.stdin` makes the descriptor non-blocking, which would break `-f -`.
    get stdin() {
      return io.stdin;
    },
    exitCode: Exit.ok,
  };
  try {
    await createProgram(invocation).parseAsync(args, { from: 'user' });
    return invocation.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.ok : Exit.wrongUsage;
    if (error instanceof DiagnosticError) printDiagnostics(error.diagnostics, stderr);
    else if (process.env.COZY8S_DEBUG) stderr.write(`${(error as Error).stack}\n`);
    else
      stderr.write(
        `cozy8s: ${printable(messageOf(error))}\n  This is a fault of cozy8s. Set COZY8S_DEBUG=1 for the details.\n`,
      );
    return Exit.wrongInput;
  }
}
