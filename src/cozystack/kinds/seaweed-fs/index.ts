import { hostAt } from '../shared/values';
import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { systemRelease } from '../shared/names';
import { KindDescription } from '../../kind-description';
import { falls, longerWhitelist, lostMajority } from '../shared/concerns';

/** Mirrors packages/extra/seaweedfs. */
export const description: KindDescription = {
  kind: 'SeaweedFS',
  summary:
    "The S3 storage that holds buckets. If named `seaweedfs`, it tunes the tenant's own SeaweedFS, as `Tenant.tuneSeaweedfs` does.",
  manualPage: 'operations/services/seaweedfs',
  nestedReleases: systemRelease,
  refusals,
  neededKeys: ['filer', 'volume'],
  doubts,
  publishedHosts: (values) =>
    values.topology === 'Client' ? [] : [...hostAt(values, 'host'), ...hostAt(values, 'filer.grpcHost')],
  ...risks,
  concerns: [
    longerWhitelist(/^filer\.whitelist$/),
    lostMajority(/^master\.replicas$/),
    { path: /^replicationFactor$/, when: falls, kind: 'redundancy', outcome: 'New data is stored in fewer copies.' },
  ],

  outputs: {
    publicHost: {
      doc: 'The host under which S3 is published.',
      text: (app) => app.publicHost((domain) => `s3.${domain}`),
    },
  },

  fieldDocs: {
    topology:
      'Whether SeaweedFS runs in one zone, in several zones, or as a client of another SeaweedFS. The topology cannot change later.',
    replicationFactor:
      'How many copies of the data are kept: on different servers, or with `MultiZone` in different zones.',
    db: 'The PostgreSQL database in which the filers keep the names and metadata of the files.',
    master: 'The master servers, which track what each volume server holds.',
    filer: 'The filers, which arrange the stored data into folders and buckets.',
    'filer.grpcHost':
      "The host name at which the filers' gRPC API is published. With the topology `Client`, that of the other SeaweedFS, and required.",
    'filer.grpcPort': "With the topology `Client`, the port of the other SeaweedFS's `grpcHost`.",
    volume: 'The volume servers, which hold the data.',
    'volume.diskType':
      'A tag in lower-case letters and digits, such as `hdd`, for the disks of the servers that belong to no pool.',
    'volume.pools': 'Further groups of volume servers, by name. A `Bucket` chooses one with `storagePool`.',
    'volume.pools.*.diskType':
      'The tag by which SeaweedFS places data in this pool, such as `ssd`. It must differ from `volume.diskType`.',
    'volume.zones': 'With the topology `MultiZone`, the zones that run volume servers, by name.',
    'volume.zones.*.dataCenter': "What SeaweedFS calls this zone when it places copies. If not set, the zone's name.",
    'volume.zones.*.nodeSelector':
      "The labels of the zone's nodes, as YAML text. If not set, `topology.kubernetes.io/zone` must be the zone's name.",
    'volume.zones.*.pools':
      'Further groups of volume servers in this zone, by name. A `Bucket` chooses one with `storagePool`.',
    'volume.zones.*.pools.*.diskType':
      'The tag by which SeaweedFS places data in this pool, such as `ssd`. A pool must have the same tag in every zone.',
    s3: 'The gateways that serve the S3 API.',
  },
};
