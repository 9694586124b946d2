/** What each of a provider's tenants runs. */
exports.APPLICATIONS = [
  {
    kind: 'Postgres',
    name: 'orders',
    values: { replicas: 3, size: '50Gi', users: { app: {} }, databases: { orders: { roles: { admin: ['app'] } } } },
  },
  { kind: 'Postgres', name: 'audit', values: { replicas: 1 } },
  { kind: 'Redis', name: 'cache', values: { replicas: 2 } },
  { kind: 'Redis', name: 'queue', values: { size: '2Gi' } },
  { kind: 'MariaDB', name: 'blog', values: { size: '5Gi' } },
  { kind: 'Kafka', name: 'events', values: { kafka: { replicas: 3 } } },
  { kind: 'RabbitMQ', name: 'jobs', values: { replicas: 1 } },
  { kind: 'NATS', name: 'bus', values: { replicas: 2 } },
  { kind: 'VMDisk', name: 'system', values: { storage: '20Gi' } },
  { kind: 'VMInstance', name: 'worker', values: { disks: [{ name: 'system' }] } },
];
