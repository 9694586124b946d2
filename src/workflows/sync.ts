import { unusedAcceptanceWarnings } from './acceptances';
import { buildOptionsOf } from './input';
import { Listener } from './listener';
import { loadFleet, selectClusters } from '../fleet/load';
import { Sync, SyncOutcome } from '../fleet/sync/sync';
import { fleetDiagnostics, synthesizeCluster } from '../fleet/synthesis';
import { Review } from '../review/review';
import { withScratch } from '../tools/cache';

/** Which clusters of a fleet to sync, and how. */
export interface SyncOptions {
  /** By default, all. */
  readonly cluster?: string[];
  readonly dryRun?: boolean;
  readonly accept?: string[];
  /** Files that export house rules, beside those that the fleet names. */
  readonly rules?: string[];
}

/** A listener that also follows each cluster. */
export interface SyncListener extends Listener {
  /** Receives a cluster's review before anything is pushed for it. */
  readonly onReview?: (review: Review) => void;
  readonly onOutcome?: (cluster: string, outcome: SyncOutcome) => void;
}

/** Syncs the selected clusters in the fleet's order, and returns what became of each, by name. */
export async function syncFleet(
  file: string,
  options: SyncOptions,
  listener: SyncListener = {},
): Promise<Map<string, SyncOutcome>> {
  const { dryRun, accept = [] } = options;
  const fleet = loadFleet(file);
  const buildOptions = buildOptionsOf({ rules: options.rules });
  const reviews: Review[] = [];
  const onReview = (review: Review) => {
    reviews.push(review);
    listener.onReview?.(review);
  };
  const outcomes = new Map<string, SyncOutcome>();
  await withScratch(async (scratch) => {
    const sync = new Sync(scratch, {
      dryRun,
      accept,
      onReview,
      onWarnings: (warnings) => listener.onDiagnostics?.(warnings),
    });
    for (const definition of selectClusters(fleet, options.cluster)) {
      const synthesis = synthesizeCluster(fleet, definition, buildOptions);
      const outcome = await sync.cluster(synthesis);
      const { diagnostics } = outcome.result === 'failed' ? outcome : synthesis;
      listener.onDiagnostics?.(fleetDiagnostics([{ definition, diagnostics }]));
      listener.onOutcome?.(definition.name, outcome);
      outcomes.set(definition.name, outcome);
    }
  });
  listener.onDiagnostics?.(unusedAcceptanceWarnings(accept, reviews));
  return outcomes;
}
