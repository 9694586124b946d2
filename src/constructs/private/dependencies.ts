import { IConstruct } from 'constructs';
import { dependenciesFirst } from '../../core/graph';

/** The moment before anything in a construct is applied, or after all of it is. */
interface Moment {
  readonly construct: IConstruct;
  readonly isEnd: boolean;
}

/** What `addDependency` asks for. */
export interface ConstructOrder {
  /** How many dependencies lie on the longest path before a construct. */
  depthOf(construct: IConstruct): number;
  /** For each stage, the other stages that hold something it depends on. */
  readonly stagesAfter: Map<string, Set<string>>;
  readonly cycles: IConstruct[][];
}

/**
 * Orders constructs by their dependencies in linear time. A dependency between two constructs holds for all that is
 * inside them; each has a start and an end here, so that no pair of their objects need be listed.
 *
 * @param stageOf the stage of a construct that is an object
 */
export function orderConstructs(
  constructs: readonly IConstruct[],
  stageOf: (construct: IConstruct) => string | undefined,
): ConstructOrder {
  const needs = new Map<IConstruct, IConstruct[]>();
  for (const construct of constructs) {
    for (const [from, to] of construct.node.dependencies.flatMap((other) => withoutSelfDependency(construct, other))) {
      const list = needs.get(from) ?? [];
      list.push(to);
      needs.set(from, list);
    }
  }
  if (needs.size === 0) return { depthOf: () => 0, stagesAfter: new Map(), cycles: [] };

  const moments = new Map(
    constructs.map((construct) => [construct, [false, true].map((isEnd) => ({ construct, isEnd }))]),
  );
  const startOf = (construct?: IConstruct) => (construct && moments.get(construct)?.[0]) ?? [];
  const endOf = (construct: IConstruct) => moments.get(construct)?.[1] ?? [];
  const before = ({ construct, isEnd }: Moment): Moment[] =>
    isEnd
      ? [startOf(construct), ...construct.node.children.map(endOf)].flat()
      : [startOf(construct.node.scope), ...(needs.get(construct) ?? []).map(endOf)].flat();
  const { order, cycles } = dependenciesFirst([...moments.values()].flat(), before);

  const depths = new Map<Moment, number>();
  for (const moment of order) {
    const step = (earlier: Moment) => (depths.get(earlier) ?? 0) + (earlier.isEnd && !moment.isEnd ? 1 : 0);
    depths.set(
      moment,
      before(moment).reduce((deepest, earlier) => Math.max(deepest, step(earlier)), 0),
    );
  }
  return {
    depthOf: (construct) => depths.get(startOf(construct) as Moment) ?? 0,
    stagesAfter: stageEdges(needs, stageOf),
    cycles: cycles.map((cycle) =>
      cycle.map((moment) => moment.construct).filter((each, at, all) => each !== all[at - 1]),
    ),
  };
}

/** A construct cannot wait for all of one that it is inside, so there the outer one stands for its own object. */
function withoutSelfDependency(from: IConstruct, to: IConstruct): [IConstruct, IConstruct][] {
  const source = to.node.scopes.includes(from) ? from.node.defaultChild : from;
  const target = from.node.scopes.includes(to) ? to.node.defaultChild : to;
  return source && target && !source.node.scopes.includes(target) && !target.node.scopes.includes(source)
    ? [[source, target]]
    : [];
}

function stageEdges(
  needs: ReadonlyMap<IConstruct, IConstruct[]>,
  stageOf: (construct: IConstruct) => string | undefined,
) {
  const known = new Map<IConstruct, Set<string>>();
  const stagesIn = (construct: IConstruct) => {
    const stages = known.get(construct) ?? new Set(construct.node.findAll().flatMap((each) => stageOf(each) ?? []));
    known.set(construct, stages);
    return stages;
  };
  const edges = new Map<string, Set<string>>();
  for (const [construct, others] of needs) {
    for (const stage of stagesIn(construct)) {
      const earlier = edges.get(stage) ?? new Set();
      for (const other of others) stagesIn(other).forEach((each) => each !== stage && earlier.add(each));
      edges.set(stage, earlier);
    }
  }
  return edges;
}
