import { loadSides, SideFlags, Sides } from './sides';
import { Exit, Invocation } from '../../cli/io';
import { renderChange, RenderFlags } from '../render';
import { printReviews, ReviewFlags } from '../../cli/review-options';
import { Diagnostic, DiagnosticError, hasErrors } from '../../core/diagnostic';
import { isFleet } from '../../fleet/fleet-file';
import { reviewChange } from '../../review/review';
import { Review } from '../../review/types';

/** The flags of `diff`. */
export interface DiffFlags extends SideFlags, ReviewFlags, RenderFlags {
  readonly render?: boolean;
}

/** Compares two sides, or each cluster of two fleets, and prints one report. */
export async function runDiff(before: string, after: string, flags: DiffFlags, invocation: Invocation): Promise<void> {
  const { clusters, warnings } = sidesByCluster(before, after, flags);
  const diagnostics = [...warnings];
  const reviews: Review[] = [];
  for (const [cluster, sides] of clusters) {
    const rendering = flags.render
      ? await renderChange(sides.before, sides.after, flags, invocation.stderr)
      : undefined;
    diagnostics.push(...sides.warnings, ...(rendering?.diagnostics ?? []));
    reviews.push(
      reviewChange(sides.before, sides.after, { accept: flags.accept, cluster, rendered: rendering?.rendered }),
    );
  }
  printReviews(reviews, flags, invocation, diagnostics);
  if (hasErrors(diagnostics)) invocation.exitCode = Exit.wrongInput;
}

function sidesByCluster(
  before: string,
  after: string,
  flags: DiffFlags,
): { clusters: ReadonlyMap<string | undefined, Sides>; warnings: readonly Diagnostic[] } {
  if (isFleet(before) || isFleet(after))
    return (require('./fleet-sides') as typeof import('./fleet-sides')).loadFleetSides(before, after, flags);
  if (!flags.cluster) return { clusters: new Map([[undefined, loadSides(before, after, flags)]]), warnings: [] };
  const message = '--cluster picks from a fleet, and neither side is one';
  throw new DiagnosticError({ code: 'fleet-usage', message, next: 'Give a fleet file, or leave it out.' });
}
