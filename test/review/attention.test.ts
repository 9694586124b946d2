import * as path from 'node:path';
import { Chart } from 'cdk8s';
import { DESTROY, diff, object } from './support';
import { apps, AttentionKind, Checks, Review, ReviewRule, RuleContext, StagedApp } from '../../src';
import { reviewChange } from '../../src/review/review';
import { cozy8s, inputFile } from '../support/cli';
import { tempFolder, writeFiles } from '../support/files';
import { blocksOf } from '../support/manual';
import { application, platformPackage } from '../support/objects';

const app = (kind: string, values: object) => application(kind, 'orders', values, 'tenant-shop');
const entriesOf = async (before: object[], after: object[], ...flags: string[]) =>
  (await diff(before, after, ...flags)).attention.map(({ kind, message }) => `${kind}: ${message}`);
const report = (before: object[], after: object[], ...flags: string[]) =>
  cozy8s('diff', inputFile(...before), inputFile(...after), ...flags);
const BACKUP = { enabled: true, schedule: '0 2 * * * *' };
const USERS = { users: { app: {} } };

describe("a change of an application's values", () => {
  test.each<[string, object, object, RegExp]>([
    ['Postgres', {}, { external: true }, /^exposure: external is on/],
    ['Postgres', { external: true }, {}, /^address: external changes from true to false/],
    ['Postgres', { backup: BACKUP }, {}, /^backup: backup.enabled changes from true to false/],
    ['Postgres', { backup: BACKUP }, { backup: { enabled: true } }, /^backup: .*schedules no more/],
    ['Postgres', { backup: BACKUP }, { backup: { ...BACKUP, destinationPath: 's3://b/' } }, /^backup: .*another place/],
    ['Postgres', {}, { replicas: 1 }, /^redundancy: replicas changes from 2 to 1/],
    ['Postgres', { quorum: { maxSyncReplicas: 1 } }, {}, /^redundancy: quorum.maxSyncReplicas/],
    ['Postgres', {}, { resourcesPreset: 't1.large' }, /^restart: resourcesPreset changes/],
    ['Postgres', {}, { resources: { cpu: '2', memory: '4Gi' } }, /^restart: resources.cpu .*, and resources.memory/],
    ['Postgres', { version: 'v17' }, { version: 'v18' }, /^restart: version/],
    ['MongoDB', {}, { replicas: 2 }, /^redundancy: .*majority/],
    ['Redis', {}, { authEnabled: false }, /^authentication: authEnabled is off/],
    ['NATS', USERS, {}, /^authentication: It has no users/],
    ['Qdrant', { external: true }, { external: true, tls: { enabled: false } }, /^authentication: tls.enabled/],
    ['VMInstance', {}, { external: true, externalMethod: 'WholeIP' }, /^exposure: .*every port/],
    [
      'VMInstance',
      { external: true },
      { external: true, externalPorts: [22, 5432] },
      /^exposure: [^2]*port 5432[^2]*$/,
    ],
    ['VMInstance', {}, { sshKeys: ['ssh-ed25519 AAAA'] }, /^authentication: .*Another key/],
    ['TCPBalancer', { whitelist: ['192.0.2.0/24'] }, {}, /^exposure: whitelist/],
    ['Harbor', { host: 'a.example.com' }, { host: 'b.example.com' }, /^address: host changes/],
    ['Tenant', {}, { ingress: true }, /^exposure: ingress is on/],
    ['Bucket', { users: { app: { readonly: true } } }, USERS, /^authentication: users.app.readonly/],
  ])('%s from %j to %j needs attention', async (kind, before, after, entry) => {
    expect(await entriesOf([app(kind, before)], [app(kind, after)])).toEqual([expect.stringMatching(entry)]);
  });

  const RESOURCES = { resources: { cpu: '1', memory: '1Gi' } };
  test.each<[string, object, object]>([
    ['Postgres', { replicas: 3 }, { replicas: 2 }],
    ['Postgres', { external: true }, { external: true, size: '99Gi' }],
    ['Postgres', {}, { backup: BACKUP }],
    ['Postgres', {}, { backup: { destinationPath: 's3://unused/' } }],
    ['Postgres', RESOURCES, { ...RESOURCES, resourcesPreset: 't1.large' }],
    ['Postgres', RESOURCES, { resources: { cpu: '1000m', memory: '1024Mi' } }],
    ['TCPBalancer', {}, { whitelist: ['192.0.2.0/24'] }],
    ['VMInstance', {}, { externalMethod: 'WholeIP' }],
    // This one is destructive, and so is not listed a second time.
    ['Qdrant', { replicas: 2 }, { replicas: 1 }],
  ])('%s from %j to %j needs none', async (kind, before, after) => {
    expect(await entriesOf([app(kind, before)], [app(kind, after)])).toEqual([]);
  });

  test.each<[string, object, string[]]>([
    ['Postgres', { replicas: 1 }, []],
    ['NATS', {}, []],
    ['Postgres', { external: true }, ['exposure']],
    ['VPN', {}, ['exposure']],
    ['NATS', { external: true }, ['exposure', 'authentication']],
  ])('a new %s with %j raises %j', async (kind, values, kinds) => {
    expect((await diff([], [app(kind, values)])).attention.map((each) => each.kind)).toEqual(kinds);
  });
});

describe('other objects', () => {
  const service = (type: string) => object('v1', 'Service', 'web', { spec: { type, ports: [{ port: 80 }] } });
  const deployment = (replicas: number, image: string) =>
    object('apps/v1', 'Deployment', 'web', {
      spec: { replicas, template: { spec: { containers: [{ name: 'web', image }] } } },
    });
  const plan = object('backups.cozystack.io/v1alpha1', 'Plan', 'nightly', { spec: {} }, DESTROY);

  test.each<[object[], object[], string[]]>([
    [[service('ClusterIP')], [service('LoadBalancer')], ['exposure']],
    [[service('NodePort')], [service('ClusterIP')], []],
    [[deployment(2, 'web:1')], [deployment(1, 'web:2')], ['redundancy', 'restart']],
    [[deployment(2, 'web:1')], [deployment(3, 'web:1')], []],
    [[plan], [], ['backup']],
    [[object('networking.k8s.io/v1', 'NetworkPolicy', 'deny', { spec: {} })], [], ['exposure']],
  ])('case %#', async (before, after, kinds) => {
    expect((await diff(before, after)).attention.map(({ kind }) => kind)).toEqual(kinds);
  });

  test('rendered objects show what the values do not', () => {
    const release = (...objects: any[]) => [{ release: 'shop/web', objects }];
    const rendered = {
      before: release(service('ClusterIP'), deployment(2, 'web:1')),
      after: release(service('LoadBalancer'), deployment(2, 'web:2')),
    };
    expect(reviewChange({ manifests: [] }, { manifests: [] }, { rendered }).attention).toMatchObject([
      { kind: 'exposure', subject: 'Service shop/web' },
      { kind: 'restart', names: ['Deployment shop/web'] },
    ]);
  });
});

describe.each(['expanded', 'managed'])('the platform in %s mode', (mode) => {
  const sides = [[platformPackage()], [platformPackage({ publishing: { host: 'cloud.example.net' } })]] as const;

  test('shows a new domain, and counts the releases that it upgrades', async () => {
    const { stdout, exitCode } = await report([...sides[0]], [...sides[1]], '--mode', mode);
    expect(exitCode).toBe(0);
    expect(stdout).toContain('publishing.host changes from "cloud.example.com" to "cloud.example.net"');
    expect(stdout).toMatch(/Flux upgrades \d{2,} releases/);
    expect(stdout).not.toContain('cozy-dashboard/dashboard');
  });

  test.each(['markdown', 'html'])('folds their names in %s', async (format) => {
    const { stdout } = await report([...sides[0]], [...sides[1]], '--mode', mode, '--format', format);
    expect(stdout).toMatch(/<summary>\d+ names<\/summary>[^/]*(?:\/[^d]|[^/]|\/d(?!etails))*cozy-dashboard\/dashboard/);
  });
});

test('a credential among the cluster values stays hidden', async () => {
  const values = (password: string) => ({
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'cozystack-values', namespace: 'cozy-system' },
    stringData: { 'values.yaml': `_cluster: {smtp-password: ${password}}\nother: ${password}x`, more: `${password}y` },
  });
  const { stdout } = await report([values('first-0ne')], [values('second-0ne')]);
  expect(stdout).toContain('_cluster.smtp-password: changed (hidden)');
  expect(stdout).not.toContain('0ne');
});

describe('the report', () => {
  const [before, after] = [[app('Postgres', {})], [app('Postgres', { external: true, replicas: 1 })]];

  test('is as the manual shows it', async () => {
    expect((await report(before, after)).stdout).toContain(
      blocksOf('review.md').filter(({ language }) => language === 'text')[0].code,
    );
  });

  test.each(['text', 'markdown', 'html'])('names fields as the user wrote them in %s', async (format) => {
    const { stdout } = await report(before, after, '--synth', '--format', format);
    expect(stdout).toMatch(/(?:~ +|<td>)replicas[:<]/);
    expect(stdout).not.toContain('spec.values');
    expect(stdout.split('<details')[0]).toContain('load balancer');
  });

  test('gives one entry to many objects that change alike', async () => {
    const caches = (values: object) => [...'abcdefg'].map((name) => application('Redis', name, values));
    const { stdout } = await report(caches({}), caches({ external: true }));
    expect(stdout.match(/a load balancer opens/g)).toHaveLength(1);
    expect(stdout).toContain('Each of 7 objects');
  });

  test.each([
    [[], 0],
    [['--fail-on', 'attention'], 4],
    [['--fail-on', 'backup'], 0],
    [['--fail-on', 'exposure', '--fail-on', 'backup'], 4],
    [['--fail-on', 'everything'], 2],
  ])('with %j exits with %i', async (flags, exitCode) => {
    expect((await report(before, after, ...flags)).exitCode).toBe(exitCode);
  });

  test('exits with 3 for a destructive change, whatever else needs attention', async () => {
    const shrunk = [app('Postgres', { external: true, size: '1Gi' })];
    expect((await report(before, shrunk, '--fail-on', 'attention')).exitCode).toBe(3);
  });
});

describe('a house rule', () => {
  const ruleFile = (review: string) => {
    const folder = tempFolder();
    writeFiles(folder, { 'rules.js': `exports.rule = { code: 'acme.left', next: 'Tell the owner.', ${review} };` });
    return path.join(folder, 'rules.js');
  };
  const [before, after] = [[app('Redis', {}), app('Postgres', {})], [app('Postgres', {})]];

  test('adds an entry from a file', async () => {
    const rules = ruleFile(
      `review(before, after) { if (after.applications('Redis').length === 0) before.applications('Redis')[0].report('It leaves'); }`,
    );
    expect((await diff(before, after, '--rules', rules)).attention).toEqual([
      {
        kind: 'house-rule',
        code: 'acme.left',
        subject: 'Redis tenant-shop/orders',
        message: 'It leaves. Tell the owner.',
      },
    ]);
  });

  test('that fails stops the review', async () => {
    const { exitCode, stderr } = await report(
      before,
      after,
      '--rules',
      ruleFile(`review(before) { before.applications('Redsi'); }`),
    );
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringContaining('[rule-failed] the house rule acme.left failed, so its review'),
    ]);
  });

  test('adds an entry in the library', () => {
    class Grows extends ReviewRule {
      public review(earlier: RuleContext, later: RuleContext): void {
        const [old, now] = [earlier, later].map((side) => side.applications('Redis')[0]);
        if (old.value('size') !== now.value('size')) now.report('Its volume grows.');
      }
    }
    const shop = (size: string) => {
      const root = new StagedApp();
      new apps.Redis(new Chart(root, 'Shop', { namespace: 'tenant-shop' }), 'Cache', { name: 'cache', size });
      Checks.add(root, new Grows({ code: 'acme.grows', next: 'Check the budget.' }));
      return root;
    };
    expect(Review.between(shop('1Gi'), shop('2Gi')).attention).toMatchObject([
      { kind: AttentionKind.HOUSE_RULE, code: 'acme.grows', message: 'Its volume grows. Check the budget.' },
    ]);
  });
});
