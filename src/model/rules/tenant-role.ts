import { Finding } from '../../core/diagnostic';
import { describe } from '../../core/manifest';
import { applicationOf } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { isForTenantRole, tenantMayWrite } from '../../cozystack/tenant-roles';

/** The API form is for those who have only a tenant's role, and the host refuses them nearly every other kind. */
export function* tenantRoleRules(cluster: Cluster): Iterable<Finding> {
  if (!isForTenantRole(cluster)) return;
  for (const object of cluster.declared.filter((each) => !tenantMayWrite(each))) {
    const remedy = applicationOf(object)
      ? 'Write it in the form api-object.'
      : "Put it in the tenant's own Kubernetes cluster, with GuestWorkloads.";
    yield {
      code: 'beyond-tenant-role',
      object,
      message: `${describe(object)} goes to the host, where no role of a tenant may create its kind`,
      next: `${remedy} If you apply with more rights than a tenant has, use the form helm-release throughout.`,
    };
  }
}
