import { loadSides, SideOptions, Sides } from './sides';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { isFleet } from '../../fleet/fleet-file';
import { reviewChange } from '../../review/review';
import { Review } from '../../review/types';
import { unusedAcceptanceWarnings } from '../acceptances';
import { Listener } from '../listener';
import { HelmOptions, renderChange } from '../render/helm';

/** How to compare two sides. */
export interface DiffOptions extends SideOptions, HelmOptions {
  /** The identifiers of the destructive changes that are meant. */
  readonly accept?: readonly string[];
  /** Whether Helm runs on both sides. */
  readonly render?: boolean;
}

/** What a change does. */
export interface DiffOutcome {
  /** One for each cluster. */
  readonly reviews: readonly Review[];
  /** Warnings, and an error for each release that Helm fails to render after the change. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Compares two sides, or each cluster of two fleets. */
export async function diff(
  before: string,
  after: string,
  options: DiffOptions,
  listener: Listener = {},
): Promise<DiffOutcome> {
  const { clusters, warnings } = sidesByCluster(before, after, options);
  const diagnostics = [...warnings];
  const reviews: Review[] = [];
  for (const [cluster, sides] of clusters) {
    const rendering = options.render ? await renderChange(sides.before, sides.after, options, listener) : undefined;
    diagnostics.push(...sides.warnings, ...(rendering?.diagnostics ?? []));
    reviews.push(
      reviewChange(sides.before, sides.after, { accept: options.accept, cluster, rendered: rendering?.rendered }),
    );
  }
  return { reviews, diagnostics: [...diagnostics, ...unusedAcceptanceWarnings(options.accept ?? [], reviews)] };
}

function sidesByCluster(
  before: string,
  after: string,
  options: DiffOptions,
): { clusters: ReadonlyMap<string | undefined, Sides>; warnings: readonly Diagnostic[] } {
  if (isFleet(before) || isFleet(after))
    return (require('./fleet-sides') as typeof import('./fleet-sides')).loadFleetSides(before, after, options);
  if (!options.cluster) return { clusters: new Map([[undefined, loadSides(before, after, options)]]), warnings: [] };
  const message = '--cluster picks from a fleet, and neither side is one';
  throw new DiagnosticError({ code: 'fleet-usage', message, next: 'Give a fleet file, or leave it out.' });
}
