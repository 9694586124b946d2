/** Options of a database's `backUpTo`. */
export interface BucketBackupOptions {
  /** The Bucket's user that writes the backups. It must be among the Bucket's `users`, and not `readonly`. */
  readonly user: string;

  /** When backups are taken: a cron expression with five fields, such as `0 3 * * *`, or a word such as `@daily`. */
  readonly schedule: string;

  /**
   * The bucket's name in S3, which Cozystack generates: the key `bucketName` of the user's Secret. Postgres and MariaDB
   * need it, because they cannot read it from a Secret.
   * @default - ClickHouse reads it from the Secret, and the other kinds throw
   */
  readonly bucketName?: string;

  /**
   * The host of the S3 server, such as `s3.example.com`: the key `endpoint` of the user's Secret. ClickHouse always
   * reads it from there.
   * @default - the host of the nearest SeaweedFS at or above the tenant, if this app declares that tenant
   */
  readonly endpoint?: string;

  /**
   * The folder in the bucket, such as `orders/2027`. Each database needs its own.
   * @default - the database's release name, such as `postgres-orders`
   */
  readonly folder?: string;
}
