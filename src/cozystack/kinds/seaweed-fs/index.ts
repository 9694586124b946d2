import { hostAt } from '../shared/values';
import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { systemRelease } from '../shared/names';
import { KindDescription } from '../../kind-description';

/** Mirrors packages/extra/seaweedfs. */
export const description: KindDescription = {
  kind: 'SeaweedFS',
  summary:
    "The S3 storage that holds buckets. If named `seaweedfs`, it tunes the tenant's own SeaweedFS, as `Tenant.tuneSeaweedfs` does.",
  nestedReleases: systemRelease,
  refusals,
  neededKeys: ['filer', 'volume'],
  doubts,
  publishedHosts: (values) =>
    values.topology === 'Client' ? [] : [...hostAt(values, 'host'), ...hostAt(values, 'filer.grpcHost')],
  ...risks,

  outputs: {
    publicHost: {
      doc: 'The host under which S3 is published.',
      text: (app) => app.publicHost((domain) => `s3.${domain}`),
    },
  },

  fieldDocs: {
    topology:
      'Whether SeaweedFS runs in one zone, in several zones, or as a client of another SeaweedFS. The topology cannot change later.',
  },
};
