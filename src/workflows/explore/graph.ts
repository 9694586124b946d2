import { extname } from 'node:path';
import { exploredSelection } from './open-input';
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
import { InputFlags } from '../input';
import { Invocation } from '../../cli/io';

const FORMATS = {
  dot: graphDot,
  mermaid: graphMermaid,
  svg: (graph: PackageGraph) => graphSvg(graph, { allEdges: true }),
};

const FORMAT_OF_ENDING = { '.svg': 'svg', '.mmd': 'mermaid', '.mermaid': 'mermaid' } as const;

/** The flags of `graph`. */
export interface GraphFlags extends InputFlags {
  readonly installed?: boolean;
  readonly components?: boolean;
  readonly transitive?: boolean;
  readonly edges?: 'all' | 'essential';
  readonly format?: keyof typeof FORMATS;
  readonly output?: string;
}

/** Prints or writes the graph of the packages. */
export function drawGraph(typed: readonly string[], flags: GraphFlags, invocation: Invocation): void {
  const { cluster } = exploredSelection(flags, invocation);
  const whole = (flags.installed ? packageGraph : catalogGraph)(cluster, flags);
  const graph = typed.length > 0 ? around(resolveNames(typed, cluster), whole, flags.transitive) : whole;
  const format = flags.format ?? own(FORMAT_OF_ENDING, extname(flags.output ?? '').toLowerCase()) ?? 'dot';
  const edges = flags.edges ?? (format === 'svg' && typed.length === 0 ? 'essential' : 'all');
  const text = FORMATS[format](edges === 'all' ? graph : withoutImpliedEdges(graph));
  if (flags.output) replaceFiles(new Map([[flags.output, text]]));
  else invocation.stdout.write(text);
}

function around(names: readonly string[], graph: PackageGraph, transitive = false): PackageGraph {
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
