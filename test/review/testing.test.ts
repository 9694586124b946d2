import { App, Chart } from 'cdk8s';
import {
  Application,
  CozystackTesting,
  Packages,
  Platform,
  PlatformMode,
  PlatformVariant,
  StagedApp,
  Tenant,
} from '../../src';
import {
  assertDoesNotInstall,
  assertInstalls,
  assertNoDestructiveChange,
  assertNoFindings,
  installedPackages,
  snapshot,
} from '../../src/testing';
import { inputFile } from '../support/cli';
import { tempFolder } from '../support/files';
import { application, platformPackage } from '../support/objects';

function cloud(values: object = {}, { mode = PlatformMode.EXPANDED, outdir = '' } = {}) {
  const app = new StagedApp({ outdir });
  const platform = new Platform(new Chart(app, 'prod'), 'Cozystack', {
    variant: PlatformVariant.ISP_FULL,
    mode,
    publishing: { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' },
    rootTenant: { ingress: true, monitoring: true },
  });
  const shop = new Tenant(platform.rootTenant, 'Shop', { name: 'shop' });
  new Application(shop, 'Orders', { kind: 'Postgres', name: 'orders', values });
  return { app, platform, shop };
}

describe('a snapshot', () => {
  test('is split by stage, in order', () => {
    expect(Object.keys(snapshot(cloud().app))).toEqual([
      'operator',
      'migrations',
      'sources',
      'packages',
      'root',
      'tenant-root',
      'tenant-shop',
    ]);
  });

  test('hides secrets, and so does not change with them', () => {
    const [first, second] = ['first-word', 'second-word'].map((password) =>
      snapshot(cloud({ users: { app: { password } } }).app),
    );
    expect(first['tenant-shop']).toContain('password: "(hidden)"');
    expect(first).toEqual(second);
  });

  test("shows the platform's settings, and the catalog only on request", () => {
    const { app } = cloud();
    expect(snapshot(app).sources).toContain('root-host: cloud.example.com');
    expect(snapshot(app).sources).not.toContain('kind: PackageSource');
    expect(snapshot(app, { includeCatalog: true }).sources).toContain('kind: PackageSource');
  });

  test('of a construct holds only what is inside it', () => {
    expect(Object.keys(snapshot(cloud().shop))).toEqual(['tenant-root', 'tenant-shop']);
  });

  test('of a chart in a plain App works too', () => {
    const chart = new Chart(new App(), 'team');
    new Application(Tenant.fromNamespace(chart, 'Shop', 'tenant-shop'), 'Cache', { kind: 'Redis', name: 'cache' });
    expect(snapshot(chart)).toEqual({ 'tenant-shop': expect.stringContaining('kind: Redis') });
  });

  test('of files does not depend on their order', () => {
    const objects = [application('Redis', 'a'), application('Redis', 'b')];
    expect(snapshot(inputFile(...objects))).toEqual(snapshot(inputFile(...objects.reverse())));
  });

  test('is refused for an app with errors, and for nothing', () => {
    expect(() => snapshot(cloud({ replicaz: 1 }).app)).toThrow(/unknown-key/);
    expect(() => snapshot(new Chart(new App(), 'empty'))).toThrow(/holds no object/);
  });
});

describe('an assertion', () => {
  test.each(Object.values(PlatformMode))('knows what is installed in %s mode', (mode) => {
    const { platform } = cloud({}, { mode });
    expect(installedPackages(platform)).toContain(Packages.METALLB);
    assertInstalls(platform, Packages.NETWORKING, 'kubeovn-cilium');
    assertDoesNotInstall(platform, Packages.NFS_DRIVER);
    expect(() => assertInstalls(platform, Packages.NFS_DRIVER)).toThrow('is not installed');
    expect(() => assertInstalls(platform, Packages.NETWORKING, 'noop')).toThrow('kubeovn-cilium');
    expect(() => assertDoesNotInstall(platform, Packages.METALLB)).toThrow('is installed');
  });

  test('does not pass on a misspelt package', () => {
    expect(() => assertDoesNotInstall(inputFile(platformPackage()), 'cozystack.metalb')).toThrow('cozystack.metallb');
  });

  test('of no findings fails on a warning', () => {
    assertNoFindings(cloud().app);
    const disabling = platformPackage({ bundles: { disabledPackages: ['cozystack.goldpinger'] } });
    expect(() => assertNoFindings(inputFile(disabling))).toThrow('packages-stay-installed');
  });

  test('of no destructive change fails with the report, until the change is accepted', () => {
    const outdir = tempFolder();
    cloud({ size: '50Gi' }, { outdir }).app.synth();
    const id = 'shrink:Postgres/tenant-shop/orders:size';
    assertNoDestructiveChange(cloud({ size: '60Gi' }).platform, outdir);
    expect(() => assertNoDestructiveChange(cloud().app, outdir)).toThrow(`--accept ${id}`);
    assertNoDestructiveChange(cloud().app, outdir, { accept: [id] });
    expect(() => assertNoDestructiveChange(cloud().app, tempFolder())).toThrow('no-input');
  });
});

test('other languages get the same functions', () => {
  const { app } = cloud();
  expect(CozystackTesting.snapshot(app)).toEqual(snapshot(app));
  expect(() => CozystackTesting.assertInstalls(app, Packages.NFS_DRIVER)).toThrow('is not installed');
  const functions = Object.keys(jest.requireActual('../../src/testing'));
  expect(Object.getOwnPropertyNames(CozystackTesting)).toEqual(expect.arrayContaining(functions));
});
