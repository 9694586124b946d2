import type * as Dagre from '@dagrejs/dagre';
import { dependenciesFirst } from '../../core/graph';

/** A place in the picture. */
export interface Point {
  readonly x: number;
  readonly y: number;
}

/** The room that something takes. */
export interface Size {
  readonly width: number;
  readonly height: number;
}

/** An edge between two boxes, by their indexes, and the room for its label. */
export interface Link extends Size {
  readonly from: number;
  readonly to: number;
}

/** The centre of each box and the course of each link, in the order in which they were given. */
export interface Layout extends Size {
  readonly centres: readonly Point[];
  readonly courses: readonly { readonly points: readonly Point[]; readonly label: Point }[];
}

const MARGIN = 12;
const ROW_GAP = 8;
const COLUMN_GAP = 72;

/** dagre recurses along chains, and its time grows faster than the graph. Beyond this many boxes and links, no dagre. */
const LARGEST_TIDY_GRAPH = 1000;

/** Places boxes in columns, each to the right of what it links to. */
export function layOut(boxes: readonly Size[], links: readonly Link[]): Layout {
  const isTidy = boxes.length > 0 && boxes.length + links.length <= LARGEST_TIDY_GRAPH;
  return isTidy ? withFewCrossings(boxes, links) : inPlainColumns(boxes, links);
}

function withFewCrossings(boxes: readonly Size[], links: readonly Link[]): Layout {
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- loaded only for a picture
  const dagre = require('@dagrejs/dagre') as typeof Dagre;
  const graph = new dagre.graphlib.Graph();
  graph.setGraph({
    rankdir: 'RL',
    nodesep: ROW_GAP,
    edgesep: 4,
    ranksep: COLUMN_GAP,
    marginx: MARGIN,
    marginy: MARGIN,
  });
  // Indexes, because dagre keeps names as the keys of plain objects.
  boxes.forEach((box, index) => graph.setNode(`n${index}`, { ...box }));
  for (const { from, to, ...label } of links) graph.setEdge(`n${from}`, `n${to}`, { ...label, labelpos: 'c' });
  dagre.layout(graph);
  const { width = 0, height = 0 } = graph.graph();
  const centres = boxes.map((_, index) => graph.node(`n${index}`));
  const columnWidths = new Map<number, number>();
  for (const { x, width: own } of centres) columnWidths.set(x, Math.max(own, columnWidths.get(x) ?? 0));
  const courses = links.map((link) => {
    const { points, x = 0, y = 0 } = graph.edge(`n${link.from}`, `n${link.to}`);
    if (link.from === link.to) return { points, label: { x, y } };
    // A link runs level through each column, in the lane that dagre kept free for it, and bends only between them.
    const [start, end] = linkEndpoints(link, boxes, centres);
    const stops = [start, ...points.slice(1, -1), end].flatMap((point, index, all): Point[] => {
      const centre = index === 0 ? centres[link.from] : index === all.length - 1 ? centres[link.to] : point;
      const room = columnWidths.get(centre.x) ?? (link.width > 0 && centre.x === x ? link.width : undefined);
      if (room === undefined) return [];
      const half = (Math.sign(end.x - start.x) * room) / 2;
      const [entry, exit] = [-half, half].map((offset) => ({ x: centre.x + offset, y: centre.y }));
      return [index === 0 ? start : entry, index === all.length - 1 ? end : exit];
    });
    return { points: stops, label: { x, y } };
  });
  return { width, height, centres, courses };
}

function inPlainColumns(boxes: readonly Size[], links: readonly Link[]): Layout {
  const targets = boxes.map((): number[] => []);
  for (const { from, to } of links) targets[from].push(to);
  const largest = (sizes: number[]) => sizes.reduce((a, b) => Math.max(a, b), 0);
  const columnPitch = largest(boxes.map((box) => box.width)) + COLUMN_GAP;
  const rowPitch = largest(boxes.map((box) => box.height)) + ROW_GAP;
  const columnOf: number[] = [];
  const rowsIn: number[] = [];
  const centres: Point[] = [];
  for (const index of dependenciesFirst(boxes.keys(), (each) => targets[each]).order) {
    const column = targets[index].reduce((least, target) => Math.max(least, (columnOf[target] ?? -1) + 1), 0);
    columnOf[index] = column;
    rowsIn[column] = (rowsIn[column] ?? 0) + 1;
    centres[index] = { x: MARGIN + (column + 0.5) * columnPitch, y: MARGIN + (rowsIn[column] - 0.5) * rowPitch };
  }
  const courses = links.map((link) => {
    const [start, end] = linkEndpoints(link, boxes, centres);
    return { points: [start, end], label: { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 } };
  });
  const [width, height] = [rowsIn.length * columnPitch, largest(rowsIn) * rowPitch];
  return { width: width + 2 * MARGIN, height: height + 2 * MARGIN, centres, courses };
}

/** A link leaves and enters at the middle of the sides that face each other, so that it crosses no box of a column. */
function linkEndpoints({ from, to }: Link, boxes: readonly Size[], centres: readonly Point[]): [Point, Point] {
  const direction = centres[from].x > centres[to].x ? -1 : 1;
  const side = (index: number, towards: number) => ({
    x: centres[index].x + (towards * boxes[index].width) / 2,
    y: centres[index].y,
  });
  return [side(from, direction), side(to, -direction)];
}
