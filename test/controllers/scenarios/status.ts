import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { application, pkg, tenant } from '../../support/objects';
import { eventually, kubectl, list, MINUTES, reconcile, unready } from '../support/cluster';
import { TestFleet } from '../support/fleet';
import { kubeconfigOf, tenantPlatform } from '../support/tenant-platform';

const SHOP = 'tenant-shop';
const qdrant = (size: string) => application('Qdrant', 'search', { size }, SHOP);
const title = ({ kind, name }: any) => `${kind} ${name}`;

/** What `cozy8s status` says of the committed stages. It must exit with this code. */
async function status(fleet: TestFleet, exitCode: number, ...flags: string[]): Promise<any> {
  const { stdout } = await fleet.run(['status', '-f', fleet.stages, '--format=json', ...flags], [exitCode]);
  return JSON.parse(stdout).clusters[0];
}

function statesOf({ subjects }: any): Record<string, string> {
  return Object.fromEntries(subjects.map((each: any) => [title(each), each.state]));
}

function causeNamed({ causes }: any, name: string): any {
  const found = causes.filter(({ object }: any) => title(object) === name);
  expect(found).toHaveLength(1);
  return { ...found[0], chain: found[0].chain.map(title), waiting: found[0].waiting.map(title) };
}

/** Creates the pods that the Redis operator would, which does not run here. */
async function startRedis(release: string): Promise<void> {
  for (const [index, component] of ['redis', 'sentinel', 'sentinel'].entries()) {
    const labels = `app.kubernetes.io/component=${component},app.kubernetes.io/instance=${release}`;
    await kubectl(['run', '-n', SHOP, `${release}-${index}`, '--image=redis', `--labels=${labels}`]);
  }
}

/** `status` follows an installation to its end. */
export function installation(fleet: TestFleet): void {
  describe('status of a new cluster', () => {
    beforeAll(async () => {
      await fleet.create();
      fleet.declare(
        ...tenantPlatform(),
        tenant('shop', { resourceQuotas: { cpu: '16', memory: '32Gi', storage: '500Gi' } }),
        tenant('dev', {}, SHOP),
        application('Redis', 'carts', { replicas: 2 }, SHOP),
        qdrant('10Gi'),
      );
      await fleet.sync();
      await fleet.bootstrap();
    }, 20 * MINUTES);

    test('a wait that is too short ends with 1, and says what the tenants wait for', async () => {
      const report = await status(fleet, 1, '--wait', '--timeout=1s');
      expect(report.isLive).toBe(false);
      expect(statesOf(report)['Redis carts']).not.toBe('ready');
      expect(report.causes.flatMap(({ waiting }: any) => waiting.map(title))).toContain('HelmRelease redis-carts');
    });

    test(
      'an application whose release is ready and that has no pods is not live',
      async () => {
        await eventually(async () => {
          const report = await status(fleet, 1);
          expect(report.causes.map(({ object }: any) => title(object))).toEqual([
            'WorkloadMonitor redis-carts-redis',
            'WorkloadMonitor redis-carts-sentinel',
          ]);
          expect(report.causes[0].message).toBe('ready pods: 0, of at least 1 that it needs');
        }, 20 * MINUTES);
        expect(unready(await list('helmreleases'))).toEqual([]);
      },
      21 * MINUTES,
    );

    test('--wait --revision ends with 0 once that commit is live', async () => {
      await startRedis('redis-carts');
      const { subjects, wantedRevision } = await status(fleet, 0, '--wait', '--revision=HEAD');
      expect(subjects.map(title)).toEqual([
        ...['Platform platform', 'Tenant root', 'Tenant shop'],
        ...['Qdrant search', 'Redis carts', 'Tenant dev'],
      ]);
      for (const each of subjects)
        expect(each).toMatchObject({ state: 'ready', revision: `main@sha1:${wantedRevision}` });
    });

    test('a commit that Flux has not fetched is not live, and counts as live once a later one is', async () => {
      await kubectl([
        'patch',
        '-n',
        'cozy-system',
        'gitrepository/fleet',
        '--type=merge',
        '-p={"spec":{"suspend":true}}',
      ]);
      const settings = (color: string) => ({
        apiVersion: 'v1',
        kind: 'ConfigMap',
        metadata: { name: 'settings', namespace: 'default' },
        data: { color, size: 'small' },
      });
      fleet.declare(settings('red'));
      await fleet.sync();
      const behind = await status(fleet, 1, '--revision=HEAD');
      expect(behind.causes).toMatchObject([
        { object: { kind: 'GitRepository' }, message: expect.stringMatching(/suspended/) },
      ]);

      fleet.declare(settings('blue'));
      await fleet.sync();
      await kubectl([
        'patch',
        '-n',
        'cozy-system',
        'gitrepository/fleet',
        '--type=merge',
        '-p={"spec":{"suspend":null}}',
      ]);
      expect((await status(fleet, 0, '--wait', '--revision=HEAD~1')).isLive).toBe(true);
    });
  });
}

/** Failures under stages that are all green. */
export function failures(fleet: TestFleet): void {
  describe('status of failures that no stage shows', () => {
    const waivers = Object.fromEntries(
      ['missing-dependency', 'disabled-dependency'].map((code) => [`waive.cozy8s/${code}`, 'A test']),
    );
    let report: any;

    beforeAll(async () => {
      const source = (name: string, dependsOn: string[]) => ({
        ...pkg(
          name,
          {
            sourceRef: { kind: 'OCIRepository', name: 'cozystack-packages', namespace: 'cozy-system' },
            variants: [{ name: 'default', dependsOn }],
          },
          { annotations: waivers },
        ),
        kind: 'PackageSource',
      });
      fleet.declare(
        qdrant('20Gi'),
        application('NATS', 'bus', {}, `${SHOP}-dev`),
        ...[source('acme.billing', ['acme.ledger']), source('acme.reports', ['acme.billing'])],
        ...['acme.billing', 'acme.reports'].map((name) => pkg(name, {}, { annotations: waivers })),
      );
      await fleet.sync();
      await reconcile('gitrepository', 'fleet');
      await fleet.applied();
      report = await eventually(async () => {
        const current = await status(fleet, 1, '--revision=HEAD');
        expect(
          current.causes
            .filter(({ state }: any) => state === 'failing')
            .map(({ object }: any) => title(object))
            .sort(),
        ).toEqual([
          ...['Deployment nats-bus-box', 'HelmRelease qdrant-search-system'],
          ...['Package acme.ledger', 'StatefulSet nats-bus'],
        ]);
        return current;
      }, 5 * MINUTES);
    }, 15 * MINUTES);

    test('only what fails is not ready', () => {
      expect(statesOf(report)).toEqual({
        'Platform platform': 'failing',
        'Deployment web': 'ready',
        'Tenant root': 'ready',
        'Tenant shop': 'ready',
        'Qdrant search': 'failing',
        'Redis carts': 'ready',
        'Tenant dev': 'ready',
        'NATS bus': 'failing',
      });
    });

    test("a Qdrant's larger volume: the nested release's error, and not its rollback", () => {
      const cause = causeNamed(report, 'HelmRelease qdrant-search-system');
      expect(cause.message).toMatch(/updates to statefulset spec .* are forbidden/);
      expect(cause.chain).toEqual(['HelmRelease qdrant-search', 'HelmRelease qdrant-search-system']);
      const lines = readFileSync(path.resolve(fleet.clone, cause.source.file), 'utf8').split('\n');
      expect(lines.slice(cause.source.line - 1).join('\n')).toMatch(/^apiVersion: helm[^]*size: "20Gi"/);
    });

    test("a NATS under its parent's quota: the event of its StatefulSet", () => {
      const cause = causeNamed(report, 'StatefulSet nats-bus');
      expect(cause.message).toMatch(/^FailedCreate: .*failed quota.*must specify limits\.cpu/);
      expect(cause.chain).toEqual(['HelmRelease nats-bus', 'HelmRelease nats-bus-system', 'StatefulSet nats-bus']);
    });

    test('a missing dependency: once, with the Packages that wait on it', () => {
      const cause = causeNamed(report, 'Package acme.ledger');
      expect(cause.waiting).toEqual(['Package acme.billing', 'Package acme.reports']);
      expect(cause.source.file).toMatch(/package_acme\.billing\.yaml$/);
    });

    test("a tenant's own role finds the same causes in its tenant", async () => {
      const role = `--kubeconfig=${await kubeconfigOf(SHOP, SHOP)}`;
      await expect(kubectl([role, 'get', 'helmreleases', '-n', SHOP])).rejects.toThrow(/Forbidden/);
      const own = await status(fleet, 1, role);
      expect(statesOf(own)).toEqual({
        'Qdrant search': 'failing',
        'Redis carts': 'ready',
        'Tenant dev': 'ready',
        'NATS bus': 'failing',
      });
      expect(own.causes.map(({ message }: any) => message)).toEqual([
        expect.stringMatching(/updates to statefulset spec .* are forbidden$/),
        expect.stringMatching(/failed quota.*must specify limits\.cpu/),
      ]);
    });

    test('--wait ends with 1 and prints each cause', async () => {
      const { stdout } = await fleet.run(
        ['status', '-f', fleet.stages, '--wait', '--timeout=3s', '--tenant=shop-dev'],
        [1],
      );
      expect(stdout).toMatch(/^failing: StatefulSet tenant-shop-dev\/nats-bus\n.*failed quota/m);
      expect(stdout).not.toContain('qdrant');
    });
  });
}
