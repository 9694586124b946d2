import { ApiObject } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { Construct } from 'constructs';
import { ApplicationForm, apps, GitRepository, GuestWorkloads, GuestWorkloadsProps, Tenant } from '../../src';
import { objectsIn } from '../support/cli';
import { stagedChart } from '../support/constructs';
import { readTree, tempFolder } from '../support/files';

export const GUEST = 'tenant-shop/kubernetes-main';

export interface ShopOptions {
  /** Whether the app is that of a team with only a tenant's role, and so has no Flux. */
  readonly isTeam?: boolean;
  readonly users?: string[];
  readonly workloads?: Partial<GuestWorkloadsProps>;
}

/** A tenant with a database and a guest cluster, which holds nothing yet. */
export function shop({ isTeam, users = ['app'], workloads }: ShopOptions = {}) {
  const repository = isTeam ? undefined : { source: GitRepository.fromName('fleet'), path: 'prod' };
  const { app, chart } = stagedChart({ outdir: tempFolder(), repository });
  const form = isTeam ? ApplicationForm.API_OBJECT : ApplicationForm.HELM_RELEASE;
  const tenant = Tenant.fromNamespace(chart, 'Shop', 'tenant-shop', { form });
  const db = new apps.Postgres(tenant, 'Db', {
    name: 'orders',
    users: Object.fromEntries(users.map((user) => [user, {}])),
  });
  const cluster = new apps.Kubernetes(tenant, 'Cluster', { name: 'main' });
  const guest = new GuestWorkloads(tenant, 'Workloads', { cluster, namespace: 'shop', ...workloads });
  /** Writes the output, and returns its folder. */
  const write = () => {
    app.synth();
    return app.outdir;
  };
  return { app, chart, tenant, db, cluster, guest, write };
}

/** A Deployment `api` that connects to a database. */
export function addApi(scope: Construct, db: apps.Postgres, user = 'app'): kplus.Deployment {
  const envVariables = { DB_HOST: kplus.EnvValue.fromValue(db.host), DB_PASSWORD: db.passwordOf(user) };
  return new kplus.Deployment(scope, 'Api', {
    metadata: { name: 'api' },
    containers: [{ image: 'api:1', envVariables }],
  });
}

/** A core object of any kind. */
export function addObject(scope: Construct, kind: string, name: string, body: object = {}, metadata: object = {}) {
  return new ApiObject(scope, `${kind}-${name}`, { apiVersion: 'v1', kind, metadata: { name, ...metadata }, ...body });
}

/** A PersistentVolumeClaim `uploads`. */
export function addClaim(scope: Construct, storage = '10Gi', metadata: object = {}): ApiObject {
  const spec = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage } } };
  return addObject(scope, 'PersistentVolumeClaim', 'uploads', { spec }, metadata);
}

/** The objects in a stage's folder. */
export function objectsOfStage(outdir: string, stage: string): any[] {
  const files = Object.entries(readTree(outdir)).filter(([file]) => file.startsWith(`${stage}/`));
  return files.flatMap(([, text]) => objectsIn(text)).filter((each) => each.metadata);
}
