import { diff, object, release } from './support';
import { Manifest } from '../../src/core/manifest';
import { formatReview, hasChanges, REVIEW_FORMATS, reviewChange, ReviewOptions } from '../../src/review/review';
import { cozy8s, inputFile } from '../support/cli';
import { tempFile, tempFolder } from '../support/files';
import { application, platformPackage } from '../support/objects';

const review = (before: object[], after: object[], options?: ReviewOptions) =>
  reviewChange({ manifests: before as Manifest[] }, { manifests: after as Manifest[] }, options);
const inEveryFormat = (...args: Parameters<typeof review>) =>
  REVIEW_FORMATS.map((format) => formatReview(review(...args), format));
const base64 = (text: string) => Buffer.from(text).toString('base64');
const db = (databases: object, more: object = {}) => application('Postgres', 'orders', { databases, ...more });

describe('a secret', () => {
  const values = (inner: object) => [release('r', { values: inner })];
  const configMap = (text: string) => [object('v1', 'ConfigMap', 'c', { data: { file: text } })];
  const pod = (container: object) => [
    object('v1', 'Pod', 'p', { spec: { containers: [{ name: 'c', ...container }] } }),
  ];
  const places: Record<string, (secret: string) => object[]> = {
    stringData: (secret) => [object('v1', 'Secret', 's', { stringData: { host: secret } })],
    data: (secret) => [object('v1', 'Secret', 's', { data: { host: base64(secret) } })],
    'a Secret among values': (secret) => values({ extraObjects: [{ kind: 'Secret', data: { host: secret } }] }),
    'names that run their words together': (secret) =>
      values({
        requirepass: secret,
        rootpw: secret,
        bindpw: secret,
        dbpass: secret,
        masterauth: secret,
        appkey: secret,
      }),
    'variables of that style': (secret) =>
      pod({ env: ['PGPASS', 'REDIS_AUTH'].map((name) => ({ name, value: secret })), args: [`TS_AUTHKEY=${secret}`] }),
    'a flag of that style': (secret) => pod({ args: ['--requirepass', secret, `--rootpw=${secret}`] }),
    'a directive': (secret) => values({ one: `requirepass ${secret}`, two: `port 1\nmasterauth ${secret}\n` }),
    'a user that is only a password': (secret) => values({ users: { alice: secret } }),
    'a map of secrets': (secret) => values({ secrets: { a: secret } }),
    'a Secret as JSON': (secret) => configMap(JSON.stringify({ kind: 'Secret', data: { a: base64(secret) } })),
    'binary data': (secret) => [object('v1', 'ConfigMap', 'c', { binaryData: { a: base64(secret) } })],
    'a user': (secret) => [application('Postgres', 'x', { users: { app: { password: secret } } })],
    'a user that comes and goes': (secret) => [
      application('VPN', 'x', { users: { [secret.slice(0, 3)]: { password: secret } } }),
    ],
    'backup keys': (secret) => [
      application('MariaDB', 'x', {
        backup: { s3AccessKey: secret, s3SecretKey: `${secret}2`, resticPassword: `${secret}3` },
      }),
    ],
    'cloud-init': (secret) => [application('VMInstance', 'x', { cloudInit: `runcmd: [join ${secret}]` })],
    'a disk URL': (secret) => [
      application('VMDisk', 'x', { source: { http: { url: `https://example.com/d?sig=${secret}` } } }),
    ],
    'a webhook': (secret) => [
      application('Monitoring', 'monitoring', {
        alerta: { alerts: { slack: { url: `https://chat.example.com/${secret}` } } },
      }),
    ],
    'a URL': (secret) => values({ url: `postgres://app:a/${secret}@db/orders` }),
    'a URL with a token as its user': (secret) => values({ repo: `https://${secret}@git.example.com/x` }),
    'a connection string': (secret) => values({ a: `host=db password=${secret}`, b: `app:${secret}@tcp(db)/x` }),
    'a key of a map': (secret) => [application('Postgres', 'x', { databases: { [`https://u:${secret}@h`]: {} } })],
    'a mirror': (secret) => {
      const endpoint = `https://u:${secret}@mirror.example.com`;
      const config = { [endpoint]: { auth: { username: 'u', password: `${secret}2` } } };
      return [platformPackage({ registries: { mirrors: { 'docker.io': { endpoints: [endpoint] } }, config } })];
    },
    'the cluster values': (secret) => [
      platformPackage({ publishing: { certificates: { dns01: { route53: { accessKeyID: secret } } } } }),
    ],
    'a variable': (secret) => pod({ env: [{ name: 'DB_PASS', value: secret }] }),
    'a variable that is just a key': (secret) => pod({ env: ['KEY', 'key'].map((name) => ({ name, value: secret })) }),
    'the same in a map or a text': (secret) =>
      values({ env: { KEY: secret }, a: `KEY=${secret}`, b: `A=1\nSTRIPE_KEY: ${secret}\n`, c: `run --key=${secret}` }),
    'a pipe': (secret) =>
      values({ a: `echo root:${secret} | sudo chpasswd`, b: `echo ${secret} | helm registry login --password-stdin` }),
    arguments: (secret) => pod({ args: [`--api-token=${secret}`, '--password', `${secret}2`] }),
    'a file': (secret) => configMap(`user: app\npassword: |\n  ${secret}\n`),
    'JSON in a text': (secret) => configMap(`{"clientSecret": "${secret}"}`),
    'a private key': (secret) => configMap(`-----BEGIN PRIVATE KEY-----\n${secret}`),
    'other spellings': (secret) =>
      values({
        adminPwd: secret,
        auth: `${secret}2`,
        tls: { key: `${secret}3` },
        secretKeyBase: `${secret}4`,
        tokens: [`${secret}5`],
      }),
    'a copy under a harmless key': (secret) => values({ password: secret, motd: `use ${secret} here` }),
    SOPS: (secret) => [
      object('v1', 'ConfigMap', 'c', {
        data: { a: `ENC[AES256_GCM,data:${secret}]` },
        sops: { mac: secret, age: [{ recipient: `age1${secret}` }] },
      }),
    ],
  };

  test.each(Object.keys(places))('in %s is in no format, and its change is still reported', (place) => {
    const [before, after] = ['oldQzXv81', 'newQzXv82'].map(places[place]);
    expect(hasChanges(review(before, after))).toBe(true);
    const rendered = {
      before: [{ release: 'a/b', objects: before as Manifest[] }],
      after: [{ release: 'a/b', objects: after as Manifest[] }],
    };
    for (const report of [
      inEveryFormat(before, after),
      inEveryFormat([], after),
      inEveryFormat(before, []),
      inEveryFormat([], [], { rendered }),
    ].flat()) {
      expect(report).not.toMatch(new RegExp(`QzXv|${base64('oldQzXv81')}|${base64('newQzXv82')}`));
    }
  });

  test('is not seen in a number, a reference or an image', () => {
    const side = (n: number) =>
      values({
        replicas: n,
        existingSecret: `s${n}`,
        secretName: `s${n}`,
        topologyKey: `k${n}`,
        tolerations: [{ key: 'key', value: `v${n}` }],
        script: `TOPOLOGY_KEY=k${n}\nkey: k${n}\n`,
        image: `oci://r.example.com/x:v${n}@sha256:${n}`,
      });
    const [{ fields }] = review(side(1), side(2)).changes;
    expect(fields).toHaveLength(7);
    expect(JSON.stringify(fields)).not.toMatch(/hidden|\*\*\*/);
  });

  test('that is a number is hidden too', () => {
    expect(inEveryFormat(values({ password: 918273 }), values({ password: 918274 })).join()).not.toContain('91827');
  });
});

describe("users' text", () => {
  const text = '</script><img src=x>`` ``` @team [a](b) \u001b[2J\n::error::x';
  const [plain, markdown, json, html] = inEveryFormat([db({ [text]: {} })], [db({}, { version: text })]);

  test('cannot rewrite a terminal or start a line', () => {
    expect(plain).not.toContain('\u001b');
    expect(plain).not.toMatch(/^\s*::/m);
  });

  test('is inside code in Markdown', () => {
    const outside = markdown.replace(/^```diff\n[^]*?\n```$/gm, '').replace(/(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)/g, '');
    expect(markdown).toContain('@team');
    expect(outside).not.toMatch(/<img|@team|\[a\]|`/);
  });

  test('is escaped in HTML, and whole in JSON', () => {
    expect(html).not.toContain('<img');
    expect(JSON.parse(json).reviews[0].changes[0].fields).toContainEqual(
      expect.objectContaining({ path: `spec.databases[${JSON.stringify(text)}]` }),
    );
  });

  test('leaves an identifier that a shell takes as it is, and that tells similar names apart', () => {
    const ids = review([db({ 'a b': {}, 'a;b': {}, [text]: {} })], [db({})]).risks.map((risk) => risk.id);
    expect(new Set(ids).size).toBe(3);
    for (const id of ids) expect(id).toMatch(/^[\w./:+-]+$/);
  });

  test('is quoted in a command', () => {
    const orphan = object(
      'v1',
      'ConfigMap',
      "a'; b",
      {},
      { labels: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } },
    );
    expect(review([orphan], []).changes[0].command).toBe(`kubectl delete -n shop 'configmap/a'\\''; b'`);
  });
});

describe('Markdown', () => {
  const many = (count: number, values: object) =>
    Array.from({ length: count }, (_, index) => application('Redis', `r${index}`, values));

  test('fits a comment, keeps the worst and says what it leaves out', () => {
    const markdown = formatReview(
      review(
        [...many(3000, {}), db({ audit: {} })],
        [...many(3000, {}).map((each, replicas) => ({ ...each, spec: { replicas } })), db({})],
      ),
      'markdown',
    );
    expect(markdown.length).toBeLessThan(65536);
    expect(markdown.split('<details>')[0]).toContain('--accept drop:Postgres/tenant-acme/orders:databases.audit');
    expect(markdown).toMatch(/--accept[^]*<\/details>\n\n\*\*Cut to fit: \d+ more items/);
  });

  test('fits with thousands of destructive changes, and counts them all', () => {
    const markdown = formatReview(review(many(3000, {}), []), 'markdown');
    expect(markdown.length).toBeLessThan(65536);
    expect(markdown).toContain('3000 destructive changes, not accepted');
  });
});

test.each(['text', 'markdown'] as const)('%s says once what many objects share', (format) => {
  const side = (replicas: number) => ['a', 'b', 'c'].map((name) => application('Redis', name, { replicas }));
  const report = formatReview(review(side(1), side(3)), format);
  expect(report).toMatch(
    /tenant-acme\/a\n.*tenant-acme\/b\n.*tenant-acme\/c\n.*Each of these 3:\n.*replicas: 1 -> 3\n/,
  );
});

describe('rendered objects', () => {
  const deployment = (replicas: number) => object('apps/v1', 'Deployment', 'web', { spec: { replicas } });
  const claim = object('v1', 'PersistentVolumeClaim', 'data');
  const rendered = (before: Manifest[], after?: Manifest[]) => ({
    rendered: {
      before: [{ release: 'shop/r', objects: before }],
      after: after ? [{ release: 'shop/r', objects: after }] : [],
    },
  });

  test('appear in every format', () => {
    for (const report of inEveryFormat([], [], rendered([deployment(1)], [deployment(2)])))
      expect(report).toMatch(/web[^]*shop\/r[^]*spec\.replicas/);
  });

  test('are destructive where a release that stays drops a claim', () => {
    expect(review([], [], rendered([claim, deployment(1)], [])).risks).toMatchObject([
      { subject: 'PersistentVolumeClaim shop/data' },
    ]);
  });

  test('keep running with an orphaned release', () => {
    const retained = release('r', {}, { annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' } });
    expect(review([retained], [], rendered([claim]))).toMatchObject({ risks: [], rendered: [{ action: 'orphaned' }] });
  });
});

describe('several clusters', () => {
  const accept = ['staging:drop:Postgres/tenant-acme/orders:databases.a'];
  const reviews = ['staging', 'prod'].map((cluster) => review([db({ a: {} })], [db({})], { cluster, accept }));

  test.each(REVIEW_FORMATS)('share one document as %s, and each is accepted by itself', (format) => {
    expect(reviews.map(({ risks }) => risks[0].accepted)).toEqual([true, false]);
    const report = formatReview(reviews, format);
    for (const { risks } of reviews) expect(report).toContain(risks[0].id);
  });
});

describe('cozy8s diff', () => {
  const [before, after] = [[db({ a: {}, b: {} })], [db({})]];
  const accept = (name: string) => ['--accept', `drop:Postgres/tenant-acme/orders:databases.${name}`];

  test('exits 3 until each destructive change is accepted', async () => {
    expect((await diff(before, after, ...accept('a'))).exitCode).toBe(3);
    expect(await diff(before, after, ...accept('a'), ...accept('b'))).toMatchObject({ exitCode: 0, stderr: '' });
  });

  test('warns of an acceptance that matches nothing', async () => {
    expect(await diff(before, before, ...accept('c'))).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('unused-acceptance'),
    });
  });

  test('has colour only on request, off a terminal', async () => {
    const sides = [inputFile(...before), inputFile(...after)];
    expect((await cozy8s('diff', ...sides)).stdout).not.toContain('\u001b[');
    expect((await cozy8s('diff', ...sides, '--color')).stdout).toContain('\u001b[31m');
  });

  test.each([
    ['is missing', () => `${tempFolder()}/nothing`, 'unreadable-file'],
    ['is not YAML', () => tempFile('a: [b'), 'invalid-yaml'],
    ['is empty', () => tempFolder(), 'no-input'],
    ['holds an object twice', () => inputFile(db({}), db({})), 'duplicate-object'],
    ['holds a broken Package', () => inputFile({ ...platformPackage(), spec: { components: [] } }), 'invalid-value'],
  ])('refuses a side that %s', async (_, side, code) => {
    const [bad, good] = [side(), inputFile(...after)];
    for (const sides of [
      [bad, good],
      [good, bad],
      [bad, bad],
    ]) {
      expect(await cozy8s('diff', ...sides)).toEqual({
        exitCode: 1,
        stdout: '',
        stderr: expect.stringContaining(code),
      });
    }
  });

  test.each([[['a']], [['-', '-']], [['a', 'b', '--format', 'pdf']]])(
    'takes %j for a wrong command line',
    async (args) => {
      expect((await cozy8s('diff', ...args)).exitCode).toBe(2);
    },
  );
});
