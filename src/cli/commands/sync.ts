import { Command } from 'commander';
import { counted } from '../../core/wording';
import type { SyncOutcome } from '../../fleet/sync/sync';
import type { SyncOptions } from '../../workflows/sync';
import { onlyFleet, withFleetOption } from '../fleet-option';
import { repeated, rulesOption, withClusterOption } from '../input-options';
import { Exit, Invocation } from '../io';
import { printingListener, printLines } from '../report';
import { printReviews } from '../review-options';

/** `cozy8s sync` */
export function syncCommand(program: Command, invocation: Invocation): void {
  withClusterOption(withFleetOption(program.command('sync')))
    .description("commit each cluster's stages to its Git repository, and push")
    .option('--dry-run', 'print what would change, and push nothing')
    .option('--accept <id>', 'accept the destructive change with this identifier; repeats', repeated)
    .addOption(rulesOption())
    .addHelpText('after', '\nExample:\n  cozy8s sync -f fleet.yaml --cluster staging --dry-run')
    .action(async (flags: SyncOptions & { file: string[] }) => {
      const { syncFleet } = require('../../workflows/sync') as typeof import('../../workflows/sync');
      const outcomes = await syncFleet(onlyFleet(flags.file), flags, {
        ...printingListener(invocation),
        onReview: (review) => printReviews([review], { format: 'text' }, invocation),
        onOutcome: (cluster, outcome) => printLines([`${cluster}: ${summaryOf(outcome)}`], invocation.stderr),
      });
      const left = [...outcomes].filter(([, { result }]) => result === 'failed' || result === 'stopped');
      if (left.length === 0) return;
      if (outcomes.size > 1) invocation.stderr.write(`Not synced: ${left.map(([name]) => name).join(', ')}\n`);
      invocation.exitCode = left.some(([, { result }]) => result === 'failed') ? Exit.wrongInput : Exit.destructive;
    });
}

function summaryOf(outcome: SyncOutcome): string {
  switch (outcome.result) {
    case 'pushed':
      return `pushed ${outcome.commit} to ${outcome.target}, with ${counted(outcome.files, 'file')}`;
    case 'dry-run':
      return `would change ${counted(outcome.files, 'file')} in ${outcome.target}`;
    case 'unchanged':
      return `no change in ${outcome.target}`;
    case 'stopped':
      return 'stopped by a destructive change. If the change is intended, pass its identifier to --accept';
    case 'failed':
      return 'failed';
  }
}
