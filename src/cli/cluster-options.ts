import { Command } from 'commander';

/** Adds the flags that say which cluster is meant. */
export function withClusterOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', "the kubeconfig (default: kubectl's)")
    .option('--context <name>', 'the context in it (default: the current one)');
}
