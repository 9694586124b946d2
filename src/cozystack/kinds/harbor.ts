import { hostAt } from './shared/values';
import { nearerSeaweedFS } from './shared/buckets';
import { systemRelease } from './shared/names';
import { releaseHost, releaseSecret } from './shared/outputs';
import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/harbor. */
export const description: KindDescription = {
  kind: 'Harbor',
  summary: 'A Harbor registry, with its images in the nearest SeaweedFS.',
  manualPage: 'applications/harbor',
  nestedReleases: systemRelease,
  neededServices: () => [['seaweedfs'], ['ingress', 'gateway']],
  neededKeys: ['core', 'database', 'jobservice', 'redis', 'registry', 'trivy'],
  publishedHosts: (values) => hostAt(values, 'host'),
  hungryContainers: { nginx: 'starts a worker for each CPU of the node, and is killed on a large one' },
  indirectRisks: nearerSeaweedFS,
  openings: () => [['exposure', "The registry is published through the tenant's ingress."]],

  outputs: {
    publicHost: { doc: 'The host under which the registry is published.', text: releaseHost },
    credentials: { doc: 'The Secret with the keys `admin-password` and `url`.', secret: releaseSecret('-credentials') },
    adminPassword: {
      doc: 'The password of `admin`, as an environment variable for a container.',
      secret: releaseSecret('-credentials'),
      key: 'admin-password',
    },
  },

  fieldDocs: {
    core: "The pods of Harbor's API, which also signs users in.",
    registry: 'The pods that store and serve the images.',
    jobservice: 'The pods that run background work, such as replication and garbage collection.',
    trivy: 'Trivy, which scans the stored images for known vulnerabilities.',
    database: "The PostgreSQL cluster that holds Harbor's projects, users and metadata.",
    redis: "The Redis that holds Harbor's sessions and job queues.",
  },
};
