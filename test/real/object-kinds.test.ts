/** Compares the table's entries for Kubernetes' own kinds with a real API server. */
import { ApiServer, startApiServer } from './support/api-server';
import { kindsWithoutSample, Sample, verdictsOn } from './support/table-verdicts';

const container = { name: 'app', image: 'app:1', resources: { limits: { cpu: '1' } } };
const pod = { containers: [container] };
const workload = {
  selector: { matchLabels: { app: 'a' } },
  template: { metadata: { labels: { app: 'a', tier: 'web' } }, spec: pod },
};
const job = { template: { spec: { ...pod, restartPolicy: 'Never' } } };
const claim = {
  accessModes: ['ReadWriteOnce'],
  storageClassName: 'sample-0',
  resources: { requests: { storage: '10Gi' } },
};
const roleRef = { apiGroup: 'rbac.authorization.k8s.io', kind: 'ClusterRole', name: 'view' };
const zone = (name: string) => ({
  required: { nodeSelectorTerms: [{ matchExpressions: [{ key: 'zone', operator: 'In', values: [name] }] }] },
});

const SAMPLES: Sample[] = [
  // First, because the claims below name it.
  {
    type: 'storage.k8s.io/v1 StorageClass',
    body: { provisioner: 'example.com/disk', parameters: { copies: '3' }, allowVolumeExpansion: true },
    rejected: [
      ['parameters.copies', '1'],
      ['parameters', undefined],
      ['provisioner', 'example.com/other'],
      ['reclaimPolicy', 'Retain'],
      ['volumeBindingMode', 'WaitForFirstConsumer'],
    ],
    accepted: [
      ['reclaimPolicy', 'Delete'],
      ['volumeBindingMode', 'Immediate'],
      ['allowVolumeExpansion', false],
      ['mountOptions', ['noatime']],
    ],
  },
  {
    type: 'v1 PersistentVolumeClaim',
    body: { spec: { ...claim, volumeName: 'first' } },
    status: { phase: 'Bound', capacity: { storage: '10Gi' } },
    rejected: [
      ['spec.resources.requests.storage', '5Gi'],
      ['spec.storageClassName', 'other'],
      ['spec.accessModes', ['ReadWriteMany']],
      ['spec.volumeMode', 'Block'],
      ['spec.volumeName', 'second'],
      ['spec.selector', { matchLabels: { a: 'b' } }],
      ['spec.dataSource', { kind: 'PersistentVolumeClaim', name: 'other' }],
    ],
    accepted: [
      ['spec.resources.requests.storage', '20Gi'],
      ['spec.resources.requests.storage', '10240Mi'],
      ['spec.volumeMode', 'Filesystem'],
    ],
  },
  {
    type: 'v1 PersistentVolume',
    body: {
      spec: {
        accessModes: ['ReadWriteOnce'],
        capacity: { storage: '1Gi' },
        local: { path: '/a' },
        nodeAffinity: zone('a'),
      },
    },
    rejected: [
      ['spec.local.path', '/b'],
      ['spec.volumeMode', 'Block'],
      ['spec.nodeAffinity', zone('b')],
    ],
    accepted: [
      ['spec.capacity.storage', '2Gi'],
      ['spec.persistentVolumeReclaimPolicy', 'Delete'],
    ],
  },
  {
    type: 'apps/v1 StatefulSet',
    body: {
      spec: { ...workload, serviceName: 'a', volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }] },
    },
    rejected: [
      ['spec.volumeClaimTemplates.0.spec.resources.requests.storage', '20Gi'],
      ['spec.volumeClaimTemplates.0.spec.resources.requests.storage', '5Gi'],
      ['spec.volumeClaimTemplates.0.spec.storageClassName', 'other'],
      ['spec.volumeClaimTemplates.0.metadata.labels', { a: 'b' }],
      ['spec.volumeClaimTemplates', undefined],
      ['spec.serviceName', 'b'],
      ['spec.podManagementPolicy', 'Parallel'],
      ['spec.selector.matchLabels.tier', 'web'],
    ],
    refused: [['spec.selector.matchLabels.app', 'b']],
    accepted: [
      ['spec.replicas', 0],
      ['spec.podManagementPolicy', 'OrderedReady'],
      ['spec.volumeClaimTemplates.0.spec.volumeMode', 'Filesystem'],
      ['spec.volumeClaimTemplates.0.spec.resources.requests.storage', '10240Mi'],
      ['spec.template.spec.containers.0.image', 'app:2'],
    ],
  },
  ...['Deployment', 'DaemonSet', 'ReplicaSet'].map((kind): Sample => ({
    type: `apps/v1 ${kind}`,
    body: { spec: workload },
    rejected: [['spec.selector.matchLabels.tier', 'web']],
    refused: [
      ['spec.selector.matchLabels.app', 'b'],
      ['spec.template.spec.containers.0.resources.requests', { cpu: '1001m' }],
      ['spec.template.spec.containers.1', container],
    ],
    accepted: [['spec.template.spec.containers.0.resources.requests', { cpu: '1000m' }]],
  })),
  {
    type: 'v1 Pod',
    body: { spec: pod },
    rejected: [
      ['spec.containers.0.args', ['-v']],
      ['spec.containers.1', { name: 'b', image: 'b' }],
      ['spec.restartPolicy', 'Never'],
      ['spec.volumes', [{ name: 'a', emptyDir: {} }]],
    ],
    refused: [['spec.containers.0.resources.requests', { cpu: 2 }]],
    accepted: [
      ['spec.containers.0.image', 'app:2'],
      ['spec.restartPolicy', 'Always'],
    ],
  },
  {
    type: 'batch/v1 Job',
    body: { spec: job },
    rejected: [
      ['spec.template.spec.containers.0.image', 'app:2'],
      ['spec.completions', 2],
      ['spec.managedBy', 'example.com/queue'],
    ],
    accepted: [
      ['spec.completionMode', 'NonIndexed'],
      ['spec.backoffLimit', 1],
      ['spec.suspend', true],
    ],
  },
  {
    type: 'batch/v1 CronJob',
    body: { spec: { schedule: '0 3 * * *', jobTemplate: { spec: job } } },
    refused: [
      ['spec.schedule', '0 0 3 * * *'],
      ['spec.schedule', '0 24 * * *'],
      ['metadata.name', 'a'.repeat(53)],
    ],
    accepted: [
      ['spec.schedule', '@daily'],
      ['spec.jobTemplate.spec.template.spec.containers.0.image', 'app:2'],
      ['metadata.name', 'a'.repeat(52)],
    ],
  },
  {
    type: 'v1 Service',
    body: {
      spec: {
        type: 'LoadBalancer',
        loadBalancerClass: 'example.com/a',
        clusterIP: '10.96.0.77',
        ports: [{ name: 'web', port: 80 }],
      },
    },
    rejected: [
      ['spec.clusterIP', '10.96.0.78'],
      ['spec.loadBalancerClass', 'example.com/b'],
      ['spec.loadBalancerClass', undefined],
    ],
    accepted: [
      ['spec.clusterIP', undefined],
      ['spec', { ports: [{ port: 80 }] }],
      ['spec', { type: 'ExternalName', externalName: 'example.com' }],
    ],
  },
  {
    type: 'v1 Service',
    body: { spec: { ports: [{ name: 'web', port: 80 }] } },
    rejected: [['spec.clusterIP', 'None']],
    refused: [
      ['metadata.name', '1st'],
      ['spec.ports.0.port', 65536],
      ['spec.ports.1', { name: 'web', port: 81 }],
      ['spec.ports.1', { name: 'other', port: 80 }],
    ],
    accepted: [
      ['spec.type', 'LoadBalancer'],
      ['spec.ports.1', { name: 'other', port: 80, protocol: 'UDP' }],
    ],
  },
  {
    type: 'v1 ConfigMap',
    body: { immutable: true, data: { a: 'b' } },
    rejected: [
      ['data.a', 'c'],
      ['immutable', false],
    ],
    refused: [
      ['data', { 'a b': 'c' }],
      ['metadata.name', 'Audit_Log'],
    ],
    accepted: [['metadata.labels', { a: 'b' }]],
  },
  { type: 'v1 Secret', body: { immutable: true, stringData: { a: 'b' } }, rejected: [['stringData.a', 'c']] },
  {
    type: 'v1 Secret',
    body: { stringData: { a: 'b' } },
    rejected: [['type', 'example.com/login']],
    refused: [['stringData', { 'ann@example': 'c' }]],
    accepted: [
      ['type', 'Opaque'],
      ['stringData.a', 'c'],
      ['immutable', true],
    ],
  },
  ...['RoleBinding', 'ClusterRoleBinding'].map((kind): Sample => ({
    type: `rbac.authorization.k8s.io/v1 ${kind}`,
    body: { roleRef },
    rejected: [['roleRef.name', 'edit']],
    accepted: [
      ['roleRef.apiGroup', undefined],
      ['subjects', [{ kind: 'Group', name: 'a' }]],
      ['metadata.name', 'system:A_b'],
    ],
  })),
  {
    type: 'networking.k8s.io/v1 Ingress',
    body: { spec: { rules: [{ host: 'shop.example.com' }] } },
    refused: [
      ['spec.rules.0.host', 'Shop.example.com'],
      ['spec.rules.0.host', '10.0.0.1'],
      ['spec.rules.0.host', 'a.*.example.com'],
    ],
    accepted: [
      ['spec.rules.0.host', '*.example.com'],
      ['spec.rules.0.host', ''],
    ],
  },
  {
    type: 'networking.k8s.io/v1 IngressClass',
    body: { spec: { controller: 'example.com/a' } },
    rejected: [['spec.controller', 'example.com/b']],
  },
  {
    type: 'storage.k8s.io/v1 CSIDriver',
    body: { spec: { podInfoOnMount: false } },
    rejected: [
      ['spec.attachRequired', false],
      ['spec.volumeLifecycleModes', ['Ephemeral']],
    ],
    accepted: [
      ['spec.attachRequired', true],
      ['spec.volumeLifecycleModes', ['Persistent']],
      ['spec.podInfoOnMount', true],
    ],
  },
  {
    type: 'storage.k8s.io/v1 VolumeAttributesClass',
    body: { driverName: 'a', parameters: { iops: '1' } },
    rejected: [
      ['driverName', 'b'],
      ['parameters.iops', '2'],
    ],
  },
  {
    type: 'scheduling.k8s.io/v1 PriorityClass',
    body: { value: 1 },
    rejected: [
      ['value', 2],
      ['preemptionPolicy', 'Never'],
    ],
    accepted: [['preemptionPolicy', 'PreemptLowerPriority']],
  },
  { type: 'node.k8s.io/v1 RuntimeClass', body: { handler: 'a' }, rejected: [['handler', 'b']] },
  // Last, because a quota that no controller has counted blocks new objects in its namespace.
  {
    type: 'v1 ResourceQuota',
    body: { spec: { hard: { pods: '10' } } },
    refused: [
      ['spec.hard.pods', '1500m'],
      ['spec.hard.disks', '1'],
    ],
    accepted: [
      ['spec.hard.pods', '20'],
      ['spec.hard.cpu', '1500m'],
    ],
  },
];

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
});
afterAll(() => server.stop());

test.each(SAMPLES.map((sample, index) => [sample.type, sample, index] as const))(
  'the API server and the table agree on %s',
  async (_, sample, index) => {
    const { expected, ...found } = await verdictsOn(server, sample, `sample-${index}`);
    expect(found).toEqual({ server: expected, table: expected });
  },
);

test('every kind with a rule has a sample', () => {
  expect(
    kindsWithoutSample(SAMPLES, (entry, file) => file === 'kubernetes' && Boolean(entry.changes ?? entry.refusals)),
  ).toEqual([]);
});
