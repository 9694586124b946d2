import { Command } from 'commander';
import { withFleetOption } from '../fleet-option';
import { repeated, withClusterOption } from '../../workflows/input';
import { Invocation } from '../io';
import type { SyncFlags } from '../../workflows/sync';

/** `cozy8s sync` */
export function syncCommand(program: Command, invocation: Invocation): void {
  withClusterOption(withFleetOption(program.command('sync')))
    .description("commit each cluster's stages to its Git repository, and push")
    .option('--dry-run', 'print what would change, and push nothing')
    .option('--accept <id>', 'accept the destructive change with this identifier; repeats', repeated)
    .addHelpText('after', '\nExample:\n  cozy8s sync -f fleet.yaml --cluster staging --dry-run')
    .action(async (flags: SyncFlags) => {
      const { syncFleet } = require('../../workflows/sync') as typeof import('../../workflows/sync');
      await syncFleet(flags, invocation);
    });
}
