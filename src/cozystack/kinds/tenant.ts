import { turnsOff } from './shared/changes';
import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/tenant. The rules about the tree of tenants are in src/model/rules/tenants.ts. */
export const description: KindDescription = {
  kind: 'Tenant',
  summary: 'A tenant: a namespace for applications and further tenants. Its class is written by hand.',
  risks: [
    {
      paths: ['etcd', 'monitoring', 'seaweedfs'],
      when: turnsOff,
      kind: 'delete',
      outcome: 'The module is uninstalled, and a hook deletes its data volumes.',
    },
    {
      paths: ['ingress', 'gateway'],
      when: turnsOff,
      kind: 'uninstall',
      outcome: 'The module is uninstalled, and its address is given up.',
    },
  ],
};
