import { hostAt } from '../shared/values';
import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { systemRelease } from '../shared/names';
import { KindDescription } from '../../kind-description';

/** Mirrors packages/extra/seaweedfs. */
export const description: KindDescription = {
  kind: 'SeaweedFS',
  summary: "The store behind buckets. Named `seaweedfs`, it tunes the tenant's own, as `Tenant.tuneSeaweedfs` does.",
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
    topology: 'Whether it runs in one zone, in several, or as a client of another one. It cannot change later.',
  },
};
