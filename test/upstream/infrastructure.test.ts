/** What `StoragePool`, `AddressPool` and `TenantUser` write, against upstream's CRDs on an API server and upstream's charts. */
import * as path from 'node:path';
import { loadAll } from 'js-yaml';
import { CHECKOUT } from './support/checkout';
import { AddressPool, StoragePool, StoragePoolType, TenantRole, TenantUser } from '../../src';
import { toYamlStream } from '../../src/core/yaml-writer';
import { ApiServer, startApiServer } from '../real/support/api-server';
import { output } from '../real/support/programs';
import { stagedChart, synthesized } from '../support/constructs';

const CLUSTER = { 'cluster-domain': 'cozy.local', 'root-host': 'example.com', 'oidc-enabled': 'true' };

async function render(chart: string, release: string, namespace: string, ...flags: string[]): Promise<any[]> {
  const args = ['template', release, path.join(CHECKOUT, 'packages', chart), '-n', namespace, '-f', '-', ...flags];
  const input = JSON.stringify({ _cluster: CLUSTER, _namespace: { host: 'example.com' } });
  return (loadAll(await output('helm', args, { input }), null, { json: true }) as any[]).filter(Boolean);
}

function everyForm(): any[] {
  const { chart } = stagedChart();
  const nodeSelector = { rack: '1' };
  for (const [index, type] of Object.values(StoragePoolType).entries()) {
    const name = `data${index}`;
    const pool = new StoragePool(chart, name, { name, type, classPrefix: name, devices: ['/dev/sdb'], nodeSelector });
    pool.addNodes('rack2', { nodeSelector: { rack: '2' } });
  }
  new AddressPool(chart, 'L2', {
    name: 'l2',
    addresses: ['192.0.2.10-192.0.2.20'],
    interfaces: ['eth1'],
    nodeSelector,
  });
  const peers = [{ peerAddress: '192.0.2.1', peerASN: 65001, myASN: 65000 }];
  new AddressPool(chart, 'Bgp', { name: 'bgp', addresses: ['203.0.113.0/26'], bgp: { peers }, nodeSelector });
  const passwordSecret = { name: 'passwords', key: 'owner', temporary: true };
  const person = { name: 'owner', email: 'owner@example.com', firstName: 'A', lastName: 'B', passwordSecret };
  const user = new TenantUser(chart, 'User', { ...person, tenant: 'tenant-shop', role: TenantRole.VIEW });
  for (const role of Object.values(TenantRole)) user.addToTenant('tenant-shop', role);
  return synthesized(chart);
}

const objects = everyForm();
let server: ApiServer;
beforeAll(async () => void (server = await startApiServer()));
afterAll(() => server.stop());

test('the real CRDs accept every form, with no unknown field', async () => {
  const kinds = new Set(objects.map(({ kind }) => kind));
  for (const name of ['metallb', 'piraeus-operator-crds', 'keycloak-operator']) {
    const rendered = await render(`system/${name}`, name, `cozy-${name}`, '--include-crds');
    const crds = rendered.filter(({ kind, spec }) => kind === 'CustomResourceDefinition' && kinds.has(spec.names.kind));
    // No webhook runs here, and the objects are written in the stored version.
    for (const { spec } of crds) delete spec.conversion;
    await server.kubectl(['create', '-f', '-'], toYamlStream(crds));
  }
  await server.kubectl(['wait', '--for=condition=Established', 'crd', '--all']);
  for (const namespace of ['cozy-metallb', 'cozy-keycloak']) await server.kubectl(['create', 'namespace', namespace]);
  const create = (all: any[]) => server.kubectl(['create', '--validate=strict', '-f', '-'], toYamlStream(all));
  expect((await create(objects)).match(/ created$/gm)).toHaveLength(objects.length);

  const pool = objects.find(({ kind }) => kind === 'IPAddressPool');
  await expect(create([{ ...pool, spec: { ...pool.spec, autoAsign: true } }])).rejects.toThrow('autoAsign');
});

test("a user's groups and realm are those that the tenant's chart creates", async () => {
  const rendered = await render('apps/tenant', 'tenant-shop', 'tenant-root', '--api-versions', 'v1.edp.epam.com/v1');
  const groups = rendered.filter(({ kind }) => kind === 'KeycloakRealmGroup').map(({ spec }) => spec);
  const { spec } = objects.find(({ kind }) => kind === 'KeycloakRealmUser');
  expect(spec.groups).toEqual(groups.map(({ name }) => name).sort());
  expect(spec.realmRef).toEqual(groups[0].realmRef);
});
