import { topicKeepsLess } from '../../../object-kinds/topic-retention';
import { ValueRisk } from '../../kind-description';

/** A topic's configuration is free-form, so `import` has no field there to change. */
export const risks: readonly ValueRisk[] = [
  {
    paths: ['topics.*.config'],
    when: topicKeepsLess,
    kind: 'drop',
    outcome: 'Its retention or its cleanup policy now deletes messages that it kept.',
  },
];
