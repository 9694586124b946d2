import { isFilledInLater } from '../../core/ciphertext';
import { valueAt } from '../../core/json';
import { S3_KEYS } from './shared/backups';
import { required, shaped } from './shared/refusals';
import { isSet } from './shared/values';
import { KindDescription } from '../kind-description';
import { lostMajority } from './shared/concerns';

/** Mirrors packages/extra/etcd. */
export const description: KindDescription = {
  kind: 'Etcd',
  summary: "Tunes a tenant's etcd, as `Tenant.tuneEtcd` does. It must be named `etcd`.",
  manualPage: 'operations/services/etcd',
  fixedName: 'etcd',
  *refusals(values) {
    if (typeof values.size === 'number')
      yield [['size'], 'has a number for size, on which its chart fails', 'Give the size with a unit, such as 4Gi.'];
    if (!isSet(values, 'backup.enabled')) return;
    yield* required(values, [...S3_KEYS, 'backup.endpointURL', 'backup.destinationPath']);
    if (!isSet(values, 'backup.destinationPath')) return;
    yield* shaped(values, ['backup', 'destinationPath'], /^s3:\/\/[^/]+(?:\/[^/]+)*\/{0,2}$/, 's3://BUCKET/PATH');
  },
  *doubts({ size }) {
    if (typeof size !== 'string' || /[KMG]i$/.test(size) || isFilledInLater(size)) return;
    const problem = `has the size ${size}, from which its chart derives no quota, so etcd keeps its default of 2Gi`;
    yield [['size'], problem, 'Give the size in Mi or Gi.'];
  },
  neededKeys: ['size'],
  neededPackages: () => ['cozystack.etcd-operator'],
  retiredKeys: [
    {
      path: /^backup$/,
      isHarmless: (backup) => !valueAt(backup, ['enabled']),
      advice: 'It was replaced by a Plan of backups.cozystack.io.',
    },
  ],
  concerns: [lostMajority(/^replicas$/)],
};
