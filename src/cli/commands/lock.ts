import { Command, Option } from 'commander';
import { printable } from '../../core/diagnostic';
import { counted } from '../../core/wording';
import type * as Locking from '../../fleet/lock/lock-fleet';
import { onlyFleet, withFleetOption } from '../fleet-option';
import { Invocation } from '../io';

interface LockFlags {
  readonly file: string[];
  readonly update?: true | string[];
  readonly check?: boolean;
  readonly dryRun?: boolean;
}

/** `cozy8s lock` */
export function lockCommand(program: Command, { stdout, stderr }: Invocation): void {
  withFleetOption(program.command('lock'))
    .description("resolve a fleet's charts to exact versions and digests, in its lockfile")
    .option(
      '--update [name...]',
      'resolve these charts or releases again, or all if none is named; without this flag, locked versions stay',
    )
    .addOption(
      new Option('--check', 'fail unless the lockfile is up to date; needs no network').conflicts(['update', 'dryRun']),
    )
    .option('--dry-run', 'print the changes and write nothing')
    .addHelpText('after', '\nExamples:\n  cozy8s lock -f fleet.yaml\n  cozy8s lock -f fleet.yaml --update cert-manager')
    .action(async ({ file, update = [], check, dryRun = false }: LockFlags) => {
      const { checkLock, lockFleet }: typeof Locking = require('../../fleet/lock/lock-fleet');
      const { lockFile, changes } = check
        ? checkLock(onlyFleet(file))
        : await lockFleet(onlyFleet(file), {
            update: update === true ? 'all' : update,
            dryRun,
            onResolve: ({ name, requested }) => stderr.write(`Resolving ${name} ${requested}\n`),
          });
      stdout.write(changes.map((line) => `${printable(line)}\n`).join(''));
      const done = `${dryRun ? 'Would make' : 'Made'} ${counted(changes.length, 'change')} to ${lockFile}`;
      stderr.write(`${changes.length === 0 ? `${lockFile} is up to date` : done}\n`);
    });
}
