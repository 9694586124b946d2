import { Item } from './items';
import { poolsOf, quotasThatAre, QuotaUse } from './pools';
import { refusalOf } from './refused-pods';
import { describeExcess, describeTightness } from './wording';
import { Finding } from '../../core/diagnostic';
import { own } from '../../core/json';
import { describeApplication } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { describeKind } from '../../cozystack/describe-kind';
import { tenantName } from '../../cozystack/tenants';

/** What does not fit a quota, and what a quota keeps from starting. */
export function* quotaFindings(cluster: Cluster): Iterable<Finding> {
  for (const [namespace, pool] of poolsOf(cluster)) {
    const { tenant } = pool;
    const place = ({ key }: QuotaUse) => ({
      object: tenant.manifest,
      path: [...tenant.valuesPath, 'resourceQuotas', key],
    });
    for (const quota of quotasThatAre('over', pool)) {
      const message = `tenant ${tenant.name} ${describeExcess(pool, quota)}`;
      const next = 'Raise the quota, or make the applications smaller. cozy8s usage shows what each one takes.';
      yield { code: 'over-quota', ...place(quota), message, next };
    }
    for (const quota of quotasThatAre('tight', pool)) {
      const message = `tenant ${tenant.name} ${describeTightness(pool, quota)}`;
      yield { code: 'no-room-to-start', ...place(quota), message, next: 'Raise the quota by that much.' };
    }
    for (const item of pool.items) {
      if (item.namespace === namespace) yield* starvedContainers(item);
      const refusal = refusalOf(item, pool, cluster);
      if (!refusal) continue;
      const message = `${describeApplication(item)} ${refusal}`;
      const next = `Give tenant ${tenantName(item.namespace)} resourceQuotas of its own, with the same keys. They bring a LimitRange.`;
      yield { code: 'quota-without-defaults', object: item.manifest, path: [], message, next };
    }
  }
}

function* starvedContainers(item: Item): Iterable<Finding> {
  for (const { name, lacks } of item.footprint.bareContainers) {
    const outcome = own(describeKind(item.kind).hungryContainers, name);
    if (!outcome || !lacks.includes('limits.memory')) continue;
    yield {
      code: 'default-limit-too-low',
      object: item.manifest,
      path: [],
      message: `${describeApplication(item)}: the LimitRange that comes with its tenant's quota limits the container ${name} to 128Mi of memory, but it ${outcome}`,
      next: 'Its chart has no value for that limit. Move it to a tenant that is under no quota.',
    };
  }
}
