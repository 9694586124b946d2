import { olderServer, shrinkIgnored, spec } from '../rows';
import { Project } from '../types';

export const project: Project = {
  name: 'RabbitMQ Cluster Operator',
  repository: 'rabbitmq/cluster-operator',
  version: 'v2.9.0',
  groups: {
    'rabbitmq.com': {
      kinds: {
        RabbitmqCluster: {
          holds: 'its queues and their messages',
          defaults: { 'spec.replicas': 1, 'spec.persistence.storage': '10Gi' },
          changes: [
            {
              fields: spec('replicas'),
              when: 'count-falls',
              kind: 'shrink',
              source: 'controllers/reconcile_scale_down.go',
              outcome:
                'The RabbitMQ operator refuses to scale down, and applies no later change until the number is back.',
            },
            shrinkIgnored(spec('persistence.storage'), 'internal/scaling/scaling.go'),
            olderServer(spec('image'), 'RabbitMQ'),
          ],
        },
      },
    },
  },
};
