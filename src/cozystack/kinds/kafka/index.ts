import { doubts, refusals } from './refusals';
import { risks } from './risks';
import { entries, named } from '../shared/names';
import { releaseSecret, releaseService } from '../shared/outputs';
import { KindDescription } from '../../kind-description';
import { kebabCase } from '../../../core/kebab-case';
import { externalAddress, lostMajority, unencryptedFromOutside } from '../shared/concerns';

/** Mirrors packages/apps/kafka. */
export const description: KindDescription = {
  kind: 'Kafka',
  summary: 'A Kafka cluster with its topics.',
  manualPage: 'applications/kafka',
  derivedNames: (values, release) => [named(entries(values, 'topics'), (topic) => `${release}-${kebabCase(topic)}`)],
  refusals,
  doubts,
  neededKeys: ['kafka', 'zookeeper'],
  risks,
  openings: (values) => [...externalAddress(values), ...unencryptedFromOutside(values)],
  concerns: [lostMajority(/^zookeeper\.replicas$/)],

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
    'topics.*.config': "Kafka's settings for this topic, such as `{ 'retention.ms': 86400000 }`.",
    'topics.*.name': 'The name by which producers and consumers know the topic.',
    'topics.*.partitions':
      'How many partitions the topic is split into. Kafka can add partitions, but cannot remove them.',
    'topics.*.replicas': 'How many brokers hold a copy of each partition.',
    kafka: 'The brokers: their number, resources and volumes.',
    zookeeper: "The ZooKeeper servers, which hold the brokers' metadata.",
  },
};
