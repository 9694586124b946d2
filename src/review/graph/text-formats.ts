import { COLOURS, edgeLabel, nodeLabel } from './labels';
import { GraphNode, PackageGraph } from './package-graph';
import { printable } from '../../core/diagnostic';

/** A graph in Graphviz's language. */
export function graphDot({ nodes, edges }: PackageGraph): string {
  // Graphviz reads escapes such as \N, and entities such as &lt;, in a label.
  const quote = (text: string) => `"${printable(text).replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;')}"`;
  const attributesOf = (node: GraphNode) => {
    const { fill, stroke } = COLOURS[node.state];
    const style = node.state === 'missing' ? 'filled,dashed' : 'filled';
    const shape = node.component === undefined ? 'box' : 'ellipse';
    return `label=${quote(nodeLabel(node))}, shape=${shape}, style="${style}", color="${stroke}", fillcolor="${fill}"`;
  };
  const statements = [
    'rankdir=RL',
    ...nodes.map((node) => `${quote(node.id)} [${attributesOf(node)}]`),
    ...edges.map((edge) => {
      const label = edge.variants ? ` [label=${quote(edgeLabel(edge))}, style=dotted]` : '';
      return `${quote(edge.from)} -> ${quote(edge.to)}${label}`;
    }),
  ];
  return `digraph packages {\n${statements.map((statement) => `  ${statement};\n`).join('')}}\n`;
}

/** A graph as a Mermaid flowchart. */
export function graphMermaid({ nodes, edges }: PackageGraph): string {
  // Mermaid reads HTML, Markdown and directives inside quotes, so only harmless characters are written as they are.
  const quote = (text: string) => `"${text.replace(/[^a-z0-9 .,()-]/giu, (each) => `#${each.codePointAt(0)};`)}"`;
  const keyOf = new Map(nodes.map((node, index) => [node.id, `n${index}`]));
  const statements = [
    ...nodes.map((node) => {
      const box = `[${quote(nodeLabel(node))}]`;
      return `${keyOf.get(node.id)}${node.component === undefined ? box : `(${box})`}:::${node.state}`;
    }),
    ...edges.map((edge) => {
      const arrow = edge.variants ? `-.->|${quote(edgeLabel(edge))}|` : '-->';
      return `${keyOf.get(edge.from)} ${arrow} ${keyOf.get(edge.to)}`;
    }),
    ...Object.entries(COLOURS).map(([state, { fill, stroke }]) => {
      const dashes = state === 'missing' ? ',stroke-dasharray:4 3' : '';
      return `classDef ${state} fill:${fill},stroke:${stroke},color:#1f2328${dashes}`;
    }),
  ];
  return `flowchart RL\n${statements.map((statement) => `  ${statement}\n`).join('')}`;
}
