import { topicKeepsLess } from '../../../object-kinds/topic-retention';
import { falls, isRemoved } from '../shared/changes';
import { ValueRisk } from '../../kind-description';

/** The changes to a Kafka that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  { paths: ['topics.*'], when: isRemoved, kind: 'drop', outcome: 'The topic is deleted, with its messages.' },
  {
    paths: ['topics.*.config'],
    when: topicKeepsLess,
    kind: 'drop',
    outcome: 'Its retention or its cleanup policy now deletes messages that it kept.',
  },
  {
    paths: ['topics.*.partitions'],
    when: falls,
    kind: 'shrink',
    outcome: 'A topic cannot lose partitions, so the change fails.',
  },
];
