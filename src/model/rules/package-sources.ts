import { artifactName } from '../../catalog/conventions';
import { Fault, Finding, findingsOf } from '../../core/diagnostic';
import { dependenciesFirst, formatChain } from '../../core/graph';
import { own, Path, sameJson } from '../../core/json';
import { fluxSourceType } from '../../core/kinds';
import { identity, idOf } from '../../core/manifest';
import { isDnsLabel, isDnsSubdomain, MAX_LABEL_LENGTH, MAX_RELEASE_NAME_LENGTH } from '../../core/names';
import { didYouMean, shortlist } from '../../core/suggest';
import { Cluster } from '../../cozystack/cluster';
import { Component, lastSegment, librariesOf, releaseOf, SourceManifest, Variant } from '../../cozystack/packages';

const MAX_ARTIFACTS = 1000;

/** Every variant of every PackageSource can be built and installed: one generator serves them all. */
export function* packageSourceRules(cluster: Cluster): Iterable<Finding> {
  const artifacts = new Map<string, string>();
  // Upstream's own sources come first, so that a collision is laid at the user's door.
  const isStock = (source: SourceManifest) =>
    cluster.fromChart.has(idOf(source)) ||
    sameJson(source.spec?.variants, own(cluster.catalog.sources, source.metadata.name)?.spec.variants ?? null);
  const sources = [...cluster.sources.values()];
  const ownSources = sources.filter((source) => !isStock(source));
  for (const source of [...sources.filter(isStock), ...ownSources])
    yield* findingsOf(source, artifactCollisions(source, artifacts));
  for (const source of ownSources) {
    const { name } = source.metadata;
    yield* findingsOf(source, sourceFaults(source, cluster));
    for (const [index, variant] of (source.spec?.variants ?? []).entries()) {
      yield* findingsOf(source, variantFaults(name, variant), ['spec', 'variants', index]);
    }
  }
}

function* artifactCollisions(source: SourceManifest, artifacts: Map<string, string>): Iterable<Fault> {
  for (const [variantIndex, variant] of (source.spec?.variants ?? []).entries()) {
    for (const [index, component] of (variant.components ?? []).entries()) {
      const artifact = artifactName(source.metadata.name, variant.name, component.name);
      const label = `component ${component.name} of ${source.metadata.name} (variant ${variant.name})`;
      const path = ['spec', 'variants', variantIndex, 'components', index, 'name'];
      if (artifacts.has(artifact)) {
        const message = `${[artifacts.get(artifact), label].sort().join(' and ')} both get the artifact name ${artifact}`;
        yield {
          code: 'artifact-collision',
          path,
          message,
          next: 'Rename one of the components or variants. Dots count as dashes in artifact names.',
        };
      } else if (!isDnsSubdomain(artifact)) {
        const next = 'Use lowercase letters, digits, dots and inner dashes in the names of variants and components.';
        yield {
          code: 'invalid-name',
          path,
          message: `${label} gives the artifact name ${artifact}, which Flux refuses`,
          next,
        };
      }
      artifacts.set(artifact, label);
    }
  }
}

function* sourceFaults({ metadata: { name }, spec = {} }: SourceManifest, cluster: Cluster): Iterable<Fault> {
  const { sourceRef, variants = [] } = spec;
  const components = variants.flatMap((variant) => variant.components ?? []);
  if (name.length > MAX_LABEL_LENGTH) {
    const message = `the name ${name} has ${name.length} characters, and the operator uses it as a label value`;
    yield {
      code: 'invalid-name',
      path: ['metadata', 'name'],
      message,
      next: `Use at most ${MAX_LABEL_LENGTH} characters.`,
    };
  }
  if (!sourceRef && components.length > 0) {
    yield {
      code: 'missing-value',
      path: ['spec'],
      message: `${name} has no sourceRef, so its charts are never built`,
      next: 'Set spec.sourceRef to a GitRepository or an OCIRepository.',
    };
  }
  if (sourceRef && !isDnsLabel(sourceRef.name)) {
    const message = `${name} reads the source ${sourceRef.name}, a name that Flux refuses as a source alias in an ArtifactGenerator`;
    yield {
      code: 'invalid-name',
      path: ['spec', 'sourceRef', 'name'],
      message,
      next: 'Use lowercase letters, digits and inner dashes, at most 63 characters, and no dots.',
    };
  }
  const declares = (kind: string) =>
    sourceRef && cluster.objects.has(idOf(identity(fluxSourceType(kind), sourceRef.name, sourceRef.namespace)));
  const actual = ['GitRepository', 'OCIRepository', 'HelmRepository'].find(declares);
  if (sourceRef && actual && !declares(sourceRef.kind)) {
    const message = `${name} reads the ${sourceRef.kind} ${sourceRef.name}, but the source of that name is a ${actual}`;
    yield { code: 'invalid-value', path: ['spec', 'sourceRef', 'kind'], message, next: 'Correct spec.sourceRef.kind.' };
  }
  if (components.length > MAX_ARTIFACTS) {
    const message = `${name} has ${components.length} components in its variants, and a Flux ArtifactGenerator holds at most ${MAX_ARTIFACTS}`;
    yield { code: 'invalid-component', path: ['spec', 'variants'], message, next: 'Split the PackageSource.' };
  }
  for (const [index, variant] of variants.entries()) {
    if (variants.findIndex((other) => other.name === variant.name) === index) continue;
    const message = `${name} has the variant ${variant.name} twice, and the operator reads only the first`;
    yield {
      code: 'invalid-component',
      path: ['spec', 'variants', index, 'name'],
      message,
      next: 'Rename or remove one of the two variants.',
    };
  }
}

function* variantFaults(source: string, variant: Variant): Iterable<Fault> {
  const components = variant.components ?? [];
  const installed = new Map(components.filter((each) => each.install).map((each) => [each.name, each]));
  for (const [index, component] of components.entries()) {
    for (const fault of componentFaults(component, variant, installed)) {
      yield {
        ...fault,
        path: ['components', index, ...(fault.path ?? [])],
        message: `component ${component.name} of ${source} ${fault.message}`,
      };
    }
  }
  for (const cycle of dependenciesFirst(installed.keys(), (name) => installed.get(name)?.install?.dependsOn ?? [])
    .cycles) {
    const message = `the components of ${source} form a cycle: ${formatChain(cycle)}`;
    yield { code: 'dependency-cycle', path: ['components'], message, next: 'Remove one of these dependencies.' };
  }
}

function* componentFaults(
  component: Component,
  variant: Variant,
  installed: ReadonlyMap<string, Component>,
): Iterable<Fault> {
  const fault = (code: Fault['code'], path: Path, message: string, next: string): Fault => ({
    code,
    path,
    message,
    next,
  });
  if (lastSegment(component.path) === '') {
    yield fault(
      'invalid-component',
      ['path'],
      `has the path "${component.path}", so the operator builds no chart for it`,
      "End the path with the chart's folder, without a slash.",
    );
  }
  const libraries = librariesOf(variant);
  for (const [index, library] of (component.libraries ?? []).entries()) {
    if (libraries.has(library)) continue;
    yield fault(
      'unknown-library',
      ['libraries', index],
      `uses the library ${library}, which its variant does not declare`,
      didYouMean(library, libraries.keys(), "Add the library to the variant's libraries."),
    );
  }
  const [firstFile = 'values.yaml'] = component.valuesFiles ?? [];
  if (firstFile !== 'values.yaml') {
    yield fault(
      'values-file-replaces-defaults',
      ['valuesFiles'],
      `begins its valuesFiles with ${firstFile}, which replaces the chart's values.yaml`,
      'Put values.yaml first to keep the defaults.',
    );
  }
  if (!component.install) return;

  const { name, namespace } = releaseOf(component);
  if (namespace === '')
    yield fault(
      'invalid-component',
      ['install'],
      'has no install.namespace',
      "Set install.namespace to the namespace of the component's HelmRelease.",
    );
  else if (!isDnsLabel(namespace)) {
    yield fault(
      'invalid-name',
      ['install', 'namespace'],
      `installs into "${namespace}", which cannot be a namespace`,
      'Use lowercase letters, digits and inner dashes, at most 63 characters.',
    );
  }
  if (name.length > MAX_RELEASE_NAME_LENGTH || !isDnsSubdomain(name)) {
    const next = `Helm allows ${MAX_RELEASE_NAME_LENGTH} lowercase letters, digits, dots and dashes. Set install.releaseName.`;
    yield fault(
      'invalid-name',
      ['install', 'releaseName'],
      `has the release name ${name} (${name.length} characters)`,
      next,
    );
  }
  for (const [index, sibling] of (component.install.dependsOn ?? []).entries()) {
    if (installed.has(sibling)) continue;
    yield fault(
      'unknown-component',
      ['install', 'dependsOn', index],
      `depends on ${sibling}, which is not a component that its variant installs`,
      didYouMean(sibling, shortlist(sibling, installed)),
    );
  }
}
