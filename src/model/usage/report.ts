import { sumOf } from './amounts';
import { Item, itemsOf } from './items';
import { Pool, poolsOf, quotasThatAre, QuotaUse } from './pools';
import { refusalOf } from './refused-pods';
import { amountPhrase, describeExcess, describeTightness, labelOf } from './wording';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { groupBy, sortedBy } from '../../core/collections';
import { compact } from '../../core/json';
import { listed } from '../../core/wording';
import { Cluster } from '../../cozystack/cluster';
import { parentNamespace, tenantName } from '../../cozystack/tenants';
import type { Amounts } from '../../object-kinds/workloads';

/** What the tenants of one cluster take. */
export interface UsageReport {
  /** The cluster's name in a fleet. */
  readonly cluster?: string;
  /** Each tenant comes before those below it. */
  readonly tenants: readonly TenantUsage[];
}

/** What one tenant takes. */
export interface TenantUsage {
  readonly name: string;
  readonly namespace: string;
  /** The namespace of the tenant above it. */
  readonly parent?: string;
  /** The namespace of the tenant above it whose quota it shares. */
  readonly sharesQuotaOf?: string;
  /** What runs in its own namespace. */
  readonly own: Amounts;
  /** The same together with all tenants below it. */
  readonly use: Amounts;
  /** `use`, with each node group at its maximum. */
  readonly maximum: Amounts;
  /** Whether `use` leaves nothing out. */
  readonly isComplete: boolean;
  readonly quotas: readonly QuotaUse[];
  /** What does not fit or cannot start, in sentences. */
  readonly problems: readonly string[];
  /** What else to know about its quota, in sentences. */
  readonly notes: readonly string[];
  readonly items: readonly ItemUsage[];
}

/** What one application, module or plain object takes. */
export interface ItemUsage {
  readonly kind: string;
  readonly name: string;
  readonly use: Amounts;
  readonly maximum: Amounts;
  /** The most that one of its Jobs or imports takes on top while it runs. */
  readonly temporary: Amounts;
  /** What is not counted, in sentences. */
  readonly unseen: readonly string[];
}

/** The tenant tree of a cluster, with use against quota. */
export function tenantUsage(cluster: Cluster): TenantUsage[] {
  const [inventory, pools] = [itemsOf(cluster), poolsOf(cluster)];
  const children = groupBy([...inventory.namespaces].sort(), parentNamespace);
  const poolRoots = new Map([...pools].flatMap(([root, { members }]) => members.slice(1).map((each) => [each, root])));
  const subtree = (namespace: string): TenantUsage[] => {
    const below = (children.get(namespace) ?? []).map(subtree);
    const items = sortedBy(inventory.in(namespace), ({ kind, name }) => `${kind} ${name}`);
    const own = sumOf(items.map(({ footprint }) => footprint.use));
    const use = sumOf([own, ...below.map(([child]) => child.use)]);
    const [pool, shared] = [namespace, poolRoots.get(namespace) ?? ''].map((each) => pools.get(each));
    const refused = items.flatMap((item) => {
      const refusal = shared && refusalOf(item, shared, cluster);
      return refusal ? `${item.kind} ${item.name} ${refusal}.` : [];
    });
    const tenant = compact({
      name: tenantName(namespace),
      namespace,
      parent: parentNamespace(namespace),
      sharesQuotaOf: poolRoots.get(namespace),
      own,
      use,
      maximum: sumOf([...items.map(({ footprint }) => footprint.maximum), ...below.map(([child]) => child.maximum)]),
      isComplete:
        items.every(({ footprint }) => footprint.unseen.length === 0) && below.every(([child]) => child.isComplete),
      quotas: pool?.quotas ?? [],
      problems: [...(pool ? problemsOf(pool) : []), ...refused],
      notes: pool ? notesOn(pool, use) : isDeclared(namespace, cluster) ? [] : [UNDECLARED],
      items: items.map(itemUsage),
    });
    return [tenant, ...below.flat()];
  };
  return inventory.namespaces.length > 0 ? subtree(ROOT_NAMESPACE) : [];
}

const UNDECLARED = 'The input does not declare this tenant, so its quota and its modules are not known.';

function isDeclared(namespace: string, { tenants }: Cluster): boolean {
  return namespace === ROOT_NAMESPACE || tenants.all.has(namespace);
}

function itemUsage({ kind, name, footprint: { use, maximum, temporary, unseen } }: Item): ItemUsage {
  return { kind, name, use, maximum, temporary, unseen };
}

function problemsOf(pool: Pool): string[] {
  return [
    ...quotasThatAre('over', pool).map((quota) => `It ${describeExcess(pool, quota)}.`),
    ...quotasThatAre('tight', pool).map((quota) => `It ${describeTightness(pool, quota)}.`),
  ];
}

function notesOn({ quotas }: Pool, use: Amounts): string[] {
  const byKey = [...groupBy(quotas, ({ key }) => key).values()];
  const reserved = byKey.flatMap(([first]) => (first.reserved > 0 ? amountPhrase(first.resource, first.reserved) : []));
  const fitting = byKey.filter((ofKey) => ofKey.every(({ verdict }) => verdict !== 'over'));
  const outgrown = fitting.flatMap(
    (ofKey) => ofKey.find((each) => each.maximum > Math.max(0, each.limit - each.reserved)) ?? [],
  );
  const escaped = fitting.flatMap(([{ resource, limit }]) =>
    use[resource] > limit ? amountPhrase(resource, use[resource]) : [],
  );
  const note = (parts: readonly string[], sentence: (list: string) => string) =>
    parts.length > 0 ? [sentence(listed(parts))] : [];
  return [
    ...note(reserved, (list) => `The quotas of its child tenants reserve ${list}.`),
    ...note(
      outgrown.map(({ resource }) => labelOf(resource)),
      (list) => `Its quota for ${list} runs out before its machines reach their maximum.`,
    ),
    ...note(
      escaped,
      (list) =>
        `It takes ${list} with the tenants below it, but Cozystack does not count all of them against its quota.`,
    ),
  ];
}
