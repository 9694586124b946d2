import { onlyFleet } from '../cli/fleet-option';
import { Exit, Invocation } from '../cli/io';
import { printDiagnostics } from '../cli/report';
import { printReviews, unusedAcceptanceWarnings } from '../cli/review-options';
import { printable } from '../core/diagnostic';
import { counted } from '../core/wording';
import { loadFleet, selectClusters } from '../fleet/load';
import { Sync, SyncOutcome } from '../fleet/sync/sync';
import { fleetDiagnostics, synthesizeCluster } from '../fleet/synthesis';
import { Review } from '../review/review';
import { withScratch } from '../tools/cache';

/** The flags of `sync`. */
export interface SyncFlags {
  readonly file: string[];
  readonly cluster?: string[];
  readonly dryRun?: boolean;
  readonly accept?: string[];
}

/** Syncs the selected clusters in the fleet's order, and says what became of each. */
export async function syncFleet(flags: SyncFlags, invocation: Invocation): Promise<void> {
  const { stderr } = invocation;
  const { file, dryRun, accept = [] } = flags;
  const fleet = loadFleet(onlyFleet(file));
  const reviews: Review[] = [];
  const onReview = (review: Review) => {
    reviews.push(review);
    printReviews([review], { format: 'text' }, invocation);
  };
  const results = new Map<string, SyncOutcome['result']>();
  await withScratch(async (scratch) => {
    const sync = new Sync(scratch, { dryRun, accept, onReview });
    for (const definition of selectClusters(fleet, flags.cluster)) {
      const synthesis = synthesizeCluster(fleet, definition);
      const outcome = await sync.cluster(synthesis);
      const { diagnostics } = outcome.result === 'failed' ? outcome : synthesis;
      printDiagnostics(fleetDiagnostics([{ definition, diagnostics }]), stderr);
      stderr.write(`${definition.name}: ${printable(summaryOf(outcome))}\n`);
      results.set(definition.name, outcome.result);
    }
  });
  printDiagnostics(unusedAcceptanceWarnings(accept, reviews), stderr);
  const left = [...results].filter(([, result]) => result === 'failed' || result === 'stopped');
  if (left.length === 0) return;
  if (results.size > 1) stderr.write(`Not synced: ${left.map(([name]) => name).join(', ')}\n`);
  invocation.exitCode = left.some(([, result]) => result === 'failed') ? Exit.wrongInput : Exit.destructive;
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
      return 'stopped by a destructive change. If it is meant, pass its identifier to --accept';
    case 'failed':
      return 'failed';
  }
}
