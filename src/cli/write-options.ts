import { Command } from 'commander';
import { timeoutOption, withClusterOptions } from './cluster-options';
import { agrees } from './confirm';
import { Io } from './io';

const DEFAULT_TIMEOUT = '30m';

/** The flags that decide whether a command asks before it writes to a cluster. */
export interface WriteFlags {
  readonly context?: string;
  readonly yes?: boolean;
}

/** Adds the flags of a command that writes to a cluster and waits for it. */
export function withWriteOptions(command: Command): Command {
  return withClusterOptions(command)
    .option('--age-key-file <file>', "the cluster's private age key, for encrypted objects")
    .addOption(timeoutOption('how long the whole run may take', DEFAULT_TIMEOUT))
    .option('-y, --yes', 'do not ask before writing to the current context');
}

/** Whether to write to the cluster. In a terminal it asks, unless the user has named the context or said yes. */
export async function confirmsContext({ yes, context }: WriteFlags, io: Io): Promise<boolean> {
  return Boolean(yes) || context !== undefined || !io.stdin?.isTTY || agrees(io);
}
