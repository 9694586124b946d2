import { existsSync } from 'node:fs';
import * as path from 'node:path';
import { application } from '../test/support/objects';

/** The `packages` folder of the checkout of cozystack/cozystack v1.6.2 at this path. */
export function packagesFolder(checkout: string): string {
  const folder = path.resolve(checkout, 'packages');
  if (!existsSync(folder)) throw new Error(`${checkout} is no checkout of Cozystack: it has no packages folder`);
  return folder;
}

/** The `isp-full` platform with default values. */
export const PLATFORM = {
  apiVersion: 'cozystack.io/v1alpha1',
  kind: 'Package',
  metadata: { name: 'cozystack.cozystack-platform' },
  spec: { variant: 'isp-full' },
};

const ADDONS = ['certManager', 'fluxcd', 'gatewayAPI', 'ingressNginx', 'monitoringAgents', 'velero'];

/** The root tenant with its modules, a sub-tenant, and in it a Postgres and a guest cluster with six addons. */
export const TENANTS = [
  application('Tenant', 'root', { etcd: true, monitoring: true, ingress: true, seaweedfs: true }, 'tenant-root'),
  application('Tenant', 'shop', {}, 'tenant-root'),
  application('Postgres', 'orders', { users: { app: {} } }, 'tenant-shop'),
  application(
    'Kubernetes',
    'web',
    {
      addons: Object.fromEntries(ADDONS.map((addon) => [addon, { enabled: true }])),
    },
    'tenant-shop',
  ),
];

/** Databases in tenants of ten each. The first one has this many replicas. */
export function manyApplications(count: number, replicas: number): object[] {
  return Array.from({ length: count }, (_, index) => {
    const tenant = `t${Math.floor(index / 10)}`;
    const values = { replicas: index === 0 ? replicas : 2, users: { app: {} } };
    return [
      ...(index % 10 === 0 ? [application('Tenant', tenant, {}, 'tenant-root')] : []),
      application('Postgres', `db${index}`, values, `tenant-${tenant}`),
    ];
  }).flat();
}
