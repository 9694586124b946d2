import { Application } from './applications';
import type { Cluster } from './cluster';
import { isOlder } from './platform/versions';
import { CatalogData } from '../catalog/types';
import { Ratios } from '../catalog/usage';
import { JsonMap, mapAt, mapValues, own } from '../core/json';
import { amountOf } from '../core/quantity';
import type { Amounts } from '../object-kinds/workloads';

// Mirrors packages/apps/tenant/templates/quota.yaml and packages/library/cozy-lib/templates/_resources.tpl.

/** The quotas that count objects. */
const COUNTS =
  /^(?:pods|services(?:\.(?:loadbalancers|nodeports|clusterip))?|configmaps|secrets|persistentvolumeclaims|replicationcontrollers|resourcequotas)$/;

const DEFAULT_RATIOS: Ratios = { cpu: 10, memory: 1, 'ephemeral-storage': 40 };

/** What the LimitRange that comes with any quota gives to a container that states nothing. */
export const LIMIT_RANGE: Amounts = {
  'limits.cpu': 0.25,
  'limits.memory': 128 * 2 ** 20,
  'limits.ephemeral-storage': 2 * 2 ** 30,
  'requests.cpu': 0.025,
  'requests.memory': 128 * 2 ** 20,
  'requests.ephemeral-storage': 50 * 2 ** 20,
};

/** One entry of a ResourceQuota's `hard`. */
export interface HardLimit {
  /** Its name there, such as `requests.cpu`. */
  readonly resource: string;
  /** The key of `resourceQuotas` that it comes from, such as `cpu`. */
  readonly key: string;
  readonly limit: number;
}

/** A tenant's `resourceQuotas`, as written. */
export function quotasOf(tenant: Application): JsonMap {
  return mapAt(tenant.values, ['resourceQuotas']);
}

/** The names that a key of `resourceQuotas` gets in the ResourceQuota. */
export function quotaNames(key: string): string[] {
  if (COUNTS.test(key)) return [key];
  return key === 'storage' ? ['requests.storage'] : [`limits.${key}`, `requests.${key}`];
}

/** What a tenant's ResourceQuota enforces. Of a device, Kubernetes counts only the requests. */
export function hardLimitsOf(tenant: Application, ratios: Ratios): HardLimit[] {
  return Object.entries(quotasOf(tenant)).flatMap(([key, written]) => {
    const amount = amountOf(written);
    if (amount === undefined) return [];
    const ratio = own<number>(ratios, key);
    const request = !ratio ? amount : key === 'cpu' ? inMillicores(amount / ratio) : Math.trunc(amount / ratio);
    return quotaNames(key)
      .filter((resource) => ratio !== undefined || !resource.startsWith('limits.'))
      .map((resource) => ({ resource, key, limit: resource.startsWith('requests.') ? request : amount }));
  });
}

/** The API server rounds cores up to thousandths. */
export function inMillicores(cores: number): number {
  return Math.ceil(Math.round(cores * 1e9) / 1e6) / 1e3;
}

/** The platform's allocation ratios, or the defaults where the manifests hold no platform. */
export function ratiosOf({ clusterValues }: Pick<Cluster, 'clusterValues'>): Ratios {
  return mapValues(
    DEFAULT_RATIOS,
    (usual, name) => Number(clusterValues?.[`${name}-allocation-ratio`]) || usual,
  ) as Ratios;
}

/** Whether a tenant without a quota shares that of the nearest tenant above it. Mirrors internal/controller/tenantquota. */
export function sharesQuotas({ version }: CatalogData): boolean {
  // The common case needs no library for versions.
  return version.startsWith('v1.6.') || !isOlder(version, 'v1.6.0-0');
}
