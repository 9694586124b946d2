import { addresses, amountAt, at, claimAt, claimsOf, containerOf, containersOfPod, ifPresent, volumesOf } from './pods';
import { Container, Part, WorkloadReaders } from './types';
import { listAt, mapAt, mapValues } from '../../core/json';
import { Manifest } from '../../core/manifest';

/** Servers with one container, whose `resources` stand beside their count. */
function servers(section: unknown, countPath: string, volumes: Record<string, number | undefined> = {}): Part {
  const containers = { server: containerOf(section) };
  return { count: amountAt(section, countPath) ?? 1, containers, volumes: volumesOf(volumes) };
}

function postgres({ spec }: Manifest): Part[] {
  const volumes = { data: amountAt(spec, 'storage.size'), wal: amountAt(spec, 'walStorage.size') };
  const hasPlugins = listAt(spec, ['plugins']).length > 0;
  const unseen = hasPlugins ? "CloudNativePG's backup plug-in adds a container to each server." : undefined;
  return [{ ...servers(spec, 'instances', volumes), unseen }];
}

function mariaDb({ spec }: Manifest): Part[] {
  const hasAgent = at(spec, 'replication.enabled') || at(spec, 'galera.enabled');
  const unseen = hasAgent ? 'The MariaDB operator adds an agent to each server.' : undefined;
  const exporter = { name: 'exporter', count: 1, containers: { exporter: containerOf(at(spec, 'metrics.exporter')) } };
  return [
    { ...servers(spec, 'replicas', { data: amountAt(spec, 'storage.size') }), unseen },
    ...(at(spec, 'metrics.enabled') ? [exporter] : []),
    ...['service', 'primaryService', 'secondaryService'].flatMap((key) => addresses(at(spec, `${key}.type`), key)),
  ];
}

function mongoDb({ spec }: Manifest): Part[] {
  const unseen = at(spec, 'backup.enabled') ? 'The MongoDB operator adds a backup agent to each server.' : undefined;
  const replicaSet = (set: unknown, name: string): Part[] => {
    const members = servers(set, 'size', { data: claimAt(set, 'volumeSpec.persistentVolumeClaim') });
    const type = at(set, 'expose.enabled') && at(set, 'expose.type');
    return [{ ...members, name, unseen }, ...addresses(type, `${name} addresses`, members.count)];
  };
  const sharding = at(spec, 'sharding.enabled') ? at(spec, 'sharding') : undefined;
  return [
    ...listAt(spec, ['replsets']).flatMap((set) => replicaSet(set, String(at(set, 'name')))),
    ...ifPresent(at(sharding, 'configsvrReplSet'), (set) => replicaSet(set, 'config servers')),
    ...ifPresent(at(sharding, 'mongos'), (routers) => [
      { ...servers(routers, 'size'), name: 'routers' },
      ...addresses(at(routers, 'expose.type')),
    ]),
  ];
}

/** Mirrors operator/redisfailover/service/constants.go. */
const REDIS_EXPORTER = { limits: { cpu: '1', memory: '100Mi' }, requests: { cpu: '10m', memory: '50Mi' } };

function redis({ spec }: Manifest): Part[] {
  return ['redis', 'sentinel'].map((name) => {
    const section = at(spec, name);
    const part = servers(section, 'replicas', { data: claimAt(section, 'storage.persistentVolumeClaim.spec') });
    const exporter = containerOf({ resources: at(section, 'exporter.resources') ?? REDIS_EXPORTER });
    const containers = { ...part.containers, ...(at(section, 'exporter.enabled') === true && { exporter }) };
    // The operator reads 0 as its default.
    return { ...part, name, containers, count: amountAt(section, 'replicas') || 3 };
  });
}

function kafka({ spec }: Manifest): Part[] {
  const nodes = (section: unknown, name: string): Part => {
    const disks = [at(section, 'storage'), ...listAt(section, ['storage', 'volumes'])];
    const sizes = disks.map((disk) => (at(disk, 'type') === 'persistent-claim' ? amountAt(disk, 'size') : undefined));
    return { ...servers(section, 'replicas', Object.fromEntries(sizes.entries())), name };
  };
  const brokers = nodes(at(spec, 'kafka'), 'brokers');
  const exposed = listAt(spec, ['kafka', 'listeners']).filter((each) => at(each, 'type') === 'loadbalancer');
  const operators = ['topicOperator', 'userOperator'].filter((key) => at(spec, `entityOperator.${key}`));
  const containers = Object.fromEntries(operators.map((key) => [key, containerOf(at(spec, `entityOperator.${key}`))]));
  return [
    brokers,
    ...ifPresent(at(spec, 'zookeeper'), (section) => [nodes(section, 'zookeeper')]),
    ...(operators.length > 0 ? [{ name: 'entity operator', count: 1, containers }] : []),
    ...exposed.flatMap(() => [
      ...addresses('LoadBalancer', 'bootstrap address'),
      ...addresses('LoadBalancer', 'broker addresses', brokers.count),
    ]),
  ];
}

function rabbitMq({ spec }: Manifest): Part[] {
  const unseen = 'The RabbitMQ operator adds an init container, which may ask for more than a small server.';
  const data = amountAt(spec, 'persistence.storage');
  return [{ ...servers(spec, 'replicas', { data }), unseen }, ...addresses(at(spec, 'service.type'))];
}

function clickHouse({ spec }: Manifest): Part[] {
  const pod = listAt(spec, ['templates', 'podTemplates']).find(
    (each) => at(each, 'name') === at(spec, 'defaults.templates.podTemplate'),
  );
  return listAt(spec, ['configuration', 'clusters']).map((cluster) => ({
    count: (amountAt(cluster, 'layout.shardsCount') || 1) * (amountAt(cluster, 'layout.replicasCount') || 1),
    containers: containersOfPod(at(pod, 'spec')),
    volumes: claimsOf(listAt(spec, ['templates', 'volumeClaimTemplates'])),
  }));
}

function openSearch({ spec }: Manifest): Part[] {
  const unseen = 'The OpenSearch operator adds init containers, and a Job that sets up security.';
  return [
    ...listAt(spec, ['nodePools']).map((pool) => ({
      ...servers(pool, 'replicas', { data: amountAt(pool, 'diskSize') }),
      unseen,
    })),
    ...ifPresent(at(spec, 'bootstrap'), (pod) => [
      { ...servers(pod, 'replicas'), name: 'bootstrap', isTemporary: true },
    ]),
    ...(at(spec, 'dashboards.enable') ? [{ ...servers(at(spec, 'dashboards'), 'replicas'), name: 'dashboards' }] : []),
  ];
}

/** The operator's fewest log processes. It adds one for each fault that the redundancy mode tolerates. */
const FEWEST_LOGS = 3;

function foundationDb({ spec }: Manifest): Part[] {
  const general = at(spec, 'processes.general');
  const counts = mapValues(mapAt(spec, ['processCounts']), Number);
  return Object.entries({ ...counts, log: counts.log || FEWEST_LOGS }).map(([name, count]) => ({
    name,
    count: Math.max(0, count),
    containers: containersOfPod(at(general, 'podTemplate.spec')),
    volumes: ['storage', 'log', 'transaction'].includes(name) ? claimsOf([at(general, 'volumeClaimTemplate')]) : {},
    ...(name === 'log' && {
      unseen: 'The FoundationDB operator adds log processes for redundancy, and chooses each count that is 0.',
      isOpaque: true,
    }),
  }));
}

function legacyEtcd({ spec }: Manifest): Part[] {
  const containers: Record<string, Container> = containersOfPod(at(spec, 'podTemplate.spec'));
  const volumes = claimsOf([at(spec, 'storage.volumeClaimTemplate')]);
  return [{ count: amountAt(spec, 'replicas') ?? 3, containers, volumes }];
}

/** The operators of databases and brokers, at the versions in `../projects`. */
export const DATABASES: WorkloadReaders = {
  'Cluster.postgresql.cnpg.io': postgres,
  'MariaDB.k8s.mariadb.com': mariaDb,
  'PerconaServerMongoDB.psmdb.percona.com': mongoDb,
  'RedisFailover.databases.spotahome.com': redis,
  'Kafka.kafka.strimzi.io': kafka,
  'RabbitmqCluster.rabbitmq.com': rabbitMq,
  'ClickHouseInstallation.clickhouse.altinity.com': clickHouse,
  'ClickHouseKeeperInstallation.clickhouse-keeper.altinity.com': clickHouse,
  'OpenSearchCluster.opensearch.opster.io': openSearch,
  'FoundationDBCluster.apps.foundationdb.org': foundationDb,
  'FoundationDBBackup.apps.foundationdb.org': () => [
    { count: 1, unseen: 'The FoundationDB operator adds backup agents.' },
  ],
  'EtcdCluster.etcd-operator.cozystack.io': ({ spec }) => [
    servers(spec, 'replicas', { data: amountAt(spec, 'storage.size') }),
  ],
  'EtcdCluster.etcd.aenix.io': legacyEtcd,
};
