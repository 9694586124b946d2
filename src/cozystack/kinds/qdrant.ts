import { systemRelease } from './shared/names';
import { releaseSecret, releaseService } from './shared/outputs';
import { fewerServers } from './shared/risks';
import { KindDescription } from '../kind-description';
import { externalAddress, unencryptedFromOutside } from './shared/concerns';

/** Mirrors packages/apps/qdrant and packages/system/qdrant. */
export const description: KindDescription = {
  kind: 'Qdrant',
  summary: 'A Qdrant vector database.',
  manualPage: 'applications/qdrant',
  nestedReleases: systemRelease,
  neededKeys: ['resourcesPreset'],
  riskWordings: [fewerServers('replicas')],
  openings: (values) => [...externalAddress(values), ...unencryptedFromOutside(values)],

  outputs: {
    port: { doc: 'The port of the REST API.', port: 6333 },
    grpcPort: { doc: 'The port of the gRPC API.', port: 6334 },
    host: { doc: 'The in-cluster host name of the nodes.', text: releaseService() },
    credentials: { doc: 'The Secret with the key `api-key`.', secret: releaseSecret('-apikey') },
    apiKey: {
      doc: 'The API key, as an environment variable for a container.',
      secret: releaseSecret('-apikey'),
      key: 'api-key',
    },
  },
};
