import { Command, CommanderError } from 'commander';
import { DefineCommand, Exit, Invocation, Io } from './io';
import { printDiagnostics } from './report';
import { DiagnosticError, messageOf, printable } from '../core/diagnostic';
import { UsageError } from '../workflows/usage-error';

const USAGE_HINT = '(add --help for the usage)';

/** The commands, under the headings of the help. `commands/<name>.ts` exports each as `<name>Command`, in camel case. */
const COMMANDS: Readonly<Record<string, readonly string[]>> = {
  Start: ['init', 'adopt', 'import', 'schema'],
  Synthesize: ['synth', 'check', 'expand'],
  Review: ['diff', 'render', 'images', 'usage'],
  'Explore and edit': ['list', 'why', 'graph', 'add', 'del'],
  Deliver: ['bootstrap', 'switch-mode', 'lock', 'mirror', 'sync', 'status'],
};

/**
 * The command line's definition.
 * @param wanted the command that is about to run. Where it is one, the others are not even loaded.
 */
export function createProgram(invocation: Invocation, wanted?: string): Command {
  const program = new Command('cozy8s')
    .description('Run Cozystack from Git: synthesize, check, review and deliver a platform and its tenants.')
    .version(require('../../package.json').version)
    .exitOverride()
    .showHelpAfterError(USAGE_HINT)
    .configureOutput({
      writeOut: (text) => invocation.stdout.write(text),
      writeErr: (text) => invocation.stderr.write(text),
    });
  const isKnown = Object.values(COMMANDS).some((names) => wanted !== undefined && names.includes(wanted));
  for (const [heading, names] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const name of names.filter((each) => !isKnown || each === wanted)) {
      const exported = `${name.replace(/-(.)/g, (_, letter) => letter.toUpperCase())}Command`;
      const define: DefineCommand = require(`./commands/${name}`)[exported];
      define(program, invocation);
    }
  }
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
    await createProgram(invocation, args[0]).parseAsync(args, { from: 'user' });
    return invocation.exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? Exit.ok : Exit.wrongUsage;
    if (error instanceof UsageError) {
      stderr.write(`error: ${printable(error.message)}\n${USAGE_HINT}\n`);
      return Exit.wrongUsage;
    }
    if (error instanceof DiagnosticError) printDiagnostics(error.diagnostics, stderr);
    else if (process.env.COZY8S_DEBUG) stderr.write(`${(error as Error).stack}\n`);
    else
      stderr.write(
        `cozy8s: ${printable(messageOf(error))}\n  This is a bug in cozy8s. Set COZY8S_DEBUG=1 for the details.\n`,
      );
    return Exit.wrongInput;
  }
}
