import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { entries, named } from '../shared/names';
import { releaseSecret, releaseService } from '../shared/outputs';
import { KindDescription } from '../../kind-description';
import { kebabCase } from '../../../core/kebab-case';

/** Mirrors packages/apps/kafka. */
export const description: KindDescription = {
  kind: 'Kafka',
  summary: 'A Kafka cluster with its topics.',
  derivedNames: (values, release) => [named(entries(values, 'topics'), (topic) => `${release}-${kebabCase(topic)}`)],
  refusals,
  doubts,
  neededKeys: ['kafka', 'zookeeper'],
  risks,

  outputs: {
    port: { doc: 'The port without TLS.', port: 9092 },
    tlsPort: { doc: 'The port with TLS.', port: 9093 },
    host: { doc: 'The in-cluster host name of the Kafka bootstrap Service.', text: releaseService('-kafka-bootstrap') },
    clusterCa: {
      doc: "The Secret whose `ca.crt` signs the brokers' certificates.",
      secret: releaseSecret('-cluster-ca-cert'),
    },
  },

  fieldDocs: {
    topics: 'The topics.',
  },
};
