/** What a node depends on. */
export type Edges<T> = (node: T) => Iterable<T>;

/** Nodes with each one after those it depends on, and the cycles that stood in the way. */
export interface Ordering<T> {
  readonly order: T[];
  /** Each cycle begins and ends with the same node. A node is reported in one cycle at most. */
  readonly cycles: T[][];
}

/** Orders a graph in linear time. It keeps its own stack, so a long chain cannot overflow the call stack. */
export function dependenciesFirst<T>(nodes: Iterable<T>, edges: Edges<T>): Ordering<T> {
  const order: T[] = [];
  const cycles: T[][] = [];
  const finished = new Set<T>();
  const depthOf = new Map<T, number>();
  // `reportedDepth` is the deepest frame, at or below this one, that is part of a reported cycle.
  const stack: { node: T; pending: Iterator<T>; reportedDepth: number }[] = [];
  const enter = (node: T) => {
    depthOf.set(node, stack.length);
    stack.push({ node, pending: edges(node)[Symbol.iterator](), reportedDepth: stack.at(-1)?.reportedDepth ?? -1 });
  };

  for (const root of nodes) {
    if (!finished.has(root)) enter(root);
    while (stack.length > 0) {
      const top = stack[stack.length - 1];
      const next = top.pending.next();
      if (next.done) {
        stack.pop();
        depthOf.delete(top.node);
        finished.add(top.node);
        order.push(top.node);
        continue;
      }
      const depth = depthOf.get(next.value);
      if (depth === undefined) {
        if (!finished.has(next.value)) enter(next.value);
      } else if (depth > top.reportedDepth) {
        const frames = stack.slice(depth);
        frames.forEach((frame, index) => (frame.reportedDepth = depth + index));
        cycles.push([...frames.map((frame) => frame.node), next.value]);
      }
    }
  }
  return { order, cycles };
}

/** Every node that the starting nodes lead to, with the node it was first reached from. Nearest come first. */
export function reachable<T>(starts: Iterable<T>, edges: Edges<T>): Map<T, T | undefined> {
  const cameFrom = new Map<T, T | undefined>(Array.from(starts, (start) => [start, undefined]));
  for (const node of cameFrom.keys()) {
    for (const next of edges(node)) if (!cameFrom.has(next)) cameFrom.set(next, node);
  }
  return cameFrom;
}

const LONGEST_CHAIN_SHOWN = 12;

/** A chain of names for a message, with the middle of a very long one left out. */
export function formatChain(names: readonly string[]): string {
  const hidden = names.length - LONGEST_CHAIN_SHOWN;
  const half = LONGEST_CHAIN_SHOWN / 2;
  return (hidden > 1 ? [...names.slice(0, half), `(${hidden} more)`, ...names.slice(-half)] : names).join(' -> ');
}
