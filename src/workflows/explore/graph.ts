import { extname } from 'node:path';
import { exploredSelection, ExploreOptions } from './open-input';
import { Listener } from '../listener';
import { DiagnosticError } from '../../core/diagnostic';
import { reachable } from '../../core/graph';
import { own } from '../../core/json';
import { replaceFiles } from '../../core/replace-files';
import { resolveNames } from '../../manifests/selection/selection';
import {
  catalogGraph,
  neighbours,
  PackageGraph,
  packageGraph,
  subgraph,
  withoutImpliedEdges,
} from '../../review/graph/package-graph';
import { graphSvg } from '../../review/graph/svg';
import { graphDot, graphMermaid } from '../../review/graph/text-formats';

const FORMATS = {
  dot: graphDot,
  mermaid: graphMermaid,
  svg: (graph: PackageGraph) => graphSvg(graph, { allEdges: true }),
};

const FORMAT_OF_ENDING = { '.svg': 'svg', '.mmd': 'mermaid', '.mermaid': 'mermaid' } as const;

/** What to draw, and how. */
export interface GraphOptions extends ExploreOptions {
  readonly installed?: boolean;
  readonly components?: boolean;
  readonly transitive?: boolean;
  readonly edges?: 'all' | 'essential';
  readonly format?: keyof typeof FORMATS;
  readonly output?: string;
}

/** The graph of the packages as text. With `output`, it is also written to that file. */
export function drawGraph(typed: readonly string[], options: GraphOptions, listener: Listener = {}): string {
  const { cluster } = exploredSelection(options, listener);
  const whole = (options.installed ? packageGraph : catalogGraph)(cluster, options);
  const graph = typed.length > 0 ? subgraphAround(resolveNames(typed, cluster), whole, options.transitive) : whole;
  const format = options.format ?? own(FORMAT_OF_ENDING, extname(options.output ?? '').toLowerCase()) ?? 'dot';
  const edges = options.edges ?? (format === 'svg' && typed.length === 0 ? 'essential' : 'all');
  const text = FORMATS[format](edges === 'all' ? graph : withoutImpliedEdges(graph));
  if (options.output) replaceFiles(new Map([[options.output, text]]));
  return text;
}

function subgraphAround(names: readonly string[], graph: PackageGraph, transitive = false): PackageGraph {
  const absent = names.filter((name) => !graph.nodes.some((node) => node.id === name));
  if (absent.length > 0) {
    const message = `the input does not install ${absent.join(', ')}`;
    throw new DiagnosticError({ code: 'unknown-package', message, next: 'Leave --installed out.' });
  }
  if (transitive) {
    const sides = (['dependencies', 'dependents'] as const).map((side) => reachable(names, neighbours(graph, side)));
    return subgraph(graph, (node) => sides.some((side) => side.has(node.package)));
  }
  const named = new Set(graph.nodes.filter((node) => names.includes(node.package)).map((node) => node.id));
  const edges = graph.edges.filter(({ from, to }) => named.has(from) || named.has(to));
  const ends = new Set(edges.flatMap(({ from, to }) => [from, to]));
  return { nodes: graph.nodes.filter(({ id }) => named.has(id) || ends.has(id)), edges };
}
