import { Labels, PLATFORM_PACKAGE } from '../../catalog/conventions';
import { CatalogData } from '../../catalog/types';
import { append, memoize } from '../../core/collections';
import { Fault, Finding, findingsOf } from '../../core/diagnostic';
import { dependenciesFirst, formatChain, reachable } from '../../core/graph';
import { formatPath, isMap, own, sameJson, unlessEmpty } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, identity, idOf, isType, Manifest } from '../../core/manifest';
import { overlappingPaths } from '../../core/merge';
import { showType } from '../../core/sensitive';
import { didYouMean, shortlist } from '../../core/suggest';
import { listed } from '../../core/wording';
import { Cluster, hasPackage, sourceOf } from '../../cozystack/cluster';
import {
  activeComponents,
  chosenVariant,
  dependenciesOf,
  Installation,
  PackageManifest,
  releaseOf,
} from '../../cozystack/packages';

/** Every Package resolves, its settings reach something, and nothing waits for ever. */
export function* packageRules(cluster: Cluster): Iterable<Finding> {
  for (const [name, object] of cluster.packages) {
    const installation = cluster.installations.get(name);
    yield* findingsOf(
      object,
      installation ? settingFaults(installation, cluster.catalog) : unresolvedPackageFaults(object, cluster),
    );
  }
  yield* missingDependencies(cluster);
  yield* cycles(cluster);
  yield* releaseCollisions(cluster);
  for (const object of cluster.declared) {
    const fromChart = isType(object, Kinds.Package) ? cluster.fromChart.get(idOf(object)) : undefined;
    if (fromChart) yield* findingsOf(object, sharedPackageFaults(object, fromChart));
  }
}

/** The fault of setting a component that a package lacks. It names the package that has one so called. */
export function unknownComponent(
  name: string,
  component: string,
  known: readonly string[],
  catalog: CatalogData,
): Fault {
  const hasIt = ([other, { spec }]: [string, CatalogData['sources'][string]]) =>
    other !== name &&
    spec.variants?.some((variant) => variant.components?.some((each) => each.name === component && each.install));
  const home =
    own(catalog.sources, `cozystack.${component}`) && name !== `cozystack.${component}`
      ? `cozystack.${component}`
      : Object.entries(catalog.sources).find(hasIt)?.[0];
  return {
    code: 'unknown-component',
    path: ['spec', 'components', component],
    message: `${name} has no component ${component} in its variant, so nothing reads these settings`,
    next: home && name.startsWith('cozystack.') ? `Put them in the Package ${home}.` : didYouMean(component, known),
  };
}

function* unresolvedPackageFaults(object: PackageManifest, cluster: Cluster): Iterable<Fault> {
  const { name } = object.metadata;
  const source = sourceOf(name, cluster);
  if (source && name !== PLATFORM_PACKAGE) {
    const variants = (source.spec?.variants ?? []).map((variant) => variant.name);
    const message = `${name} has no variant ${chosenVariant(object)}`;
    yield {
      code: 'unknown-variant',
      path: ['spec', 'variant'],
      message,
      next: didYouMean(chosenVariant(object), variants, 'Add the variant to the PackageSource.'),
    };
  }
  const isDeclared = cluster.objects.has(idOf(identity(Kinds.PackageSource, name)));
  if (!source && !isDeclared && (cluster.complete || (name.startsWith('cozystack.') && !cluster.mode))) {
    const next = didYouMean(name, packagesLike(name, cluster), 'Declare a PackageSource of the same name.');
    yield { code: 'unknown-package', path: ['metadata', 'name'], message: `no PackageSource is named ${name}`, next };
  }
}

const knownPackages = memoize(
  ({ sources, catalog }: Cluster) => new Set([...Object.keys(catalog.sources), ...sources.keys()]),
);

function packagesLike(name: string, cluster: Cluster): readonly string[] {
  return shortlist(name, knownPackages(cluster));
}

function* settingFaults(installation: Installation, catalog: CatalogData): Iterable<Fault> {
  const { name, variant } = installation;
  const { components: settings = {}, ignoreDependencies = [] } = installation.package.spec ?? {};
  const components = new Map((variant.components ?? []).map((component) => [component.name, component]));
  for (const [key, { enabled, values }] of Object.entries(settings)) {
    const path = ['spec', 'components', key];
    const component = components.get(key);
    // The platform chart itself passes this to the tenant chart, which is not installed from here.
    const isUpstreamsOwn = name === 'cozystack.tenant-application' && sameJson(Object.keys(values ?? {}), ['_cluster']);
    if (!component) {
      yield unknownComponent(name, key, shortlist(key, components), catalog);
    } else if (values !== undefined && !isMap(values) && name !== PLATFORM_PACKAGE) {
      yield {
        code: 'invalid-value',
        path: [...path, 'values'],
        message: `the values of ${key} in ${name} are ${showType(values)}`,
        next: 'They must be a map.',
      };
    } else if (!component.install && unlessEmpty(values as object) && !isUpstreamsOwn) {
      const message = `component ${key} of ${name} has no release of its own, so nothing reads its values`;
      yield {
        code: 'component-not-installed',
        path: [...path, 'values'],
        message,
        next: 'Set them on the application that uses the chart, or remove them.',
      };
    } else if (!component.install && enabled !== undefined) {
      yield {
        code: 'no-effect',
        path: [...path, 'enabled'],
        message: `component ${key} of ${name} has no release to switch on or off`,
        next: 'Remove the setting.',
      };
    }
  }
  for (const component of activeComponents(installation)) {
    for (const sibling of (component.install?.dependsOn ?? []).filter(
      (each) => own(settings, each)?.enabled === false,
    )) {
      const message = `component ${component.name} of ${name} would wait for ever for ${sibling}, which is disabled`;
      yield {
        code: 'disabled-dependency',
        path: ['spec', 'components', sibling, 'enabled'],
        message,
        next: `Enable ${sibling}, or disable ${component.name} too.`,
      };
    }
  }
  const ofAnyVariant = new Set(installation.source.spec?.variants?.flatMap((each) => each.dependsOn ?? []));
  for (const [index, ignored] of ignoreDependencies.entries()) {
    if (variant.dependsOn?.includes(ignored)) continue;
    const message = `${name} lists ${ignored} in ignoreDependencies, but its variant does not depend on that package`;
    const code = ofAnyVariant.has(ignored) || own(catalog.sources, ignored) ? 'no-effect' : 'unknown-package';
    yield {
      code,
      path: ['spec', 'ignoreDependencies', index],
      message,
      next: didYouMean(ignored, shortlist(ignored, variant.dependsOn ?? [])),
    };
  }
}

/** One finding for each missing package, however many wait for it. */
function* missingDependencies(cluster: Cluster): Iterable<Finding> {
  const dependents = new Map<string, string[]>();
  for (const name of [...cluster.installations.keys()].sort()) {
    for (const needed of dependenciesOf(cluster.installations.get(name) as Installation))
      append(dependents, needed, name);
  }
  for (const [missing, needers] of dependents) {
    // Without a platform, a package that the input does not mention at all is taken on trust.
    if (hasPackage(cluster, missing) || !(cluster.complete || cluster.sources.has(missing))) continue;
    const waiting = reachable([missing], (name) => dependents.get(name) ?? []);
    const chain: string[] = [];
    for (let at = [...waiting.keys()].pop(); at !== undefined; at = waiting.get(at)) chain.push(at);
    const remedy = sourceOf(missing, cluster)
      ? `Install ${missing}, remove the packages that need it, or list it in their ignoreDependencies.`
      : didYouMean(missing, packagesLike(missing, cluster), 'Declare its PackageSource and its Package.');
    yield {
      code: 'missing-dependency',
      object: cluster.packages.get(needers[0]),
      about: missing,
      message: `${missing} is not installed, but is needed by ${listed(needers, 4)}`,
      next: `${remedy} ${waiting.size > 2 ? `${waiting.size - 1} packages` : 'One package'} would wait for ever: ${formatChain(chain)}.`,
    };
  }
}

function* cycles({ installations }: Cluster): Iterable<Finding> {
  const needs = (name: string) => {
    const installation = installations.get(name);
    return installation ? dependenciesOf(installation) : [];
  };
  for (const cycle of dependenciesFirst([...installations.keys()].sort(), needs).cycles) {
    const message = `packages form a cycle, and none of them would ever be installed: ${formatChain(cycle)}`;
    const next = 'Remove one of these dependencies, or list it in ignoreDependencies.';
    yield { code: 'dependency-cycle', object: installations.get(cycle[0])?.package, message, next };
  }
}

function* releaseCollisions(cluster: Cluster): Iterable<Finding> {
  const writers = new Map<string, string>();
  for (const installation of cluster.installations.values()) {
    for (const component of activeComponents(installation)) {
      const { name, namespace } = releaseOf(component);
      const release = identity(Kinds.HelmRelease, name, namespace);
      const writer = `component ${component.name} of ${installation.name}`;
      const declared = cluster.objects.get(idOf(release));
      const rival = writers.get(idOf(release)) ?? (declared && 'your own declaration');
      writers.set(idOf(release), writer);
      if (!rival) continue;
      const isDump = declared?.metadata.labels?.[Labels.package] === installation.name;
      yield {
        code: 'release-collision',
        object: declared ?? installation.package,
        message: `${[rival, writer].sort().join(' and ')} would both write ${describe(release)}`,
        next: isDump
          ? 'Remove the release: the operator derives it from the Package.'
          : 'Give one of the components another install.releaseName or install.namespace.',
      };
    }
  }
}

function* sharedPackageFaults(object: Manifest, fromChart: Manifest): Iterable<Fault> {
  const { name } = object.metadata;
  const contested = overlappingPaths(object.spec, fromChart.spec, ['spec']);
  for (const path of contested) {
    const message = `the platform chart sets ${formatPath(path)} of ${name} too, and the two would overwrite each other`;
    yield {
      code: 'chart-sets-key',
      path,
      message,
      next: "Set this through the platform's values instead, or use expanded mode.",
    };
  }
  if (contested.length > 0) return;
  yield {
    code: 'two-writers',
    message: `${name} is written by the platform chart, and your fields are applied on top of it`,
    next: 'Your fields stay on the cluster after you remove this Package from the manifests, so apply it without them first. To own the whole Package, list it in disabledPackages.',
  };
}
