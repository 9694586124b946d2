import { Application, isRootTenant, TENANT_KIND } from './applications';
import { ROOT_NAMESPACE, SYSTEM_NAMESPACE, TENANT_PREFIX } from '../catalog/conventions';
import { valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { identity, Identity } from '../core/manifest';

/** The services that a tenant can run for itself and for every tenant below it. */
export type TenantService = 'etcd' | 'ingress' | 'monitoring' | 'seaweedfs' | 'gateway';

/** Whether a namespace is a tenant's. */
export function isTenantNamespace(namespace: string | undefined): namespace is `tenant-${string}` {
  return typeof namespace === 'string' && namespace.startsWith(TENANT_PREFIX);
}

/** The namespace of a tenant that lives in the given namespace. Mirrors packages/apps/tenant/templates/_helpers.tpl. */
export function tenantNamespace(parentNamespace: string, name: string): string {
  return parentNamespace === ROOT_NAMESPACE ? TENANT_PREFIX + name : `${parentNamespace}-${name}`;
}

/** The namespace of a tenant's parent. Tenant names have no dashes, so the namespace alone tells. */
export function parentNamespace(namespace: string): string | undefined {
  if (namespace === ROOT_NAMESPACE || !isTenantNamespace(namespace)) return undefined;
  const parent = namespace.slice(0, namespace.lastIndexOf('-'));
  return isTenantNamespace(parent) ? parent : ROOT_NAMESPACE;
}

/** A tenant's namespace and those above it, ending with the root's. */
export function lineage(namespace: string): string[] {
  const chain: string[] = [];
  for (let at: string | undefined = namespace; at !== undefined; at = parentNamespace(at)) chain.push(at);
  return chain;
}

/** Whether some tenant could own a namespace. `tenant-root-shop` is nobody's: the root's tenant `shop` has `tenant-shop`. */
export function canBeTenants(namespace: string): boolean {
  return isTenantNamespace(namespace) && !namespace.startsWith(`${ROOT_NAMESPACE}-`);
}

/** The name of the tenant that owns a namespace. */
export function tenantName(namespace: string): string {
  return namespace.slice(namespace.lastIndexOf('-') + 1);
}

/** The HelmRelease of the root tenant. */
export const ROOT_RELEASE = identity(Kinds.HelmRelease, ROOT_NAMESPACE, ROOT_NAMESPACE);

/** The HelmRelease whose chart creates a tenant's namespace. The root tenant's comes with the package `cozystack-basics`. */
export function creatorOfNamespace(namespace: string): Identity | undefined {
  if (namespace === ROOT_NAMESPACE) return identity(Kinds.HelmRelease, 'cozystack-basics', SYSTEM_NAMESPACE);
  const parent = parentNamespace(namespace);
  return parent === undefined ? undefined : identity(Kinds.HelmRelease, TENANT_PREFIX + tenantName(namespace), parent);
}

/** The declared tenants, and what each inherits. An answer that rests on an undeclared tenant is undefined. */
export class TenantTree {
  private readonly byNamespace = new Map<string, Application>();

  /**
   * @param rootHost the platform's host, where a platform is declared. Its root tenant then counts as declared too.
   */
  constructor(
    applications: readonly Application[],
    private readonly rootHost?: string,
  ) {
    for (const tenant of applications) {
      if (tenant.kind !== TENANT_KIND || !isTenantNamespace(tenant.namespace)) continue;
      this.byNamespace.set(
        isRootTenant(tenant) ? ROOT_NAMESPACE : tenantNamespace(tenant.namespace, tenant.name),
        tenant,
      );
    }
  }

  /** Every declared tenant, by the namespace that it owns. */
  public get all(): ReadonlyMap<string, Application> {
    return this.byNamespace;
  }

  /** Whether the tenant itself switches a service on. */
  public runs(namespace: string, service: string): boolean | undefined {
    const tenant = this.byNamespace.get(namespace);
    if (tenant) return valueAt(tenant.values, [service]) === true;
    return namespace === ROOT_NAMESPACE && this.rootHost !== undefined ? false : undefined;
  }

  /** Whether the tenant or one above it runs a service. */
  public inherits(namespace: string, service: TenantService): boolean | undefined {
    const answers = lineage(namespace).map((each) => this.runs(each, service));
    return answers.includes(true) || (answers.includes(undefined) ? undefined : false);
  }

  /** The domain under which the tenant publishes. */
  public hostOf(namespace: string): string | undefined {
    const parent = parentNamespace(namespace);
    const tenant = this.byNamespace.get(namespace);
    if (parent === undefined) return this.rootHost;
    if (!tenant) return undefined;
    const host = valueAt(tenant.values, ['host']);
    if (typeof host === 'string' && host !== '') return host;
    const parentHost = this.hostOf(parent);
    return parentHost && `${tenant.name}.${parentHost}`;
  }
}
