import * as path from 'node:path';
import { readOutputDelivery } from '../src/fleet/bootstrap/output-delivery';
import { writeOutputFolder } from '../src/core/output-folder';
import { whyNotReady } from '../src/model/readiness';
import { stageFiles } from '../src/model/stage-files';
import { cozy8s, inputFile } from './support/cli';
import { tempFile, tempFolder } from './support/files';
import { platformPackage, tenant } from './support/objects';

const platform = ['-f', inputFile(platformPackage(), tenant('acme')), '--mode', 'managed'];
const delivery = ['--flux-source', 'fleet', '--flux-path', 'clusters/prod'];
const url = ['--git-url', 'https://git.example.com/fleet.git'];
const password = ['--git-username', 'deploy', '--git-password-file', tempFile('hunter2\n')];
const sshKey = ['--git-ssh-key-file', tempFile('hunter2\n'), '--git-known-hosts-file', tempFile('host key\n')];
const dryRun = (...flags: string[]) => cozy8s('bootstrap', '--dry-run', ...flags);
const stepsIn = (text: string) => text.match(/^\S+(?=:$)/gm);

function declaredSource(spec: object = {}): string[] {
  const source = {
    apiVersion: 'source.toolkit.fluxcd.io/v1',
    kind: 'GitRepository',
    metadata: { name: 'fleet', namespace: 'cozy-system' },
    spec: { url: 'https://git.example.com/declared.git', interval: '5m', ...spec },
  };
  return ['-f', inputFile(source)];
}

describe('a dry run', () => {
  test('without a repository lists every stage, with namespaces and CRDs first', async () => {
    const { stdout, exitCode } = await dryRun(...platform);
    expect(exitCode).toBe(0);
    expect(stepsIn(stdout)).toEqual(['operator', 'packages', 'tenant-root']);
    expect(stdout).toMatch(/apply Namespace cozy-system\n(?:.*\n)* {2}apply Deployment/);
    expect(stdout).toContain('wait for Deployment cozy-fluxcd/flux');
  });

  test('with one ends at the root Kustomization', async () => {
    const { stdout } = await dryRun(...platform, ...delivery, ...url, ...password);
    expect(stepsIn(stdout)).toEqual(['operator', 'flux', 'source', 'kustomization']);
    expect(stdout).toContain('  apply Secret cozy-system/fleet-auth\n  apply GitRepository cozy-system/fleet\n');
    expect(stdout).toContain('apply Kustomization cozy-system/cozystack-flux');
  });

  test('puts the credentials where a declared source looks for them', async () => {
    const source = declaredSource({ secretRef: { name: 'deploy-key' } });
    const { stdout } = await dryRun(...platform, ...source, ...delivery, ...password);
    expect(stdout).toContain('apply Secret cozy-system/deploy-key');
  });

  test("brings along the source's other Secrets, which a later stage holds", async () => {
    const proxy = { apiVersion: 'v1', kind: 'Secret', metadata: { name: 'proxy', namespace: 'cozy-system' } };
    const source = declaredSource({ proxySecretRef: { name: 'proxy' } });
    const { stdout } = await dryRun(...platform, ...source, '-f', inputFile(proxy), ...delivery);
    expect(stdout).toContain('source:\n  apply Secret cozy-system/proxy\n');
  });

  test('skips what Flux would skip', async () => {
    const annotations = { 'kustomize.toolkit.fluxcd.io/ssa': 'Ignore' };
    const ignored = { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name: 'x', namespace: 'default', annotations } };
    expect((await dryRun('-f', inputFile(ignored))).stdout).toBe('extras:\n');
  });
});

test.each([
  ['a URL without a path for the stages', [...url], 2, '--flux-source and --flux-path'],
  ['a repository with --no-repository', [...delivery, '--no-repository'], 2, 'cannot be used with'],
  ['a user without a password', [...delivery, '--git-username', 'deploy'], 2, 'must be given together'],
  ['a key without known hosts', [...delivery, '--git-ssh-key-file', 'key'], 2, 'must be given together'],
  ['a branch that is a flag', [...delivery, ...url, '--git-branch=--all'], 2, 'not the name of a branch'],
  ['a branch without its repository', [...delivery, '--git-branch', 'live'], 1, 'Give --git-url'],
  ['an empty context', ['--context', ''], 2, 'The value is empty'],
  ['an empty kubeconfig', ['--kubeconfig', ''], 2, 'The value is empty'],
  ['an SSH key for HTTPS', [...delivery, ...url, ...sshKey], 1, 'an SSH key cannot be used with the URL'],
  [
    'a password for a declared SSH source',
    [...delivery, ...declaredSource({ url: 'ssh://git@git.example.com/f', secretRef: { name: 'key' } }), ...password],
    1,
    'Flux needs an SSH key',
  ],
  ['a time-out without a unit', ['--timeout', '30'], 2, 'duration'],
  ['a local repository', [...delivery, '--git-url', '/srv/fleet.git'], 1, 'https:// or ssh://'],
  ['a password in the URL', [...delivery, '--git-url', 'https://u:hunter2@git.example.com/f'], 1, 'no credential'],
  ['an empty password', [...delivery, ...url, ...password.slice(0, 3), tempFile('\n')], 1, 'the file is empty'],
  [
    'Git credentials for a registry',
    ['--flux-source=OCIRepository/f', '--flux-path=.', ...password],
    1,
    'cannot use the Git credentials',
  ],
  ['another URL than the declared one', [...delivery, ...declaredSource(), ...url], 1, 'another URL or branch'],
  ['credentials that Flux would not use', [...delivery, ...declaredSource(), ...password], 1, 'without a secretRef'],
])('%s is refused', async (_, flags, exitCode, words) => {
  const result = await dryRun(...platform, ...flags);
  expect(result).toEqual({ exitCode, stdout: '', stderr: expect.stringContaining(words) });
  expect(result.stderr).not.toContain('hunter2');
});

test('-y is short for --yes', async () => {
  expect((await dryRun(...platform, '-y')).exitCode).toBe(0);
});

describe('an output folder', () => {
  const stage = (name: string, after: string[] = []) => ({ name, after, wait: false, objects: [] });

  test('gives back its delivery, and dependencies that its objects do not show', () => {
    const folder = tempFolder();
    const written = {
      source: { kind: 'OCIRepository', name: 'fleet', namespace: 'delivery' },
      path: './clusters/prod',
      namePrefix: 'shop-',
      interval: '1h',
      retryInterval: '5s',
    };
    const stages = [stage('tenant-b'), stage('tenant-a', ['tenant-b'])];
    writeOutputFolder(folder, stageFiles(stages, written));
    expect(readOutputDelivery(folder, [stage('tenant-a'), stage('tenant-b')])).toEqual({ stages, delivery: written });
  });

  test('is applied stage by stage with --no-repository, and takes no other source', async () => {
    const folder = path.join(tempFolder(), 'out');
    await cozy8s('synth', ...platform, ...delivery, '-o', folder);
    expect(stepsIn((await dryRun('-f', folder)).stdout)).toContain('kustomization');
    expect(stepsIn((await dryRun('-f', folder, '--no-repository')).stdout)).toContain('tenant-root');
    expect((await dryRun('-f', folder, ...delivery)).exitCode).toBe(2);
  });
});

describe('readiness', () => {
  const object = (apiVersion: string, kind: string, status: object, spec: object = {}): any => ({
    apiVersion,
    kind,
    metadata: { name: 'x', generation: 2 },
    spec,
    status,
  });
  const ready = { conditions: [{ type: 'Ready', status: 'True' }] };
  const pods = { observedGeneration: 2, replicas: 1, updatedReplicas: 1, availableReplicas: 1 };
  const SOURCES = 'source.toolkit.fluxcd.io/v1';

  test.each([
    ['a rolled-out Deployment', object('apps/v1', 'Deployment', pods), true],
    ['a Deployment whose old pod still serves', object('apps/v1', 'Deployment', { ...pods, replicas: 2 }), false],
    ['a Deployment of an older generation', object('apps/v1', 'Deployment', { ...pods, observedGeneration: 1 }), false],
    ['a DaemonSet that lacks a pod', object('apps/v1', 'DaemonSet', { ...pods, desiredNumberScheduled: 1 }), false],
    ['a source that is ready', object(SOURCES, 'GitRepository', { ...ready, observedGeneration: 2 }), true],
    ['a source that was ready before', object(SOURCES, 'GitRepository', { ...ready, observedGeneration: 1 }), false],
    ['a source without a status', object(SOURCES, 'GitRepository', {}), false],
    ['an OCI Helm repository', object(SOURCES, 'HelmRepository', {}, { type: 'oci' }), true],
    ['a running Job', object('batch/v1', 'Job', { active: 1 }), false],
    ['a suspended Job', object('batch/v1', 'Job', {}, { suspend: true }), true],
    ['a pending claim', object('v1', 'PersistentVolumeClaim', { phase: 'Pending' }), false],
    ['a ConfigMap', object('v1', 'ConfigMap', {}), true],
  ])('of %s', (_, live, isReady) => expect(whyNotReady(live) === undefined).toBe(isReady));
});
