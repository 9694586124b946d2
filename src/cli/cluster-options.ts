import { Command, InvalidArgumentError } from 'commander';

/** Adds the flags that say which cluster is meant. */
export function withClusterOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', "the kubeconfig (default: kubectl's)", notEmpty)
    .option('--context <name>', 'the kubeconfig context (default: the current context)', notEmpty);
}

/** kubectl takes an empty value, as from a variable that is not set, for the current cluster. */
function notEmpty(text: string): string {
  if (text === '')
    throw new InvalidArgumentError('The value is empty. To use the current cluster, leave the flag out.');
  return text;
}
