import { chartObject, Field } from './shared/chart-objects';
import { JsonMap, mapAt } from '../../core/json';
import { ChartObject, KindDescription } from '../kind-description';
import { quotaNames } from '../quotas';

/** A name with a domain may begin so too: Kubernetes accepts any of those. */
const PREFIXED = /^(?:limits|requests)(?:\.[^/]+)?$/;

const quotasIn = (values: JsonMap) => Object.keys(mapAt(values, ['resourceQuotas']));

/** One of the two prefixes is enough to judge a name. */
function resourceQuota(values: JsonMap): ChartObject {
  const fields = quotasIn(values)
    .filter((key) => !PREFIXED.test(key))
    .map((key): Field => [
      ['spec', 'hard', quotaNames(key)[0]],
      ['resourceQuotas', key],
    ]);
  return chartObject(values, 'v1', 'ResourceQuota', fields);
}

/** Mirrors packages/apps/tenant. The rules about the tree of tenants are in src/model/rules/tenants.ts. */
export const description: KindDescription = {
  kind: 'Tenant',
  summary: 'A tenant: a namespace for applications and further tenants. Its class is written by hand.',
  *refusals(values) {
    for (const key of quotasIn(values).filter((each) => PREFIXED.test(each))) {
      const problem = `has the quota ${key}, but its chart adds the prefixes limits. and requests. itself`;
      const code = key.includes('.') ? 'cannot-run' : 'refused-by-chart';
      yield [['resourceQuotas', key], problem, 'Name the resource alone, such as cpu or memory.', code];
    }
  },
  *doubts(values) {
    for (const key of quotasIn(values)) {
      if (!key.includes('/') || !/^(?:count\/|limits\.|requests\.)|\.storageclass\./.test(key)) continue;
      const problem = `has the quota ${key}, which limits nothing, because its chart adds the prefix requests. to it`;
      yield [['resourceQuotas', key], problem, 'Name the resource alone, such as nvidia.com/gpu.', 'no-effect'];
    }
  },
  retiredKeys: [
    { path: /^isolated$/, isHarmless: (isolated) => isolated === true, advice: 'Every tenant is isolated now.' },
  ],
  chartObjects: (values) => [resourceQuota(values)],
  riskWordings: [
    {
      paths: ['etcd', 'monitoring', 'seaweedfs'],
      derived: 'drop',
      kind: 'delete',
      outcome: 'The module is uninstalled, and a hook deletes its data volumes.',
    },
    {
      paths: ['ingress', 'gateway'],
      derived: 'drop',
      kind: 'uninstall',
      outcome: 'The module is uninstalled, and its address is given up.',
    },
  ],
  *openings(values) {
    for (const module of ['ingress', 'gateway'].filter((each) => values[each] === true))
      yield [
        'exposure',
        `${module} is on, so the tenant gets a load balancer that is open to clients outside the cluster.`,
      ];
  },
  concerns: [
    {
      path: /^host$/,
      kind: 'address',
      outcome:
        'Its applications and the tenants below it move to the new domain, unless they have a host of their own.',
    },
  ],
};
