import {
  CRD,
  immutable,
  lastServer,
  longName,
  nameUnfitForService,
  numberAt,
  refuseIf,
  requestsAboveLimits,
  shrinkRejected,
  spec,
} from '../rows';
import { versionOf } from '../triggers';
import { Project, Refusal } from '../types';
import { cronFault } from '../../core/cron';
import { mapAt, valueAt } from '../../core/json';
import { Manifest } from '../../core/manifest';
import { parseQuantity } from '../../core/quantity';

const WEBHOOK = 'internal/webhook/v1/cluster_webhook.go';
const VERSION = spec('imageName imageCatalogRef.major');
const BOTH_SET = { when: 'changes-once-set' } as const;

const BACKUP_RETENTION = {
  when: 'retention-falls',
  kind: 'drop',
  source: CRD,
  outcome: 'Backups that are older than the new retention are deleted.',
} as const;

/** Those that take no value at all. A few others are accepted with the operator's own value, and are left out. */
const MANAGED_PARAMETERS = new Set(
  `allow_system_table_mods archive_cleanup_command bonjour bonjour_name config_file data_directory data_sync_retry
  event_source external_pid_file hba_file ident_file jit_provider primary_conninfo primary_slot_name promote_trigger_file
  recovery_end_command recovery_min_apply_delay recovery_target recovery_target_action recovery_target_inclusive
  recovery_target_lsn recovery_target_name recovery_target_time recovery_target_timeline recovery_target_xid
  restore_command shared_preload_libraries stats_temp_directory synchronous_standby_names syslog_facility syslog_ident
  syslog_sequence_numbers syslog_split_messages temp_tablespaces unix_socket_group unix_socket_permissions`.split(
    /\s+/,
  ),
);

export const project: Project = {
  name: 'CloudNativePG',
  repository: 'cloudnative-pg/cloudnative-pg',
  version: 'v1.28.2',
  groups: {
    'postgresql.cnpg.io': {
      settings: ['ClusterImageCatalog', 'FailoverQuorum', 'ImageCatalog', 'Pooler'],
      kinds: {
        Cluster: {
          holds: 'its databases',
          defaults: { 'spec.instances': 1, 'spec.postgresUID': 26, 'spec.postgresGID': 26 },
          changes: [
            {
              fields: spec('walStorage tablespaces.*'),
              when: 'goes',
              kind: 'refused',
              source: WEBHOOK,
              isRejected: true,
              outcome: 'CloudNativePG cannot give up a volume for the log or a tablespace, so the update is rejected.',
            },
            shrinkRejected(spec('storage.size walStorage.size tablespaces.*.storage.size'), WEBHOOK),
            immutable(spec('postgresUID postgresGID'), WEBHOOK),
            {
              fields: VERSION,
              when: 'major-falls',
              kind: 'downgrade',
              source: WEBHOOK,
              isRejected: true,
              outcome: 'PostgreSQL cannot go back to an older major version, so the update is rejected.',
            },
            {
              fields: VERSION,
              when: 'major-rises',
              kind: 'refused',
              source: WEBHOOK,
              isRejected: true,
              outcome: 'CloudNativePG upgrades only to PostgreSQL 16 or newer, so the update is rejected.',
              only: { where: 'below 16', test: (_, after) => (majorOf(after) ?? Infinity) < 16 },
            },
            lastServer(spec('instances')),
            {
              ...BACKUP_RETENTION,
              fields: spec('backup.retentionPolicy'),
              only: {
                where: 'with backups before',
                test: (before) => valueAt(before, ['spec', 'backup']) !== undefined,
              },
            },
          ],
          refusals: [
            {
              what: 'A name of more than 50 characters, or one that is not an RFC 1035 label',
              source: WEBHOOK,
              find: (cluster) => [...longName(cluster, 50), ...nameUnfitForService(cluster)].slice(0, 1),
            },
            {
              what: '`maxSyncReplicas` that is not below `instances`, or is below `minSyncReplicas`',
              source: WEBHOOK,
              find: badSyncReplicas,
            },
            {
              what: 'A parameter that the operator manages, such as `shared_preload_libraries`',
              source: 'pkg/postgres/configuration.go',
              find: managedParameters,
            },
            {
              what: 'A request above its limit',
              source: WEBHOOK,
              find: (cluster) => requestsAboveLimits(cluster, ['spec', 'resources']),
            },
            { what: 'A memory request below `shared_buffers`', source: WEBHOOK, find: buffersAboveMemory },
            {
              what: 'More than one bootstrap method',
              source: WEBHOOK,
              find: (cluster) =>
                refuseIf(
                  ['initdb', 'recovery', 'pg_basebackup'].filter((method) =>
                    valueAt(cluster, ['spec', 'bootstrap', method]),
                  ).length > 1,
                  'spec.bootstrap',
                  'The cluster has more than one bootstrap method.',
                  'Keep one of initdb, recovery and pg_basebackup.',
                ),
            },
            {
              what: 'Both `imageName` and `imageCatalogRef`',
              source: CRD,
              find: (cluster) =>
                refuseIf(
                  ['imageName', 'imageCatalogRef'].every((key) => valueAt(cluster, ['spec', key])),
                  'spec.imageName',
                  'The cluster has both imageName and imageCatalogRef.',
                  'Remove one of them.',
                ),
            },
          ],
        },
        Database: {
          holds: 'its tables, if its databaseReclaimPolicy is delete',
          changes: [
            {
              fields: spec('ensure'),
              when: 'changes',
              kind: 'drop',
              source: CRD,
              outcome: 'The database is dropped.',
              only: { where: 'to `absent`', test: (_, after) => valueAt(after, ['spec', 'ensure']) === 'absent' },
            },
            immutable(
              spec(
                'name template encoding locale localeProvider localeCollate localeCType icuLocale icuRules builtinLocale collationVersion',
              ),
              CRD,
              BOTH_SET,
            ),
          ],
        },
        Backup: {
          holds: 'the record of a backup',
          defaults: { 'spec.method': 'barmanObjectStore' },
          changes: [immutable(['spec'], CRD)],
        },
        Publication: { changes: [immutable(spec('name dbname target.allTables'), CRD, BOTH_SET)] },
        Subscription: { changes: [immutable(spec('name dbname'), CRD)] },
        ScheduledBackup: {
          refusals: [
            {
              what: 'A schedule that is not a cron expression with seconds first. Five fields are a warning',
              source: 'internal/webhook/v1/scheduledbackup_webhook.go',
              find: badSchedule,
            },
          ],
        },
      },
    },
    'barmancloud.cnpg.io': {
      kinds: { ObjectStore: { changes: [{ ...BACKUP_RETENTION, fields: spec('retentionPolicy') }] } },
    },
  },
};

function majorOf(cluster: Manifest): number | undefined {
  return numberAt(cluster, 'spec.imageCatalogRef.major') ?? versionOf(valueAt(cluster, ['spec', 'imageName']))?.[0];
}

function badSyncReplicas(cluster: Manifest): Refusal[] {
  const instances = numberAt(cluster, 'spec.instances') ?? 1;
  const [least, most] = spec('minSyncReplicas maxSyncReplicas').map((field) => numberAt(cluster, field) ?? 0);
  if (instances < 1)
    return refuseIf(
      true,
      'spec.instances',
      `A PostgreSQL cluster cannot have ${instances} instances.`,
      'Give 1 or more.',
    );
  return [
    ...refuseIf(
      most >= instances,
      'spec.maxSyncReplicas',
      `maxSyncReplicas is ${most}, and must be below the number of instances, ${instances}.`,
      'Lower maxSyncReplicas, or add instances.',
    ),
    ...refuseIf(
      least > most,
      'spec.minSyncReplicas',
      `minSyncReplicas is ${least}, which is above maxSyncReplicas, ${most}.`,
      'Lower minSyncReplicas, or raise maxSyncReplicas.',
    ),
  ];
}

function managedParameters(cluster: Manifest): Refusal[] {
  const path = ['spec', 'postgresql', 'parameters'];
  return Object.entries(mapAt(cluster, path)).flatMap(([name, value]) =>
    refuseIf(
      MANAGED_PARAMETERS.has(name) && value !== '',
      [...path, name],
      `CloudNativePG does not let a cluster set the parameter ${name}.`,
      'Remove it.',
    ),
  );
}

function buffersAboveMemory(cluster: Manifest): Refusal[] {
  const path = ['spec', 'postgresql', 'parameters', 'shared_buffers'];
  const requests = mapAt(cluster, ['spec', 'resources', 'requests']);
  const [buffers, amount, unit] = /^(\d+)([kMGT])B$/.exec(String(valueAt(cluster, path))) ?? [];
  const [needed, memory] = [`${amount}${unit?.toUpperCase()}i`, requests.memory].map(parseQuantity);
  const hasHugePages = ['requests', 'limits'].some((side) =>
    Object.keys(mapAt(cluster, ['spec', 'resources', side])).some((key) => key.startsWith('hugepages-')),
  );
  return refuseIf(
    needed && memory && needed > memory && !hasHugePages,
    path,
    `shared_buffers is ${buffers}, which is above the memory request ${requests.memory}.`,
    'Lower shared_buffers, or request more memory.',
  );
}

/** The operator's parser takes seconds first, and lets the day of the week be left out. */
function badSchedule(backup: Manifest): Refusal[] {
  const schedule = valueAt(backup, ['spec', 'schedule']);
  if (typeof schedule !== 'string') return [];
  const [seconds, ...rest] = schedule.trim().split(/\s+/);
  const sixFields = 'Give six fields, from the second to the day of the week: 0 0 3 * * *.';
  const fault = schedule.startsWith('@')
    ? cronFault(schedule)
    : ![4, 5].includes(rest.length) || cronFault(`${seconds} * * * *`)
      ? sixFields
      : cronFault([...rest, '*'].slice(0, 5).join(' '));
  if (fault)
    return refuseIf(
      true,
      'spec.schedule',
      `"${schedule}" is not a valid schedule for CloudNativePG, whose first field is seconds.`,
      fault,
    );
  if (rest.length !== 4) return [];
  const problem = `CloudNativePG reads the first field of "${schedule}" as seconds, so backups do not run at the times that standard cron would use.`;
  return [{ path: ['spec', 'schedule'], problem, next: `Write "0 ${schedule}".`, isDoubt: true }];
}
