import { S3_KEYS } from './shared/backups';
import { required, shaped } from './shared/refusals';
import { DOWNGRADE } from './shared/risks';
import { isSet } from './shared/values';
import { KindDescription } from '../kind-description';

/** Mirrors packages/extra/etcd. */
export const description: KindDescription = {
  kind: 'Etcd',
  summary: "Tunes a tenant's etcd, as `Tenant.tuneEtcd` does. It must be named `etcd`.",
  fixedName: 'etcd',
  *refusals(values) {
    if (!isSet(values, 'backup.enabled')) return;
    yield* required(values, [...S3_KEYS, 'backup.endpointURL', 'backup.destinationPath']);
    if (!isSet(values, 'backup.destinationPath')) return;
    yield* shaped(values, ['backup', 'destinationPath'], /^s3:\/\/[^/]+(?:\/[^/]+)*\/{0,2}$/, 's3://BUCKET/PATH');
  },
  neededPackages: () => ['cozystack.etcd-operator'],
  retiredKeys: [{ path: /^backup$/, advice: 'It was replaced by a Plan of backups.cozystack.io.' }],
  risks: [DOWNGRADE],
};
