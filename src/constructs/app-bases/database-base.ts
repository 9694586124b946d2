import { ApplicationBase } from './application-base';
import type { BucketBackupOptions } from './bucket-backup-options';
import { Fault } from '../../core/diagnostic';
import { valueAt } from '../../core/json';
import { annotate } from '../../core/manifest';
import { isDnsSubdomain } from '../../core/names';
import { Annotations } from '../../cozystack/annotations';
import { describeApplication } from '../../cozystack/applications';
import { BucketBackupRequest } from '../../cozystack/bucket-backup';
import { describeKind } from '../../cozystack/describe-kind';
import { ApplicationForm } from '../application-resource';
import type { Bucket } from '../apps/bucket';
import { BackupPlan } from '../backup-plan';
import { ManifestObject } from '../private/manifest-object';
import { misuse, requirePlain } from '../private/props';

/** A path that means the same to S3, in a URL and in a Go template. */
const FOLDER = /^\w[\w.-]*(?:\/\w[\w.-]*)*$/;

/** What the kinds share that describe a `bucketBackup`. */
export abstract class DatabaseBase extends ApplicationBase {
  private backupBucket?: string;

  /**
   * Backs the database up to a `Bucket` of the same tenant, on a schedule. The S3 keys stay in the Bucket's Secret.
   *
   * Throws, with the reason, if the kind cannot do that. MongoDB cannot: its chart takes S3 keys only as text.
   */
  public backUpTo(bucket: Bucket, options: BucketBackupOptions): void {
    const route = describeKind(this.kind).bucketBackup?.(this.backupRequest(bucket, options)) ?? {};
    if ('obstacle' in route) {
      const problem = `cannot back up to the Bucket ${bucket.name} by reference, because ${route.obstacle}`;
      throw this.refusal('wrong-reference', problem, route.next);
    }
    this.backupBucket = bucket.name;
    if (route.values) this.addValues(route.values);
    // They stay as long as the Plan that needs them, which is retained.
    const retained = (route.objects ?? []).map((each) => annotate(each, { [Annotations.removalPolicy]: 'retain' }));
    for (const object of retained) new ManifestObject(this, `Backup-${object.kind}`, object, () => object);
    if (!route.backupClass) return;
    new BackupPlan(this, 'BucketBackup', {
      name: `${this.releaseName}-to-bucket`,
      applicationRef: this,
      schedule: { cron: options.schedule },
      backupClassName: route.backupClass,
    });
  }

  private backupRequest(bucket: Bucket, options: BucketBackupOptions): BucketBackupRequest {
    requirePlain(this, options, 'user', 'schedule', 'bucketName', 'endpoint', 'folder');
    if (bucket?.kind !== 'Bucket') throw this.refusal('wrong-reference', 'is given no Bucket', 'Pass an apps.Bucket.');
    if (this.backupBucket !== undefined)
      throw this.refusal('wrong-reference', `backs up to the Bucket ${this.backupBucket} already`, 'Keep one call.');
    this._requireNeighbour(`the Bucket ${bucket.name}`, bucket.namespace);
    const text = (key: keyof BucketBackupOptions, value: unknown, fits: (text: string) => boolean, next: string) => {
      if (typeof value === 'string' && fits(value)) return value;
      if (value === undefined) throw this.refusal('missing-value', `needs the option ${key} for its backups`, next);
      const shown = typeof value === 'string' ? `"${value}"` : 'a value that is not text';
      throw this.refusal('invalid-value', `cannot back up with ${shown} as the option ${key}`, next);
    };
    const user = text('user', options?.user, Boolean, "Name one of the Bucket's users.");
    const secret = bucket.credentialsOf(user).name;
    if (!bucket._allows(`the rights of ${user}`, (values) => valueAt(values, ['users', user, 'readonly']) !== true)) {
      const problem = `cannot back up as ${user}, who may only read the Bucket`;
      throw this.refusal('wrong-reference', problem, 'Back up as a user without readonly.');
    }
    const fromSecret = (key: string) =>
      `${this.kind} cannot read it from a Secret. Create the Bucket first, and pass what this prints: kubectl -n ${this.namespace} get secret ${secret} -o go-template='{{.data.${key} | base64decode}}'`;
    const isGenerated = (name: string) => isDnsSubdomain(name) && name !== bucket.name && name !== bucket.releaseName;
    const isHost = (endpoint: string) => isDnsSubdomain(endpoint.replace(/:\d+$/, ''));
    return {
      application: this._application(),
      hasOnlyTenantRole: this.form === ApplicationForm.API_OBJECT,
      secret,
      schedule: text('schedule', options.schedule, Boolean, 'Give a cron expression, such as 0 3 * * *.'),
      folder: text(
        'folder',
        options.folder ?? this.releaseName,
        (folder) => FOLDER.test(folder),
        'Use letters, digits, dashes, dots and inner slashes.',
      ),
      bucketName: () =>
        text(
          'bucketName',
          options.bucketName,
          isGenerated,
          `Cozystack generates the bucket's name in S3, and ${fromSecret('bucketName')}`,
        ),
      endpoint: () =>
        text(
          'endpoint',
          options.endpoint ?? this._relyOn('the S3 endpoint', () => this.tenant?._s3Host()),
          isHost,
          `It is the S3 server's host, without https://, and ${fromSecret('endpoint')}`,
        ),
    };
  }

  private refusal(code: Fault['code'], problem: string, next: string): Error {
    return misuse(this, { code, message: `${describeApplication(this._application())} ${problem}`, next });
  }
}
