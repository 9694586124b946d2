import { Chart, Testing } from 'cdk8s';
import { Application, ApplicationForm, apps, Tenant } from '../../src';

/** The user that every sample with users has. RabbitMQ's chart respells it. */
export const USER = 'app_2nd';

/** A tenant that is declared elsewhere, in a chart of its own. */
export function teamTenant(form = ApplicationForm.HELM_RELEASE, chart: Chart = Testing.chart()): Tenant {
  return Tenant.fromNamespace(chart, 'Shop', 'tenant-shop', { form, host: 'shop.example.com' });
}

const name = 'demo';
const users = { [USER]: {} };
const roles = { admin: [USER] };
const sized = { cpu: 2, memory: '8Gi' };

/** An application of every kind but `Tenant`, written as a user would. */
export const SAMPLES: Record<string, (tenant: Tenant) => Application> = {
  BootBox: (tenant) =>
    new apps.BootBox(tenant, 'App', {
      name: 'bootbox',
      tenant: 'tenant-root',
      form: tenant.form,
      whitelistHTTP: false,
    }),
  Bucket: (tenant) => new apps.Bucket(tenant, 'App', { name, locking: true, users: { backup: { readonly: true } } }),
  ClickHouse: (tenant) => new apps.ClickHouse(tenant, 'App', { name, shards: 2, users }),
  Etcd: (tenant) => new apps.Etcd(tenant, 'App', { name: 'etcd', size: '8Gi' }),
  ExternalDNS: (tenant) => new apps.ExternalDNS(tenant, 'App', { name, provider: 'inmemory' }),
  FoundationDB: (tenant) =>
    new apps.FoundationDB(tenant, 'App', { name, cluster: { processCounts: { clusterController: 2 } } }),
  HTTPCache: (tenant) => new apps.HTTPCache(tenant, 'App', { name, endpoints: ['192.0.2.1:80'] }),
  Harbor: (tenant) => new apps.Harbor(tenant, 'App', { name, trivy: { enabled: false } }),
  Info: (tenant) => new apps.Info(tenant, 'App', { name: 'info' }),
  Ingress: (tenant) => new apps.Ingress(tenant, 'App', { name: 'ingress', replicas: 3 }),
  Kafka: (tenant) =>
    new apps.Kafka(tenant, 'App', { name, topics: [{ name: 'orders', partitions: 3, replicas: 3, config: {} }] }),
  Kubernetes: (tenant) =>
    new apps.Kubernetes(tenant, 'App', {
      name,
      nodeGroups: {
        md0: { minReplicas: 1, maxReplicas: 3, instanceType: 'u1.large', diskSize: '40Gi', resources: sized },
      },
    }),
  KubernetesNodes: (tenant) =>
    new apps.KubernetesNodes(tenant, 'App', { name: 'demo-gpu', cluster: 'demo', resources: sized }),
  MariaDB: (tenant) =>
    new apps.MariaDB(tenant, 'App', { name, users: { [USER]: { password: '', maxUserConnections: 50 } } }),
  MongoDB: (tenant) =>
    new apps.MongoDB(tenant, 'App', { name, users: { app: {} }, databases: { shop: { roles: { admin: ['app'] } } } }),
  Monitoring: (tenant) => new apps.Monitoring(tenant, 'App', { name: 'monitoring', grafana: { db: { size: '5Gi' } } }),
  NATS: (tenant) => new apps.Nats(tenant, 'App', { name, users, jetstream: { size: '5Gi' } }),
  OpenBAO: (tenant) => new apps.OpenBAO(tenant, 'App', { name, ui: false }),
  OpenSearch: (tenant) => new apps.OpenSearch(tenant, 'App', { name, users: { app: { roles: ['readall'] } } }),
  Postgres: (tenant) =>
    new apps.Postgres(tenant, 'App', { name, size: '50Gi', version: 'v17', users, databases: { shop: { roles } } }),
  Qdrant: (tenant) => new apps.Qdrant(tenant, 'App', { name, size: 1073741824 }),
  RabbitMQ: (tenant) => new apps.RabbitMQ(tenant, 'App', { name, users, vhosts: { shop: { roles } } }),
  Redis: (tenant) => new apps.Redis(tenant, 'App', { name, resourcesPreset: 'm1.small' }),
  SeaweedFS: (tenant) => new apps.SeaweedFS(tenant, 'App', { name: 'seaweedfs', volume: { size: '1Ti' } }),
  TCPBalancer: (tenant) => new apps.TCPBalancer(tenant, 'App', { name, httpAndHttps: { endpoints: ['192.0.2.1'] } }),
  VMDisk: (tenant) => new apps.VMDisk(tenant, 'App', { name, source: { upload: {} }, storage: '20Gi' }),
  VMInstance: (tenant) =>
    new apps.VMInstance(tenant, 'App', {
      name,
      instanceType: '',
      instanceProfile: '',
      resources: { ...sized, sockets: 1 },
    }),
  VPN: (tenant) => new apps.Vpn(tenant, 'App', { name, users }),
  VirtualPrivateCloud: (tenant) =>
    new apps.VirtualPrivateCloud(tenant, 'App', { name, subnets: [{ name: 'front', cidr: '10.0.0.0/24' }] }),
};
