import { numberAt, olderServer, refuseIf, shrinkIgnored, spec } from '../rows';
import { topicKeepsLess } from '../topic-retention';
import { ChangeRule, Project, Refusal } from '../types';
import { valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { counted } from '../../core/wording';

const CLUSTER_OPERATOR = 'cluster-operator/src/main/java/io/strimzi/operator/cluster';
const TOPICS = 'topic-operator/src/main/java/io/strimzi/operator/topic/BatchingTopicController.java';

const FEWER_BROKERS = {
  when: 'count-falls',
  kind: 'shrink',
  source: `${CLUSTER_OPERATOR}/operator/assembly/KafkaClusterCreator.java`,
  outcome:
    'Strimzi does not remove a broker that holds partitions, and does not move them: the change is ignored until they are reassigned.',
} as const;

const FACTORS = [
  'default.replication.factor',
  'offsets.topic.replication.factor',
  'transaction.state.log.replication.factor',
  'transaction.state.log.min.isr',
];

export const project: Project = {
  name: 'Strimzi',
  repository: 'strimzi/strimzi-kafka-operator',
  version: '0.45.1',
  groups: {
    'kafka.strimzi.io': {
      settings: [
        'KafkaBridge',
        'KafkaConnect',
        'KafkaConnector',
        'KafkaMirrorMaker',
        'KafkaMirrorMaker2',
        'KafkaRebalance',
        'KafkaUser',
      ],
      kinds: {
        Kafka: {
          holds: 'its topics and their messages',
          changes: [
            ...storageRules('kafka.storage'),
            ...storageRules('zookeeper.storage'),
            { ...FEWER_BROKERS, fields: spec('kafka.replicas') },
            {
              fields: spec('zookeeper.replicas'),
              when: 'count-falls',
              kind: 'shrink',
              outcome: 'ZooKeeper servers are removed, and fewer copies of the metadata of the cluster are left.',
            },
            olderServer(spec('kafka.version'), 'Kafka'),
          ],
          refusals: [
            {
              what: 'A replication factor in `config` above the number of brokers',
              source: `${CLUSTER_OPERATOR}/model/KafkaCluster.java`,
              find: factorsAboveBrokers,
            },
          ],
        },
        KafkaNodePool: {
          holds: 'the partitions on its brokers',
          changes: [...storageRules('storage'), { ...FEWER_BROKERS, fields: spec('replicas') }],
        },
        KafkaTopic: {
          holds: 'its messages',
          changes: [
            {
              fields: spec('config'),
              when: 'changes',
              kind: 'drop',
              asWhole: true,
              outcome: 'Its retention or its cleanup policy now deletes messages that it kept.',
              only: {
                where: 'to a shorter retention or another cleanup policy',
                test: (before, after) =>
                  topicKeepsLess(valueAt(before, ['spec', 'config']), valueAt(after, ['spec', 'config'])),
              },
            },
            {
              fields: spec('partitions'),
              when: 'count-falls',
              kind: 'shrink',
              source: TOPICS,
              outcome: 'Kafka cannot remove partitions, so Strimzi marks the topic as not ready.',
            },
            {
              fields: spec('replicas'),
              when: 'changes',
              kind: 'immutable',
              source: TOPICS,
              outcome:
                'Strimzi changes the replicas of a topic only through Cruise Control. Without it, the topic is marked as not ready.',
            },
            {
              fields: spec('topicName'),
              when: 'changes',
              kind: 'immutable',
              source: TOPICS,
              outcome: 'Kafka cannot rename a topic, so Strimzi marks it as not ready.',
              only: {
                where: 'to another name than it had',
                test: (before, after) => topicName(before) !== topicName(after),
              },
            },
          ],
        },
      },
    },
  },
};

function storageRules(storage: string): ChangeRule[] {
  const source = `${CLUSTER_OPERATOR}/model/StorageDiff.java`;
  const volumes = storage.startsWith('zookeeper') ? [storage] : [storage, `${storage}.volumes.*`];
  const fields = (key: string) => volumes.map((volume) => `spec.${volume}.${key}`);
  const outcome = 'Strimzi keeps the storage that exists, and ignores every change to it.';
  return [
    shrinkIgnored(fields('size'), source),
    { fields: fields('type'), when: 'changes-once-set', kind: 'immutable', source, outcome },
    { fields: fields('class'), when: 'changes', kind: 'immutable', source, outcome },
    ...volumes.slice(1).map((volume): ChangeRule => ({
      fields: spec(volume),
      when: 'goes',
      kind: 'drop',
      outcome: 'The volume is given up, with the partitions on it.',
    })),
  ];
}

function topicName(topic: Manifest): unknown {
  return valueAt(topic, ['spec', 'topicName']) || topic.metadata.name;
}

function factorsAboveBrokers(kafka: Manifest): Refusal[] {
  // With node pools, other objects say how many brokers there are.
  if (kafka.metadata.annotations?.['strimzi.io/node-pools'] === 'enabled') return [];
  const brokers = numberAt(kafka, 'spec.kafka.replicas') ?? Infinity;
  return FACTORS.flatMap((key) => {
    const path = ['spec', 'kafka', 'config', key];
    const factor = Number(valueAt(kafka, path));
    return refuseIf(
      factor > brokers,
      path,
      `${key} is ${factor}, but the cluster has only ${counted(brokers, 'broker')}.`,
      'Lower the replication factor, or add brokers.',
    );
  });
}
