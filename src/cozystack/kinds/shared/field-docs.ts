import { KindDescription } from '../../kind-description';
import { own } from '../../../core/json';

// The built-in catalogs hold facts and no prose, so the doc comments of the classes' props are our own.

/** For fields that several kinds have, by the end of the field's path. The longest match wins. */
const SHARED_FIELD_DOCS: Readonly<Record<string, string>> = {
  enabled: 'Whether this feature is enabled.',
  external: 'Whether the application gets an address that is reachable from outside the cluster.',
  host: "The public host name of the application. If empty, a subdomain of the tenant's domain.",
  images: 'Container images to use instead of those that Cozystack pins.',
  replicas: 'The number of replicas to run.',
  resources: 'The CPU and memory of each replica. These values override a resources preset.',
  resourcesPreset:
    'A preset of CPU and memory for each replica, such as `t1.nano`. Values in `resources` override the preset.',
  size: 'The size of each persistent volume, such as `10Gi`. A volume can grow, but cannot shrink.',
  storageClass: "The StorageClass of the volumes. If empty, the cluster's default StorageClass is used.",
  storageClassName: "The StorageClass of the volumes. If empty, the cluster's default StorageClass is used.",
  tls: 'The TLS settings for connections.',
  'tls.enabled': 'Whether TLS is enabled. If not set, TLS is enabled when `external` is true.',
  version: 'The version to run.',
  whitelist: 'The address ranges that may connect.',
  whitelistHTTP: 'Whether only the address ranges in `whitelist` may connect over HTTP.',

  users: 'The users, by name.',
  'users.*.password':
    "The password, in clear text. If not set or empty, a password is generated and kept in the application's Secret.",
  'users.*.readonly': 'Whether the user may only read.',
  databases: 'The databases, by name.',
  '*.roles': 'Which users get which access rights.',
  'roles.admin': 'The users who may read and write.',
  'roles.readonly': 'The users who may only read.',

  backup: "The chart's own backup settings. A `BackupPlan` schedules backups through the platform.",
  'backup.cleanupStrategy': 'Which backups are kept, as flags of `restic forget`.',
  'backup.destinationPath': 'The `s3://` path that backups are written to.',
  'backup.endpointURL': 'The URL of the S3 service.',
  'backup.resticPassword': 'The password that encrypts the backups, in clear text.',
  'backup.retentionPolicy': 'How long backups are kept, such as `30d`.',
  'backup.s3AccessKey': 'The S3 access key, in clear text.',
  'backup.s3Bucket': 'Where in S3 the backups go.',
  'backup.s3CredentialsSecret': 'A Secret that holds the S3 keys, which keeps them out of the manifests.',
  'backup.s3Region': 'The S3 region.',
  'backup.s3SecretKey': 'The S3 secret key, in clear text.',
  'backup.schedule': 'When backups are taken, in cron notation.',
  'backup.useSystemBucket':
    "Whether backups go to the platform's bucket, as the BackupClass `cozy-default` expects. That bucket needs no S3 keys from you.",
  's3CredentialsSecret.name': "The Secret's name.",
  's3CredentialsSecret.accessKeyIDKey': "The Secret's key that holds the access key.",
  's3CredentialsSecret.secretAccessKeyKey': "The Secret's key that holds the secret key.",
  bootstrap: 'Restores a new database from a backup, instead of starting it empty.',
  'bootstrap.recoveryTime': 'The point in time to restore to. If empty, the latest is restored.',

  oidc: 'OIDC sign-in through an identity provider.',
  'oidc.mode':
    "`System` uses the platform's Keycloak, and needs OIDC on the platform. `CustomConfig` uses a provider of your own.",
  'oidc.customConfig': 'The provider for the mode `CustomConfig`, inline or in a Secret.',
  'oidc.customConfig.secretRef.name': "The Secret's name.",
  'oidc.users.*.email': "The user's email address, as the identity provider gives it in the claim `email`.",
  'oidc.users': 'Who may sign in, and with which role.',

  diskSize: "The size of each node's disk.",
  gpus: 'The GPUs of each machine.',
  'gpus.*.name': "The GPU's resource name on the host.",
  instanceType:
    'The VirtualMachineClusterInstancetype that gives each machine its CPU and memory, such as `u1.medium`.',
  kubelet: 'The resources that the kubelet of each node reserves, and its eviction thresholds.',
  evictionHardMemory: 'Below this much free memory, pods are evicted at once. A percentage or a quantity.',
  evictionSoftMemory:
    'Below this much free memory, pods are evicted after a grace period. It must be above `evictionHardMemory`.',
  kubeReservedCpu: 'The CPU that is reserved for the kubelet and the container runtime.',
  kubeReservedMemory: 'The memory that is reserved for the kubelet and the container runtime.',
  systemReservedCpu: 'The CPU that is reserved for the operating system.',
  systemReservedMemory: 'The memory that is reserved for the operating system.',
  maxReplicas: 'The maximum number of nodes that the autoscaler runs.',
  minReplicas: 'The minimum number of nodes that the autoscaler keeps.',
  maxUnhealthy: 'If more nodes than this are unhealthy, no node is replaced. A number or a percentage.',
  nodeStartupTimeout: 'How long a new node may take to join before it is replaced.',
  talos: 'The Talos image of the nodes. Changing the image replaces the nodes.',
  'talos.imageFactoryURL':
    "The server from which the nodes' disk image is downloaded: Talos's Image Factory, or a mirror of it.",
  'talos.installerRepository': "The registry path of Talos's installer image. The chart appends `/SCHEMATIC:VERSION`.",
  'talos.schematicID':
    'The ID that the Image Factory gives to a choice of system extensions and kernel arguments for the nodes.',
  'talos.version': 'The version of Talos that the nodes run.',
  valuesOverride: "Raw Helm values for the addon's own chart. These values are not checked.",
};

/** The doc comment of a field: the kind's own, or else a shared one. */
export function fieldDoc({ fieldDocs }: KindDescription, path: readonly string[]): string | undefined {
  const shared = path.map((_, from) => own(SHARED_FIELD_DOCS, path.slice(from).join('.')));
  return own(fieldDocs, path.join('.')) ?? shared.find((doc) => doc !== undefined);
}
