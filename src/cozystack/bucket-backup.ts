import { ApplicationIdentity } from './applications';
import { JsonMap } from '../core/json';
import { Manifest } from '../core/manifest';

/** The keys of the Secret that a Bucket keeps for each user. Mirrors packages/system/bucket/templates/user-credentials.yaml. */
export const BUCKET_KEYS = {
  accessKey: 'accessKey',
  secretKey: 'secretKey',
  endpoint: 'endpoint',
  bucketName: 'bucketName',
} as const;

/** The name of that Secret. */
export function bucketSecretName(releaseName: string, user: string): string {
  return `${releaseName}-${user}-credentials`;
}

/** A wish to back a database up to a Bucket of its tenant. The functions throw where they have no answer. */
export interface BucketBackupRequest {
  readonly application: ApplicationIdentity;
  /** Whether the database is written for a tenant's own role, which may create no cluster-scoped object. */
  readonly hasOnlyTenantRole: boolean;
  /** The name of the Secret of the Bucket's user. */
  readonly secret: string;
  /** A cron expression with five fields, or a word such as `@daily`. */
  readonly schedule: string;
  /** The folder in the bucket, without a slash at either end. */
  readonly folder: string;
  /** The bucket's name in S3. */
  bucketName(): string;
  /** The host of the S3 server, which speaks HTTPS. */
  endpoint(): string;
}

/** How a kind's backups reach a Bucket, or why they cannot. */
export type BucketBackupRoute =
  | {
      readonly values?: JsonMap;
      /** The cluster-scoped objects that the route needs. */
      readonly objects?: readonly Manifest[];
      /** The BackupClass of the Plan that starts the backups. Without it, the chart starts them. */
      readonly backupClass?: string;
    }
  | {
      /** Continues a sentence that ends in `because`. */
      readonly obstacle: string;
      readonly next: string;
    };
