import { ClusterDefinition, Located, ReleaseDefinition, RepositoryDefinition } from './definition';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { Location } from '../core/diagnostic';
import { compact, isMap, JsonMap, listAt, mapValues, own, Path, unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { manifest, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { MAX_LABEL_LENGTH, shorten } from '../core/names';
import { toYaml } from '../core/yaml-writer';
import { SourcedManifest } from '../manifests/read';
import { Annotations } from '../cozystack/annotations';
import { isExactVersion, tagOfVersion } from '../tools/chart-names';

const DEFAULT_INTERVAL = '10m';
const CHART_LAYER = { mediaType: 'application/vnd.cncf.helm.chart.content.v1.tar+gzip', operation: 'copy' };
/** Namespaces that Kubernetes, a Package or a tenant brings. */
const NOT_OURS_TO_CREATE = /^(?:default$|kube-|cozy-|tenant-)/;

/**
 * The Flux objects of a cluster's repositories and releases.
 * @param secretValues by release name
 * @param declaredNamespaces those that the inputs have already
 */
export function releaseObjects(
  { repositories, releases }: ClusterDefinition,
  secretValues: ReadonlyMap<string, Located>,
  declaredNamespaces: ReadonlySet<string>,
): SourcedManifest[] {
  const used = new Map([...repositories, ...releases.map((each) => each.repository)].map((each) => [each.name, each]));
  const needsNamespace = ({ createNamespace, namespace }: ReleaseDefinition) =>
    (createNamespace ?? !NOT_OURS_TO_CREATE.test(namespace)) && !declaredNamespaces.has(namespace);
  const namespaces = new Map(releases.filter(needsNamespace).map((release) => [release.namespace, release]));
  return [
    ...[...used.values()]
      .filter(({ kind }) => kind !== 'oci')
      .map((each) => withLocation(sourceOf(each), () => each.location)),
    ...Array.from(namespaces, ([name, release]) =>
      withLocation(manifest(Kinds.Namespace, { name }), () => release.locate(['namespace'])),
    ),
    ...releases.flatMap((release) => objectsOf(release, secretValues.get(release.name))),
  ];
}

function withLocation(object: Manifest, locate: (path: Path) => Location): SourcedManifest {
  return { manifest: object, locate };
}

function commonSpec({ url, interval = DEFAULT_INTERVAL, secretName }: RepositoryDefinition): JsonMap {
  return compact({ url, interval, secretRef: secretName && { name: secretName } });
}

function sourceOf(repository: RepositoryDefinition): Manifest {
  const metadata = { name: repository.name, namespace: SYSTEM_NAMESPACE };
  return repository.kind === 'helm'
    ? manifest(Kinds.HelmRepository, metadata, { spec: commonSpec(repository) })
    : manifest(Kinds.GitRepository, metadata, { spec: compact({ ...commonSpec(repository), ref: repository.ref }) });
}

/** An OCIRepository is one chart at one revision, and the only source that Flux can hold to a digest. */
function chartSourceOf(
  { name, repository, chart, version = 'latest', digest }: ReleaseDefinition,
  annotations?: Record<string, string>,
): Manifest {
  const ref =
    isExactVersion(version) || digest
      ? { tag: tagOfVersion(version), digest }
      : { semver: version === 'latest' ? '*' : version };
  const spec = {
    ...commonSpec(repository),
    url: `${repository.url}/${chart}`,
    ref: compact(ref),
    layerSelector: CHART_LAYER,
    insecure: repository.insecure || undefined,
  };
  const metadata = { name: shorten(`${name}-chart`, MAX_LABEL_LENGTH), namespace: SYSTEM_NAMESPACE, annotations };
  return manifest(Kinds.OCIRepository, metadata, { spec: compact(spec) });
}

function objectsOf(release: ReleaseDefinition, secrets: Located | undefined): SourcedManifest[] {
  const { name, namespace, repository, chart, version, removalPolicy, dependsOn } = release;
  const annotations = removalPolicy && { [Annotations.removalPolicy]: removalPolicy };
  const waived = Object.fromEntries(
    (release.waivers ?? []).map(({ code, reason }) => [Annotations.waiverPrefix + code, reason]),
  );
  const source = repository.kind === 'oci' ? chartSourceOf(release, annotations) : sourceOf(repository);
  const sourceRef = { kind: source.kind, name: source.metadata.name, namespace: SYSTEM_NAMESPACE };
  const secret = secrets && valuesSecret(release, secrets.value);
  const chartSpec = compact({
    chart,
    version: version === 'latest' ? undefined : version,
    sourceRef,
    // By default Flux would miss a commit that leaves the chart's version as it is.
    reconcileStrategy: repository.kind === 'git' ? 'Revision' : undefined,
  });
  const spec = overlay(
    {
      interval: DEFAULT_INTERVAL,
      ...(repository.kind === 'oci' ? { chartRef: sourceRef } : { chart: { spec: chartSpec } }),
      values: unlessEmpty(withoutShadowed(release.values.value, secrets?.value ?? {})),
    },
    { ...release.spec, values: isMap(release.spec.values) ? undefined : release.spec.values },
    {
      dependsOn: unlessEmpty([...dependsOn, ...listAt(release.spec, ['dependsOn'])]),
      valuesFrom: secret && [...listAt(release.spec, ['valuesFrom']), { kind: 'Secret', name: secret.metadata.name }],
    },
  );
  const locate = ([top, key, ...rest]: Path) => {
    if (top !== 'spec' || key === undefined) return release.locate([]);
    if (key === 'values') return { ...release.locate([]), ...release.values.locate(rest) };
    return release.locate(key === 'dependsOn' ? [key] : [top, key, ...rest]);
  };
  return [
    withLocation(
      manifest(Kinds.HelmRelease, { name, namespace, annotations: { ...annotations, ...waived } }, { spec }),
      locate,
    ),
    ...(repository.kind === 'oci' ? [withLocation(source, () => release.locate([]))] : []),
    ...(secret ? [withLocation(secret, () => release.locate(['secretValuesFiles']))] : []),
  ];
}

/** It stays for as long as its release does, which could not be upgraded without it. */
function valuesSecret({ name, namespace, removalPolicy = 'retain' }: ReleaseDefinition, values: JsonMap): Manifest {
  const metadata = {
    name: `${name}-secret-values`,
    namespace,
    labels: { 'reconcile.fluxcd.io/watch': 'Enabled' },
    annotations: { [Annotations.removalPolicy]: removalPolicy },
  };
  return manifest(Kinds.Secret, metadata, { type: 'Opaque', stringData: { 'values.yaml': toYaml(values) } });
}

/** Flux lays inline values over a Secret's, so that a placeholder would beat the real password. */
function withoutShadowed(values: JsonMap, secrets: JsonMap): JsonMap {
  return compact(
    mapValues(values, (value, key) => {
      const secret = own(secrets, key);
      if (secret === undefined) return value;
      return isMap(value) && isMap(secret) ? unlessEmpty(withoutShadowed(value, secret)) : undefined;
    }),
  );
}
