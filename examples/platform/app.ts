import { Chart } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import {
  apps,
  GitRepository,
  GuestWorkloads,
  Package,
  Packages,
  PackageSource,
  Platform,
  PlatformMode,
  PlatformVariant,
  StagedApp,
  Tenant,
} from '../../src';

export interface ExampleOptions {
  readonly variant: PlatformVariant;
  readonly mode?: PlatformMode;
  readonly outdir?: string;
}

/** A small provider's cloud: two customers, their databases, clusters and workloads, and one package of its own. */
export function createApp({ variant, mode, outdir }: ExampleOptions): StagedApp {
  const app = new StagedApp({ outdir });
  const chart = new Chart(app, 'prod');
  const fleet = new GitRepository(chart, 'Fleet', {
    name: 'fleet',
    url: 'https://git.example.com/cloud/fleet.git',
    ref: { branch: 'main' },
  });
  app.deliverFrom({ source: fleet, path: 'clusters/prod' });

  const platform = new Platform(chart, 'Cozystack', {
    variant,
    mode,
    publishing: { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' },
    migrations: { enabled: true },
    rootTenant: { etcd: true, ingress: true, monitoring: true, seaweedfs: true },
  });
  if (variant === PlatformVariant.DEFAULT) {
    // This variant installs nothing by itself.
    const wanted = [
      Packages.COZYSTACK_BASICS,
      Packages.FLUX_SHARD_OPERATOR,
      Packages.ETCD_OPERATOR,
      Packages.BUCKET_APPLICATION,
      Packages.POSTGRES_APPLICATION,
      Packages.REDIS_APPLICATION,
    ];
    for (const name of wanted) platform.addPackage(name);
  }
  platform.addPackage(Packages.EXTERNAL_SECRETS_OPERATOR);
  platform.rootTenant.tuneIngress({ replicas: 3 });

  const billing = new PackageSource(chart, 'BillingSource', {
    name: 'example.billing',
    sourceRef: fleet,
    variants: [
      {
        name: 'default',
        dependsOn: [Packages.POSTGRES_OPERATOR],
        components: [
          { name: 'database', path: 'billing/database', install: { namespace: 'billing' } },
          { name: 'meter', path: 'billing/meter', install: { namespace: 'billing', dependsOn: ['database'] } },
        ],
      },
    ],
  });
  new Package(chart, 'Billing', { source: billing, components: { meter: { values: { currency: 'EUR' } } } });

  const hasMachines = platform.tryFindPackage(Packages.KUBEVIRT) !== undefined;
  addShop(platform.rootTenant, hasMachines);
  const lab = new Tenant(platform.rootTenant, 'Lab', { name: 'lab' });
  new apps.Bucket(lab, 'Datasets', { name: 'datasets' });
  if (hasMachines) addMachines(lab);
  return app;
}

function addShop(root: Tenant, hasMachines: boolean): void {
  const shop = new Tenant(root, 'Shop', {
    name: 'shop',
    host: 'shop.example.com',
    ingress: true,
    resourceQuotas: { cpu: 64, memory: '256Gi' },
  });
  const orders = new apps.Postgres(shop, 'Orders', {
    name: 'orders',
    replicas: 3,
    size: '50Gi',
    users: { app: {} },
    databases: { orders: { roles: { admin: ['app'] } } },
  });
  new apps.Redis(shop, 'Carts', { name: 'carts' });
  if (hasMachines) addStorefront(shop, orders);

  const staging = new Tenant(shop, 'Staging', { name: 'staging', resourceQuotas: { cpu: 8, memory: '16Gi' } });
  new apps.Postgres(staging, 'Orders', { name: 'orders', replicas: 1 });
}

/** A tenant's programs run in a Kubernetes cluster of its own, from which they reach its databases on the host. */
function addStorefront(shop: Tenant, orders: apps.Postgres): void {
  const cluster = new apps.Kubernetes(shop, 'Cluster', {
    name: 'main',
    nodeGroups: { md0: { minReplicas: 2, maxReplicas: 4, instanceType: 'u1.large', diskSize: '40Gi' } },
  });
  const workloads = new GuestWorkloads(shop, 'Workloads', { cluster, namespace: 'storefront' });
  const envVariables = { DB_HOST: kplus.EnvValue.fromValue(orders.host), DB_PASSWORD: orders.passwordOf('app') };
  const api = new kplus.Deployment(workloads, 'Api', {
    metadata: { name: 'api' },
    containers: [{ image: 'registry.example.com/shop/api:1.0.0', portNumber: 8080, envVariables }],
  });
  api.exposeViaService({ name: 'api' });
}

function addMachines(lab: Tenant): void {
  new apps.Kubernetes(lab, 'Cluster', {
    name: 'compute',
    nodeGroups: { md0: { minReplicas: 1, maxReplicas: 5, instanceType: 'u1.large', diskSize: '40Gi' } },
  });
  const disk = new apps.VMDisk(lab, 'Disk', {
    name: 'ubuntu',
    source: { http: { url: 'https://images.example.com/ubuntu.img' } },
    storage: '20Gi',
  });
  new apps.VMInstance(lab, 'Builder', { name: 'builder', disks: [disk] });
}
