import { Chart, Lazy, Testing } from 'cdk8s';
import * as library from '../../src';
import {
  AddressPool,
  certManager,
  GitRepository,
  Kustomization,
  metallb,
  RemovalPolicy,
  StoragePool,
  StoragePoolType,
  Tenant,
  TenantRole,
  TenantUser,
} from '../../src';
import { CRD_MODULES } from '../../scripts/generators/crd-classes/modules';
import { builtInCatalog } from '../../src/catalog/built-in';
import { typesWithSchema } from '../../src/catalog/crds';
import { groupOf } from '../../src/core/manifest';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';

const inChart = () => new Chart(Testing.app(), 'chart', { namespace: 'web' });
const namesIn = (chart: Chart) =>
  Testing.synth(chart).map(({ kind, metadata }) => `${kind} ${metadata.namespace ?? ''}/${metadata.name}`);
const addresses = ['192.0.2.128/25'];

describe("the classes for the platform's CRDs", () => {
  test('cover every kind whose schema the catalog holds', () => {
    const classes = CRD_MODULES.flatMap(({ name }) => Object.values<any>((library as any)[name]));
    const kindsOf = (types: any[]) => [...new Set(types.map((type) => `${groupOf(type)}/${type.kind}`))].sort();
    expect(kindsOf(classes.map(({ GVK }) => GVK))).toEqual(kindsOf(typesWithSchema(builtInCatalog())));
  });

  test('put each kind in a namespace where it works', () => {
    const chart = inChart();
    const metadata = { name: 'a' };
    new certManager.ClusterIssuer(chart, 'A', { metadata, spec: { selfSigned: {} } });
    new certManager.Issuer(chart, 'B', { metadata, spec: { selfSigned: {} } });
    new metallb.IpAddressPool(chart, 'C', { metadata, spec: { addresses } });
    expect(namesIn(chart)).toEqual(['ClusterIssuer /a', 'Issuer web/a', 'IPAddressPool cozy-metallb/a']);
    expect(Testing.synth(chart)[0].spec).toEqual({ selfSigned: {} });
  });

  test('keep a misspelt key for the checks, and produce lazy values', () => {
    const spec = { addresses: Lazy.any({ produce: () => addresses }), autoAsign: false };
    expect(new metallb.IpAddressPool(inChart(), 'A', { spec }).toJson().spec).toEqual({ addresses, autoAsign: false });
  });
});

test("a Flux object's spec overrides its props, and values override the spec", () => {
  const chart = inChart();
  const url = 'https://git.example.com/a.git';
  const sourceRef = new GitRepository(chart, 'A', {
    name: 'a',
    url,
    ref: { tag: 'v1' },
    spec: { ref: { commit: 'abc' } },
  });
  new Kustomization(chart, 'B', { name: 'b', sourceRef, spec: { force: true, prune: true }, values: { force: false } });
  expect(Testing.synth(chart).map(({ spec }) => spec)).toEqual([
    { url, interval: '5m', ref: { tag: 'v1', commit: 'abc' } },
    { sourceRef: expect.anything(), interval: '5m', force: false, prune: true },
  ]);
});

test('storage, addresses and a user fit a platform, and all but the user is retained', () => {
  const { chart } = stagedChart();
  const rootTenant = { ingress: true, monitoring: true };
  const platform = addPlatform(chart, {
    mode: library.PlatformMode.MANAGED,
    authentication: { oidc: { enabled: true } },
    rootTenant,
  });
  new StoragePool(chart, 'Storage', { name: 'data', devices: ['/dev/sdb'] });
  new AddressPool(chart, 'Addresses', { name: 'public', addresses });
  const shop = new Tenant(platform.rootTenant, 'Shop', { name: 'shop' });
  new TenantUser(shop, 'Owner', { name: 'owner', email: 'owner@example.com', role: TenantRole.ADMIN });
  expect(codesIn(chart)).toEqual([]);
  const ours = synthesized(chart).filter(({ apiVersion }) => /^(?:metallb|piraeus|storage|v1\.edp)\./.test(apiVersion));
  const pruning = ours.map(
    ({ kind, metadata }) => `${kind} ${metadata.annotations?.['kustomize.toolkit.fluxcd.io/prune']}`,
  );
  expect(pruning.sort()).toEqual([
    'IPAddressPool disabled',
    'KeycloakRealmUser undefined',
    'L2Advertisement disabled',
    'LinstorSatelliteConfiguration disabled',
    'StorageClass disabled',
    'StorageClass disabled',
  ]);
});

describe('StoragePool', () => {
  test('a second pool has classes of its own, none of them the default, and follows a later removal policy', () => {
    const chart = inChart();
    const props = { name: 'Fast_1', classPrefix: 'nvme', replicas: 2, type: StoragePoolType.LVM_THIN };
    new StoragePool(chart, 'A', props).applyRemovalPolicy(RemovalPolicy.DESTROY);
    expect(namesIn(chart)).toEqual([
      'LinstorSatelliteConfiguration /pool-fast-1',
      'StorageClass /nvme-local',
      'StorageClass /nvme-replicated',
    ]);
    const [pool, local, replicated] = Testing.synth(chart);
    expect(pool.spec).toEqual({ storagePools: [{ name: 'Fast_1', lvmThinPool: {} }] });
    expect(local.metadata.annotations).toEqual({ 'cozy8s/removal-policy': 'destroy' });
    expect(replicated.parameters).toMatchObject({
      'linstor.csi.linbit.com/storagePool': 'Fast_1',
      'linstor.csi.linbit.com/autoPlace': '2',
    });
  });

  test('other nodes get other disks', () => {
    const chart = inChart();
    const pool = new StoragePool(chart, 'A', { name: 'data', devices: ['/dev/sdb'], nodeSelector: { rack: '1' } });
    pool.addNodes('rack2', { devices: ['/dev/nvme0n1'], nodeSelector: { rack: '2' } });
    expect(Testing.synth(chart).at(-1).spec).toEqual({
      nodeSelector: { rack: '2' },
      storagePools: [{ name: 'data', zfsPool: {}, source: { hostDevices: ['/dev/nvme0n1'] } }],
    });
    expect(() => pool.addNodes('all', { devices: ['/dev/sdc'] })).toThrow('twice');
  });

  test('mistakes are reported', () => {
    expect(() => new StoragePool(inChart(), 'A', { name: 'data', replicas: 0 })).toThrow('0 replicas');
    expect(codesIn(new StoragePool(inChart(), 'A', { name: 'data', devices: ['sdb'] }))).toEqual(['object-refused']);
    const chart = stagedChart().chart;
    for (const name of ['one', 'two']) new StoragePool(chart, name, { name });
    expect(codesIn(chart)).toContain('duplicate-object');
  });
});

describe('AddressPool', () => {
  test('with BGP, it has a peer for each router and no L2Advertisement', () => {
    const chart = inChart();
    const peers = ['192.0.2.1', '2001:db8::1'].map((peerAddress) => ({ peerAddress, peerASN: 65001, myASN: 65000 }));
    new AddressPool(chart, 'A', {
      name: 'a',
      addresses,
      autoAssign: false,
      bgp: { peers },
      nodeSelector: { edge: 'yes' },
    });
    expect(namesIn(chart)).toEqual([
      'IPAddressPool cozy-metallb/a',
      'BGPAdvertisement cozy-metallb/a',
      'BGPPeer cozy-metallb/peer-192-0-2-1',
      'BGPPeer cozy-metallb/peer-2001-db8-1',
    ]);
    expect(Testing.synth(chart).map(({ spec }) => spec)).toEqual([
      { addresses, autoAssign: false },
      { ipAddressPools: ['a'], nodeSelectors: [{ matchLabels: { edge: 'yes' } }] },
      ...peers,
    ]);
  });

  test('mistakes are reported', () => {
    const add = (props: object) => () => new AddressPool(inChart(), 'A', { name: 'a', addresses, ...props });
    expect(add({ bgp: {}, interfaces: ['eth1'] })).toThrow('only for L2');
    expect(add({ bgp: { peers: [{ myASN: 1 }] } })).toThrow('has no address');
  });
});

describe('TenantUser', () => {
  const props = { name: 'owner', email: 'owner@example.com', role: TenantRole.SUPER_ADMIN };

  test('is enabled, and in a group of each of its tenants', () => {
    const user = new TenantUser(inChart(), 'A', { ...props, tenant: 'tenant-shop-dev', username: 'The.Owner' });
    user.addToTenant('tenant-shop', TenantRole.VIEW);
    expect(user.apiObject.toJson().spec).toMatchObject({
      username: 'The.Owner',
      enabled: true,
      groups: ['tenant-shop-dev-super-admin', 'tenant-shop-view'],
    });
  });

  test('needs a tenant and a role', () => {
    expect(() => new TenantUser(inChart(), 'A', props)).toThrow('the namespace web');
    const role = 'root' as TenantRole;
    expect(() => new TenantUser(inChart(), 'A', { ...props, tenant: 'tenant-shop', role })).toThrow('super-admin');
  });
});
