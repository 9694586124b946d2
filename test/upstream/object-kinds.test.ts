/** Compares the table's entries that come from CRDs with an API server that has the CRDs of a checkout. */
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { CRD } from '../../src/object-kinds/rows';
import { ApiServer, startApiServer } from '../real/support/api-server';
import { kindsWithoutSample, Sample, verdictsOn } from '../real/support/table-verdicts';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');

/** A sample, with the file under packages/system that holds its CRD. */
type CrdSample = Sample & { readonly file: string };

const POSTGRES = 'postgres-operator/charts/cloudnative-pg/templates/crds/crds.yaml';
const OVN = 'kubeovn/charts/kube-ovn/templates/kube-ovn-crd.yaml';
const cluster = { name: 'db' };
const etcd = { version: '3.6.4', storage: { size: '4Gi', storageClassName: 'fast' } };
const peerTls = (name: string) => ({ peer: { secretRef: { name } } });
const secret = { secretReference: { name: 'a', namespace: 'a', keyPath: 'a' } };

/** A sample whose given fields are each rejected when they change from `a` to `b`. */
function fixed(file: string, type: string, spec: object, fields: string): CrdSample {
  return { file, type, body: { spec }, rejected: fields.split(' ').map((field) => [`spec.${field}`, 'b']) };
}

function grafana(kind: string, spec: object = {}): CrdSample {
  const plural = `${kind.toLowerCase().replace(/y$/, 'ie')}s`;
  const file = `grafana-operator/charts/grafana-operator/crds/grafana.integreatly.org_${plural}.yaml`;
  return fixed(
    file,
    `grafana.integreatly.org/v1beta1 ${kind}`,
    { instanceSelector: { matchLabels: { app: 'a' } }, ...spec },
    'instanceSelector.matchLabels.app',
  );
}

const SAMPLES: CrdSample[] = [
  {
    file: 'etcd-operator-crds/templates/etcdclusters.yaml',
    type: 'etcd-operator.cozystack.io/v1alpha2 EtcdCluster',
    body: { spec: { ...etcd, tls: peerTls('a') } },
    rejected: [
      ['spec.storage.size', '2Gi'],
      ['spec.storage.size', undefined],
      ['spec.storage.storageClassName', 'slow'],
      ['spec.storage.storageClassName', undefined],
      ['spec.storage.medium', 'Memory'],
      ['spec.tls', undefined],
      ['spec.tls', peerTls('b')],
      ['spec.auth', { enabled: false }],
    ],
    refused: [['spec.auth', { enabled: true, rootCredentialsSecretRef: { name: 'a' } }]],
    accepted: [
      ['spec.storage.size', '8Gi'],
      ['spec.replicas', 5],
    ],
  },
  {
    file: 'etcd-operator-crds/templates/etcdclusters.yaml',
    type: 'etcd-operator.cozystack.io/v1alpha2 EtcdCluster',
    body: { spec: { version: '3.6.4', storage: { medium: 'Memory' } } },
    rejected: [['spec.storage.size', '512Mi']],
    refused: [['spec.replicas', 0]],
    accepted: [['spec.storage.size', '1Gi']],
  },
  {
    file: 'etcd-operator-crds/templates/etcdmembers.yaml',
    type: 'etcd-operator.cozystack.io/v1alpha2 EtcdMember',
    body: { spec: { ...etcd, clusterName: 'a', clusterToken: 'a', initialCluster: 'a' } },
    rejected: [
      ['spec.storage.size', '2Gi'],
      ['spec.storage.medium', 'Memory'],
    ],
  },
  {
    file: POSTGRES,
    type: 'postgresql.cnpg.io/v1 Cluster',
    body: { spec: { instances: 1, imageName: 'pg:17' } },
    refused: [
      ['spec.imageCatalogRef', { apiGroup: 'postgresql.cnpg.io', kind: 'ImageCatalog', name: 'a', major: 17 }],
      ['spec.instances', 0],
    ],
    accepted: [['spec.instances', 3]],
  },
  {
    ...fixed(
      POSTGRES,
      'postgresql.cnpg.io/v1 Database',
      {
        cluster,
        owner: 'a',
        name: 'a',
        template: 'a',
        encoding: 'a',
        locale: 'a',
        localeCollate: 'a',
        localeCType: 'a',
        collationVersion: 'a',
      },
      'name template encoding locale localeCollate localeCType collationVersion',
    ),
    accepted: [['spec.owner', 'b']],
  },
  {
    ...fixed(POSTGRES, 'postgresql.cnpg.io/v1 Backup', { cluster }, 'cluster.name'),
    accepted: [['spec.method', 'barmanObjectStore']],
  },
  fixed(
    POSTGRES,
    'postgresql.cnpg.io/v1 Publication',
    { cluster, name: 'a', dbname: 'a', target: { allTables: true } },
    'name dbname',
  ),
  fixed(
    POSTGRES,
    'postgresql.cnpg.io/v1 Subscription',
    { cluster, name: 'a', dbname: 'a', externalClusterName: 'a', publicationName: 'a' },
    'name dbname',
  ),
  {
    file: 'kamaji/charts/kamaji/crds/kamaji.clastix.io_tenantcontrolplanes.yaml',
    type: 'kamaji.clastix.io/v1alpha1 TenantControlPlane',
    body: {
      spec: {
        dataStore: 'a',
        dataStoreSchema: 'a',
        dataStoreUsername: 'a',
        controlPlane: { service: { serviceType: 'LoadBalancer' } },
        kubernetes: { version: 'v1.33.0', kubelet: {} },
        networkProfile: { loadBalancerClass: 'a' },
      },
    },
    rejected: [
      ['spec.dataStore', undefined],
      ['spec.dataStoreSchema', 'b'],
      ['spec.dataStoreUsername', undefined],
      ['spec.networkProfile.loadBalancerClass', 'b'],
      ['spec.networkProfile.clusterDomain', 'b'],
    ],
    accepted: [
      ['spec.dataStore', 'b'],
      ['spec.networkProfile.clusterDomain', 'cluster.local'],
    ],
  },
  {
    file: 'kamaji/charts/kamaji/crds/kamaji.clastix.io_datastores.yaml',
    type: 'kamaji.clastix.io/v1alpha1 DataStore',
    body: { spec: { driver: 'MySQL', endpoints: ['a:1'], basicAuth: { username: secret, password: secret } } },
    rejected: [['spec.driver', 'PostgreSQL']],
  },
  fixed(
    'capi-providers-cpprovider/files/control-plane-components.yaml',
    'controlplane.cluster.x-k8s.io/v1alpha1 KamajiControlPlane',
    { version: 'v1.33.0', dataStoreUsername: 'a', network: { loadBalancerConfig: { loadBalancerClass: 'a' } } },
    'dataStoreUsername network.loadBalancerConfig.loadBalancerClass',
  ),
  fixed(
    'capi-providers-infraprovider/files/infrastructure-components.yaml',
    'infrastructure.cluster.x-k8s.io/v1alpha1 KubevirtClusterTemplate',
    { template: { spec: { controlPlaneEndpoint: { host: 'a', port: 1 } } } },
    'template.spec.controlPlaneEndpoint.host',
  ),
  fixed(OVN, 'kubeovn.io/v1 IPPool', { subnet: 'a', ips: ['10.0.0.1'] }, 'subnet'),
  fixed(
    OVN,
    'kubeovn.io/v1 VpcEgressGateway',
    { prefix: 'a', externalSubnet: 'a', policies: [{ subnets: ['a'] }] },
    'prefix',
  ),
  {
    file: 'metallb/charts/metallb/charts/crds/templates/crds.yaml',
    type: 'metallb.io/v1beta2 BGPPeer',
    body: { spec: { myASN: 1, enableGracefulRestart: true } },
    rejected: [['spec.enableGracefulRestart', false]],
  },
  fixed(
    'vsnap-crd/templates/volumesnapshots.yaml',
    'snapshot.storage.k8s.io/v1 VolumeSnapshot',
    { source: { persistentVolumeClaimName: 'a' } },
    'source.persistentVolumeClaimName',
  ),
  fixed(
    'vsnap-crd/templates/volumesnapshotcontents.yaml',
    'snapshot.storage.k8s.io/v1 VolumeSnapshotContent',
    {
      deletionPolicy: 'Retain',
      driver: 'a',
      source: { volumeHandle: 'a' },
      sourceVolumeMode: 'a',
      volumeSnapshotRef: { name: 'a', namespace: 'a' },
    },
    'source.volumeHandle sourceVolumeMode',
  ),
  fixed(
    'snapshot-controller/charts/snapshot-controller/crds/groupsnapshot.storage.k8s.io_volumegroupsnapshots.yaml',
    'groupsnapshot.storage.k8s.io/v1alpha1 VolumeGroupSnapshot',
    { source: { volumeGroupSnapshotContentName: 'a' } },
    'source.volumeGroupSnapshotContentName',
  ),
  fixed(
    'backup-controller/definitions/backups.cozystack.io_backupjobs.yaml',
    'backups.cozystack.io/v1alpha1 BackupJob',
    { backupClassName: 'a', applicationRef: { kind: 'Postgres', name: 'a' } },
    'backupClassName',
  ),
  {
    file: 'gateway-api-crds/templates/crds-experimental.yaml',
    type: 'gateway.networking.k8s.io/v1 GatewayClass',
    body: { spec: { controllerName: 'example.com/a' } },
    rejected: [['spec.controllerName', 'example.com/b']],
  },
  grafana('GrafanaAlertRuleGroup', { folderUID: 'a', interval: '1m', rules: [] }),
  grafana('GrafanaContactPoint', { name: 'a', settings: {} }),
  grafana('GrafanaDashboard'),
  grafana('GrafanaDatasource', { datasource: {} }),
  grafana('GrafanaFolder'),
  grafana('GrafanaNotificationPolicy', { route: { receiver: 'a' } }),
];

/** A CRD as its chart has it, without Helm's directives and without the webhook that converts its versions. */
function crdOf({ file, type }: CrdSample): string {
  const documents = readFileSync(path.join(CHECKOUT, 'packages/system', file), 'utf8').split(/^---.*$/m);
  const crd = documents.find(
    (each) => each.includes(`\n    kind: ${type.split(' ')[1]}\n`) && each.includes('kind: CustomResourceDefinition'),
  );
  if (!crd) throw new Error(`${file} has no CRD of ${type}`);
  return crd
    .replace(/^ *\{\{.*\}\} *$/gm, '')
    .replace(/\{\{.*?\}\}/g, 'x')
    .replace(/^ {2}conversion:\n(?: {4}.*\n)+/m, '');
}

let server: ApiServer;
beforeAll(async () => {
  server = await startApiServer();
  await server.kubectl(['create', '--validate=false', '-f', '-'], [...new Set(SAMPLES.map(crdOf))].join('\n---\n'));
  await server.kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
});
afterAll(() => server.stop());

test.each(SAMPLES.map((sample, index) => [sample.type, sample, index] as const))(
  'the CRD and the table agree on %s',
  async (_, sample, index) => {
    const { expected, ...found } = await verdictsOn(server, sample, `sample-${index}`);
    expect(found).toEqual({ server: expected, table: expected });
  },
);

test('every kind whose CRD is said to reject something has a sample', () => {
  const missing = kindsWithoutSample(SAMPLES, ({ changes = [], refusals = [] }) =>
    [...changes.filter((rule) => rule.isRejected), ...refusals].some((rule) => rule.source === CRD),
  );
  expect(missing).toEqual([]);
});
