import { isDevice, MAIN_RESOURCES } from './columns';
import { unique } from '../../core/collections';
import { compact, sameJson } from '../../core/json';
import { Concern } from '../../cozystack/concern';
import { Cluster } from '../../cozystack/cluster';
import { describeApplication } from '../../cozystack/applications';
import { isTenantNamespace } from '../../cozystack/tenants';
import { poolsOf, quotasThatAre, QuotaUse } from '../../model/usage/pools';
import { TenantUsage, tenantUsage } from '../../model/usage/report';
import { describeExcess, describeTightness } from '../../model/usage/wording';
import { viewCluster } from '../../model/view-cluster';
import { Transition } from '../transition';
import { ResourceChange, UsageChange } from '../types';
import { refusalOf } from '../../model/usage/refused-pods';

/** What a change does to the tenants' use, and where it takes them past a quota. */
export function usageChangesOf(transition: Transition): { changes: UsageChange[]; concerns: Concern[] } {
  const [before, after] = [transition.before, withOrphans(transition)];
  const [old, now] = [before, after].map(
    (cluster) => new Map(tenantUsage(cluster).map((each) => [each.namespace, each])),
  );
  const changes = unique([...old.keys(), ...now.keys()])
    .sort()
    .flatMap((namespace) => changeOf(namespace, old.get(namespace), now.get(namespace)));
  return { changes, concerns: [...quotaConcerns(before, after), ...refusalConcerns(before, after)] };
}

/** What is retained goes on running, and so frees nothing. */
function withOrphans({ after, outcomes }: Transition): Cluster {
  const orphans = [...outcomes.values()].flatMap((outcome) =>
    outcome.action === 'orphaned' && !outcome.after && outcome.before.writer === 'manifests'
      ? outcome.before.object
      : [],
  );
  const ofTenants = orphans.filter(({ metadata }) => isTenantNamespace(metadata.namespace));
  return ofTenants.length > 0 ? viewCluster([...after.declared, ...ofTenants], after.catalog) : after;
}

/** A tenant without a quota is listed only for what changes in its own namespace. */
function changeOf(namespace: string, before?: TenantUsage, after?: TenantUsage): UsageChange[] {
  const sides = [before, after];
  const ownPart = (tenant?: TenantUsage) => tenant?.items.map(({ use, maximum }) => [use, maximum]) ?? [];
  if (!sides.some((each) => each?.quotas.length) && sameJson(ownPart(before), ownPart(after))) return [];
  const limited = sides.flatMap(
    (each) => each?.quotas.filter((quota, at, all) => all.findIndex(({ key }) => key === quota.key) === at) ?? [],
  );
  const devices = sides.flatMap((each) => Object.keys(each?.maximum ?? {}).filter(isDevice));
  const resources = unique([...MAIN_RESOURCES, ...devices, ...limited.map(({ resource }) => resource)])
    .map((resource): ResourceChange => ({
      resource,
      before: figuresOf(resource, before),
      after: figuresOf(resource, after),
    }))
    .filter((each) => !sameJson(each.before, each.after));
  return resources.length > 0
    ? [{ namespace, resources, isComplete: sides.every((each) => each?.isComplete ?? true) }]
    : [];
}

function figuresOf(resource: string, tenant?: TenantUsage): ResourceChange['before'] {
  const quota = tenant?.quotas.find((each) => each.resource === resource)?.limit;
  return compact({ use: tenant?.use[resource] ?? 0, maximum: tenant?.maximum[resource] ?? 0, quota });
}

/** A quota that was too small before is reported again only where the change makes it worse. */
function quotaConcerns(before: Cluster, after: Cluster): Concern[] {
  return [...poolsOf(after)].flatMap(([namespace, pool]) => {
    const isWorse = (quota: QuotaUse) => {
      const earlier = poolsOf(before)
        .get(namespace)
        ?.quotas.find(({ resource }) => resource === quota.resource);
      const excess = ({ used, reserved, limit }: QuotaUse) => used + reserved - limit;
      if (!earlier || earlier.verdict === 'fits' || earlier.verdict === 'unknown') return true;
      return excess(quota) > excess(earlier) || (quota.verdict === 'tight' && quota.temporary > earlier.temporary);
    };
    return [
      ...quotasThatAre('over', pool)
        .filter(isWorse)
        .map(
          (quota) =>
            `It ${describeExcess(pool, quota)}. What runs stays, and nothing beyond the quota is created or replaced.`,
        ),
      ...quotasThatAre('tight', pool)
        .filter(isWorse)
        .map((quota) => `It ${describeTightness(pool, quota)}.`),
    ].map((message): Concern => ({ kind: 'quota', subject: describeApplication(pool.tenant), message }));
  });
}

/** The applications whose pods a shared quota begins to refuse. */
function refusalConcerns(before: Cluster, after: Cluster): Concern[] {
  const [old, now] = [before, after].map((cluster) =>
    [...poolsOf(cluster).values()].flatMap((pool) =>
      pool.items.filter((item) => refusalOf(item, pool, cluster)).map((item) => ({ item, pool })),
    ),
  );
  const known = new Set(old.map(({ item }) => describeApplication(item)));
  return now
    .filter(({ item }) => !known.has(describeApplication(item)))
    .map(({ item, pool }) => ({
      kind: 'quota',
      subject: describeApplication(item),
      message: `It ${refusalOf(item, pool, after)}.`,
    }));
}
