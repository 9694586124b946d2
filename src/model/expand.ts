import { applicationRelease, isModule, isRootTenant } from '../cozystack/applications';
import { Cluster } from '../cozystack/cluster';
import {
  activeComponents,
  Component,
  dependenciesOf,
  Installation,
  lastSegment,
  librariesOf,
  releaseOf,
  SourceManifest,
  Variant,
} from '../cozystack/packages';
import { baseReleaseSpec } from '../cozystack/release-settings';
import { isTenantNamespace } from '../cozystack/tenants';
import type { ArtifactGeneratorSpec, HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import {
  artifactName,
  HELM_KEEP,
  Labels,
  SKIP_VALUES_ANNOTATION,
  SYSTEM_NAMESPACE,
  VALUES_SECRET,
} from '../catalog/conventions';
import { sortedBy } from '../core/collections';
import { Finding } from '../core/diagnostic';
import { compact, own, unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { idOf, manifest, Manifest } from '../core/manifest';

/** Everything that controllers will derive from the manifests. None of it is ever applied by us. */
export function expand(cluster: Cluster): Manifest[] {
  const derived = [
    ...Array.from(cluster.fromChart.keys(), (id) => cluster.objects.get(id) as Manifest),
    ...operatorNamespaces(cluster),
    ...[...cluster.sources.values()].flatMap((source) => artifactGenerator(source) ?? []),
    ...[...cluster.installations.values()].flatMap((installation) => packageReleases(installation, cluster)),
    ...apiReleases(cluster),
  ];
  return sortedBy(derived, idOf);
}

/** Where `expand` must leave something out, because a package is outside the manifests. */
export function expansionGaps(cluster: Cluster): Finding[] {
  return [...cluster.packages].flatMap(([name, object]): Finding[] => {
    const installation = cluster.installations.get(name);
    const unknown = installation && dependenciesOf(installation).filter((needed) => !cluster.installations.has(needed));
    if (unknown?.length === 0) return [];
    const message = unknown
      ? `the releases of ${name} also wait for those of ${unknown.join(', ')}, which are not shown`
      : `the releases of ${name} are not shown, because its PackageSource is not in the input`;
    return [
      {
        code: 'dependency-not-declared',
        object,
        message,
        next: 'Add the missing objects, or the platform, to the input.',
      },
    ];
  });
}

/** The Namespaces of active components. Mirrors internal/operator/package_reconciler.go. */
export function operatorNamespaces(cluster: Cluster): Manifest[] {
  const privileged = new Map<string, boolean>();
  for (const { install } of [...cluster.installations.values()].flatMap(activeComponents)) {
    if (install?.namespace)
      privileged.set(install.namespace, Boolean(install.privileged || privileged.get(install.namespace)));
  }
  return Array.from(privileged, ([name, isPrivileged]) => {
    const labels = {
      ...(isTenantNamespace(name) ? {} : { [Labels.system]: 'true' }),
      ...(isPrivileged ? { [Labels.podSecurity]: 'privileged' } : {}),
    };
    return manifest(Kinds.Namespace, { name, labels, annotations: HELM_KEEP });
  });
}

/** A HelmRelease for each active component. Mirrors internal/operator/package_reconciler.go. */
export function packageReleases(installation: Installation, cluster: Cluster): Manifest<HelmReleaseSpec>[] {
  const { name, source, variant } = installation;
  const readsClusterValues = source.metadata.annotations?.[SKIP_VALUES_ANNOTATION] !== 'true';
  const siblings = new Map((variant.components ?? []).filter((each) => each.install).map((each) => [each.name, each]));
  const ofOtherPackages = dependenciesOf(installation).flatMap((needed) => {
    const dependency = cluster.installations.get(needed);
    return dependency ? activeComponents(dependency) : [];
  });
  return activeComponents(installation).map((component) => {
    const { install = {}, valuesFiles = [] } = component;
    const ofSiblings = (install.dependsOn ?? []).flatMap((sibling) => siblings.get(sibling) ?? []);
    const spec: HelmReleaseSpec = compact({
      ...baseReleaseSpec(cluster.releaseSettings, install),
      chartRef: {
        kind: 'ExternalArtifact',
        name: artifactName(name, variant.name, component.name),
        namespace: SYSTEM_NAMESPACE,
      },
      valuesFrom: readsClusterValues ? [{ kind: 'Secret', name: VALUES_SECRET }] : undefined,
      values: own(installation.package.spec?.components, component.name)?.values,
      dependsOn: unlessEmpty([...ofSiblings, ...ofOtherPackages].map(releaseOf)),
    });
    const labels = { [Labels.package]: name, ...(install.privileged ? { [Labels.privileged]: 'true' } : {}) };
    const annotations = unlessEmpty(valuesFiles) && { 'cozyhr.cozystack.io/values-files': valuesFiles.join(',') };
    return manifest(Kinds.HelmRelease, { ...releaseOf(component), labels, annotations }, { spec });
  });
}

/** The generator of a PackageSource's charts. Mirrors internal/operator/packagesource_reconciler.go. */
export function artifactGenerator(source: SourceManifest): Manifest<ArtifactGeneratorSpec> | undefined {
  const { name } = source.metadata;
  const { sourceRef, variants = [] } = source.spec ?? {};
  if (!sourceRef) return undefined;
  const base = sourceRef.path || (sourceRef.kind === 'OCIRepository' ? '' : 'packages');
  const inSource = (path: string) =>
    [`@${sourceRef.name}`, trimSlashes(base), trimSlashes(path)].filter(Boolean).join('/');
  const artifacts = variants.flatMap((variant) =>
    (variant.components ?? [])
      .filter((component) => lastSegment(component.path) !== '')
      .map((component) => ({
        name: artifactName(name, variant.name, component.name),
        copy: copyOperations(component, variant, inSource),
      })),
  );
  if (artifacts.length === 0) return undefined;
  const sources = [
    { alias: sourceRef.name, kind: sourceRef.kind, name: sourceRef.name, namespace: sourceRef.namespace },
  ];
  const metadata = { name, namespace: SYSTEM_NAMESPACE, labels: { [Labels.packageSource]: name } };
  return manifest(Kinds.ArtifactGenerator, metadata, { spec: { sources, artifacts } });
}

function copyOperations(component: Component, variant: Variant, inSource: (path: string) => string) {
  const chart = `@artifact/${lastSegment(component.path)}`;
  const libraries = librariesOf(variant);
  return [
    { from: `${inSource(component.path)}/**`, to: `${chart}/` },
    ...(component.libraries ?? []).flatMap((name) => {
      const path = libraries.get(name);
      return path === undefined ? [] : { from: `${inSource(path)}/**`, to: `${chart}/charts/${name}/` };
    }),
    ...(component.valuesFiles ?? []).map((file, index) => ({
      from: inSource(`${component.path}/${file}`),
      to: `${chart}/values.yaml`,
      strategy: index === 0 ? ('Overwrite' as const) : ('Merge' as const),
    })),
  ];
}

function trimSlashes(path: string): string {
  return path.replace(/^\/+|\/+$/g, '');
}

/** The HelmReleases that Cozystack's API creates for `apps.cozystack.io` objects. */
function apiReleases(cluster: Cluster): Manifest[] {
  return cluster.applications.flatMap((application) => {
    const kind = cluster.kinds.get(application.kind);
    if (application.form !== 'api-object' || !kind || isRootTenant(application) || isModule(application)) return [];
    return applicationRelease(kind, application.manifest.metadata, application.values);
  });
}
