import { ObjectStore } from './object-store';
import type { HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { kindFromDefinition } from '../catalog/application-kind';
import { valueAt } from '../core/json';
import { APPLICATION_GROUP, Kinds } from '../core/kinds';
import { groupOf, Identity, idOf, Manifest } from '../core/manifest';
import { overlay } from '../core/merge';
import { MAX_RELEASE_NAME_LENGTH, shortHash } from '../core/names';
import { applicationRelease, isValuesOnly } from '../cozystack/applications';
import { Cluster } from '../cozystack/cluster';

/** A HelmRelease. */
export type Release = Manifest<HelmReleaseSpec>;

/** The releases of a cluster, each with the object that it comes from, and the applications of a kind that nothing serves. */
export interface ReleaseList {
  readonly releases: readonly { readonly release: Release; readonly origin: Manifest }[];
  readonly unserved: readonly Manifest[];
}

const CONTROL_PLANE = { apiVersion: 'controlplane.cluster.x-k8s.io/v1alpha1', kind: 'KamajiControlPlane' };

/** `namespace/name` */
export function releaseId({ metadata }: Identity): string {
  return `${metadata.namespace}/${metadata.name}`;
}

/** The name and namespace that Helm is given. Mirrors api/v2 and internal/release of Flux's helm-controller. */
export function helmTarget({ metadata, spec }: Release): { releaseName: string; namespace: string } {
  const name = spec?.releaseName || [spec?.targetNamespace, metadata.name].filter(Boolean).join('-');
  return {
    releaseName: name.length > MAX_RELEASE_NAME_LENGTH ? `${name.slice(0, 40)}-${shortHash(name, 12)}` : name,
    namespace: spec?.targetNamespace || String(metadata.namespace),
  };
}

/** The other cluster that a release is installed into, as `namespace/name`, after the name of its kubeconfig. */
export function guestClusterOf({ metadata, spec }: Release): string | undefined {
  const kubeconfig = (spec?.kubeConfig?.secretRef ?? spec?.kubeConfig?.configMapRef)?.name;
  return kubeconfig && `${metadata.namespace}/${kubeconfig.replace(/(?:-admin)?-kubeconfig$/, '')}`;
}

/** The Kubernetes version of a guest cluster whose control plane is known. */
export function guestKubeVersion(guestCluster: string, host: ObjectStore): string | undefined {
  const controlPlane = host.list(CONTROL_PLANE).find((each) => releaseId(each) === guestCluster);
  const version = valueAt(controlPlane, ['spec', 'version']);
  return typeof version === 'string' ? version.replace(/^v/, '') : undefined;
}

/**
 * The HelmReleases of a cluster, with those that Cozystack's API makes of its applications. Values for a release that a
 * chart creates are laid over that release; until it is rendered they stand alone.
 */
export function releasesIn(store: ObjectStore, kinds: Cluster['kinds']): ReleaseList {
  const releases = new Map(
    store.list(Kinds.HelmRelease).map((each) => [idOf(each), { release: each as Release, origin: each }]),
  );
  const definitions = store.list(Kinds.ApplicationDefinition);
  const unserved: Manifest[] = [];
  for (const application of store.list().filter((object) => groupOf(object) === APPLICATION_GROUP)) {
    const definition = definitions.find((each) => valueAt(each, ['spec', 'application', 'kind']) === application.kind);
    const kind = kinds.get(application.kind) ?? (definition && kindFromDefinition(definition));
    if (!kind) {
      unserved.push(application);
      continue;
    }
    const release = applicationRelease(kind, application.metadata, application.spec ?? {});
    const owners = releases.get(idOf(release))?.release;
    const merged = owners && !isValuesOnly(release) ? owners : (overlay(owners, release) as Release);
    releases.set(idOf(release), { release: merged, origin: application });
  }
  return { releases: [...releases.values()], unserved };
}
