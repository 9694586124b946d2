import { exploredSelection, ExploreOptions } from './open-input';
import { Listener } from '../listener';
import { reachable } from '../../core/graph';
import { reasonsFor, resolveNames, Selection } from '../../manifests/selection/selection';
import { describeApplication } from '../../cozystack/applications';
import { hasPackage } from '../../cozystack/cluster';
import { catalogGraph, neighbours, packageGraph } from '../../review/graph/package-graph';

/** What brings a package in, what it needs, and what needs it. */
export type Explanation = ReturnType<typeof explanation>;

/** Explains a package, and names the Cozystack release that the explanation is for. */
export function explainPackage(
  typed: string,
  options: ExploreOptions,
  listener: Listener = {},
): { answer: Explanation; version: string } {
  const selection = exploredSelection(options, listener);
  const [name] = resolveNames([typed], selection.cluster);
  return {
    answer: explanation(name, selection, options.file !== undefined),
    version: selection.cluster.catalog.version,
  };
}

function explanation(name: string, selection: Selection, hasInput: boolean) {
  const { cluster } = selection;
  const installed = hasPackage(cluster, name);
  const graph = hasInput ? packageGraph(cluster) : catalogGraph(cluster);
  const forNeeds = installed || !hasInput ? graph : catalogGraph(cluster);
  const missing = new Set(forNeeds.nodes.filter((node) => node.state === 'missing').map((node) => node.id));
  const variantsOf = new Map(graph.edges.map((edge) => [`${edge.from}\0${edge.to}`, edge.variants]));
  const [, ...dependents] = reachable([name], neighbours(graph, 'dependents'));
  return {
    name,
    installed,
    variant: graph.nodes.find((node) => node.id === name)?.variant,
    reasons: reasonsFor(name, selection).map(({ kind, text, locate }) => ({ kind, text, ...locate?.() })),
    needs: forNeeds.edges
      .filter((edge) => edge.from === name)
      .map(({ to, variants }) => ({ name: to, variants, missing: missing.has(to) })),
    neededBy: dependents.map(([dependent, through]) => ({
      name: dependent,
      through: through === name ? undefined : through,
      variants: variantsOf.get(`${dependent}\0${through}`),
    })),
    applications: cluster.applications
      .filter((application) => cluster.kinds.get(application.kind)?.package === name)
      .map(describeApplication),
  };
}
