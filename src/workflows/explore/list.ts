import { exploredSelection, ExploreOptions } from './open-input';
import { Listener } from '../listener';
import { groupBy, unique } from '../../core/collections';
import { reasonsFor } from '../../manifests/selection/selection';
import { hasPackage, sourceOf } from '../../cozystack/cluster';
import { activeComponents, chosenVariant, Installation, releaseOf, Variant } from '../../cozystack/packages';
import { installedNames, knownNames, packageGraph } from '../../review/graph/package-graph';

/** Which packages to list. */
export interface ListOptions extends ExploreOptions {
  readonly installed?: boolean;
  readonly components?: boolean;
}

/** A package, and how the input installs it. */
export interface ListedPackage {
  readonly name: string;
  readonly variants: readonly string[];
  readonly installed?: {
    readonly variant: string;
    readonly from: readonly string[];
    readonly missingDependencies: readonly string[];
  };
  readonly components?: readonly ListedComponent[];
}

/** A component of a package. */
export interface ListedComponent {
  readonly name: string;
  readonly variants: readonly string[];
  /** `namespace/name`. A chart that only applications use has none. */
  readonly release?: string;
  /** Whether the release is installed. */
  readonly installed: boolean;
}

/** The packages that are on offer, or those that are installed. */
export function listPackages(options: ListOptions, listener: Listener = {}): ListedPackage[] {
  const selection = exploredSelection(options, listener);
  const { cluster } = selection;
  const graph = packageGraph(cluster);
  const missing = new Set(graph.nodes.filter((node) => node.state === 'missing').map((node) => node.id));
  const broken = groupBy(
    graph.edges.filter((edge) => missing.has(edge.to)),
    (edge) => edge.from,
  );
  return (options.installed ? installedNames(cluster) : knownNames(cluster)).map((name) => {
    const variants = sourceOf(name, cluster)?.spec?.variants ?? [];
    const object = cluster.packages.get(name);
    const installation = cluster.installations.get(name);
    const shown = options.installed ? variants.filter((each) => each.name === installation?.variant.name) : variants;
    return {
      name,
      variants: variants.map((variant) => variant.name),
      installed:
        object && hasPackage(cluster, name)
          ? {
              variant: chosenVariant(object),
              from: reasonsFor(name, selection).map((reason) => reason.label),
              missingDependencies: (broken.get(name) ?? []).map((edge) => edge.to),
            }
          : undefined,
      components: options.components ? listedComponents(shown, installation) : undefined,
    };
  });
}

function listedComponents(variants: readonly Variant[], installation?: Installation): ListedComponent[] {
  const active = new Set(installation ? activeComponents(installation).map((each) => each.name) : []);
  const uses = variants.flatMap((variant) => (variant.components ?? []).map((component) => ({ variant, component })));
  return Array.from(
    groupBy(uses, ({ component }) => component.name),
    ([name, group]) => {
      const { component } = group.find(({ variant }) => variant.name === installation?.variant.name) ?? group[0];
      const release = releaseOf(component);
      return {
        name,
        variants: unique(group.map(({ variant }) => variant.name)),
        release: component.install && `${release.namespace}/${release.name}`,
        installed: active.has(name),
      };
    },
  );
}
