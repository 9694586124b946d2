import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { withValueAt } from '../src/core/json';
import { Manifest } from '../src/core/manifest';
import {
  adviceOn,
  ChangeOptions,
  harmsOfChange,
  harmsOfUpgrade,
  holdsData,
  isTriggered,
  refusals,
} from '../src/object-kinds';
import { loadProject, PROJECT_FILES } from '../src/object-kinds/table';

function object(type: string, spec: unknown = {}, name = 'main'): Manifest {
  const [apiVersion, kind] = type.split(' ');
  return { apiVersion, kind, metadata: { name, namespace: 'shop' }, spec };
}

function edited(original: Manifest, field: string, value: unknown): Manifest {
  const steps = field.split('.').map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  return JSON.parse(JSON.stringify(withValueAt(original, ['spec', ...steps], value)));
}

function verdicts(before: Manifest, field: string, value: unknown, options?: ChangeOptions): string[] {
  return harmsOfChange(before, edited(before, field, value), options).map(
    ({ kind, detail }) => `${kind}:${detail.join('.')}`,
  );
}

const claim = { storageClassName: 'fast', resources: { requests: { storage: '10Gi' } } };
const volume = object('v1 PersistentVolumeClaim', claim);
const servers = object('apps/v1 StatefulSet', {
  replicas: 3,
  volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claim }],
});
const CLAIM_SIZE = 'volumeClaimTemplates.0.spec.resources.requests.storage';
const postgres = object('postgresql.cnpg.io/v1 Cluster', {
  instances: 2,
  imageName: 'registry:5000/pg:14.9@sha256:01',
  storage: { size: '10Gi' },
});
const kafka = object('kafka.strimzi.io/v1beta2 Kafka', {
  kafka: {
    replicas: 3,
    storage: {
      type: 'jbod',
      volumes: [
        { id: 0, size: '10Gi' },
        { id: 1, size: '5Gi' },
      ],
    },
  },
});
const topic = object('kafka.strimzi.io/v1beta2 KafkaTopic', { partitions: 3, replicas: 3 });
const rabbit = object('rabbitmq.com/v1beta1 RabbitmqCluster', { replicas: 5, image: 'rabbitmq:4.1.2-management' });
const controlPlane = object('controlplane.cluster.x-k8s.io/v1alpha1 KamajiControlPlane', { version: 'v1.32.4' });
const workers = object('cluster.x-k8s.io/v1beta1 MachineDeployment', {
  template: { spec: { infrastructureRef: { name: 'a' } } },
});
const metrics = object('operator.victoriametrics.com/v1beta1 VMCluster', { vmstorage: { replicaCount: 2 } });
const mongo = object('psmdb.percona.com/v1 PerconaServerMongoDB', {
  replsets: [
    { name: 'rs0', size: 3 },
    { name: 'rs1', size: 3 },
  ],
});
const search = object('opensearch.opster.io/v1 OpenSearchCluster', {
  general: { version: '1.3.20' },
  nodePools: [
    { component: 'hot', replicas: 3 },
    { component: 'cold', replicas: 1 },
  ],
});
const clickhouse = object('clickhouse.altinity.com/v1 ClickHouseInstallation', {
  configuration: { clusters: [{ name: 'main', layout: { shardsCount: 2 } }] },
});
const disk = object('cdi.kubevirt.io/v1beta1 DataVolume', { source: { blank: {} } });
const archive = object('barmancloud.cnpg.io/v1 ObjectStore');
const unknown = object('example.com/v1 Ledger', { replicas: 3, storage: { size: '10Gi' } });

test('each file of the table is listed with the groups that it describes', () => {
  const files = readdirSync(path.join(__dirname, '../src/object-kinds/projects')).map((file) => path.parse(file).name);
  expect(Object.fromEntries(files.map((file) => [file, Object.keys(loadProject(file).groups)]))).toEqual(PROJECT_FILES);
});

test.each<[Manifest, boolean]>([
  [volume, true],
  [servers, true],
  [object('apps/v1 StatefulSet'), false],
  [object('v1 Service'), false],
  [object('objectstorage.k8s.io/v1alpha1 BucketClaim'), true],
  [object('rabbitmq.com/v1beta1 Vhost'), true],
  [object('rabbitmq.com/v1beta1 User'), false],
  [object('rabbitmq.com/v1beta1 constructor'), true],
  [unknown, true],
])('whether a kind holds data: %j', (each, expected) => {
  expect(holdsData(each)).toBe(expected);
});

describe('a change', () => {
  test.each<[string, unknown, string[], Manifest]>([
    [CLAIM_SIZE, '20Gi', [`immutable:${CLAIM_SIZE}`], servers],
    [CLAIM_SIZE, '5Gi', [`shrink:${CLAIM_SIZE}`], servers],
    [CLAIM_SIZE, '10240Mi', [], servers],
    ['replicas', undefined, ['shrink:replicas'], servers],
    ['replicas', 5, [], servers],
    ['resources.requests.storage', '20Gi', [], volume],
    ['instances', 1, [], postgres],
    ['imageName', 'pg:14.2', [], postgres],
    ['imageName', 'pg:13.9', ['downgrade:imageName'], postgres],
    ['imageName', 'pg:15.1', ['refused:imageName'], postgres],
    ['imageName', 'pg:16.1', [], postgres],
    ['storage.storageClass', 'fast', ['immutable:storage.storageClass'], postgres],
    ['walStorage', { size: '1Gi', storageClass: 'fast' }, [], postgres],
    ['kafka.replicas', 1, ['shrink:kafka.replicas'], kafka],
    [
      'kafka.storage.volumes',
      [
        { id: 1, size: '5Gi' },
        { id: 0, size: '10Gi' },
      ],
      [],
      kafka,
    ],
    ['kafka.storage.volumes.1.class', 'fast', ['immutable:kafka.storage.volumes.1.class'], kafka],
    ['config', { 'retention.ms': 1000 }, ['drop:config'], topic],
    ['config', { 'retention.ms': -1 }, [], topic],
    [
      'backup.tasks.0.keep',
      7,
      ['drop:backup.tasks.daily.keep'],
      edited(mongo, 'backup.tasks', [{ name: 'daily', keep: 0 }]),
    ],
    ['partitions', 6, [], topic],
    ['partitions', 2, ['shrink:partitions'], topic],
    ['replicas', 1, ['immutable:replicas'], topic],
    ['topicName', 'main', [], topic],
    ['topicName', 'other', ['immutable:topicName'], topic],
    ['replicas', 3, ['shrink:replicas'], rabbit],
    ['image', 'rabbitmq:4.0.9-management', ['downgrade:image'], rabbit],
    ['image', 'rabbitmq:4-management', [], rabbit],
    ['version', 'v1.33.0', [], controlPlane],
    ['version', 'v1.32.1', [], controlPlane],
    ['version', 'v1.34.0', ['refused:version'], controlPlane],
    ['version', 'v1.31.9', ['downgrade:version'], controlPlane],
    ['template.spec.infrastructureRef.name', 'b', ['replace:template.spec.infrastructureRef.name'], workers],
    ['template.spec.nodeDrainTimeout', '5m', [], workers],
    ['retentionPeriod', '14d', ['drop:retentionPeriod'], metrics],
    ['retentionPeriod', '1y', [], metrics],
    ['retentionPolicy', '30d', ['drop:retentionPolicy'], archive],
    ['replsets', [{ name: 'rs1', size: 1 }], ['drop:replsets.rs0'], mongo],
    ['nodePools', [{ component: 'cold', replicas: 1 }], ['drop:nodePools.0'], search],
    ['general.version', '3.0.0', ['refused:general.version'], search],
    [
      'configuration.clusters.0.layout',
      undefined,
      ['shrink:configuration.clusters.main.layout.shardsCount'],
      clickhouse,
    ],
    ['source', { upload: {} }, ['immutable:source.blank', 'immutable:source.upload'], disk],
    ['storage.size', '5Gi', ['shrink:storage.size'], unknown],
    ['replicas', 1, [], unknown],
  ])('of %s to %j gives %j', (field, value, expected, before) => {
    expect(verdicts(before, field, value)).toEqual(expected);
  });

  test('names its trigger, which can judge other values later', () => {
    const [{ when }] = harmsOfChange(controlPlane, edited(controlPlane, 'version', 'v1.34.0'));
    expect([isTriggered(when, 'v1.30', 'v1.31'), isTriggered(when, 'v1.30', 'v1.33')]).toEqual([false, true]);
    expect(adviceOn(when, 'v1.30', 'v1.33')).toBe('Upgrade to v1.31 first.');
  });

  test('is excused by a hook only for the harm and the objects that it repairs', () => {
    const repair = {
      kind: 'StatefulSet',
      field: 'spec.volumeClaimTemplates.*.spec.resources',
      harm: 'immutable',
      reason: 'A hook grows the claims.',
    } as const;
    expect(verdicts(servers, CLAIM_SIZE, '20Gi', { repairs: [repair] })).toEqual([]);
    expect(verdicts(servers, CLAIM_SIZE, '5Gi', { repairs: [repair] })).toHaveLength(1);
    expect(verdicts(servers, CLAIM_SIZE, '20Gi', { repairs: [{ ...repair, name: /^other$/ }] })).toHaveLength(1);
  });

  test('that is forced replaces the object, which harms only one with data', () => {
    expect(verdicts(volume, 'storageClassName', 'slow', { isForced: true })).toEqual(['replace:storageClassName']);
    const job = object('batch/v1 Job', { template: { spec: { containers: [{ name: 'a', image: 'a:1' }] } } });
    expect(verdicts(job, 'template.spec.containers.0.image', 'a:2')).toEqual(['immutable:template']);
    expect(verdicts(job, 'template.spec.containers.0.image', 'a:2', { isForced: true })).toEqual([]);
  });
});

test('an upgrade deletes the holders that vanish, but no hook and nothing that Helm keeps', () => {
  const annotated = (name: string, annotations: Record<string, string>) => ({
    ...volume,
    metadata: { name, annotations },
  });
  const before = [
    volume,
    unknown,
    object('v1 Service'),
    servers,
    annotated('hook', { 'helm.sh/hook': 'pre-upgrade' }),
    annotated('kept', { 'helm.sh/resource-policy': 'keep' }),
  ];
  expect(
    harmsOfUpgrade(before, [edited(servers, 'replicas', 1)]).map((harm) => `${harm.kind} ${harm.object.kind}`),
  ).toEqual(['delete PersistentVolumeClaim', 'delete Ledger', 'shrink StatefulSet']);
});

describe('a single object', () => {
  const backup = object('postgresql.cnpg.io/v1 ScheduledBackup', { schedule: '0 30 4 * * *' });
  const machine = object('kubevirt.io/v1 VirtualMachine', { instancetype: { name: 'u1.medium' } });
  const limited = edited(postgres, 'resources', { requests: { memory: '1Gi' }, limits: { memory: '1Gi' } });

  test.each<[string, unknown, unknown, Manifest]>([
    ['maxSyncReplicas', 1, 2, postgres],
    ['minSyncReplicas', 0, 1, postgres],
    ['postgresql.parameters.shared_buffers', '1GB', '1025MB', limited],
    ['postgresql.parameters.shared_preload_libraries', undefined, 'pg_cron', postgres],
    ['resources.requests.memory', '1024Mi', '2Gi', limited],
    ['schedule', '@daily', '0 0 25 * * *', backup],
    ['replicas', 1, 2, object('k8s.mariadb.com/v1alpha1 MariaDB')],
    ['template.spec.domain.cpu.cores', 0, 2, machine],
    ['storage.resources.requests.storage', '1Mi', 10, disk],
    ['renewBefore', '2159h', '2160h', object('cert-manager.io/v1 Certificate')],
    [
      'storagePools.0.source.hostDevices.0',
      '/dev/sdb',
      'sdb',
      object('piraeus.io/v1 LinstorSatellite', { storagePools: [{ name: 'data', zfsPool: {} }] }),
    ],
    ['maxUnhealthy', 1, '1', object('cluster.x-k8s.io/v1beta1 MachineHealthCheck')],
    ['cidrBlock', '10.0.0.0/24', '10.0.0.0', object('kubeovn.io/v1 Subnet')],
    ['gateway', '10.0.0.1', '10.0.1.1', object('kubeovn.io/v1 Subnet', { cidrBlock: '10.0.0.0/24' })],
  ])('may have %s of %j, and not of %j', (field, good, bad, base) => {
    expect(refusals(edited(base, field, good))).toEqual([]);
    expect(refusals(edited(base, field, bad)).map((each) => [each.path.join('.'), each.isDoubt])).toEqual([
      [`spec.${field}`, undefined],
    ]);
  });

  test('is doubted where CloudNativePG reads five fields as beginning with seconds', () => {
    expect(refusals(edited(backup, 'schedule', '30 4 * * *'))).toMatchObject([
      { isDoubt: true, next: 'Write "0 30 4 * * *".' },
    ]);
  });
});
