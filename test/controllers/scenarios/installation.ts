import { application, platformPackage, tenant } from '../../support/objects';
import { eventually, get, list, MINUTES, nameOf, unready } from '../support/cluster';
import { TestFleet } from '../support/fleet';

const PASSWORD = 'correct-horse-battery';
const INSTALL_TIMEOUT = 50 * MINUTES;

/** Commits a full platform, with the root's modules, two levels of tenants, applications and encrypted secrets. */
export async function commitPlatform(fleet: TestFleet): Promise<void> {
  await fleet.create();
  fleet.declare(
    platformPackage(),
    tenant('root', { etcd: true, ingress: true, monitoring: true, seaweedfs: true }),
    application('Ingress', 'ingress', { replicas: 3 }, 'tenant-root'),
    tenant('shop', { ingress: true }),
    tenant('staging', {}, 'tenant-shop'),
    application('Redis', 'carts', {}, 'tenant-shop-staging'),
    application('Bucket', 'images', {}, 'tenant-shop'),
    application('VMDisk', 'os', { source: { http: { url: 'https://images.example.com/os.img' } } }, 'tenant-shop'),
    application('VMInstance', 'builder', { disks: [{ name: 'os' }] }, 'tenant-shop'),
  );
  const users = { app: { password: PASSWORD } };
  await fleet.declareEncrypted(application('Postgres', 'orders', { users }, 'tenant-shop'));
  const metadata = { name: 'mailer', namespace: 'default' };
  await fleet.declareEncrypted({ apiVersion: 'v1', kind: 'Secret', metadata, stringData: { token: PASSWORD } });
  await fleet.sync();
}

/** Waits until every Package and every release is ready, down to the one that is installed last. */
async function expectEveryReleaseReady(): Promise<void> {
  await eventually(async () => {
    const releases = await list('helmreleases');
    expect(releases.map(nameOf)).toEqual(
      expect.arrayContaining(['tenant-shop-staging/redis-carts', 'tenant-root/monitoring-system']),
    );
    expect(unready(releases)).toEqual([]);
    const packages = await list('packages.cozystack.io');
    expect(packages.filter((each) => each.status?.conditions?.[0]?.status !== 'True').map(nameOf)).toEqual([]);
  }, INSTALL_TIMEOUT);
}

async function expectSecretsDecrypted(): Promise<void> {
  expect(atob((await get('secret', 'mailer')).data.token)).toBe(PASSWORD);
  expect(atob((await get('secret', 'postgres-orders-credentials', 'tenant-shop')).data.app)).toBe(PASSWORD);
}

/** `bootstrap` hands the cluster to Flux. */
export function bootstrapWithFlux(fleet: TestFleet): void {
  describe('bootstrap with a repository', () => {
    test(
      'Flux makes every stage and every release ready',
      async () => {
        await fleet.bootstrap();
        expect(await fleet.applied(INSTALL_TIMEOUT)).toContain('cozystack-tenant-shop-staging');
        await expectEveryReleaseReady();
      },
      2 * INSTALL_TIMEOUT,
    );

    test('an encrypted Secret and an encrypted password arrive decrypted', expectSecretsDecrypted);
  });
}

/** `bootstrap` applies every stage itself. */
export function bootstrapWithoutRepository(fleet: TestFleet): void {
  describe('bootstrap without a repository', () => {
    test(
      'every release becomes ready',
      async () => {
        await fleet.bootstrap('--no-repository');
        await expectEveryReleaseReady();
      },
      2 * INSTALL_TIMEOUT,
    );

    test('an encrypted Secret and an encrypted password arrive decrypted', expectSecretsDecrypted);
  });
}
