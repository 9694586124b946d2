/** The script that copies Secrets into a guest cluster. One API server is both the host and the guest here. */
import * as path from 'node:path';
import { ApiServer, startApiServer } from './support/api-server';
import { Checks } from '../../src';
import { toYamlStream } from '../../src/core/yaml-writer';
import { runProgram } from '../../src/tools/process';
import { addApi, addObject, shop } from '../guests/support';

const NAME = 'postgres-orders-credentials';
const DATA = {
  'read-only': btoa('$(id) "a" `b`\n\\ #c\n'),
  'ca.crt': btoa('\x00\xff'.repeat(500)),
  admin: btoa('kept-on-host'),
};

let server: ApiServer;
const apply = (...objects: object[]) => server.kubectl(['apply', '-f', '-'], toYamlStream(objects));
const copyIn = async (namespace: string) =>
  JSON.parse(await server.kubectl(['get', 'secret', NAME, '-n', namespace, '-o', 'json'])).data;

beforeAll(async () => {
  server = await startApiServer();
  await apply({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'tenant-shop' } });
});
afterAll(() => server?.stop());

/** Applies the guest's folder of a team's app, and returns a function that runs its script. */
async function scriptOf({ app, write }: ReturnType<typeof shop>) {
  Checks.waive(app, 'api-objects', 'The team has no other form.');
  const stage = path.join(write(), 'guest-shop--main');
  await server.kubectl(['apply', '--server-side', '-k', stage]);
  const env = { KUBECONFIG: server.kubeconfig, KUBECACHEDIR: path.dirname(server.kubeconfig) };
  return () => runProgram('sh', [`${stage}.secrets.sh`, server.kubeconfig], { env });
}

test('it fails without the Secret or a key, shows no value, and then copies the keys in use exactly', async () => {
  const team = shop({ isTeam: true, users: ['read-only'] });
  addApi(team.guest, team.db, 'read-only');
  team.guest.copySecret(NAME, ['ca.crt']);
  const run = await scriptOf(team);
  const onHost = (data: object) =>
    apply({ apiVersion: 'v1', kind: 'Secret', metadata: { name: NAME, namespace: 'tenant-shop' }, data });
  expect(await run()).toMatchObject({ status: 1, stderr: expect.stringContaining('NotFound') });

  await onHost({ admin: DATA.admin });
  const failed = await run();
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('lacks a key') });
  expect(`${failed.stdout}${failed.stderr}`).not.toContain(DATA.admin);
  await expect(copyIn('shop')).rejects.toThrow('NotFound');

  await onHost(DATA);
  expect(await run()).toMatchObject({ status: 0 });
  expect(await copyIn('shop')).toEqual({ ...DATA, admin: undefined });
});

test('it copies all of a Secret that is used as a whole', async () => {
  const team = shop({ isTeam: true, workloads: { namespace: 'whole' } });
  const containers = [{ name: 'a', image: 'a', envFrom: [{ secretRef: { name: team.db.credentials.name } }] }];
  addObject(team.guest, 'Pod', 'a', { spec: { containers } });
  expect(await (await scriptOf(team))()).toMatchObject({ status: 0 });
  expect(await copyIn('whole')).toEqual(DATA);
});
