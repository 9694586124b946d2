import { immutable, lastServer, isUnknownAt, numberAt, olderServer, refuseIf, shrinkRejected, spec } from '../rows';
import { Project, Refusal } from '../types';
import { valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

const WEBHOOK = 'internal/webhook/v1alpha1/mariadb_webhook.go';
const WAITS = { 'spec.mariaDbRef.waitForIt': true };
const types = (kind: string) => `api/v1alpha1/${kind}_types.go`;

const METHODS = ['replication', 'galera'];

export const project: Project = {
  name: 'MariaDB Operator',
  repository: 'mariadb-operator/mariadb-operator',
  version: '25.10.2',
  groups: {
    'k8s.mariadb.com': {
      settings: ['Connection', 'ExternalMariaDB', 'Restore', 'SqlJob'],
      kinds: {
        MariaDB: {
          holds: 'its databases',
          defaults: { 'spec.replicas': 1 },
          changes: [
            shrinkRejected(spec('storage.size'), WEBHOOK),
            immutable(spec('storage.storageClassName database username timeZone'), types('mariadb')),
            immutable(spec('storage.ephemeral rootPasswordSecretKeyRef rootEmptyPassword'), types('mariadb'), {
              when: 'changes-once-set',
            }),
            lastServer(spec('replicas')),
            olderServer(spec('image'), 'MariaDB'),
          ],
          refusals: [
            {
              what: 'Several replicas without replication or Galera, one replica with either, or both at once',
              source: WEBHOOK,
              find: badReplicas,
            },
          ],
        },
        Database: {
          holds: 'its tables',
          defaults: { ...WAITS, 'spec.characterSet': 'utf8', 'spec.collate': 'utf8_general_ci' },
          changes: [immutable(spec('mariaDbRef name characterSet collate'), types('database'))],
        },
        User: { defaults: WAITS, changes: [immutable(spec('mariaDbRef name host'), types('user'))] },
        Grant: {
          defaults: { ...WAITS, 'spec.database': '*', 'spec.table': '*', 'spec.grantOption': false },
          changes: [immutable(spec('mariaDbRef database table username host grantOption'), types('grant'))],
        },
        Backup: { holds: 'the backups on its volume' },
        PhysicalBackup: { holds: 'the backups on its volume' },
      },
    },
  },
};

function badReplicas(mariadb: Manifest): Refusal[] {
  const replicas = numberAt(mariadb, 'spec.replicas') ?? 1;
  if (METHODS.some((method) => isUnknownAt(mariadb, ['spec', method, 'enabled']))) return [];
  const methods = METHODS.filter((method) => valueAt(mariadb, ['spec', method, 'enabled']) === true);
  return [
    ...refuseIf(
      methods.length > 1,
      'spec.galera.enabled',
      'Replication and Galera are both on.',
      'Switch one of them off.',
    ),
    ...refuseIf(
      methods.length === 0 && replicas > 1,
      'spec.replicas',
      `${replicas} replicas need replication or Galera.`,
      'Switch on replication or Galera, or run 1 replica.',
    ),
    ...refuseIf(
      methods.length === 1 && replicas <= 1,
      'spec.replicas',
      `${methods[0]} needs at least 2 replicas.`,
      'Add replicas, or switch off replication and Galera.',
    ),
  ];
}
