import { ApiObject, Chart, Testing } from 'cdk8s';
import * as kplus from 'cdk8s-plus-28';
import { valuesOf } from './outputs';
import { apps, BackupPlan, Checks, Tenant } from '../../src';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';

const bucketName = 'bucket-0b0e6c5e-5d6c-4f0e-9a41-7c2a1f3d9e88';
const options = { user: 'writer', schedule: '0 3 * * *', bucketName };
const SECRET = 'bucket-backups-writer-credentials';
const name = 'orders';

const bucketIn = (tenant: Tenant) =>
  new apps.Bucket(tenant, 'Bucket', { name: 'backups', users: { writer: {}, reader: { readonly: true } } });

function shop(seaweedfs?: boolean) {
  const platform = addPlatform(stagedChart().chart, {
    rootTenant: { seaweedfs: true, ingress: true, monitoring: true },
  });
  const tenant = new Tenant(platform.rootTenant, 'Shop', { name: 'shop', seaweedfs });
  return { platform, tenant, bucket: bucketIn(tenant) };
}

const findingsOf = (tenant: Tenant) => Checks.run(tenant).map(({ code, message }) => `${code} ${message}`);

describe('backUpTo', () => {
  test("Postgres reads the keys from the Bucket's Secret, and gets a schedule with seconds", () => {
    const { tenant, bucket } = shop();
    const db = new apps.Postgres(tenant, 'Db', { name, backup: { retentionPolicy: '7d' } });
    db.backUpTo(bucket, options);
    expect(valuesOf(db).backup).toEqual({
      enabled: true,
      useSystemBucket: false,
      retentionPolicy: '7d',
      schedule: '0 0 3 * * *',
      destinationPath: `s3://${bucketName}/postgres-orders/`,
      endpointURL: 'https://s3.cloud.example.com',
      s3CredentialsSecret: { name: SECRET, accessKeyIDKey: 'accessKey', secretAccessKeyKey: 'secretKey' },
    });
    expect(codesIn(tenant)).toEqual([]);
  });

  test("a Plan that would send Postgres's backups to the platform's bucket instead earns a warning", () => {
    const { tenant, bucket } = shop();
    const db = new apps.Postgres(tenant, 'Db', { name });
    db.backUpTo(bucket, options);
    new BackupPlan(tenant, 'Plan', { name, applicationRef: db, schedule: { cron: '@daily' } });
    expect(findingsOf(tenant)).toEqual([expect.stringMatching("doubtful-value.*replaced with the platform's bucket")]);
  });

  test('ClickHouse needs no text, and gets a Plan', () => {
    const { tenant, bucket } = shop();
    new apps.ClickHouse(tenant, 'Db', { name }).backUpTo(bucket, { user: 'writer', schedule: '@daily' });
    expect(codesIn(tenant)).toEqual([]);
    expect(synthesized(tenant).find((each) => each.kind === 'Plan').spec).toMatchObject({
      applicationRef: { kind: 'ClickHouse', name },
      backupClassName: 'cozy-default',
      schedule: { cron: '@daily' },
    });
  });

  test('MariaDB gets a Plan with a class and a strategy of its own', () => {
    const { tenant, bucket } = shop();
    new apps.MariaDB(tenant, 'Db', { name }).backUpTo(bucket, { ...options, folder: 'a/b' });
    expect(codesIn(tenant)).toEqual([]);
    const named = (kind: string) => synthesized(tenant).find((each) => each.kind === kind);
    expect(named('Plan').spec.backupClassName).toBe(named('BackupClass').metadata.name);
    expect(named('BackupClass').spec.strategies[0].strategyRef.name).toBe(named('MariaDB').metadata.name);
    expect(named('MariaDB').spec.template.storage.s3).toMatchObject({ bucket: bucketName, prefix: 'a/b/' });
  });

  test('the endpoint is that of the nearest SeaweedFS, and a later change of it is reported', () => {
    const { tenant, bucket } = shop(true);
    const db = new apps.Postgres(tenant, 'Db', { name });
    db.backUpTo(bucket, options);
    expect(valuesOf(db).backup.endpointURL).toBe('https://s3.shop.cloud.example.com');
    tenant.tuneSeaweedfs({ host: 'objects.example.org' });
    expect(codesIn(tenant)).toContain('stale-output');
  });

  test.each<[string, object, string]>([
    ['no name in S3', { bucketName: undefined }, `get secret ${SECRET}`],
    ["the Bucket's own name", { bucketName: 'backups' }, "generates the bucket's name"],
    ['a reference as the name', { bucketName: kplus.EnvValue.fromValue('x') }, 'not text'],
    ['a reference as text', { bucketName: `${{}}` }, '[object Object]'],
    ['a URL as the endpoint', { endpoint: 'https://s3.example.com' }, 'without https://'],
    ['a template as the folder', { folder: '{{ .x }}' }, 'inner slashes'],
    ['no schedule', { schedule: undefined }, 'needs the option schedule'],
    ['an unknown user', { user: 'writre' }, 'Did you mean writer?'],
    ['a user who may only read', { user: 'reader' }, 'may only read'],
  ])('refuses %s', (_, change, words) => {
    const { tenant, bucket } = shop();
    expect(() => new apps.Postgres(tenant, 'Db', { name }).backUpTo(bucket, { ...options, ...change })).toThrow(words);
  });

  test('refuses what has no route, with the reason', () => {
    const { platform, tenant, bucket } = shop();
    expect(() => new apps.MongoDB(tenant, 'A', { name }).backUpTo(bucket, options)).toThrow('S3 keys only as text');
    const stranger = new apps.Postgres(platform.rootTenant, 'B', { name });
    expect(() => stranger.backUpTo(bucket, options)).toThrow('which is in tenant-shop');
    const db = new apps.Postgres(tenant, 'C', { name });
    db.backUpTo(bucket, options);
    expect(() => db.backUpTo(bucket, options)).toThrow('already');

    const team = Tenant.fromNamespace(Testing.chart(), 'Shop', 'tenant-shop');
    const theirs = bucketIn(team);
    expect(() => new apps.MariaDB(team, 'A', { name }).backUpTo(theirs, options)).toThrow("a tenant's role");
    expect(() => new apps.Postgres(team, 'B', { name }).backUpTo(theirs, options)).toThrow('the option endpoint');
  });
});

describe("a Bucket's Secret that is wired by hand", () => {
  const keys = { name: SECRET, accessKeyIDKey: 'accessKey', secretAccessKeyKey: 'secretKey' };
  const sound = { enabled: true, destinationPath: `s3://${bucketName}/pg/`, endpointURL: 'https://s3.example.com' };

  test.each<[object, string]>([
    [{ s3CredentialsSecret: { name: SECRET } }, 'wrong-reference.*AWS_ACCESS_KEY_ID, which is not in'],
    [{ s3CredentialsSecret: { ...keys, accessKeyIDKey: 'secretKey' } }, 'wrong-reference.*holds something else'],
    [{ s3CredentialsSecret: { ...keys, name: 'bucket-backups-writer' } }, 'wrong-reference.*BucketInfo'],
    [{ s3CredentialsSecret: { ...keys, name: 'bucket-backups-reader-credentials' } }, 'wrong-reference.*only read'],
    [{ s3CredentialsSecret: { ...keys, name: 'bucket-backups-wirter-credentials' } }, 'doubtful-reference.*no Bucket'],
    [{ s3CredentialsSecret: { name: 'bucket-other-pg-credentials' } }, 'doubtful-reference.*AWS_ACCESS_KEY_ID'],
    [{ destinationPath: 's3://backups/pg/' }, 'wrong-reference.*destinationPath'],
    [{ destinationPath: undefined }, 'wrong-reference.*destinationPath'],
    [{ endpointURL: 's3.example.com' }, 'wrong-reference.*endpointURL'],
  ])('Postgres with %j', (change, pattern) => {
    const { tenant } = shop();
    new apps.Postgres(tenant, 'Db', { name, backup: { ...sound, s3CredentialsSecret: keys, ...change } });
    expect(findingsOf(tenant)).toContainEqual(expect.stringMatching(pattern));
  });

  test('a restore may use a user who only reads, and other Secrets are taken on trust', () => {
    const { tenant } = shop();
    const s3CredentialsSecret = { ...keys, name: 'bucket-backups-reader-credentials' };
    const bootstrap = { enabled: true, oldName: 'postgres-old' };
    new apps.Postgres(tenant, 'A', { name, bootstrap, backup: { ...sound, enabled: false, s3CredentialsSecret } });
    new apps.Postgres(tenant, 'B', { name: 'b', backup: { ...sound, s3CredentialsSecret: { name: 'bucket-keys' } } });
    expect(findingsOf(tenant)).toEqual([]);
  });

  test('ClickHouse finds no region in it, and its CronJob does not read it', () => {
    const { tenant } = shop();
    const backup = { enabled: true, schedule: '0 3 * * *', s3CredentialsSecret: { name: SECRET } };
    new apps.ClickHouse(tenant, 'Db', { name, backup });
    expect(findingsOf(tenant).sort()).toEqual([
      expect.stringMatching('wrong-reference.*the key region'),
      expect.stringMatching('wrong-reference.*starts a CronJob'),
    ]);
  });
});

describe('a reference that was turned into text', () => {
  const codesWith = (body: object) => {
    const chart = new Chart(Testing.app(), 'chart');
    new ApiObject(chart, 'Object', { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'a' }, ...body });
    return codesIn(chart);
  };

  test("is an error in an application's values and in a container", () => {
    const { tenant, bucket } = shop();
    new apps.Postgres(tenant, 'Db', { name, backup: { destinationPath: `s3://${bucket.bucketNameOf('writer')}/` } });
    const args = [`--secret=${bucket.credentialsOf('writer')}`];
    new kplus.Job(tenant, 'Job', { containers: [{ image: 'tool', args }] });
    expect(findingsOf(tenant).filter((each) => each.startsWith('reference-as-text'))).toEqual([
      expect.stringContaining('backup.destinationPath'),
      expect.stringContaining('args[0]'),
    ]);
  });

  test.each<[string, object]>([
    ['a key', { data: { [`${{}}`]: 'a' } }],
    ['embedded JSON', { data: { a: JSON.stringify({ password: `${{}}` }) } }],
    ["Python's text", { data: { a: 'pg://app:<cdk8s_plus_28.EnvValue object at 0x7f3a5c2b1d90>@db' } }],
    ['base64', { data: { a: Buffer.from(`app:${{}}`).toString('base64') }, kind: 'Secret' }],
  ])('is an error in %s', (_, body) => expect(codesWith(body)).toContain('reference-as-text'));

  test('a script may compare with that text', () => {
    const script = `if (tag === '[object Object]' || "[object Object]" == other) run();`;
    expect(codesWith({ data: { script } })).toEqual([]);
  });

  test('a reference in place of a value is named as one', () => {
    const { tenant, bucket } = shop();
    new apps.MongoDB(tenant, 'Db', { name, values: { backup: { s3AccessKey: bucket.accessKeyOf('writer') } } });
    expect(findingsOf(tenant)).toEqual([expect.stringContaining('backup.s3AccessKey is a reference to a Secret')]);
  });
});
