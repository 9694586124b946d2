/** One cluster's way to Flux, told in order. */
import { generateKeyPairSync } from 'node:crypto';
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { rootCertificates } from 'node:tls';
import { ApiServer, startApiServer } from './support/api-server';
import { logKubectl } from './support/kubectl-log';
import { output } from './support/programs';
import { startSshHost } from './support/ssh-host';
import { StandIn } from './support/stand-in';
import { run } from '../../src/cli/program';
import { toYaml } from '../../src/core/yaml-writer';
import { FLEET_TYPE } from '../../src/fleet/fleet-file';
import { cozy8s, inputFile, objectsIn } from '../support/cli';
import { tempFile, tempFolder, writeFiles } from '../support/files';
import { configMap } from '../support/fleet';
import { application, platformPackage, tenant } from '../support/objects';

const [TOKEN, PASSWORD] = ['token-of-the-deploy-user', 'password-of-the-registry'];
const folder = tempFolder({ token: `${TOKEN}\r\n` });
const at = (name: string) => path.join(folder, name);
const credentials = ['--git-username', 'deploy', '--git-password-file', at('token')];
const fleet = ['-f', at('fleet.yaml'), '--cluster', 'prod'];

let server: ApiServer;
let standIn: StandIn;
let calls: () => string[];
let said = '';

async function newKey(name: string): Promise<string> {
  await output('age-keygen', ['-o', at(name)]);
  return (await output('age-keygen', ['-y', at(name)])).trim();
}

function encrypted(object: object, recipient: string, keys: string): Promise<string> {
  const flags = [`--age=${recipient}`, `--encrypted-regex=^(${keys})$`];
  return output('sops', ['encrypt', ...flags, tempFile(toYaml(object))]);
}

/** Goes as far as it can without waiting. */
async function attempt(...flags: string[]) {
  const result = await cozy8s('bootstrap', '--kubeconfig', server.kubeconfig, '--timeout', '1ms', ...flags);
  said += result.stdout + result.stderr;
  return result;
}

async function secretData(name: string, namespace?: string): Promise<Record<string, string>> {
  const { data } = await standIn.get('secret', name, namespace);
  return Object.fromEntries(Object.entries<string>(data).map(([key, value]) => [key, atob(value)]));
}

beforeAll(async () => {
  server = await startApiServer();
  standIn = new StandIn(server);
  calls = await logKubectl();
  Object.assign(process.env, { SOPS_DISABLE_VERSION_CHECK: '1', XDG_CONFIG_HOME: tempFolder() });
  const [author, cluster] = [await newKey('author.key'), await newKey('prod.key')];
  const secret = {
    apiVersion: 'v1',
    kind: 'Secret',
    metadata: { name: 'registry', namespace: 'cozy-system' },
    stringData: { password: PASSWORD },
  };
  const prod = {
    git: { url: at('remote.git'), fluxUrl: 'https://git.example.com/fleet.git', branch: 'live', path: 'clusters/prod' },
    sops: { recipients: [cluster] },
  };
  writeFiles(folder, {
    'platform.yaml': toYaml(platformPackage()),
    'secret.yaml': await encrypted(secret, author, 'stringData'),
    'fleet.yaml': toYaml({ ...FLEET_TYPE, inputs: ['platform.yaml', 'secret.yaml'], clusters: { prod } }),
  });
});
afterAll(() => server.stop());

test.each([
  ['a missing key', [], 'the cluster has no Secret cozy-system/sops-age'],
  ['a wrong key', ['--age-key-file', at('author.key')], 'the age key cannot decrypt the secrets'],
  ['a file that is no key', ['--age-key-file', at('token')], 'holds no private age key'],
  ['SSH without a key', ['--age-key-file', at('prod.key'), '--git-url', 'git@git.example.com:f.git'], 'ssh://git@'],
])('%s is refused before anything is written', async (_, flags, words) => {
  const { exitCode, stderr } = await attempt(...fleet, ...flags);
  expect(exitCode).toBe(1);
  expect(stderr).toContain(words);
  expect(await standIn.get('namespace', 'cozy-system')).toBeUndefined();
});

test('in a terminal it asks before it writes to the current context', async () => {
  let stderr = '';
  const stdin = Object.assign(Readable.from(['n\n']), { isTTY: true });
  const write = (text: string) => (stderr += text);
  const args = ['bootstrap', '--kubeconfig', server.kubeconfig, '-f', at('platform.yaml')];
  expect(await run(args, { stdin, stdout: { write }, stderr: { write } })).toBe(1);
  expect(stderr).toMatch(/Context local.*\n.*\[y\/N\] .*Nothing was written/s);
  expect(await standIn.get('namespace', 'cozy-system')).toBeUndefined();
});

test("the source waits for Flux, and then Flux's own words say why it is not ready", async () => {
  const flags = [...fleet, ...credentials, '--age-key-file', at('prod.key')];
  expect((await attempt(...flags)).stderr).toContain('these steps have not started: flux, source, kustomization');
  await standIn.startOperator();
  await attempt(...flags);
  await standIn.ready('gitrepository', 'fleet', 'cozy-system', 'authentication required');

  const { exitCode, stderr } = await attempt(...flags);
  expect(exitCode).toBe(1);
  expect(stderr).toContain('GitRepository cozy-system/fleet: Failed: authentication required');
  expect(await secretData('fleet-auth')).toEqual({ username: 'deploy', password: TOKEN });
  expect(await standIn.get('kustomization', 'cozystack-flux')).toBeUndefined();
});

test('then come the key and the root Kustomization, and the stages are left to Flux', async () => {
  await standIn.ready('gitrepository', 'fleet');
  expect((await attempt(...fleet, '--age-key-file', at('prod.key'))).stderr).toContain('kustomization: waiting');
  await standIn.ready('kustomization', 'cozystack-flux');
  // The cluster has both Secrets by now.
  expect(await attempt(...fleet)).toMatchObject({ exitCode: 0, stdout: '' });

  expect((await standIn.get('gitrepository', 'fleet')).spec).toMatchObject({
    url: 'https://git.example.com/fleet.git',
    ref: { branch: 'live' },
    secretRef: { name: 'fleet-auth' },
  });
  expect((await standIn.get('kustomization', 'cozystack-flux')).spec).toMatchObject({
    sourceRef: { kind: 'GitRepository', name: 'fleet' },
    path: './clusters/prod/flux',
    deletionPolicy: 'Orphan',
  });
  const key = await secretData('sops-age');
  expect(readFileSync(at('prod.key'), 'utf8')).toContain(key['age.agekey']);
  expect(key['age.agekey']).toMatch(/^AGE-SECRET-KEY-/);
  expect(await server.kubectl(['get', 'packages,jobs', '-A', '-o', 'name'])).toBe('');
});

test("another cluster's stages do not take the place of those that Flux has applied, unless forced", async () => {
  const repository = ['-f', at('platform.yaml'), '--flux-source', 'fleet', '--flux-path'];
  const followed = async () => (await standIn.get('kustomization', 'cozystack-flux')).spec.path;
  await attempt(...repository, 'clusters/mistyped');
  expect(await followed()).toBe('./clusters/mistyped/flux');
  await attempt(...fleet);
  await standIn.status('kustomization', 'cozystack-flux', 'cozy-system', { lastAppliedRevision: 'live@sha1:0' });

  for (const flags of [
    [...repository, 'clusters/staging'],
    [...fleet, '--git-branch', 'staging'],
    [...fleet, '--git-url', 'https://git.example.com/staging.git'],
  ]) {
    expect((await attempt(...flags)).stderr).toContain(
      'applies the path ./clusters/prod/flux of git.example.com/fleet (live)',
    );
  }
  expect(await followed()).toBe('./clusters/prod/flux');
  await attempt(...repository, 'clusters/moved', '--force');
  expect(await followed()).toBe('./clusters/moved/flux');
  await attempt(...fleet, '--force');
  await standIn.ready('kustomization', 'cozystack-flux');
});

test("an output folder gives the same root Kustomization, which builds to the stages' own", async () => {
  const { generation } = (await standIn.get('kustomization', 'cozystack-flux')).metadata;
  const delivery = ['--flux-source', 'fleet', '--flux-path', 'clusters/prod'];
  await cozy8s('synth', '-f', at('platform.yaml'), '-o', at('repository/clusters/prod'), ...delivery);
  expect((await attempt('-f', at('repository/clusters/prod'))).exitCode).toBe(0);
  const { metadata, spec } = await standIn.get('kustomization', 'cozystack-flux');
  expect(metadata.generation).toBe(generation);
  expect(await output('kustomize', ['build', path.join(at('repository'), spec.path)])).toContain('cozystack-operator');
});

test('without the repository it waits for the migrations, and a failed Job stops it', async () => {
  const direct = [...fleet, '--no-repository'];
  expect((await attempt(...direct)).stderr).toContain('[sops-failed]');

  const flags = [...direct, '--age-key-file', at('author.key')];
  const job = /Job cozy-system\/(\S+): it has not finished/.exec((await attempt(...flags)).stderr)?.[1] ?? '';
  await standIn.endJob(job, 'BackoffLimitExceeded');
  expect((await attempt(...flags)).stderr).toMatch(/bootstrap-refused.*it failed: BackoffLimitExceeded/);
  expect(await standIn.get('secret', 'registry')).toBeUndefined();

  await server.kubectl(['delete', 'job', job, '-n', 'cozy-system', '--cascade=background']);
  await attempt(...flags);
  await standIn.endJob(job);
  expect((await attempt(...flags)).exitCode).toBe(0);
  expect(await secretData('registry')).toEqual({ password: PASSWORD });
  expect(await standIn.get('package', 'cozystack.networking')).toBeDefined();
});

test('a platform that was applied in expanded mode gets no platform Package beside it', async () => {
  const { stderr } = await attempt('-f', at('platform.yaml'), '--mode', 'managed');
  expect(stderr).toContain('[cluster-runs-other-mode]');
  expect(await standIn.get('package', 'cozystack.cozystack-platform')).toBeUndefined();
});

test("what sync pushed is opened by the cluster's key, and by no other", async () => {
  await output('git', ['init', '--quiet', '--bare', at('remote.git')]);
  const identity = { GIT_AUTHOR_NAME: 'test', GIT_AUTHOR_EMAIL: 'test@example.com' };
  Object.assign(process.env, identity, { GIT_COMMITTER_NAME: 'test', GIT_COMMITTER_EMAIL: 'test@example.com' });
  process.env.SOPS_AGE_KEY_FILE = at('author.key');
  expect(await cozy8s('sync', ...fleet)).toMatchObject({ exitCode: 0 });
  delete process.env.SOPS_AGE_KEY_FILE;
  await output('git', ['clone', '--quiet', '--branch=live', at('remote.git'), at('clone')]);

  const pushed = ['-f', at('clone/clusters/prod'), '--age-key-file'];
  expect((await attempt(...pushed, at('author.key'))).stderr).toContain('the age key cannot decrypt the secrets');
  await server.kubectl(['delete', 'secret', 'registry', '-n', 'cozy-system']);
  expect(await attempt(...pushed, at('prod.key'), '--no-repository')).toMatchObject({ exitCode: 0 });
  expect(await secretData('registry')).toEqual({ password: PASSWORD });
});

test("objects of Cozystack's API wait for their kind, and are written once", async () => {
  const flags = ['-f', inputFile(tenant('acme'), application('Redis', 'cache')), '--application-form', 'api-object'];
  await standIn.namespace('tenant-root');
  expect((await attempt(...flags)).stderr).toContain('no matches for kind "Tenant"');
  const schema = { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } };
  const definition = (kind: string, plural: string) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${plural}.apps.cozystack.io` },
    spec: {
      group: 'apps.cozystack.io',
      scope: 'Namespaced',
      names: { kind, plural },
      versions: [{ name: 'v1alpha1', served: true, storage: true, schema }],
    },
  });
  await standIn.apply('cozystack-api', definition('Tenant', 'tenants'), definition('Redis', 'redises'));
  const running = attempt(...flags, '--timeout', '5m');
  await server.kubectl(['wait', '--for=condition=Established', 'crd/tenants.apps.cozystack.io']);
  await server.kubectl(['wait', '--for=create', '--timeout=5m', '-n', 'tenant-root', 'tenant/acme']);
  await standIn.namespace('tenant-acme');
  const { exitCode, stderr } = await running;
  expect(exitCode).toBe(0);
  expect(stderr.match(/tenant-\w+: applied.*/g)).toEqual([
    'tenant-root: applied 1 of 1',
    'tenant-acme: applied 1 of 1',
  ]);
});

describe('the Secret for Git equals that of flux create secret git', () => {
  /** What each of the two makes of its flags. Flux's is without the public key, which only people read. */
  async function secrets(name: string, url: string, ours: string[], theirs: string[]) {
    const delivery = ['--flux-source', name, '--flux-path', '.', '--git-url', url];
    await attempt('-f', inputFile(configMap('x')), ...delivery, '--force', ...ours);
    expect((await standIn.get('gitrepository', name)).spec).toMatchObject({ url, secretRef: { name: `${name}-auth` } });
    const exported = await output('flux', ['create', 'secret', 'git', name, '--export', '--url', url, ...theirs]);
    const { 'identity.pub': _publicKey, ...expected } = objectsIn(exported)[0].stringData;
    return { actual: await secretData(`${name}-auth`), expected };
  }
  const savedOnWindows = (text: string) => tempFile(`\ufeff${text.replaceAll('\n', '\r\n')}`);

  test('over HTTPS, with a login and a CA', async () => {
    const ca = `${rootCertificates[0]}\n`;
    const { actual, expected } = await secrets(
      'https',
      'https://127.0.0.1/fleet.git',
      [...credentials, '--git-ca-file', savedOnWindows(ca)],
      ['--username', 'deploy', '--password', TOKEN, '--ca-crt-file', tempFile(ca)],
    );
    expect(actual).toEqual(expected);
  });

  test.each([
    ['key', {}, [], []],
    ['passphrase', { cipher: 'aes-128-cbc', passphrase: TOKEN }, credentials.slice(2), ['--password', TOKEN]],
  ])('over SSH, with a %s', async (name, encryption, ours, theirs) => {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
    const key = String(privateKey.export({ format: 'pem', type: 'sec1', ...encryption }));
    const host = await startSshHost();
    const { actual, expected } = await secrets(
      name,
      `ssh://git@${host.address}/fleet.git`,
      [...ours, '--git-ssh-key-file', savedOnWindows(key), '--git-known-hosts-file', savedOnWindows(host.knownHosts)],
      [...theirs, '--private-key-file', tempFile(key)],
    ).finally(host.stop);
    // Flux leaves the last line of the host keys open.
    expect(actual).toEqual({ ...expected, known_hosts: `${expected.known_hosts}\n` });
  });
});

test('no secret was in an argument or a message, and no dry run was sent', () => {
  const lines = calls();
  expect(lines.filter((line) => line.includes('--field-manager=kubectl-cozy8s')).length).toBeGreaterThan(5);
  expect([said, ...lines].join('\n')).not.toMatch(
    new RegExp(`${TOKEN}|${PASSWORD}|AGE-SECRET-KEY-1|PRIVATE KEY|--dry-run`),
  );
});
