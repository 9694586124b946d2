import { GraphEdge, GraphNode } from './package-graph';
import { DEFAULT_VARIANT } from '../../catalog/conventions';
import { printable } from '../../core/diagnostic';

/** What a picture calls a node: its name, and a variant other than the default. */
export function nodeLabel({ id, component, variant }: GraphNode): string {
  return printable(component ?? (variant && variant !== DEFAULT_VARIANT ? `${id} (${variant})` : id));
}

/** What a picture writes on an edge, if anything. */
export function edgeLabel({ variants = [] }: GraphEdge): string {
  return printable(variants.join(', '));
}

/** The colours of a node in each state. */
export const COLOURS = {
  installed: { fill: '#ddf4ff', stroke: '#0969da' },
  available: { fill: '#ffffff', stroke: '#6e7781' },
  missing: { fill: '#ffebe9', stroke: '#cf222e' },
} as const;
