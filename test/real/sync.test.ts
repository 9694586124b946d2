import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { devNull } from 'node:os';
import * as path from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { output } from './support/programs';
import { toYaml, toYamlStream } from '../../src/core/yaml-writer';
import { CLI, cozy8s, objectsIn } from '../support/cli';
import { readTree, tempFolder, writeFiles } from '../support/files';
import { configMap, fleetText, secret } from '../support/fleet';
import { application, find, platformPackage, tenant } from '../support/objects';

// Real git, sops, age and flux. No controller runs: what Flux would decrypt is decrypted with sops.

interface Key {
  readonly file: string;
  readonly recipient: string;
}

const keys = {} as Record<'admin' | 'prod' | 'staging', Key>;
const cache = tempFolder();
const environment = { ...process.env };

beforeAll(async () => {
  const folder = tempFolder();
  for (const name of ['admin', 'prod', 'staging'] as const) {
    const file = path.join(folder, name);
    await output('age-keygen', ['-o', file]);
    keys[name] = { file, recipient: (await output('age-keygen', ['-y', file])).trim() };
  }
  // sops also looks for keys in the home folder.
  Object.assign(process.env, { HOME: folder, XDG_CONFIG_HOME: folder });
  Object.assign(process.env, { COZY8S_CACHE_DIR: cache, GIT_CONFIG_GLOBAL: devNull, SOPS_DISABLE_VERSION_CHECK: '1' });
});
beforeEach(() => void (process.env.SOPS_AGE_KEY_FILE = keys.admin.file));
afterAll(() => void (process.env = environment));

const AUTHOR = ['-c', 'user.name=test', '-c', 'user.email=test@example.com'];

/** A bare repository. */
class Remote {
  public static async create(name = 'remote.git'): Promise<Remote> {
    const url = path.join(tempFolder(), name);
    await output('git', ['init', '--quiet', '--bare', '--initial-branch=main', url]);
    return new Remote(url);
  }

  private constructor(public readonly url: string) {}

  public git(...args: string[]): Promise<string> {
    return output('git', args, { cwd: this.url });
  }

  public async commits(): Promise<number> {
    return Number(await this.git('rev-list', '--count', '--all'));
  }

  public async clone(branch = 'main'): Promise<string> {
    const folder = tempFolder();
    await output('git', [
      'clone',
      '--quiet',
      ...((await this.commits()) ? [`--branch=${branch}`] : []),
      this.url,
      folder,
    ]);
    return folder;
  }

  /** A commit by someone else. */
  public async edit(change: (folder: string) => void): Promise<void> {
    const cwd = await this.clone();
    change(cwd);
    for (const args of [
      ['add', '--all', '--force'],
      [...AUTHOR, 'commit', '-m', 'By hand'],
      ['push', 'origin', 'HEAD:main'],
    ])
      await output('git', args, { cwd });
  }

  public hook(script: string): void {
    writeFiles(this.url, { 'hooks/pre-receive': `#!/bin/sh\n${script}\n` });
    chmodSync(path.join(this.url, 'hooks/pre-receive'), 0o755);
  }
}

/** A folder with a fleet, which can be changed and synced. */
function project(settings: object, files: Record<string, string> = {}) {
  const folder = tempFolder({ 'fleet.yaml': fleetText(settings), ...files });
  const file = path.join(folder, 'fleet.yaml');
  return {
    file,
    folder,
    change: (more: object) => writeFiles(folder, { 'fleet.yaml': fleetText({ ...settings, ...more }) }),
    sync: (...flags: string[]) => cozy8s('sync', '-f', file, ...flags),
  };
}

function encrypted(text: string, pattern?: string, format = 'yaml'): Promise<string> {
  const flags = ['--age', keys.admin.recipient, ...(pattern ? ['--encrypted-regex', pattern] : [])];
  return output('sops', ['--config', devNull, 'encrypt', '--filename-override', `x.${format}`, ...flags], {
    input: text,
  });
}

async function decrypted(file: string, key: Key): Promise<any> {
  return objectsIn(await output('sops', ['decrypt', file], { env: { SOPS_AGE_KEY_FILE: key.file } }))[0];
}

describe('sync', () => {
  test('commits the stages once, lists the changes, and removes only its own files', async () => {
    const remote = await Remote.create();
    await remote.edit((folder) =>
      writeFiles(folder, { '.gitignore': '*.yaml\n', 'clusters/prod/extras/NOTES.md': 'mine' }),
    );
    const fleet = project({
      git: { url: remote.url },
      inputs: [configMap('a'), configMap('b')],
      clusters: { prod: {} },
    });

    expect(await fleet.sync('--dry-run')).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining('ConfigMap default/a'),
    });
    expect(await remote.commits()).toBe(1);
    expect((await fleet.sync()).stderr).toMatch(/^prod: pushed \w+ to main of /);
    expect(await fleet.sync()).toEqual({ exitCode: 0, stdout: '', stderr: expect.stringContaining('prod: no change') });
    expect(await remote.commits()).toBe(2);

    fleet.change({ inputs: [configMap('a', { colour: 'blue' })] });
    expect(await fleet.sync()).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('blue') });
    expect(await remote.git('log', '-1', '--format=%B')).toBe(
      'Sync prod: 1 removed, 1 changed\n\nremoved ConfigMap default/b\nchanged ConfigMap default/a\n\n',
    );
    expect(await remote.git('ls-tree', '--name-only', 'main:clusters/prod/extras')).toBe(
      'NOTES.md\nconfigmap_default_a.yaml\nkustomization.yaml\n',
    );
  });

  test('stops for the last object of a tenant, and leaves Flux an empty stage that prunes it', async () => {
    const remote = await Remote.create();
    const annotations = { 'cozy8s/removal-policy': 'destroy' };
    const doomed = application('Redis', 'cache', {}, 'tenant-acme', { annotations });
    const fleet = project({ git: { url: remote.url }, inputs: [tenant('acme'), doomed], clusters: { prod: {} } });
    await fleet.sync();
    fleet.change({ inputs: [tenant('acme')] });
    expect((await fleet.sync()).exitCode).toBe(3);
    expect((await fleet.sync('--accept', 'prod:delete:Redis/tenant-acme/cache')).exitCode).toBe(0);
    expect(await remote.git('log', '-1', '--format=%B')).toContain('removed Redis tenant-acme/cache');

    const cwd = path.join(await remote.clone(), 'clusters/prod');
    const file = 'flux/kustomization_cozy-system_cozystack-tenant-acme.yaml';
    const flags = ['-n', 'cozy-system', '--path', 'tenant-acme', '--kustomization-file', file, '--dry-run'];
    expect(await output('flux', ['build', 'kustomization', 'cozystack-tenant-acme', ...flags], { cwd })).toBe('');
    expect(await output('kustomize', ['build', 'tenant-acme'], { cwd })).toBe('');
  });

  test("refuses to hide the user's manifests from Flux, and leaves them applied from a subfolder", async () => {
    const remote = await Remote.create();
    await remote.edit((folder) => writeFiles(folder, { 'clusters/prod/own/data.yaml': toYaml(configMap('precious')) }));
    const fleet = project({ git: { url: remote.url }, inputs: [configMap('a')], clusters: { prod: {} } });
    expect(await fleet.sync()).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/\[output-conflict\].*own\/data\.yaml/),
    });
    expect(await remote.commits()).toBe(1);

    fleet.change({ git: { url: remote.url, path: 'clusters/prod/cozystack' } });
    expect(await fleet.sync()).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^prod: pushed/) });
    const cwd = await remote.clone();
    const spec = { interval: '1m', prune: true, sourceRef: { kind: 'GitRepository', name: 'fleet' } };
    const metadata = { name: 'all', namespace: 'flux-system' };
    writeFiles(cwd, {
      'all.yaml': toYaml({ apiVersion: 'kustomize.toolkit.fluxcd.io/v1', kind: 'Kustomization', metadata, spec }),
    });
    const flags = ['--path', 'clusters', '--kustomization-file', 'all.yaml', '--dry-run'];
    const built = objectsIn(await output('flux', ['build', 'kustomization', 'all', ...flags], { cwd }));
    expect(built.map((each) => each.metadata.name).sort()).toEqual(['cozystack-extras', 'precious']);
  });

  test('warns of manifests that an earlier sync has hidden, unless that is waived', async () => {
    const remote = await Remote.create();
    await remote.edit((folder) => writeFiles(folder, { 'clusters/prod/data.yaml': toYaml(configMap('precious')) }));
    const fleet = project({ git: { url: remote.url }, inputs: [configMap('a')], clusters: { prod: {} } });
    fleet.change({ waive: { 'unlisted-manifests': 'Flux does not scan this folder.' } });
    expect(await fleet.sync()).toMatchObject({ exitCode: 0, stderr: expect.stringMatching(/^prod: pushed/) });
    fleet.change({});
    expect(await fleet.sync()).toMatchObject({
      exitCode: 0,
      stderr: expect.stringMatching(/\[unlisted-manifests\].*data\.yaml/),
    });
  });

  test('begins a branch where Git is set to convert line ends, and to refuse a conversion that it cannot undo', async () => {
    const remote = await Remote.create();
    const fleet = project({ git: { url: remote.url }, inputs: [configMap('a')], clusters: { prod: {} } });
    process.env.GIT_CONFIG_GLOBAL = path.join(
      tempFolder({ config: '[core]\nautocrlf = true\nsafecrlf = true\n' }),
      'config',
    );
    const { exitCode } = await fleet.sync().finally(() => (process.env.GIT_CONFIG_GLOBAL = devNull));
    expect(exitCode).toBe(0);
    expect(await remote.git('show', 'main:clusters/prod/kustomization.yaml')).toMatch(/^---\n[^\r]*$/);
  });

  test('stops a downgrade until it is accepted for that cluster', async () => {
    const remote = await Remote.create();
    const fleet = project({
      git: { url: remote.url },
      inputs: [platformPackage({}, 'isp-hosted')],
      clusters: { prod: {}, staging: {} },
    });
    expect((await fleet.sync()).exitCode).toBe(0);
    fleet.change({ cozystack: 'v1.5.4' });
    const stopped = await fleet.sync();
    expect([stopped.exitCode, await remote.commits()]).toEqual([3, 2]);

    const ids = [...new Set(stopped.stdout.match(/\bstaging[:/]\S*[\w]/g))];
    expect(ids.join()).toContain('downgrade');
    const partly = await fleet.sync(...ids.flatMap((id) => ['--accept', id]));
    expect(partly).toMatchObject({ exitCode: 3, stderr: expect.stringContaining('Not synced: prod\n') });
    expect(await remote.git('log', '-1', '--format=%B')).toMatch(
      /^Sync staging[^]*Cozystack v1.6.2 to v1.5.4[^]*Accepted staging/,
    );
    expect(await remote.git('diff', '--name-only', 'main~', 'main')).not.toContain('clusters/prod');
  });

  test('reports a refused push and a missing repository, and syncs the other clusters without their changes', async () => {
    const remote = await Remote.create();
    remote.hook(
      'read old new ref; if git log -1 --format=%s "$new" | grep -q "Sync a"; then echo frozen >&2; exit 1; fi',
    );
    const fleet = project({
      git: { url: remote.url },
      inputs: [configMap('x')],
      clusters: { a: {}, b: { git: { url: 'gone.git' } }, c: {} },
    });
    const { exitCode, stderr } = await fleet.sync();
    expect(exitCode).toBe(1);
    expect(stderr).toMatch(
      /\[push-rejected\].*frozen.*\(cluster a\)[^]*\[sync-failed\].*gone\.git.*\(cluster b\)[^]*Not synced: a, b\n$/,
    );
    expect(await remote.git('ls-tree', '--name-only', 'main:clusters')).toBe('c\n');
  });

  test('never overwrites a commit that arrived meanwhile', async () => {
    const remote = await Remote.create();
    await remote.edit((folder) => writeFiles(folder, { one: '1' }));
    await remote.edit((folder) => writeFiles(folder, { two: '2' }));
    const theirs = (await remote.git('rev-parse', 'main')).trim();
    await remote.git('update-ref', 'refs/heads/main', 'main~');
    const hooks = tempFolder({
      'post-commit': `#!/bin/sh\ngit --git-dir='${remote.url}' update-ref refs/heads/main ${theirs}\n`,
    });
    chmodSync(path.join(hooks, 'post-commit'), 0o755);
    const fleet = project({ git: { url: remote.url }, inputs: [configMap('x')], clusters: { prod: {} } });

    process.env.GIT_CONFIG_GLOBAL = path.join(tempFolder({ config: `[core]\nhooksPath = ${hooks}\n` }), 'config');
    const raced = await fleet.sync().finally(() => (process.env.GIT_CONFIG_GLOBAL = devNull));
    expect(raced).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/\[push-rejected\][^]*pushed meanwhile/),
    });
    expect((await remote.git('rev-parse', 'main')).trim()).toBe(theirs);
    expect((await fleet.sync()).exitCode).toBe(0);
    expect((await remote.git('rev-parse', 'main~')).trim()).toBe(theirs);
  });

  test("neither overwrites someone's file nor follows a link out of the repository", async () => {
    const [remote, outside] = [await Remote.create(), tempFolder()];
    await remote.edit((folder) => {
      writeFiles(folder, { 'clusters/a/kustomization.yaml': 'resources: []\n' });
      symlinkSync(outside, path.join(folder, 'clusters/b'));
    });
    const { exitCode, stderr } = await project({
      git: { url: remote.url },
      inputs: [configMap('x')],
      clusters: { a: {}, b: {} },
    }).sync();
    expect(stderr).toMatch(/^clusters\/a\/kustomization.yaml: error \[output-conflict\][^]*Not synced: a, b/);
    expect([exitCode, await remote.commits(), readTree(outside)]).toEqual([1, 1, {}]);
  });

  test.each(['clusters', 'clusters/prod', 'clusters/prod/extras'])('leaves a submodule at %s alone', async (at) => {
    const remote = await Remote.create();
    await remote.edit((folder) => writeFiles(folder, { one: '1' }));
    const inner = await remote.clone();
    await remote.edit((folder) => cpSync(inner, path.join(folder, at), { recursive: true }));
    const fleet = project({ git: { url: remote.url }, inputs: [configMap('x')], clusters: { prod: {} } });
    expect(await fleet.sync()).toMatchObject({ exitCode: 1, stderr: expect.stringMatching(/sync-failed|conflict/) });
    expect(await remote.git('ls-tree', 'main', at)).toMatch(/^160000 commit/);
  });

  test('takes shell syntax in a URL, a branch and a path as text', async () => {
    const odd = `a;b$(c)'d"&e`;
    const remote = await Remote.create(`${odd} f.git`);
    const fleet = project({
      inputs: [configMap('x')],
      clusters: { prod: { git: { url: remote.url, branch: odd, path: `-${odd} *` } } },
    });
    expect((await fleet.sync()).exitCode).toBe(0);
    expect((await fleet.sync()).stderr).toContain('no change');
    expect(existsSync(path.join(await remote.clone(odd), `-${odd} *`, 'extras/configmap_default_x.yaml'))).toBe(true);
  });

  test('refuses a plaintext credential, without showing it', async () => {
    const remote = await Remote.create();
    const database = application('Postgres', 'orders', { users: { app: { password: 'hunter2' } } });
    const fleet = project({
      git: { url: remote.url },
      clusters: { a: { inputs: [secret('s', { k: 'hunter2' })] }, b: { inputs: [database] } },
    });
    const { exitCode, stdout, stderr } = await fleet.sync();
    expect([exitCode, await remote.commits()]).toEqual([1, 0]);
    expect(stderr.match(/fleet\.yaml:\d+: error \[plaintext-credential\]/g)).toHaveLength(2);
    expect(stdout + stderr).not.toContain('hunter2');
  });
});

describe('secrets', () => {
  const MIRROR = 'https://mirror.example.com';
  const PASSWORD = 'hunter2: "quoted" \\ ü';
  const DATABASE = 'tenant-acme/helmrelease_tenant-acme_postgres-orders.yaml';
  const LOGIN = 'sources/secret_cozy-system_login.yaml';
  const database = (password: string, replicas = 2) =>
    encrypted(toYaml(application('Postgres', 'orders', { replicas, users: { app: { password } } })), '^password$');
  // In the order that kubectl writes, which is not ours. The MAC depends on it.
  const login = () =>
    encrypted(
      'apiVersion: v1\nstringData: {z: hunter2-z, a: hunter2-a}\nkind: Secret\nmetadata: {namespace: cozy-system, name: login}\n',
      '^stringData$',
    );
  const forCluster = (key: Key) => ({ sops: { recipients: [key.recipient] } });
  const small = async (remote: Remote) =>
    project(
      { git: { url: remote.url }, inputs: ['db.yaml', 'login.yaml'], clusters: { prod: forCluster(keys.prod) } },
      { 'db.yaml': await database(PASSWORD), 'login.yaml': await login() },
    );

  test('reach each cluster under its own key, in stages that Flux builds, and are nowhere in the clear', async () => {
    const remote = await Remote.create();
    const registries = {
      mirrors: { 'docker.io': { endpoints: [MIRROR] } },
      config: { [MIRROR]: { auth: { username: 'u', password: PASSWORD } } },
    };
    const web = { repository: 'charts', namespace: 'web', version: '1.0.0', secretValuesFiles: ['web.yaml'] };
    const fleet = project(
      {
        git: { url: remote.url },
        inputs: ['platform.yaml', 'db.yaml', 'more.yaml', 'login.yaml', tenant('acme')],
        repositories: { charts: { helm: 'https://charts.example.com' } },
        releases: { web },
        clusters: { prod: forCluster(keys.prod), staging: { ...forCluster(keys.staging), mode: 'managed' } },
      },
      {
        'platform.yaml': await encrypted(toYaml(platformPackage({ registries })), '^password$'),
        'db.yaml': `\ufeff${(await database(PASSWORD)).replaceAll('\n', '\r\n')}`,
        'login.yaml': await login(),
        'more.yaml': await encrypted(
          toYamlStream([secret('one', { user: 'hunter2-user', password: '0123' }), secret('two', { password: 'yes' })]),
          '^password$',
        ),
        'web.yaml': await encrypted('pin: 7\ntls: true\nkeys:\n  # the first\n  - hunter2-key\n'),
      },
    );
    const { exitCode, stdout, stderr } = await fleet.sync();
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('staging: pushed')]);
    expect(stdout + stderr + (await remote.git('log', '--patch')) + JSON.stringify(readTree(cache))).not.toContain(
      'hunter2',
    );

    const root = await remote.clone();
    const prod = (file: string) => decrypted(path.join(root, 'clusters/prod', file), keys.prod);
    expect((await prod(DATABASE)).spec.values).toEqual({ replicas: 2, users: { app: { password: PASSWORD } } });
    expect((await prod(LOGIN)).stringData).toEqual({ a: 'hunter2-a', z: 'hunter2-z' });
    expect((await prod('sources/secret_cozy-system_one.yaml')).stringData).toEqual({
      user: 'hunter2-user',
      password: '0123',
    });
    expect((await prod('sources/secret_cozy-system_two.yaml')).stringData).toEqual({ password: 'yes' });
    expect((await prod('sources/secret_cozy-system_patch-containerd.yaml')).stringData['docker.io.toml']).toContain(
      `password = ${JSON.stringify(PASSWORD)}`,
    );
    expect(objectsIn((await prod('extras/secret_web_web-secret-values.yaml')).stringData['values.yaml'])).toEqual([
      { pin: 7, tls: true, keys: ['hunter2-key'] },
    ]);
    const managed = await decrypted(
      path.join(root, 'clusters/staging/packages/package_cozystack.cozystack-platform.yaml'),
      keys.staging,
    );
    expect(managed.spec.components.platform.values.registries).toEqual(registries);
    for (const other of [keys.staging, keys.admin])
      await expect(decrypted(path.join(root, 'clusters/prod', LOGIN), other)).rejects.toThrow(
        'Failed to get the data key',
      );

    const decrypting: string[] = [];
    const flux = path.join(root, 'clusters/prod/flux');
    for (const [file, text] of Object.entries(readTree(flux)).filter(([name]) => name !== 'kustomization.yaml')) {
      const [{ metadata, spec }] = objectsIn(text);
      const folder = path.join(root, spec.path);
      const flags = [
        '--namespace',
        metadata.namespace,
        '--path',
        folder,
        '--kustomization-file',
        path.join(flux, file),
      ];
      const built = objectsIn(
        await output('flux', ['build', 'kustomization', metadata.name, '--dry-run', ...flags], {
          env: { KUBECONFIG: devNull },
        }),
      );
      expect(built).toHaveLength(Object.keys(readTree(folder)).length - 1);
      if (spec.decryption?.secretRef.name === 'sops-age') decrypting.push(path.basename(folder));
    }
    expect(decrypting).toEqual(['extras', 'sources', 'tenant-acme']);

    // As kustomize-controller does it: build, then decrypt each object as JSON, with no regard for the MAC.
    const built = objectsIn(await output('kustomize', ['build', path.join(root, 'clusters/prod/tenant-acme')]));
    const asFlux = await output('sops', ['decrypt', '--ignore-mac', '--input-type', 'json', '--output-type', 'json'], {
      input: JSON.stringify(find(built, 'HelmRelease', 'postgres-orders')),
      env: { SOPS_AGE_KEY_FILE: keys.prod.file },
    });
    expect(JSON.parse(asFlux).spec.values.users.app.password).toBe(PASSWORD);
    expect((await cozy8s('check', '-f', path.join(root, 'clusters/prod'))).exitCode).toBe(0);
  });

  test("keep their ciphertext until the plaintext or the recipients change, without the cluster's key", async () => {
    const remote = await Remote.create();
    const fleet = await small(remote);
    const committed = async (file: string) => objectsIn(await remote.git('show', `main:clusters/prod/${file}`))[0];
    const opened = async (file: string, key = keys.prod) =>
      decrypted(path.join(await remote.clone(), 'clusters/prod', file), key);
    const syncWith = async (files: Record<string, string>) => {
      writeFiles(fleet.folder, files);
      expect((await fleet.sync()).exitCode).toBe(0);
    };
    await syncWith({});
    const [firstDatabase, firstLogin] = [await committed(DATABASE), await committed(LOGIN)];

    await syncWith({ 'db.yaml': await database(PASSWORD), 'login.yaml': await login() });
    expect(await remote.commits()).toBe(1);

    await syncWith({ 'db.yaml': await database(PASSWORD, 3) });
    expect((await committed(DATABASE)).spec.values).toEqual({ ...firstDatabase.spec.values, replicas: 3 });
    expect((await opened(DATABASE)).spec.values.users.app.password).toBe(PASSWORD);

    await syncWith({ 'db.yaml': await database('another', 3) });
    expect((await opened(DATABASE)).spec.values.users.app.password).toBe('another');
    expect(await committed(LOGIN)).toEqual(firstLogin);

    const swapped = { ...firstLogin, stringData: { a: firstLogin.stringData.z, z: firstLogin.stringData.a } };
    await remote.edit((folder) => writeFiles(folder, { [`clusters/prod/${LOGIN}`]: toYaml(swapped) }));
    await syncWith({});
    expect((await opened(LOGIN)).stringData.a).toBe('hunter2-a');

    fleet.change({ clusters: { prod: forCluster(keys.staging) } });
    await syncWith({});
    expect((await opened(LOGIN, keys.staging)).stringData.a).toBe('hunter2-a');
    await expect(opened(LOGIN)).rejects.toThrow('Failed to get the data key');
  });

  test('can come from JSON, from an override, and from a spec that is encrypted whole', async () => {
    const remote = await Remote.create();
    const values = { timeout: 'hunter2', env: [{ name: 'hunter2', port: 7 }] };
    const release = (spec: object) => ({
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'web', namespace: 'default' },
      spec,
    });
    const plain = { interval: '5m', timeout: '1m', chartRef: { kind: 'OCIRepository', name: 'web' } };
    const whole = { size: '5Gi', replicas: 1, external: false, users: { app: { password: 'hunter2' } } };
    const fleet = project(
      {
        git: { url: remote.url },
        inputs: [release(plain), 'db.yaml'],
        overrides: ['web.json'],
        clusters: { prod: forCluster(keys.prod) },
      },
      {
        'web.json': await encrypted(JSON.stringify(release({ values })), '^values$', 'json'),
        'db.yaml': await encrypted(toYaml(application('Postgres', 'orders', whole)), '^spec$'),
      },
    );
    expect(await fleet.sync()).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('pushed') });
    const folder = path.join(await remote.clone(), 'clusters/prod');
    const web = 'extras/helmrelease_default_web.yaml';
    expect((await decrypted(path.join(folder, web), keys.prod)).spec).toEqual({ ...plain, values });
    expect((await decrypted(path.join(folder, DATABASE), keys.prod)).spec.values).toEqual(whole);
    expect(objectsIn(readTree(folder)[web])[0].spec).toMatchObject(plain);
    expect(await remote.git('log', '--patch')).not.toContain('hunter2');
    expect((await fleet.sync()).stderr).toContain('no change');
  });

  test('are not encrypted anew over digests of a newer format', async () => {
    const remote = await Remote.create();
    const fleet = await small(remote);
    await fleet.sync();
    await remote.edit((folder) => writeFiles(folder, { 'clusters/prod/.cozy8s-secrets.yaml': 'formatVersion: 2\n' }));
    expect(await fleet.sync()).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining('Upgrade cdk8s-cozystack'),
    });
  });

  test('need no key and no program for synth and check', async () => {
    const fleet = await small(await Remote.create());
    const env = { PATH: '', SOPS_AGE_KEY_FILE: undefined };
    await output(process.execPath, [CLI, 'check', '-f', fleet.file], { env });
    expect(await output(process.execPath, [CLI, 'synth', '--stdout', '-f', fleet.file], { env })).toContain(
      'postgres-orders',
    );
  });

  test('stop the sync with a wrong key, a changed source, no recipient or a value that fails a check', async () => {
    const remote = await Remote.create();
    const fleet = await small(remote);
    const expectRefusal = async (message: RegExp) => {
      const { exitCode, stdout, stderr } = await fleet.sync();
      expect([exitCode, stderr, await remote.commits()]).toEqual([1, expect.stringMatching(message), 0]);
      expect(stdout + stderr).not.toContain('hunter2');
    };
    process.env.SOPS_AGE_KEY_FILE = keys.staging.file;
    await expectRefusal(/db\.yaml: error \[sops-failed\] sops has no key that decrypts/);
    process.env.SOPS_AGE_KEY_FILE = keys.admin.file;

    writeFiles(fleet.folder, {
      'db.yaml': readFileSync(path.join(fleet.folder, 'db.yaml'), 'utf8').replace('replicas: 2', 'replicas: 3'),
    });
    await expectRefusal(/db\.yaml: error \[sops-failed\] this file was changed/);
    writeFiles(fleet.folder, {
      'db.yaml': await encrypted(toYaml(application('Postgres', 'orders', { size: 'hunter2' })), '^size$'),
    });
    await expectRefusal(/db\.yaml:\d+: error \[invalid-value\].*size fails a check once it is decrypted/);
    fleet.change({ clusters: { prod: {} } });
    await expectRefusal(/sops\.recipients/);
  });

  test('are not left behind by a kill in mid-push, after which the next sync finishes', async () => {
    const [remote, scratch] = [await Remote.create(), tempFolder()];
    const fleet = await small(remote);
    const reached = path.join(remote.url, 'reached');
    remote.hook('touch reached; sleep 60');
    const env = { ...process.env, COZY8S_CACHE_DIR: scratch, TMPDIR: scratch };
    const child = spawn(process.execPath, [CLI, 'sync', '-f', fleet.file], { env, detached: true, stdio: 'ignore' });
    const ended = once(child, 'exit');
    while (!existsSync(reached) && child.exitCode === null) await setTimeout(50);
    process.kill(-(child.pid as number), 'SIGKILL');
    await ended;

    const leftovers = Object.values(readTree(scratch)).join();
    expect(leftovers).toContain('postgres-orders');
    expect(leftovers).not.toContain('hunter2');
    expect(await remote.commits()).toBe(0);
    rmSync(path.join(remote.url, 'hooks/pre-receive'));
    process.env.COZY8S_CACHE_DIR = scratch;
    expect((await fleet.sync()).exitCode).toBe(0);
    await remote.git('fsck', '--strict');
    expect((await decrypted(path.join(await remote.clone(), 'clusters/prod', LOGIN), keys.prod)).stringData.z).toBe(
      'hunter2-z',
    );
  });
});
