import { Finding } from '../../core/diagnostic';
import { unlessEmpty } from '../../core/json';
import { Cluster } from '../../cozystack/cluster';
import { quotasOf } from '../../cozystack/quotas';

/** What runs under a quota fits it, and can start there. */
export function quotaRules(cluster: Cluster): Iterable<Finding> {
  if (![...cluster.tenants.all.values()].some((tenant) => unlessEmpty(quotasOf(tenant)))) return [];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- a cluster without quotas needs none of it
  const { quotaFindings } = require('../usage/findings') as typeof import('../usage/findings');
  return quotaFindings(cluster);
}
