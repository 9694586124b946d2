import { COLOURS, edgeLabel, nodeLabel } from './labels';
import { layOut, Point, Size } from './layout';
import { GraphEdge, GraphNode, PackageGraph, withoutImpliedEdges } from './package-graph';
import { printable } from '../../core/diagnostic';

/** How a graph is drawn. */
export interface SvgOptions {
  /** A further class for a node, such as `changed`. */
  readonly classOf?: (node: GraphNode) => string | undefined;
  /** Also the edges that others imply. */
  readonly allEdges?: boolean;
}

const FONT_SIZE = 12;
// In a monospace font a label's width is known without measuring it.
const CHARACTER_WIDTH = 7.25;
const NODE_HEIGHT = 24;
const LINE = '#8c959f';

/** Text as the content or an attribute of an XML or HTML element. */
export function escapeMarkup(text: string): string {
  return text.replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`).replace(/[\ufffe\uffff]/g, '\ufffd');
}

/**
 * A graph as one `<svg>` element, for a file or a page. Arrows point left, at what is needed.
 *
 * It has no style sheet, so any rule of a page wins. A node is a `g.node` with its state as a class, `data-id`, a
 * `rect` and a `text`. An edge is a `g.edge` with `data-from`, `data-to` and a `path`.
 */
export function graphSvg(graph: PackageGraph, options: SvgOptions = {}): string {
  const { nodes, edges } = options.allEdges ? graph : withoutImpliedEdges(graph);
  const indexOf = new Map(nodes.map((node, index) => [node.id, index]));
  const boxes = nodes.map((node) => ({ width: textWidth(shortLabel(node)) + 16, height: NODE_HEIGHT }));
  const links = edges.map((edge) => ({
    from: indexOf.get(edge.from) as number,
    to: indexOf.get(edge.to) as number,
    width: textWidth(edgeLabel(edge)),
    height: edge.variants ? FONT_SIZE + 4 : 0,
  }));
  const { width, height, centres, courses } = layOut(boxes, links);
  const arrow = element('path', { d: 'M0,0L8,4L0,8z', fill: LINE });
  const marker = { id: 'package-graph-arrow', viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 7, markerHeight: 7 };
  const parts = [
    element('defs', {}, element('marker', { ...marker, orient: 'auto' }, arrow)),
    element('rect', { class: 'background', width, height, fill: '#ffffff' }),
    ...edges.map((edge, index) => edgeElement(edge, courses[index].points, courses[index].label)),
    ...nodes.map((node, index) => nodeElement(node, centres[index], boxes[index], options.classOf?.(node))),
  ];
  const root = {
    xmlns: 'http://www.w3.org/2000/svg',
    class: 'package-graph',
    role: 'img',
    'aria-label': 'The packages and what they depend on',
    width,
    height,
    viewBox: `0 0 ${round(width)} ${round(height)}`,
    'font-family': 'ui-monospace, Menlo, DejaVu Sans Mono, monospace',
    'font-size': FONT_SIZE,
    'text-anchor': 'middle',
  };
  return `${element('svg', root, `\n${parts.join('\n')}\n`)}\n`;
}

/** The prefix that nearly all names share would take a third of the picture. The tooltip has the whole name. */
function shortLabel(node: GraphNode): string {
  return node.component ? nodeLabel(node) : nodeLabel(node).replace(/^cozystack\.(?=.)/, '');
}

function nodeElement(node: GraphNode, { x, y }: Point, { width, height }: Size, extraClass?: string): string {
  const classes = ['node', node.component === undefined ? 'package' : 'component', node.state, extraClass];
  const outline = {
    x: x - width / 2,
    y: y - height / 2,
    width,
    height,
    rx: node.component === undefined ? 4 : height / 2,
    ...COLOURS[node.state],
    'stroke-dasharray': node.state === 'missing' ? '4 3' : undefined,
  };
  const title = element('title', {}, escapeMarkup(printable(`${node.id}: ${extraClass ?? node.state}`)));
  const content = title + element('rect', outline) + textElement(shortLabel(node), { x, y });
  return element('g', { class: classes.filter(Boolean).join(' '), 'data-id': node.id }, content);
}

function edgeElement(edge: GraphEdge, points: readonly Point[], label: Point): string {
  const at = (x: number, y: number) => `${round(x)},${round(y)}`;
  const curves = points.slice(1).map(({ x, y }, index) => {
    const previous = points[index];
    if (previous.y === y) return previous.x === x ? '' : `H${round(x)}`;
    const middle = (previous.x + x) / 2;
    return `C${at(middle, previous.y)} ${at(middle, y)} ${at(x, y)}`;
  });
  const line = element('path', {
    d: `M${at(points[0].x, points[0].y)}${curves.join('')}`,
    fill: 'none',
    stroke: LINE,
    'stroke-dasharray': edge.variants && '2 3',
    'marker-end': 'url(#package-graph-arrow)',
  });
  const text = edge.variants ? textElement(edgeLabel(edge), { x: label.x, y: label.y - FONT_SIZE / 2 }) : '';
  return element('g', { class: 'edge', 'data-from': edge.from, 'data-to': edge.to }, line + text);
}

function textElement(text: string, { x, y }: Point): string {
  return element('text', { x, y: y + FONT_SIZE / 3, fill: '#1f2328' }, escapeMarkup(text));
}

function element(name: string, attributes: Record<string, string | number | undefined>, content = ''): string {
  const written = Object.entries(attributes).map(([key, value]) => {
    if (value === undefined) return '';
    return ` ${key}="${typeof value === 'number' ? round(value) : escapeMarkup(printable(value))}"`;
  });
  return `<${name}${written.join('')}>${content}</${name}>`;
}

function textWidth(text: string): number {
  return text.length * CHARACTER_WIDTH;
}

function round(value: number): number {
  return Math.round(value * 10) / 10;
}
