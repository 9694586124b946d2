import { PlatformSettings } from './settings';
import { compact, JsonMap, mapAt, unlessEmpty, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { identity } from '../../core/manifest';

/** For each DNS provider, its values by the suffix of their `_cluster` keys. */
const DNS01_KEYS: Readonly<Record<string, Readonly<Record<string, string>>>> = {
  cloudflare: { 'secret-name': 'secretName', 'secret-key': 'secretKey' },
  route53: { region: 'region', 'access-key-id': 'accessKeyID', 'secret-name': 'secretName', 'secret-key': 'secretKey' },
  digitalocean: { 'secret-name': 'secretName', 'secret-key': 'secretKey' },
  rfc2136: {
    nameserver: 'nameserver',
    'tsig-key-name': 'tsigKeyName',
    'tsig-algorithm': 'tsigAlgorithm',
    'secret-name': 'secretName',
    'secret-key': 'secretKey',
  },
};

/** The key of the cluster values that holds the cluster's CA certificate. */
export const CLUSTER_CA_KEY = 'kube-root-ca';

/** Where the platform chart looks that certificate up. */
export const CLUSTER_CA = identity(Kinds.ConfigMap, 'kube-root-ca.crt', 'kube-system');

/** The command that saves that certificate. */
export const SAVE_CLUSTER_CA = `kubectl get configmap kube-root-ca.crt -n kube-system -o jsonpath='{.data.ca\\.crt}' > ca.crt`;

const DNS01_PATH = ['publishing', 'certificates', 'dns01'];

/** Whether the platform asks cert-manager for a wildcard certificate. */
export function issuesWildcard({ values }: PlatformSettings): boolean {
  const { solver, wildcard, wildcardSecretName } = values.publishing.certificates;
  return Boolean(wildcard) && solver === 'dns01' && !wildcardSecretName && !values.gateway.enabled;
}

/** What every release reads as `_cluster`. Mirrors packages/core/platform/templates/apps.yaml. */
export function clusterValues(settings: PlatformSettings): JsonMap {
  const { values, catalog, clusterCa } = settings;
  const { publishing, gateway, resources } = values;
  const { certificates } = publishing;
  const { oidc } = values.authentication;
  // Helm's `quote` prints nothing for a removed value, which YAML then reads as null.
  const quoted = (value: unknown) => (value === undefined ? null : String(value));
  const joined = (list: readonly string[] = []) => list.join(',');
  const since = (path: string, value: unknown) =>
    valueAt(catalog.platform.defaults, path.split('.')) === undefined ? undefined : String(value);
  return compact({
    'root-host': publishing.host,
    'bundle-name': values.bundles.system.variant,
    solver: certificates.solver,
    'issuer-name': certificates.issuerName,
    'wildcard-secret-name': issuesWildcard(settings)
      ? 'cozystack-wildcard-tls'
      : (certificates.wildcardSecretName ?? ''),
    'wildcard-issue': since('publishing.certificates.wildcard', issuesWildcard(settings)),
    ...dns01Values(settings),
    'oidc-enabled': quoted(oidc.enabled),
    'oidc-insecure-skip-verify': quoted(oidc.insecureSkipVerify),
    'extra-keycloak-redirect-uri-for-dashboard': quoted(oidc.keycloakExtraRedirectUri),
    'keycloak-internal-url': quoted(oidc.keycloakInternalUrl),
    'expose-services': joined(publishing.exposedServices),
    'expose-ingress': publishing.ingressName,
    'expose-ingress-admin': since('publishing.ingressNameAdmin', publishing.ingressNameAdmin ?? ''),
    'expose-external-ips': joined(publishing.externalIPs),
    'load-balancer-class': since('publishing.loadBalancerClass', publishing.loadBalancerClass ?? ''),
    'proxy-protocol': quoted(publishing.proxyProtocol ?? false),
    'gateway-enabled': quoted(gateway.enabled ?? false),
    'gateway-attached-namespaces': joined(gateway.attachedNamespaces),
    'monitoring-enabled': since('monitoring.rootEnabled', values.monitoring?.rootEnabled ?? true),
    'cluster-domain': values.networking.clusterDomain,
    'api-server-endpoint': quoted(publishing.apiServerEndpoint),
    branding: unlessEmpty(values.branding),
    'cpu-allocation-ratio': quoted(resources.cpuAllocationRatio),
    'memory-allocation-ratio': quoted(resources.memoryAllocationRatio),
    'ephemeral-storage-allocation-ratio': quoted(resources.ephemeralStorageAllocationRatio),
    scheduling: unlessEmpty(values.scheduling),
    // The cluster's own copy has Unix line ends, however the file was saved.
    [CLUSTER_CA_KEY]: clusterCa ? Buffer.from(clusterCa.replaceAll('\r\n', '\n')).toString('base64') : undefined,
  });
}

/** Written whatever the solver. An empty value falls back to its default, and a removed block drops its keys. */
function dns01Values({ values, catalog }: PlatformSettings): JsonMap {
  const given = mapAt(values, DNS01_PATH);
  const defaults = mapAt(catalog.platform.defaults, DNS01_PATH);
  if (!unlessEmpty(given)) return {};
  const orDefault = (...path: string[]) => valueAt(given, path) || valueAt(defaults, path);
  const entries = Object.entries(DNS01_KEYS)
    .filter(([provider]) => unlessEmpty(mapAt(given, [provider])))
    .flatMap(([provider, keys]) =>
      Object.entries(keys).map(([suffix, key]) => [`dns01-${provider}-${suffix}`, orDefault(provider, key)]),
    );
  return { 'dns01-provider': orDefault('provider'), ...Object.fromEntries(entries) };
}
