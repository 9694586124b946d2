import { PLATFORM_PACKAGE } from '../../catalog/conventions';
import { append, sortedBy, unique } from '../../core/collections';
import { compact } from '../../core/json';
import { dependenciesFirst } from '../../core/graph';
import { Cluster, hasPackage, sourceOf } from '../../cozystack/cluster';
import { activeComponents, chosenVariant, Component, dependenciesOf, Variant } from '../../cozystack/packages';

/**
 * `installed`: the cluster has the Package. `available`: it has not, but could have.
 * `missing`: something needs it, and it is known not to be there.
 */
export type NodeState = 'installed' | 'available' | 'missing';

/** A package, or one of its components. */
export interface GraphNode {
  /** The package's name, or `<package>/<component>`. */
  readonly id: string;
  readonly package: string;
  readonly component?: string;
  readonly state: NodeState;
  /** The variant that is installed. */
  readonly variant?: string;
}

/** `from` waits for `to`. */
export interface GraphEdge {
  readonly from: string;
  readonly to: string;
  /** The variants for which the edge holds, where it does not hold for all. */
  readonly variants?: readonly string[];
}

/** Nodes and edges in the order of their names. Both ends of every edge are among the nodes. */
export interface PackageGraph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

/** What a graph holds beside the packages. */
export interface GraphOptions {
  /** Also the components that become releases. */
  readonly components?: boolean;
}

/** The names of the packages that a cluster installs. The platform Package stands for them and is not one. */
export function installedNames(cluster: Cluster): string[] {
  return [...cluster.packages.keys()].filter((name) => name !== PLATFORM_PACKAGE).sort();
}

/** The names of every package that a cluster installs or could install. */
export function knownNames(cluster: Cluster): string[] {
  const names = [...Object.keys(cluster.catalog.sources), ...cluster.sources.keys(), ...cluster.packages.keys()];
  return unique(names)
    .filter((name) => name !== PLATFORM_PACKAGE)
    .sort();
}

/** What a cluster installs, by the variants that it chooses and without the dependencies that it ignores. */
export function packageGraph(cluster: Cluster, options: GraphOptions = {}): PackageGraph {
  const variantsOf = (name: string): Variant[] => {
    const installation = cluster.installations.get(name);
    if (!installation) return [];
    const { variant } = installation;
    return [{ ...variant, dependsOn: dependenciesOf(installation), components: activeComponents(installation) }];
  };
  // Without a platform, a package that the input does not mention is taken on trust, as the checks take it.
  const isMissing = (name: string) => cluster.complete || cluster.sources.has(name);
  return assemble(cluster, installedNames(cluster), variantsOf, isMissing, options);
}

/** Every package that a cluster could install, with the dependencies of all its variants. */
export function catalogGraph(cluster: Cluster, options: GraphOptions = {}): PackageGraph {
  const variantsOf = (name: string) => sourceOf(name, cluster)?.spec?.variants ?? [];
  return assemble(cluster, knownNames(cluster), variantsOf, (name) => !sourceOf(name, cluster), options);
}

function assemble(
  cluster: Cluster,
  names: readonly string[],
  variantsOf: (name: string) => readonly Variant[],
  isMissing: (name: string) => boolean,
  options: GraphOptions,
): PackageGraph {
  const packageNode = (name: string): GraphNode => {
    const object = cluster.packages.get(name);
    const state = hasPackage(cluster, name) ? 'installed' : isMissing(name) ? 'missing' : 'available';
    return compact({ id: name, package: name, state, variant: object && chosenVariant(object) });
  };
  const nodes: GraphNode[] = [];
  const edges: GraphEdge[] = [];
  for (const name of names) {
    const variants = variantsOf(name);
    const holds = new Map<string, string[]>();
    const installation = cluster.installations.get(name);
    const active = new Set(installation ? activeComponents(installation).map((each) => each.name) : []);
    const componentNode = (component: string, exists: boolean): GraphNode => {
      const state = !exists ? 'missing' : active.has(component) ? 'installed' : 'available';
      return { id: `${name}/${component}`, package: name, component, state };
    };
    const link = (from: string, to: GraphNode, variant: Variant) => {
      nodes.push(to);
      append(holds, JSON.stringify([from, to.id]), variant.name);
    };
    nodes.push(packageNode(name));
    for (const variant of variants) {
      for (const needed of variant.dependsOn ?? []) link(name, packageNode(needed), variant);
      const releases: Component[] = options.components ? (variant.components ?? []).filter((each) => each.install) : [];
      const siblings = new Set(releases.map((each) => each.name));
      for (const component of releases) {
        const node = componentNode(component.name, true);
        link(name, node, variant);
        for (const sibling of component.install?.dependsOn ?? []) {
          link(node.id, componentNode(sibling, siblings.has(sibling)), variant);
        }
      }
    }
    for (const [ends, inVariants] of holds) {
      const [from, to] = JSON.parse(ends) as string[];
      const some = unique(inVariants);
      edges.push(some.length < variants.length ? { from, to, variants: some } : { from, to });
    }
  }
  return joinGraphs({ nodes, edges });
}

/** One graph of several, such as a cluster before and after a change. Where they differ about a node, the last wins. */
export function joinGraphs(...graphs: readonly PackageGraph[]): PackageGraph {
  const distinct = <T>(items: readonly T[], keyOf: (item: T) => string) =>
    sortedBy(new Map(items.map((item) => [keyOf(item), item])).values(), keyOf);
  const nodes = graphs.flatMap((graph) => graph.nodes);
  const edges = graphs.flatMap((graph) => graph.edges);
  return { nodes: distinct(nodes, ({ id }) => id), edges: distinct(edges, ({ from, to }) => `${from}\0${to}`) };
}

/** What each node waits for, or with `'dependents'`, what waits for it. */
export function neighbours(graph: PackageGraph, side: 'dependencies' | 'dependents'): (id: string) => string[] {
  const lists = new Map<string, string[]>();
  for (const { from, to } of graph.edges) {
    if (side === 'dependencies') append(lists, from, to);
    else append(lists, to, from);
  }
  return (id) => lists.get(id) ?? [];
}

/** The part of a graph with these nodes. */
export function subgraph({ nodes, edges }: PackageGraph, keep: (node: GraphNode) => boolean): PackageGraph {
  const kept = nodes.filter(keep);
  const ids = new Set(kept.map((node) => node.id));
  return { nodes: kept, edges: edges.filter(({ from, to }) => ids.has(from) && ids.has(to)) };
}

/**
 * Drops `a -> c` where there is `a -> b -> c`. Nearly every package names the network, and a picture that says so is
 * all lines. Each node still reaches what it reached, and an edge of only some variants implies nothing.
 */
export function withoutImpliedEdges(graph: PackageGraph): PackageGraph {
  const always = neighbours({ ...graph, edges: graph.edges.filter((edge) => !edge.variants) }, 'dependencies');
  const { order } = dependenciesFirst(
    graph.nodes.map((node) => node.id),
    always,
  );
  // Sets of nodes as bits. An edge that closes a cycle leads to a node that has no set yet, and so implies nothing.
  const bits = new Map<string, bigint>();
  const reached = new Map<string, bigint>();
  const indirect = new Map<string, bigint>();
  for (const [index, id] of order.entries()) {
    const union = (sets: Map<string, bigint>) => always(id).reduce((all, next) => all | (sets.get(next) ?? 0n), 0n);
    const beyond = union(reached);
    indirect.set(id, beyond);
    reached.set(id, beyond | union(bits));
    bits.set(id, 1n << BigInt(index));
  }
  return {
    ...graph,
    edges: graph.edges.filter(({ from, to }) => !((indirect.get(from) ?? 0n) & (bits.get(to) ?? 0n))),
  };
}
