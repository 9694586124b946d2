import { chartObject } from '../shared/chart-objects';
import { isSet } from '../shared/values';
import { undeclaredUsers } from '../shared/databases';
import { refusals } from './refusals';
import { risks } from './risks';
import { userSecrets } from '../shared/names';
import { releaseSecret, serviceHost, userSecret } from '../shared/outputs';
import { KindDescription } from '../../kind-description';
import { lostMajority } from '../shared/concerns';

/** Mirrors packages/apps/mongodb. */
export const description: KindDescription = {
  kind: 'MongoDB',
  summary: 'A MongoDB replica set, or a sharded cluster.',
  manualPage: 'applications/mongodb',
  derivedNames: userSecrets,
  refusals,
  neededPackages: () => ['cozystack.mongodb-operator'],
  neededKeys: ['backup', 'bootstrap', 'resourcesPreset', 'version'],
  doubts: (values) => undeclaredUsers(values, 'databases'),
  *chartObjects(values) {
    if (!isSet(values, 'backup.enabled')) return;
    const task = ['spec', 'backup', 'tasks', 0];
    yield chartObject(values, 'psmdb.percona.com/v1', 'PerconaServerMongoDB', [
      ['spec.backup.enabled', 'backup.enabled'],
      [[...task, 'enabled'], 'backup.enabled'],
      [[...task, 'schedule'], 'backup.schedule'],
    ]);
  },
  risks,
  concerns: [lostMajority(/^(?:replicas|shardingConfig\.(?:configServers|shards\.[^.]+\.replicas))$/)],
  bucketBackup: () => ({
    obstacle: 'its chart takes S3 keys only as text in its values, and Cozystack has no backup strategy for MongoDB',
    next: "Copy the four values of the Bucket's Secret into backup.s3AccessKey, s3SecretKey, destinationPath and endpointURL, and encrypt them with SOPS in a fleet.",
  }),

  outputs: {
    port: { doc: 'The port of `host`.', port: 27017 },
    host: {
      doc: 'The in-cluster host name of the replica set `rs0`, or of the routers if sharding is enabled.',
      text(app) {
        const isSharded = app.relyOn('the sharding', (values) => values.sharding === true);
        return serviceHost(app, `${app.releaseName}-${isSharded ? 'mongos' : 'rs0'}`);
      },
    },
    credentials: {
      doc: "The administrator's Secret: `username`, `password`, `host`, `port` and `uri`.\n\nThe chart copies the password from the operator, so it is empty until the release is next upgraded. Prefer the credentials of a user that you declare.",
      secret: releaseSecret('-credentials'),
    },
    credentialsOf: { doc: "A user's Secret: `password`.", perUser: true, secret: userSecret },
    passwordOf: {
      doc: "A user's password, as an environment variable for a container.",
      perUser: true,
      secret: userSecret,
      key: 'password',
    },
  },

  fieldDocs: {
    sharding: 'Whether MongoDB runs as a sharded cluster instead of one replica set.',
    users: 'The users, by name. Each needs a role in some database.',
    shardingConfig: 'The parts of a sharded cluster. The chart reads them only if `sharding` is true.',
    'shardingConfig.configServerSize': "The size of each config server's volume.",
    'shardingConfig.configServers': 'How many config servers to run. They record which shard holds which data.',
    'shardingConfig.mongos': 'How many `mongos` routers to run. Clients connect to these.',
    'shardingConfig.shards': 'The shards. Each is a replica set with volumes of its own.',
    'shardingConfig.shards.*.name': "The name of the shard's replica set, such as `rs0`.",
    'bootstrap.backupName':
      'The backup to restore: its folder below `backup.destinationPath`. It is required if `bootstrap.enabled` is true.',
  },
};
