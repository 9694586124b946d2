import { PackageManifest } from '../packages';
import { PLATFORM, PlatformSettings, VALUES_PATH } from './settings';
import { SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { CatalogData } from '../../catalog/types';
import { Finding } from '../../core/diagnostic';
import { JsonMap, mapAt, nest, own, unlessEmpty, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, identity, Identity, manifest, Manifest } from '../../core/manifest';
import { overlay } from '../../core/merge';
import { show } from '../../core/sensitive';

const [SETTINGS, BRANDING, SCHEDULING] = ['cozystack', 'cozystack-branding', 'cozystack-scheduling'].map((name) =>
  identity(Kinds.ConfigMap, name, SYSTEM_NAMESPACE),
);

/** The ConfigMaps that held the platform's settings before there were Packages. */
export const LEGACY_CONFIG_MAPS: readonly Identity[] = [SETTINGS, BRANDING, SCHEDULING];

/** Where each key that holds plain text has gone. */
const TEXTS: Readonly<Record<string, readonly string[]>> = {
  'root-host': ['publishing', 'host'],
  'api-server-endpoint': ['publishing', 'apiServerEndpoint'],
  'ipv4-pod-cidr': ['networking', 'podCIDR'],
  'ipv4-pod-gateway': ['networking', 'podGateway'],
  'ipv4-svc-cidr': ['networking', 'serviceCIDR'],
  'ipv4-join-cidr': ['networking', 'joinCIDR'],
  'cluster-domain': ['networking', 'clusterDomain'],
  'expose-ingress': ['publishing', 'ingressName'],
  'extra-keycloak-redirect-uri-for-dashboard': ['authentication', 'oidc', 'keycloakExtraRedirectUri'],
  'cpu-allocation-ratio': ['resources', 'cpuAllocationRatio'],
  'memory-allocation-ratio': ['resources', 'memoryAllocationRatio'],
  'ephemeral-storage-allocation-ratio': ['resources', 'ephemeralStorageAllocationRatio'],
};

const listOf = (text: string) => text.split(',').flatMap((item) => item.trim() || []);
const packagesOf = (text: string) => listOf(text).map((name) => `cozystack.${name}`);

/** What each of the other keys becomes. Follows hack/migrate-to-version-1.0.sh. */
const CONVERSIONS: Readonly<Record<string, (text: string) => JsonMap>> = {
  'oidc-enabled': (text) => nest(['authentication', 'oidc', 'enabled'], text === 'true'),
  'expose-services': (text) => nest(['publishing', 'exposedServices'], listOf(text)),
  'expose-external-ips': (text) => nest(['publishing', 'externalIPs'], listOf(text)),
  'bundle-enable': (text) => nest(['bundles', 'enabledPackages'], packagesOf(text)),
  'bundle-disable': (text) => nest(['bundles', 'disabledPackages'], packagesOf(text)),
  clusterissuer: (text) =>
    nest(
      ['publishing', 'certificates'],
      text === 'cloudflare' ? { solver: 'dns01' } : text === 'http01' ? { solver: text } : { issuerName: text },
    ),
};

/** The keys that the platform chart still looks up, and prefers to its own values. */
const ALWAYS_READ = ['root-host'];
const READ_BY_GENERIC = ['api-server-endpoint', 'ipv4-pod-cidr', 'ipv4-pod-gateway', 'ipv4-svc-cidr', 'ipv4-join-cidr'];

type Find = (wanted: Identity) => Manifest | undefined;

/** A platform Package, with what there is to say about how it came to be. */
export interface FoundPlatform {
  readonly platform?: PackageManifest;
  readonly findings: Finding[];
}

/** The platform Package with the values that are really in force: some keys of the old ConfigMap beat its own. */
export function withLegacyOverrides(platform: PackageManifest, settings: PlatformSettings, find: Find): FoundPlatform {
  const data = mapAt(find(SETTINGS), ['data']);
  const isGeneric = settings.values.bundles.system.variant === 'isp-full-generic';
  const read = [...ALWAYS_READ, ...(isGeneric ? READ_BY_GENERIC : [])].filter((key) => data[key]);
  const differing = read.filter((key) => data[key] !== valueAt(settings.values, TEXTS[key]));
  const overrides = differing.map((key) => nest([...VALUES_PATH, ...TEXTS[key]], data[key]));
  const findings = read.map((key): Finding => ({
    code: 'adoption-has-rival',
    object: PLATFORM,
    message: `${key} of ${describe(SETTINGS)} overrides ${TEXTS[key].join('.')}${differing.includes(key) ? `, so its value ${show(data[key])} is adopted in place of the Package's` : ''}`,
    next: 'Delete the ConfigMap once the adopted Package is applied. Until then a change of that setting has no effect.',
  }));
  return { platform: overlay(platform, ...overrides) as PackageManifest, findings };
}

/** The platform Package that stands for the ConfigMaps of a cluster from before v1.0. */
export function platformFromLegacy(find: Find, catalog: CatalogData): FoundPlatform {
  if (!find(SETTINGS)) return { findings: [] };
  const { 'bundle-name': bundle = 'paas-full', ...data } = mapAt(find(SETTINGS), ['data']);
  const findings: Finding[] = [];
  const leaveOut = (what: string, next: string) =>
    findings.push({
      code: 'not-adopted',
      object: SETTINGS,
      message: `${what} of ${describe(SETTINGS)} is left out`,
      next,
    });

  // Nothing was published unless it was listed, whereas the chart publishes four services by default.
  const layers = [CONVERSIONS['expose-services']('')];
  for (const [key, value] of Object.entries(data)) {
    const [path, convert] = [own(TEXTS, key), own(CONVERSIONS, key)];
    if (value === '' || key === 'telemetry-enabled') continue;
    if (path) layers.push(nest(path, value));
    else if (convert) layers.push(convert(String(value)));
    else if (key.startsWith('values-')) leaveOut(`the key ${key}`, "Put these values in that component's Package.");
    else leaveOut(`the key ${key}`, 'The platform has no such setting now.');
  }
  const constraints = valueAt(find(SCHEDULING), ['data', 'globalAppTopologySpreadConstraints']);
  if (constraints) layers.push({ scheduling: { globalAppTopologySpreadConstraints: constraints } });
  layers.push({ branding: unlessEmpty(mapAt(find(BRANDING), ['data'])) });

  const renamed = String(bundle).replace(/^paas-/, 'isp-');
  const variant = own(catalog.platform.variants, renamed) ? renamed : 'default';
  if (variant !== renamed)
    leaveOut(
      `the bundle ${show(bundle)}`,
      'No platform variant corresponds to this bundle. Choose a variant, or add the Packages that you need.',
    );
  findings.push({
    code: 'adoption-changes',
    object: PLATFORM,
    message: `the cluster has no Packages, so its platform is converted from ${describe(SETTINGS)}, and applying it is an upgrade to ${catalog.version}`,
    next: "Take the cluster to v1.0 by Cozystack's own upgrade guide first, and adopt it again.",
  });
  const spec = { variant, components: { platform: { values: overlay(...layers) } } };
  return { platform: manifest(PLATFORM, PLATFORM.metadata, { spec }), findings };
}

/** The installer values that the old ConfigMap asks for. */
export function installerFromLegacy(find: Find): JsonMap {
  const isOff = valueAt(find(SETTINGS), ['data', 'telemetry-enabled']) === 'false';
  return isOff ? { cozystackOperator: { disableTelemetry: true } } : {};
}
