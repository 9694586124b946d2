import { append, unique } from '../../core/collections';
import { listed } from '../../core/wording';
import { lineage } from '../../cozystack/tenants';
import { TenantUsage, UsageReport } from '../../model/usage/report';
import { labelOf } from '../../model/usage/wording';

/** The resources that every report shows. */
export const MAIN_RESOURCES = ['limits.cpu', 'limits.memory', 'requests.storage', 'services.loadbalancers'];

const MOST_NAMES = 5;

/** Whether a resource is a device, such as a GPU. Kubernetes' own have no domain in their names. */
export function isDevice(resource: string): boolean {
  return resource.startsWith('requests.') && resource.includes('/');
}

/**
 * The resources worth showing for some tenants: the main ones, devices, and whatever else a quota limits. Requests are
 * shown only where they fill over half of a quota, and more of it than the limits do.
 */
export function resourcesOf(tenants: readonly TenantUsage[]): string[] {
  const limited = tenants.flatMap(({ quotas }) =>
    quotas.filter(({ resource, key, used, limit }) => {
      const limits = quotas.find((each) => each.resource === `limits.${key}` && each.resource !== resource);
      return !limits || (used * limits.limit > limits.used * limit * 1.01 && 2 * used > limit);
    }),
  );
  const devices = tenants.flatMap(({ maximum }) => Object.keys(maximum).filter(isDevice));
  return unique([...MAIN_RESOURCES, ...devices.sort(), ...limited.map(({ resource }) => resource).sort()]);
}

/** A resource's name at the head of a column. A device's name stays as it is. */
export function headingOf(resource: string): string {
  const label = labelOf(resource);
  return label.includes('/') ? label : label[0].toUpperCase() + label.slice(1);
}

/** How many tenants are above one. */
export function depthOf({ namespace }: TenantUsage): number {
  return lineage(namespace).length - 1;
}

/** Each thing that is not counted, once, with the items that it is about. */
export function unseenLines({ tenants }: UsageReport): string[] {
  const names = new Map<string, string[]>();
  for (const { namespace, items } of tenants) {
    for (const { kind, name, unseen } of items)
      for (const each of unseen) append(names, each, `${kind} ${namespace}/${name}`);
  }
  return Array.from(names, ([sentence, items]) => `${listed(items, MOST_NAMES)}: ${sentence}`);
}

/** The outcome in one sentence. */
export function usageVerdict(reports: readonly UsageReport[]): string {
  const tenants = reports.flatMap((report) => report.tenants);
  const troubled = tenants.filter(({ problems }) => problems.length > 0).length;
  const quotas = tenants.flatMap((tenant) => tenant.quotas);
  if (troubled > 0) return `${troubled} of ${tenants.length} tenants ${troubled === 1 ? 'does' : 'do'} not fit.`;
  if (quotas.length === 0) return tenants.length === 0 ? 'The input has no tenants.' : 'No tenant has a quota.';
  return quotas.some(({ verdict }) => verdict === 'unknown')
    ? 'What is counted fits. Some of the use is not counted.'
    : 'Everything fits.';
}
