import { Item } from './items';
import { Pool } from './pools';
import { unique } from '../../core/collections';
import { listed } from '../../core/wording';
import { Cluster } from '../../cozystack/cluster';
import { tenantName } from '../../cozystack/tenants';

/**
 * Why the API server refuses an item's pods, if it does. Cozystack hands a quota down to the tenants below, and the
 * LimitRange stays behind. The result continues a sentence that begins with the item.
 */
export function refusalOf(item: Item, { tenant, members, quotas }: Pool, { tenants }: Cluster): string | undefined {
  // A tenant that is declared elsewhere may have a quota of its own.
  if (item.namespace === members[0] || !tenants.all.has(item.namespace)) return undefined;
  const isLimited = (resource: string) => quotas.some((each) => each.resource === resource);
  const bare = unique(item.footprint.bareContainers.flatMap(({ name, lacks }) => (lacks.some(isLimited) ? name : [])));
  if (bare.length === 0) return undefined;
  const containers = `container${bare.length === 1 ? '' : 's'} ${listed(bare, 3)}`;
  return `has pods that are never created: tenant ${tenantName(item.namespace)} shares the quota of tenant ${tenant.name}, which demands limits, and has no LimitRange to give them to the ${containers}`;
}
