interface Refused {
  readonly problem: string;
  readonly kind: string;
  readonly name?: string;
  readonly values: Record<string, unknown>;
  readonly code: string;
}

const code = 'refused-by-chart';
const on = { enabled: true };
const group = { minReplicas: 1, maxReplicas: 2, instanceType: 'u1.large', diskSize: '20Gi' };

/** Values that fit their schema, and on which the chart's templates fail. */
export const REFUSED_BY_CHART: Refused[] = [
  { problem: 'ExternalDNS has no provider', kind: 'ExternalDNS', values: {}, code },
  { problem: 'a Postgres user is postgres', kind: 'Postgres', values: { users: { postgres: {} } }, code },
  { problem: 'a MongoDB user has no role', kind: 'MongoDB', values: { users: { app: {} } }, code },
  { problem: 'logs have no store', kind: 'Monitoring', name: 'monitoring', values: { logsStorages: [] }, code },
  {
    problem: 'a disk has two sources',
    kind: 'VMDisk',
    values: { source: { upload: {}, disk: { name: 'other' } } },
    code,
  },
  { problem: 'a machine has no size', kind: 'VMInstance', values: { instanceType: '', instanceProfile: '' }, code },
  { problem: 'a pool names no cluster', kind: 'KubernetesNodes', values: {}, code },
  { problem: 'a pool is not named after its cluster', kind: 'KubernetesNodes', values: { cluster: 'main' }, code },
  {
    problem: 'nodes have a CPU and no memory',
    kind: 'Kubernetes',
    values: { nodeGroups: { md0: { ...group, resources: { cpu: 4 } } } },
    code,
  },
  { problem: 'hami is on alone', kind: 'Kubernetes', values: { addons: { hami: on } }, code: 'missing-addon' },
  {
    problem: 'ouroboros is on alone',
    kind: 'Kubernetes',
    values: { addons: { ouroboros: on } },
    code: 'missing-addon',
  },
  {
    problem: 'ouroboros watches Gateways that the cluster lacks',
    kind: 'Kubernetes',
    values: {
      addons: {
        ingressNginx: on,
        ouroboros: { ...on, valuesOverride: { ouroboros: { controller: { gatewayApi: on } } } },
      },
    },
    code: 'missing-addon',
  },
];
