import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import * as path from 'node:path';
import { load } from 'js-yaml';
import { ApiServer, startApiServer } from './support/api-server';
import {
  answeredReads,
  APPLIED_COMMIT,
  DELIVERY_FLAGS,
  fillHealthy,
  installStatusKinds,
  tenantsWithRedis,
} from './support/healthy-cluster';
import { run } from '../../src/cli/program';
import { toYaml, toYamlStream } from '../../src/core/yaml-writer';
import { cozy8s, inputFile } from '../support/cli';
import { tempFile, tempFolder } from '../support/files';
import { listening } from '../support/servers';

let server: ApiServer;
let kubeconfig: string;

const status = (...args: string[]) => cozy8s('status', '--kubeconfig', kubeconfig, ...args);
const setReady = (value: string) =>
  server.kubectl([
    'patch',
    '-n',
    'tenant-t0',
    'helmrelease/redis-cache',
    '--type=merge',
    `-p={"status":{"conditions":[{"type":"Ready","status":"${value}"}]}}`,
  ]);

async function outputOf(count: number, flags = DELIVERY_FLAGS): Promise<string> {
  const folder = tempFolder();
  expect((await cozy8s('synth', '-f', inputFile(...tenantsWithRedis(count)), '-o', folder, ...flags)).exitCode).toBe(0);
  return folder;
}

beforeAll(async () => {
  server = await startApiServer();
  const down = await listening(createServer((_, response) => response.writeHead(503).end()));
  await installStatusKinds(server);
  const config: any = load(readFileSync(server.kubeconfig, 'utf8'));
  config.clusters.push({ name: 'down', cluster: { server: `http://${down}` } });
  config.contexts.push({ name: 'staging', context: { cluster: 'down' } });
  kubeconfig = tempFile(toYaml(config));
});

afterAll(() => server.stop());

test('ten times the tenants take as many requests', async () => {
  const requests = [];
  for (const count of [2, 20]) {
    const output = await outputOf(count);
    await fillHealthy(server, output);
    const before = await answeredReads(server);
    expect(await status('-f', output)).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`${2 * count} of ${2 * count} ready`),
    });
    requests.push((await answeredReads(server)) - before);
  }
  expect(requests[0]).toBeGreaterThan(0);
  expect(requests[1]).toBe(requests[0]);
});

test('--wait shows its progress on a terminal, and ends once the cluster is live', async () => {
  await setReady('Unknown');
  let [progress, mending]: [string, Promise<string>?] = [''];
  const stderr = {
    isTTY: true,
    write(text: string) {
      progress += text;
      if (text.includes('Waiting for')) mending ??= setReady('True');
    },
  };
  const args = [
    'status',
    '--kubeconfig',
    kubeconfig,
    '-f',
    await outputOf(2),
    '--wait',
    '--revision',
    APPLIED_COMMIT.slice(0, 7),
  ];
  expect(await run(args, { stdout: { write: () => {} }, stderr })).toBe(0);
  expect(progress).toMatch(/\r.*3 of 4 ready.*Waiting for HelmRelease tenant-t0\/redis-cache/);
});

test('a fleet shows each cluster, also where one is down, and points to the line of the input', async () => {
  const fleet = {
    apiVersion: 'cozy8s/v1',
    kind: 'Fleet',
    inputs: ['input.yaml'],
    git: { url: 'https://git.example.com/fleet.git' },
    clusters: { prod: {}, staging: {} },
  };
  const input = toYamlStream(tenantsWithRedis(1));
  const folder = tempFolder({ 'fleet.yaml': toYaml(fleet), 'input.yaml': input });
  await setReady('False');
  const { exitCode, stdout } = await status(
    '-f',
    path.join(folder, 'fleet.yaml'),
    '--context',
    'prod=local',
    '--format',
    'json',
  );
  await setReady('True');
  const [prod, staging] = JSON.parse(stdout).clusters;
  expect(exitCode).toBe(1);
  expect(prod.causes).toMatchObject([{ state: 'failing', source: { file: path.join(folder, 'input.yaml') } }]);
  expect(input.split('\n')[prod.causes[0].source.line]).toBe('kind: Redis');
  expect(staging).toMatchObject({
    context: 'staging',
    isLive: false,
    subjects: [{ state: 'unknown' }, { state: 'unknown' }],
  });
});

test.each([
  [
    "another cluster's folder",
    ['--flux-source', 'fleet', '--flux-path', 'clusters/test'],
    [],
    'cluster-follows-other-folder',
  ],
  ['a revision where no Kustomization is known', [], ['--revision', APPLIED_COMMIT], 'not-live'],
  ['a revision that is no commit', DELIVERY_FLAGS, ['--revision', 'latest'], 'unreadable-revision'],
  ['a tenant that is not declared', DELIVERY_FLAGS, ['--tenant', 't9'], 'no-input'],
])('refuses %s, without waiting', async (_, synthFlags, flags, code) => {
  expect(await status('-f', await outputOf(1, synthFlags), '--wait', ...flags)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(`[${code}]`),
  });
});

test("diff --context reads the cluster, and refuses another cluster's folder", async () => {
  const diff = async (flags?: string[]) =>
    cozy8s('diff', '--kubeconfig', kubeconfig, '--context', 'local', await outputOf(20, flags));
  await server.kubectl([
    'patch',
    '-n',
    'tenant-t1',
    'helmrelease/redis-cache',
    '--type=merge',
    '--field-manager=k9s',
    '-p={"spec":{"values":{"external":true}}}',
  ]);
  expect(await diff()).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/external: true on the cluster[^]*--context=local[^]*Drift: 1 staying\./),
  });
  const other = await diff(['--flux-source', 'fleet', '--flux-path', 'clusters/test']);
  expect(other).toMatchObject({ exitCode: 1, stderr: expect.stringContaining('[cluster-follows-other-folder]') });
});
