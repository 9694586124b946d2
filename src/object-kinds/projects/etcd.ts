import { CRD, immutable, lastServer, olderServer, refuseIf, shrinkRejected, spec } from '../rows';
import { Project, Refusal } from '../types';
import { valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

export const project: Project = {
  name: 'etcd Operator',
  repository: 'cozystack/etcd-operator',
  version: 'v0.5.4',
  groups: {
    'etcd-operator.cozystack.io': {
      kinds: {
        EtcdCluster: {
          holds: 'its keys, and so every Kubernetes cluster that is stored in it',
          defaults: { 'spec.replicas': 3, 'spec.storage.size': '1Gi' },
          changes: [
            shrinkRejected(spec('storage.size'), CRD),
            immutable(spec('storage.storageClassName storage.medium'), CRD),
            immutable(spec('tls auth bootstrap'), CRD, { when: 'comes-or-goes' }),
            immutable(spec('tls auth bootstrap'), CRD, { asWhole: true }),
            lastServer(spec('replicas')),
            olderServer(spec('version'), 'etcd'),
          ],
          refusals: [
            {
              what: '0 replicas with in-memory storage, or authentication without client TLS',
              source: CRD,
              find: badSettings,
            },
          ],
        },
        EtcdMember: {
          holds: 'one copy of the keys',
          changes: [shrinkRejected(spec('storage.size'), CRD), immutable(spec('storage.medium'), CRD)],
        },
      },
    },
  },
};

function badSettings(cluster: Manifest): Refusal[] {
  const at = (field: string) => valueAt(cluster.spec, field.split('.'));
  return [
    ...refuseIf(
      at('replicas') === 0 && at('storage.medium') === 'Memory',
      'spec.replicas',
      'A cluster that keeps its keys in memory cannot be paused with 0 replicas.',
      'Give 1 or more, or delete the cluster.',
    ),
    ...refuseIf(
      at('auth.enabled') === true && !at('tls.client'),
      'spec.auth.enabled',
      'Authentication needs TLS for clients.',
      'Set spec.tls.client.',
    ),
  ];
}
