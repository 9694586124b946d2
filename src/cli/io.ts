import type { Command } from 'commander';

/** A stream that a command writes to. */
export interface Output {
  write(text: string): unknown;
  readonly isTTY?: boolean;
}

/** Where a command writes: results to `stdout`, findings and progress to `stderr`. */
export interface Io {
  readonly stdout: Output;
  readonly stderr: Output;
  /** Where a question is answered. */
  readonly stdin?: NodeJS.ReadableStream & { readonly isTTY?: boolean };
}

/** The exit codes. They are public API. */
export const Exit = {
  ok: 0,
  wrongInput: 1,
  wrongUsage: 2,
  destructive: 3,
  needsAttention: 4,
} as const;

/** What a command is given. It sets `exitCode` where that is not 0, or throws a `DiagnosticError`. */
export interface Invocation extends Io {
  exitCode: number;
}

/** Adds one command to the program. */
export type DefineCommand = (program: Command, invocation: Invocation) => void;
