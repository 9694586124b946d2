import { applicationsInApiForm, Cluster } from './cluster';
import { APPLICATION_GROUP } from '../core/kinds';
import { groupOf, ObjectType } from '../core/manifest';

/**
 * The kinds beside applications that at least one of a tenant's roles may write. Mirrors the ClusterRoles with the labels
 * `rbac.cozystack.io/aggregate-to-tenant*`, in packages/system/cozystack-basics and backup-controller.
 */
export const TENANT_WRITABLE_KINDS: readonly string[] = [
  'BackupJob.backups.cozystack.io',
  'Plan.backups.cozystack.io',
  'RestoreJob.backups.cozystack.io',
  'SecurityGroup.sdn.cozystack.io',
  'VirtualMachine.kubevirt.io',
];

/** Whether one of a tenant's roles may create objects of a kind in the tenant's namespace. */
export function tenantMayWrite(type: ObjectType): boolean {
  return groupOf(type) === APPLICATION_GROUP || TENANT_WRITABLE_KINDS.includes(`${type.kind}.${groupOf(type)}`);
}

/** Whether the manifests are written for a tenant's role: they use the API form, and hold no platform. */
export function isForTenantRole(cluster: Cluster): boolean {
  return cluster.mode === undefined && applicationsInApiForm(cluster).length > 0;
}
