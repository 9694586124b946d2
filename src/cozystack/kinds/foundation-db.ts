import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/foundationdb. */
export const description: KindDescription = {
  kind: 'FoundationDB',
  summary: 'A FoundationDB cluster.',
  manualPage: 'applications/foundationdb',
  neededKeys: ['backup', 'cluster', 'resourcesPreset', 'securityContext', 'storage'],
  concerns: [
    {
      path: /^cluster\.redundancyMode$/,
      when: (before, after) => after === 'single' || (after === 'double' && before !== 'single'),
      kind: 'redundancy',
      outcome: 'The data is kept in fewer copies.',
    },
  ],

  fieldDocs: {
    cluster: 'The layout of the database: its processes, its redundancy and its storage engine.',
    'cluster.faultDomain': 'What FoundationDB treats as failing together, so that it keeps copies of the data apart.',
    'cluster.faultDomain.key': 'The node label that tells fault domains apart, such as `topology.kubernetes.io/zone`.',
    'cluster.faultDomain.valueFrom':
      'Where a process learns its fault domain: a field of its pod, such as `spec.nodeName`, or a variable, written as `$NAME`.',
    'cluster.processCounts': 'How many FoundationDB processes of each role to run.',
    'cluster.processCounts.cluster_controller':
      'How many processes are set aside for the cluster controller, which assigns the roles of the others.',
    'cluster.processCounts.stateless':
      'How many processes without a volume to run, for roles such as proxies and resolvers. With `-1`, the operator creates none.',
    'cluster.processCounts.storage': 'How many processes hold the data. Each has a volume of `storage.size`.',
    'cluster.redundancyMode':
      'How many copies of the data FoundationDB keeps, such as `single`, `double` or `triple`. More copies need more fault domains.',
    'cluster.storageEngine': 'How the storage processes keep the data on disk, such as `ssd-2` or `ssd-redwood-v1`.',
    storage: 'The volume of each process that has one.',
    'backup.s3': 'The S3 bucket that the chart writes its own backups to.',
    'backup.s3.bucket': 'The name of the bucket that receives the backups.',
    'backup.s3.credentials': 'The keys with which the backup agents sign in to S3.',
    'backup.s3.credentials.accessKeyId': 'The S3 access key, in clear text.',
    'backup.s3.credentials.secretAccessKey': 'The S3 secret key, in clear text.',
    'backup.s3.endpoint': 'The address of the S3 service.',
    'backup.s3.region': 'The region that the bucket is in.',
    monitoring:
      'Whether the chart creates a WorkloadMonitor, through which Cozystack reports the health of the processes.',
    customParameters:
      'Further settings for every `fdbserver` process, each as `name=value`, such as `knob_disable_posix_kernel_aio=1`.',
    imageType:
      "Which of FoundationDB's images the pods run: `split` has separate ones for the server and its sidecar, and `unified` has one for both.",
    securityContext: 'The user and group that the containers run as.',
    'securityContext.runAsGroup': 'The numeric group of the processes, which also owns the files on the volumes.',
    'securityContext.runAsUser': 'The numeric user that the processes run as.',
    automaticReplacements: 'Whether the operator replaces a process that stays failed with a new one.',
  },
  deprecatedFields: {
    paths: [
      'backup',
      'backup.enabled',
      'backup.retentionPolicy',
      'backup.s3',
      'backup.s3.bucket',
      'backup.s3.credentials',
      'backup.s3.credentials.accessKeyId',
      'backup.s3.credentials.secretAccessKey',
      'backup.s3.endpoint',
      'backup.s3.region',
    ],
    advice: 'Schedule backups with a `BackupPlan`, whose BackupClass has a strategy for FoundationDB.',
  },
};
