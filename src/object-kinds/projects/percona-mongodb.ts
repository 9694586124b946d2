import { Manifest } from '../../core/manifest';
import { valueAt } from '../../core/json';
import { cronFault } from '../../core/cron';
import { itemsAt, lastServer, olderServer, refuseIf, shrinkIgnored, spec } from '../rows';
import { Project, Refusal } from '../types';

const CONTROLLER = 'pkg/controller/perconaservermongodb';
const SIZE = 'volumeSpec.persistentVolumeClaim.resources.requests.storage';

export const project: Project = {
  name: 'Percona Operator for MongoDB',
  repository: 'percona/percona-server-mongodb-operator',
  version: 'v1.22.0',
  groups: {
    'psmdb.percona.com': {
      settings: ['PerconaServerMongoDBRestore'],
      kinds: {
        PerconaServerMongoDB: {
          holds: 'its databases',
          defaults: { 'spec.sharding.enabled': false },
          changes: [
            {
              fields: spec('replsets.*'),
              when: 'goes',
              kind: 'drop',
              source: `${CONTROLLER}/psmdb_controller.go`,
              outcome:
                'The replica set is given up. The operator fails for as long as it holds a database, and then deletes it.',
            },
            shrinkIgnored(spec(`replsets.*.${SIZE} sharding.configsvrReplSet.${SIZE}`), `${CONTROLLER}/volumes.go`),
            {
              fields: spec('sharding.enabled'),
              when: 'turns-off',
              kind: 'drop',
              outcome: 'The config servers and routers go, so sharded collections are out of reach.',
            },
            lastServer(spec('replsets.*.size sharding.configsvrReplSet.size')),
            olderServer(spec('image'), 'MongoDB'),
            {
              fields: spec('backup.tasks.*.keep'),
              when: 'retention-falls',
              kind: 'drop',
              source: `${CONTROLLER}/backup.go`,
              outcome: 'The oldest backups beyond the new number are deleted.',
            },
          ],
          refusals: [
            {
              what: 'A backup schedule that is not a cron expression of five fields',
              source: `${CONTROLLER}/backup.go`,
              find: badSchedules,
            },
          ],
        },
        PerconaServerMongoDBBackup: { holds: 'the backup' },
      },
    },
  },
};

function badSchedules(cluster: Manifest): Refusal[] {
  if (!valueAt(cluster, ['spec', 'backup', 'enabled'])) return [];
  return itemsAt(cluster, ['spec', 'backup', 'tasks']).flatMap(({ item: { enabled, schedule = '' }, path }) => {
    const fault = enabled ? cronFault(String(schedule)) : undefined;
    return refuseIf(
      fault,
      [...path, 'schedule'],
      `"${schedule}" is not a valid schedule for Percona's operator.`,
      fault ?? '',
    );
  });
}
