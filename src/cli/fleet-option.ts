import { Command } from 'commander';
import { repeated } from './input-options';
import { DiagnosticError } from '../core/diagnostic';

/** Adds the `-f` of a command that takes nothing but a fleet. */
export function withFleetOption(command: Command): Command {
  return command.requiredOption('-f, --file <path>', 'the fleet', repeated);
}

/** The fleet that it names. */
export function onlyFleet(paths: readonly string[]): string {
  if (paths.length === 1) return paths[0];
  const message = `this command takes one fleet, and -f is given ${paths.length} times`;
  throw new DiagnosticError({ code: 'fleet-usage', message, next: 'Give -f once. A fleet names its inputs itself.' });
}
