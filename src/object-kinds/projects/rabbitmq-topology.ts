import { immutable, spec } from '../rows';
import { KindEntry, Project } from '../types';

export const project: Project = {
  name: 'RabbitMQ Messaging Topology Operator',
  repository: 'rabbitmq/messaging-topology-operator',
  version: 'v1.14.2',
  groups: {
    'rabbitmq.com': {
      settings: ['Federation', 'OperatorPolicy', 'SchemaReplication', 'Shovel', 'TopicPermission'],
      kinds: {
        Vhost: { ...fixed('vhost', 'name'), holds: 'its queues and their messages' },
        Queue: { ...fixed('queue', 'name vhost type autoDelete durable arguments'), holds: 'its messages' },
        SuperStream: { holds: 'its messages' },
        Exchange: fixed('exchange', 'name vhost type autoDelete durable', { 'spec.type': 'direct' }),
        Binding: fixed('binding', 'vhost source destination destinationType routingKey arguments'),
        Permission: fixed('permission', 'user userReference vhost'),
        Policy: fixed('policy', 'name vhost'),
        User: fixed('user'),
      },
    },
  },
};

/** No object of this operator can move to another cluster. */
function fixed(webhook: string, fields = '', defaults = {}): KindEntry {
  return {
    defaults: { 'spec.vhost': '/', 'spec.autoDelete': false, 'spec.durable': false, ...defaults },
    changes: [immutable(spec(`rabbitmqClusterReference ${fields}`.trim()), `api/v1beta1/${webhook}_webhook.go`)],
  };
}
