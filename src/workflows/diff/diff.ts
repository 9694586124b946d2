import { DiffSide, loadSides, SideOptions, Sides } from './sides';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { isFleet } from '../../fleet/fleet-file';
import { reviewChange } from '../../review/review';
import { Review, ReviewOptions } from '../../review/types';
import { unusedAcceptanceWarnings } from '../acceptances';
import { Listener } from '../listener';
import { HelmOptions, renderChange, RenderedChange } from '../render/helm';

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

/** The two sides of each cluster, by its name in a fleet. A cluster outside a fleet has no name. */
export interface Comparison {
  readonly clusters: ReadonlyMap<string | undefined, Sides>;
  readonly warnings: readonly Diagnostic[];
}

/** Compares two sides, or each cluster of two fleets. */
export async function diff(
  before: DiffSide,
  after: DiffSide,
  options: DiffOptions,
  listener: Listener = {},
): Promise<DiffOutcome> {
  const comparison = readComparison(before, after, options);
  const renderings = options.render ? await renderComparison(comparison, options, listener) : undefined;
  return reviewComparison(comparison, options.accept, renderings);
}

/** Runs Helm on both sides of each cluster. */
export async function renderComparison(
  { clusters }: Comparison,
  options: HelmOptions,
  listener: Listener = {},
): Promise<Map<Sides, RenderedChange>> {
  const renderings = new Map<Sides, RenderedChange>();
  for (const sides of clusters.values())
    renderings.set(sides, await renderChange(sides.before, sides.after, options, listener));
  return renderings;
}

/** Judges the change to each cluster. It starts no program. */
export function reviewComparison(
  { clusters, warnings }: Comparison,
  accept: readonly string[] = [],
  renderings?: ReadonlyMap<Sides, RenderedChange>,
): DiffOutcome {
  const diagnostics = [...warnings];
  const reviews = Array.from(clusters, ([cluster, sides]) => {
    const rendering = renderings?.get(sides);
    diagnostics.push(...sides.warnings, ...(rendering?.diagnostics ?? []));
    const review = reviewChange(sides.before, sides.after, { accept, cluster, rendered: rendering?.rendered });
    return withDrift({ ...review, isRendered: rendering !== undefined }, sides, { accept, cluster });
  });
  return { reviews, diagnostics: [...diagnostics, ...unusedAcceptanceWarnings(accept, reviews)] };
}

/** What a dump cannot rule out counts as destructive. */
function withDrift(review: Review, { before, after, drift, atWorst }: Sides, options: ReviewOptions): Review {
  if (!drift) return review;
  const worst =
    atWorst && reviewChange({ ...before, manifests: atWorst.before }, { ...after, manifests: atWorst.after }, options);
  const possible = (worst?.risks ?? [])
    .filter(({ id }) => !review.risks.some((risk) => risk.id === id))
    .map((risk) => ({ ...risk, message: `The dump cannot tell whether this happens. At worst: ${risk.message}` }));
  return {
    ...review,
    risks: [...review.risks, ...possible],
    drift: drift.entries,
    notes: [...review.notes, ...drift.notes],
  };
}

/** Reads two sides, and pairs their clusters. */
export function readComparison(before: DiffSide, after: DiffSide, options: SideOptions): Comparison {
  if ([before, after].some((side) => typeof side === 'string' && isFleet(side)))
    return (require('./fleet-sides') as typeof import('./fleet-sides')).loadFleetSides(before, after, options);
  if (!options.cluster) return { clusters: new Map([[undefined, loadSides(before, after, options)]]), warnings: [] };
  const message = '--cluster picks from a fleet, and neither side is one';
  throw new DiagnosticError({ code: 'fleet-usage', message, next: 'Give a fleet file, or leave it out.' });
}
