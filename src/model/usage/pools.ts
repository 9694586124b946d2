import { roundedToThousandths } from './amounts';
import { Item, itemsOf } from './items';
import { memoize } from '../../core/collections';
import { unlessEmpty } from '../../core/json';
import { Application } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { HardLimit, hardLimitsOf, quotasOf, ratiosOf, sharesQuotas } from '../../cozystack/quotas';
import { lineage } from '../../cozystack/tenants';

/** A tenant's quota, with all that counts against it. Mirrors internal/controller/tenantquota/pool.go. */
export interface Pool {
  readonly tenant: Application;
  /** The tenant's own namespace, and those below it that have no quota of their own. */
  readonly members: readonly string[];
  readonly items: readonly Item[];
  readonly quotas: readonly QuotaUse[];
}

/**
 * `tight` fits, and leaves no room for a Job or an import. `unknown` fits as far as it is counted, and some of it is not.
 */
export type Verdict = 'fits' | 'unknown' | 'tight' | 'over';

/** One limit of a quota, with what counts against it. */
export interface QuotaUse extends HardLimit {
  /** What the tenant takes, with the tenants below it that have no quota. */
  readonly used: number;
  /** The quotas of the tenants below it. They count in full, whatever those tenants use. */
  readonly reserved: number;
  /** `used`, with each node group at its maximum. */
  readonly maximum: number;
  /** The most that one Job or one import takes on top. */
  readonly temporary: number;
  readonly verdict: Verdict;
}

/** The resources that workloads do not tell of. */
const UNCOUNTED =
  /^(?:services(?:\.(?:nodeports|clusterip))?|configmaps|secrets|replicationcontrollers|resourcequotas)$/;
const OF_CONTAINERS = /^pods$|\.(?:cpu|memory|ephemeral-storage)$/;

/** The pools of a cluster, by the namespace of the tenant that has the quota. */
export const poolsOf = memoize((cluster: Cluster): ReadonlyMap<string, Pool> => {
  const ratios = ratiosOf(cluster);
  const budgets = new Map(
    Array.from(cluster.tenants.all)
      .filter(([, tenant]) => unlessEmpty(quotasOf(tenant)))
      .map(([namespace, tenant]) => [
        namespace,
        { tenant, hard: hardLimitsOf(tenant, ratios), members: [namespace], carvedOut: [] as HardLimit[] },
      ]),
  );
  const inventory = itemsOf(cluster);
  for (const namespace of sharesQuotas(cluster.catalog) ? inventory.namespaces : []) {
    const [, ...ancestors] = lineage(namespace);
    const [own, above] = [budgets.get(namespace), budgets.get(ancestors.find((each) => budgets.has(each)) ?? '')];
    if (own) above?.carvedOut.push(...own.hard);
    else above?.members.push(namespace);
  }
  return new Map(
    Array.from(budgets, ([namespace, { tenant, hard, members, carvedOut }]) => {
      const items = members.flatMap((member) => inventory.in(member));
      return [namespace, { tenant, members, items, quotas: hard.map((limit) => quotaUse(limit, items, carvedOut)) }];
    }),
  );
});

function quotaUse(
  { resource, key, limit }: HardLimit,
  items: readonly Item[],
  carvedOut: readonly HardLimit[],
): QuotaUse {
  let [used, maximum, temporary, reserved] = [0, 0, 0, 0];
  let isComplete = !UNCOUNTED.test(resource);
  for (const { footprint } of items) {
    used = roundedToThousandths(used + (footprint.use[resource] ?? 0));
    maximum = roundedToThousandths(maximum + (footprint.maximum[resource] ?? 0));
    temporary = Math.max(temporary, footprint.temporary[resource] ?? 0);
    if (footprint.isOpaque || (footprint.unseen.length > 0 && OF_CONTAINERS.test(resource))) isComplete = false;
  }
  for (const each of carvedOut) if (each.resource === resource) reserved = roundedToThousandths(reserved + each.limit);
  const free = roundedToThousandths(Math.max(0, limit - reserved) - used);
  const verdict = free < 0 ? 'over' : free < temporary ? 'tight' : isComplete ? 'fits' : 'unknown';
  return { resource, key, limit, used, reserved, maximum, temporary, verdict };
}

/** The limits of a pool with one verdict, one for each key of `resourceQuotas`. Limits go before requests. */
export function quotasThatAre(verdict: 'tight' | 'over', { quotas }: Pick<Pool, 'quotas'>): QuotaUse[] {
  const worstOf = (key: string) =>
    quotas.find((each) => each.key === key && each.verdict === 'over') ??
    quotas.find((each) => each.key === key && each.verdict === 'tight');
  return quotas.filter((each) => each.verdict === verdict && worstOf(each.key) === each);
}
