import { ApiResource, BUILT_IN_RESOURCES, guessedResource } from '../core/api-resources';
import { allTemplatesOf, Chart } from './chart-files';
import { memoize, unique } from '../core/collections';
import { Cluster } from '../cozystack/cluster';
import { activeComponents } from '../cozystack/packages';

/**
 * Kinds that components serve, by the component's name. Cilium's operator creates its CRDs at run time, so no chart shows
 * them. The others would be learnt from the charts, at the price of rendering those that ask for them a second time.
 */
const SERVED_BY_COMPONENT: Record<string, readonly string[]> = {
  cilium: ['cilium.io/v2/CiliumClusterwideNetworkPolicy', 'cilium.io/v2/CiliumNetworkPolicy'],
  'gateway-api-crds': ['gateway.networking.k8s.io/v1/GatewayClass'],
  'keycloak-operator': ['v1.edp.epam.com/v1/KeycloakRealmGroup'],
  'piraeus-operator-crds': ['piraeus.io/v1/LinstorCluster'],
  'prometheus-operator-crds': ['monitoring.coreos.com/v1/ServiceMonitor'],
  'vertical-pod-autoscaler-crds': ['autoscaling.k8s.io/v1/VerticalPodAutoscaler'],
  'victoria-metrics-operator': ['operator.victoriametrics.com/v1beta1/VMAgent'],
  'snapshot-controller': ['snapshot.storage.k8s.io/v1/VolumeSnapshot'],
};

/** What a cluster's packages are known to serve. Where the input is only a part of a cluster, all of it is assumed. */
export function expectedResources(cluster: Cluster): ApiResource[] {
  const active = [...cluster.installations.values()].flatMap(activeComponents).map(({ name }) => name);
  const components = cluster.mode ? active : Object.keys(SERVED_BY_COMPONENT);
  return Object.entries(SERVED_BY_COMPONENT)
    .flatMap(([component, kinds]) => (components.includes(component) ? kinds : []))
    .flatMap(resourceNamed);
}

/** Whether `expectedResources` knows the component of the platform that serves an API version. */
export function hasKnownComponent(name: string): boolean {
  return Object.values(SERVED_BY_COMPONENT)
    .flat()
    .some((served) => served === name || served.startsWith(`${name}/`));
}

/** The resource in `GROUP/VERSION/Kind`. A name without a kind gives none. */
export function resourceNamed(name: string): ApiResource[] {
  const [, apiVersion, kind] = /^(.*)\/([A-Z]\w*)$/.exec(name) ?? [];
  return kind ? [guessedResource({ apiVersion, kind })] : [];
}

/** The names that `.Capabilities.APIVersions` holds in a cluster with these resources beside the built-in ones. */
export function apiVersionsOf(resources: readonly ApiResource[]): Set<string> {
  const all = [...BUILT_IN_RESOURCES, ...resources];
  return new Set(all.flatMap(({ apiVersion, kind }) => [apiVersion, `${apiVersion}/${kind}`]));
}

/**
 * The API versions that a chart may ask for: those quoted in a template that reads the capabilities, directly or through
 * a helper. Helm is told only about these, so that a new CRD does not make every chart render again.
 */
export const askedApiVersions = memoize((chart: Chart): string[] => {
  const asking = allTemplatesOf(chart.files).filter(
    (template) => template.includes('APIVersions') || template.includes('apiVersions.has'),
  );
  const quoted = /(?<=["`])(?:[\w.-]+\/)?v\d\w*(?:\/[A-Z]\w*)?(?=["`])/g;
  return unique(asking.flatMap((template) => template.toString().match(quoted) ?? [])).sort();
});
