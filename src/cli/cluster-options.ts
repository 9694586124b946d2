import { Command, InvalidArgumentError, Option } from 'commander';
import { parseDuration } from '../core/duration';

/** Adds the flags that say which cluster is meant. */
export function withClusterOptions(command: Command): Command {
  return command
    .option('--kubeconfig <file>', "the kubeconfig (default: kubectl's)", notEmpty)
    .option('--context <name>', 'the kubeconfig context (default: the current context)', notEmpty);
}

/** kubectl takes an empty value, as from a variable that is not set, for the current cluster. */
export function notEmpty(text: string): string {
  if (text === '')
    throw new InvalidArgumentError('The value is empty. To use the current cluster, leave the flag out.');
  return text;
}

/** The flag `--timeout`, whose value is in milliseconds. */
export function timeoutOption(description: string, fallback: string): Option {
  return new Option('--timeout <duration>', description).argParser(duration).default(duration(fallback), fallback);
}

function duration(text: string): number {
  const milliseconds = parseDuration(text) ?? 0;
  if (milliseconds <= 0) throw new InvalidArgumentError('Give a duration such as 90s or 1h.');
  return milliseconds;
}
