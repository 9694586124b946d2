import { requireSound } from './input';
import type { Synthesis } from '../constructs/private/synthesis';
import { inReportOrder } from '../core/diagnostic';
import { Listener } from './listener';
import { Manifest } from '../core/manifest';
import { expand, expansionGaps } from '../model/expand';

/** The objects that Cozystack's controllers will derive from an input or an app. */
export function expandSynthesis(
  { cluster, diagnostics, trace }: Omit<Synthesis, 'stages'>,
  listener: Listener = {},
): Manifest[] {
  const gaps = (cluster && trace?.(expansionGaps(cluster))) ?? [];
  return expand(requireSound({ cluster, diagnostics: inReportOrder([...diagnostics, ...gaps]) }, listener).cluster);
}
