/** Names that Cozystack's programs fix. */

/** The namespace of the operator, the sources and the cluster values. */
export const SYSTEM_NAMESPACE = 'cozy-system';

/** The namespace of Flux. */
export const FLUX_NAMESPACE = 'cozy-fluxcd';

/** The namespace, and the release name, of the root tenant. */
export const ROOT_NAMESPACE = 'tenant-root';

/** What every tenant's namespace begins with. */
export const TENANT_PREFIX = 'tenant-';

/** The name of the operator's Deployment and of its container. */
export const OPERATOR_NAME = 'cozystack-operator';

/** The Package whose chart expands the platform. */
export const PLATFORM_PACKAGE = 'cozystack.cozystack-platform';

/** The Package with Cozystack's API and its controller. */
export const ENGINE_PACKAGE = 'cozystack.cozystack-engine';

/** The Flux source that the operator creates. */
export const PLATFORM_SOURCE = 'cozystack-platform';

/** The Flux source that the platform's PackageSources name. */
export const PACKAGES_SOURCE = 'cozystack-packages';

/** The Secret from which releases read the cluster's values. */
export const VALUES_SECRET = 'cozystack-values';

/** The Secret that the platform makes of its registry mirrors. */
export const MIRRORS_SECRET = 'patch-containerd';

/** The ConfigMap that records which migrations have run. */
export const VERSION_CONFIG_MAP = 'cozystack-version';

/** The variant of a Package that names none. */
export const DEFAULT_VARIANT = 'default';

/** Labels with a meaning to Cozystack. */
export const Labels = {
  applicationGroup: 'apps.cozystack.io/application.group',
  applicationKind: 'apps.cozystack.io/application.kind',
  applicationName: 'apps.cozystack.io/application.name',
  noDelete: 'platform.cozystack.io/no-delete',
  package: 'cozystack.io/package',
  packageSource: 'cozystack.io/packagesource',
  podSecurity: 'pod-security.kubernetes.io/enforce',
  privileged: 'cozystack.io/privileged',
  shard: 'sharding.fluxcd.io/key',
  system: 'cozystack.io/system',
  tenantModule: 'internal.cozystack.io/tenantmodule',
} as const;

/** With this annotation Helm leaves an object in place when its release goes. */
export const HELM_KEEP = { 'helm.sh/resource-policy': 'keep' } as const;

/** With this annotation set to `true`, a PackageSource's releases do not read the cluster values. */
export const SKIP_VALUES_ANNOTATION = 'operator.cozystack.io/skip-cozystack-values';

/** The name of the ExternalArtifact that holds a component's chart. */
export function artifactName(source: string, variant: string, component: string): string {
  return `${source}-${variant}-${component}`.replaceAll('.', '-');
}

/** The namespace that every tenant can read, which holds the VM images. */
export const PUBLIC_NAMESPACE = 'cozy-public';

/** The ClusterKeycloakRealm that holds the platform's users and groups. */
export const KEYCLOAK_REALM = 'keycloakrealm-cozy';
