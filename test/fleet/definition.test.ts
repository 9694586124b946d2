import { existsSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { toYaml } from '../../src/core/yaml-writer';
import { loadFleet } from '../../src/fleet/load';
import { cozy8s, inputFile, objectsIn, printed } from '../support/cli';
import { readTree, tempFile, tempFolder } from '../support/files';
import { configMap, FLEET_HEADER, fleetFile } from '../support/fleet';
import { application, find, namesOf, platformPackage } from '../support/objects';

const KEY_A = `age1${'a'.repeat(58)}`;
const KEY_B = `age1${'b'.repeat(58)}`;
const charts = { helm: 'https://charts.example.com' };
const web = { repository: 'charts', namespace: 'web', version: '1.0.0' };

const synth = (file: string, ...flags: string[]) => printed('synth', '--stdout', '-f', file, ...flags);

/** `file:line code` of each finding. */
async function faultsOf(file: string, ...flags: string[]): Promise<string[]> {
  const { findings } = JSON.parse((await cozy8s('check', '--format', 'json', '-f', file, ...flags)).stdout);
  return findings.map((each: any) => `${path.basename(each.file ?? '')}:${each.line} ${each.code}`);
}

describe('a fleet file', () => {
  test('lays imports, then itself, then the cluster over each other', () => {
    const file = fleetFile(
      {
        imports: ['common/base.yaml'],
        git: { branch: 'live' },
        clusters: { prod: { sops: { recipients: [KEY_B] }, git: { path: './eu//prod/' } }, staging: null },
      },
      {
        'common/base.yaml': {
          inputs: ['apps'],
          git: { url: 'git@git.example.com:cloud/fleet.git', branch: 'old' },
          sops: { recipients: [KEY_A] },
        },
      },
    );
    const { clusters, lockFile } = loadFleet(file);
    const [prod, staging] = clusters;
    expect(prod.git).toEqual({
      url: 'git@git.example.com:cloud/fleet.git',
      fluxUrl: 'ssh://git@git.example.com/cloud/fleet.git',
      inheritsFluxUrl: false,
      branch: 'live',
      path: 'eu/prod',
      sourceName: 'fleet',
    });
    expect(staging.git?.path).toBe('clusters/staging');
    expect([prod.sops.recipients, staging.sops.recipients]).toEqual([[KEY_A, KEY_B], [KEY_A]]);
    expect(prod.inputs).toMatchObject([{ path: path.join(path.dirname(file), 'common/apps') }]);
    expect(lockFile).toBe(path.join(path.dirname(file), 'fleet.lock'));
  });

  test('reads a file that two imports share once', () => {
    const file = fleetFile(
      { imports: ['a.yaml', 'b.yaml'], clusters: { prod: {} } },
      {
        'a.yaml': { imports: ['c.yaml'] },
        'b.yaml': { imports: ['./c.yaml'] },
        'c.yaml': { inputs: [configMap('x')] },
      },
    );
    expect(loadFleet(file).clusters[0].inputs).toHaveLength(1);
  });

  test('reports an import cycle at the import that closes it', async () => {
    const file = fleetFile('imports: [a.yaml]\n', { 'a.yaml': '# shared\nimports:\n  - fleet.yaml\n' });
    expect(await faultsOf(file)).toEqual(['a.yaml:3 import-cycle']);
    expect((await cozy8s('check', '-f', file)).stderr).toMatch(/fleet\.yaml -> .*a\.yaml -> .*fleet\.yaml/);
  });

  const release =
    'repositories:\n  charts: { helm: https://charts.example.com }\nreleases:\n  web:\n    namespace: web\n';
  test.each([
    ['a missing import', 'imports:\n  - gone.yaml', 'fleet.yaml:4 unreadable-file'],
    ['a missing input', 'inputs:\n  - gone', 'fleet.yaml:4 unreadable-file'],
    ['a misspelt key', 'varient: isp-full', 'fleet.yaml:3 unknown-key'],
    ['an unknown version', 'cozystack: v9.9.9', 'fleet.yaml:3 invalid-catalog'],
    ['an unknown variant', 'variant: isp-ful', 'fleet.yaml:3 unknown-variant'],
    [
      'a misspelt platform value',
      'variant: isp-full\nplatformValues:\n  publishing:\n    hots: x',
      'fleet.yaml:6 unknown-key',
    ],
    ['an unknown repository', `${release}    repository: chart`, 'fleet.yaml:8 unknown-name'],
    [
      'an unknown dependency',
      `${release}    repository: charts\n    dependsOn:\n      - db`,
      'fleet.yaml:10 unknown-name',
    ],
    [
      'a release that waits for itself',
      `${release}    repository: charts\n    version: 1.0.0\n    dependsOn: [web]`,
      'fleet.yaml:10 dependency-cycle',
    ],
    ['a range without a lock', `${release}    repository: charts\n    version: ^1.0.0`, 'fleet.yaml:9 stale-lock'],
    ['a change to an unknown release', 'releases:\n  wbe: { values: { a: 1 } }', 'fleet.yaml:4 unknown-name'],
    ['switching off an unknown release', 'releases:\n  wbe: { enabled: false }', 'fleet.yaml:4 unknown-name'],
    [
      'a repository of two kinds',
      'repositories:\n  x: { helm: https://a.example, oci: oci://a.example }',
      'fleet.yaml:4 repository-kind',
    ],
    [
      "a repository named as the cluster's own source",
      'git: { url: https://a.example/x }\nrepositories:\n  fleet: { git: https://b.example/y }',
      'fleet.yaml:5 invalid-name',
    ],
    ['a repository of no kind', 'repositories:\n  x: { interval: 5m }', 'fleet.yaml:4 repository-kind'],
    [
      'an override of nothing',
      'overrides:\n  - { apiVersion: v1, kind: ConfigMap, metadata: { name: x } }',
      'fleet.yaml:4 unknown-name',
    ],
  ])('points at the line of %s', async (_, text, expected) => {
    expect(await faultsOf(fleetFile(`${text}\nclusters: { prod: {} }\n`))).toContain(expected);
  });

  test.each([
    { git: { url: '--upload-pack=touch' } },
    { git: { url: 'ext::sh -c touch' } },
    { git: { url: 'ssh://-oProxyCommand=touch/x' } },
    { git: { url: 'https://git.example.com/x', branch: '--force' } },
    { git: { url: 'https://git.example.com/x', branch: 'main:other' } },
    { git: { url: 'https://git.example.com/x', path: '../out' } },
    { git: { url: 'https://git.example.com/x', path: '.GIT/hooks' } },
    { sops: { recipients: ['--pgp=1'] } },
    { mirror: { url: '-x' } },
    { repositories: { x: { helm: '--repo' } } },
    { repositories: { charts }, releases: { web: { ...web, chart: '--post-renderer' } } },
    { repositories: { charts }, releases: { web: { ...web, version: '--devel' } } },
  ])('refuses %j, which a program could take for more than a name', async (settings) => {
    expect(await faultsOf(fleetFile({ clusters: { prod: settings } }))).toEqual([
      expect.stringMatching(/:\d+ invalid-value$/),
    ]);
  });

  test.each([
    { git: { url: 'https://me:hunter2@git.example.com/x' } },
    { sops: { recipients: ['AGE-SECRET-KEY-1hunter2'] } },
  ])('refuses the credential in %j without showing it', async (settings) => {
    const { exitCode, stderr } = await cozy8s('check', '-f', fleetFile({ clusters: { prod: settings } }));
    expect(exitCode).toBe(1);
    expect(stderr).not.toContain('hunter2');
  });

  test.each(['clusters/a', 'Clusters/A/inner', ''])('refuses a second cluster in %j', async (folder) => {
    const file = fleetFile({
      git: { url: 'https://git.example.com/x' },
      clusters: { a: {}, b: { git: { path: folder } } },
    });
    expect(await faultsOf(file)).toEqual([expect.stringContaining('shared-folder')]);
  });

  test.each([
    ['https://git.example.com/org/x', 'git@Git.example.com:org/x.git', 1],
    ['ssh://git@git.example.com/org/x.git', 'git@git.example.com:org/x', 1],
    ['/srv/x.git', 'file:///srv/x.git', 1],
    ['https://git.example.com/org/x', 'git@git.example.com:org/y.git', 0],
  ])('tells whether one folder of %s and of %s is shared', async (a, b, faults) => {
    const file = fleetFile({
      git: { path: 'cluster' },
      inputs: [configMap('x')],
      clusters: { a: { git: { url: a } }, b: { git: { url: b } } },
    });
    expect(await faultsOf(file)).toEqual(Array(faults).fill(expect.stringContaining('shared-folder')));
  });

  test("refuses a cluster that is written to its own repository, and would fetch from another's", async () => {
    const file = fleetFile({
      git: { url: 'staging.git', fluxUrl: 'https://git.example.com/staging.git', path: 'cluster' },
      clusters: { staging: {}, prod: { git: { url: 'prod.git' } } },
    });
    expect(await faultsOf(file)).toEqual([expect.stringContaining('shared-folder')]);
  });

  test('lets each cluster state the same fluxUrl for a repository of its own', async () => {
    const at = (url: string) => ({ git: { url, fluxUrl: 'https://mirror.site.example/cluster.git', path: 'cluster' } });
    const file = fleetFile({ inputs: [configMap('x')], clusters: { east: at('east.git'), west: at('west.git') } });
    expect(await cozy8s('check', '-f', file)).toMatchObject({ exitCode: 0 });
  });

  test('reads the same with a byte order mark, CRLF and anchors', async () => {
    const text = `${FLEET_HEADER}clusters:\n  a: &base\n    inputs: [${JSON.stringify(configMap('x'))}]\n  b:\n    <<: *base\n`;
    const saved = tempFile(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'fleet.yml');
    expect(await synth(saved, '--cluster', 'b')).toEqual([configMap('x')]);
  });
});

describe('the clusters of a fleet', () => {
  const file = fleetFile(
    {
      inputs: ['platform.yaml'],
      git: { url: 'https://git.example.com/fleet.git' },
      clusters: {
        staging: { variant: 'isp-hosted', platformValues: { publishing: { host: 'staging.example.com' } } },
        prod: { cozystack: 'v1.5.4' },
      },
    },
    { 'platform.yaml': platformPackage() },
  );

  test('are what synth makes of the same input, each with its own version, variant and values', async () => {
    const staging = platformPackage({ publishing: { host: 'staging.example.com' } }, 'isp-hosted');
    expect(await synth(file, '--cluster', 'staging')).toEqual(await synth(inputFile(staging)));
    expect(await synth(file, '--cluster', 'prod')).toEqual(
      await synth(inputFile(platformPackage()), '--cozystack', 'v1.5.4'),
    );
  });

  test('take --cozystack over their own version', async () => {
    const objects = await synth(file, '--cluster', 'prod', '--cozystack', 'v1.6.2');
    expect(find(objects, 'Deployment', 'cozystack-operator').metadata.annotations['cozy8s/cozystack-version']).toBe(
      'v1.6.2',
    );
  });

  test('are written to a folder each, with Kustomizations for their repository', async () => {
    const out = tempFolder();
    expect((await cozy8s('synth', '-f', file, '-o', out)).exitCode).toBe(0);
    const [{ spec }] = objectsIn(
      readFileSync(path.join(out, 'prod/flux/kustomization_cozy-system_cozystack-packages.yaml'), 'utf8'),
    );
    expect(spec).toMatchObject({
      path: './clusters/prod/packages',
      sourceRef: { kind: 'GitRepository', name: 'fleet' },
    });
    expect(spec.decryption).toBeUndefined();
    expect(existsSync(path.join(out, 'staging/operator'))).toBe(true);
  });

  test('are not written at all while one has an error, which names it', async () => {
    const out = tempFolder();
    const broken = fleetFile({ inputs: [configMap('x')], clusters: { a: {}, b: { inputs: [configMap('x')] } } });
    const { exitCode, stderr } = await cozy8s('synth', '-f', broken, '-o', out);
    expect([exitCode, readTree(out)]).toEqual([1, {}]);
    expect(stderr).toContain('is declared 2 times (cluster b)');
  });

  test('reach every command that takes an input', async () => {
    expect(namesOf(await printed('expand', '-f', file, '--cluster', 'prod'), 'HelmRelease')).toContain('cilium');
  });

  test.each([
    [['-f', file], '[cluster-needed]'],
    [['-f', tempFile('apiVersion: cozy8s/v1\nkind: fleet\n')], 'and kind: Fleet.'],
    [['-f', `${file}.gone`, '--cluster', 'prod'], '[unreadable-file]'],
    [['-f', fleetFile('clusters: {'), '--cluster', 'prod'], '[invalid-yaml]'],
    [['-f', file, '--cluster', 'prd'], 'Did you mean prod?'],
    [['-f', file, '-f', inputFile(configMap('x'))], '[fleet-usage]'],
    [['-f', path.dirname(file)], 'Give the fleet file as the only -f.'],
    [['-f', inputFile(configMap('x')), '--cluster', 'prod'], '[fleet-usage]'],
  ])('must be picked properly (%#)', async (flags, message) => {
    expect(await cozy8s('synth', '--stdout', ...flags)).toEqual({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });

  test('cannot be synced from plain input', async () => {
    expect(await cozy8s('sync', '-f', inputFile(configMap('x')))).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/this file is not a fleet file\n.*\n1 error/),
    });
  });

  test("leave another project's Fleet object an object", async () => {
    const object = { apiVersion: 'agones.dev/v1', kind: 'Fleet', metadata: { name: 'game', namespace: 'default' } };
    expect(await synth(inputFile(object))).toEqual([object]);
  });

  test('override parts of shared objects, and findings point at the part that is wrong', async () => {
    const orders = (spec: object) => application('Postgres', 'orders', spec);
    const overridden = fleetFile(
      {
        inputs: ['db.yaml'],
        clusters: { a: { overrides: [orders({ replicas: 1, size: null })] }, b: { overrides: ['b.yaml'] } },
      },
      {
        'db.yaml': orders({ replicas: 3, size: '50Gi', external: true }),
        'b.yaml': toYaml(orders({ replicas: 'many' })),
      },
    );
    expect(find(await synth(overridden, '--cluster', 'a'), 'HelmRelease', 'postgres-orders').spec.values).toEqual({
      replicas: 1,
      external: true,
    });
    expect(await faultsOf(overridden)).toEqual(['b.yaml:7 invalid-value']);
  });

  test('have the last word, whether an override is a file or inline', async () => {
    const saying = (word: string) => configMap('x', { word });
    const layered = fleetFile(
      { inputs: [saying('input')], overrides: [saying('shared')], clusters: { prod: { overrides: ['prod.yaml'] } } },
      { 'prod.yaml': saying('prod') },
    );
    expect(await synth(layered)).toEqual([saying('prod')]);
  });
});

describe('releases', () => {
  test('come from Helm, OCI and Git repositories, after those they depend on', async () => {
    const objects = await synth(
      fleetFile({
        repositories: {
          charts: { ...charts, secretName: 'login' },
          registry: { oci: 'oci://registry.example.com/charts/' },
          code: { git: 'https://git.example.com/code', ref: { tag: 'v1' } },
        },
        releases: {
          web: { ...web, chart: 'nginx', dependsOn: ['db', 'cozy-cert-manager/cert-manager'] },
          db: { repository: 'registry', namespace: 'data', version: '2.0.0+1' },
          tool: { repository: 'code', namespace: 'cozy-system', chart: 'deploy/tool' },
          old: { ...web, enabled: false },
        },
        clusters: { prod: {} },
      }),
    );
    expect(namesOf(objects, 'HelmRelease').sort()).toEqual(['db', 'tool', 'web']);
    expect(namesOf(objects, 'Namespace')).toEqual(['data', 'web']);
    expect(find(objects, 'HelmRelease', 'web').spec).toEqual({
      interval: '10m',
      chart: {
        spec: {
          chart: 'nginx',
          version: '1.0.0',
          sourceRef: { kind: 'HelmRepository', name: 'charts', namespace: 'cozy-system' },
        },
      },
      dependsOn: [
        { name: 'db', namespace: 'data' },
        { name: 'cert-manager', namespace: 'cozy-cert-manager' },
      ],
    });
    expect(find(objects, 'HelmRepository', 'charts').spec.secretRef).toEqual({ name: 'login' });
    expect(find(objects, 'HelmRelease', 'db').spec.chartRef).toEqual({
      kind: 'OCIRepository',
      name: 'db-chart',
      namespace: 'cozy-system',
    });
    expect(find(objects, 'OCIRepository', 'db-chart').spec).toMatchObject({
      url: 'oci://registry.example.com/charts/db',
      ref: { tag: '2.0.0_1' },
    });
    expect(find(objects, 'HelmRelease', 'tool').spec.chart.spec).toMatchObject({
      chart: 'deploy/tool',
      reconcileStrategy: 'Revision',
    });
    expect(find(objects, 'GitRepository', 'code').spec.ref).toEqual({ tag: 'v1' });
  });

  test("take shared files, shared values, the cluster's files and its values, in that order", async () => {
    const file = fleetFile(
      {
        repositories: { charts },
        releases: { web: { ...web, valuesFiles: ['shared.yaml'], values: { b: 2, c: 2, d: 2, list: [2], off: null } } },
        clusters: { prod: { releases: { web: { valuesFiles: ['prod.yaml'], values: { d: 4, list: [4] } } } } },
      },
      { 'shared.yaml': { a: 1, b: 1, c: 1, d: 1 }, 'prod.yaml': { c: 3, d: 3 } },
    );
    expect(find(await synth(file), 'HelmRelease', 'web').spec.values).toEqual({
      a: 1,
      b: 2,
      c: 3,
      d: 4,
      list: [4],
      off: null,
    });
  });

  test('can waive not-mirrored each for itself', async () => {
    const waive = { 'not-mirrored': 'the registry is full' };
    const locked = { repository: charts.helm, name: 'web', requested: '1.0.0', version: '1.0.0' };
    const file = fleetFile(
      {
        mirror: { url: 'oci://registry.example.com/cloud' },
        repositories: { charts },
        releases: { web: { ...web, waive }, other: { ...web, chart: 'web' } },
        clusters: { prod: {} },
      },
      { 'fleet.lock': { formatVersion: 1, charts: [{ ...locked, digest: `sha256:${'a'.repeat(64)}` }] } },
    );
    const { stderr } = await cozy8s('check', '-f', file);
    expect(stderr.match(/\[not-mirrored\] the release \w+/g)).toEqual(['[not-mirrored] the release other']);
  });

  test("take the cluster's values over those in a shared spec", async () => {
    const file = fleetFile({
      repositories: { charts },
      releases: { web: { ...web, values: { a: 1 }, spec: { values: { a: 2, b: 2 } } } },
      clusters: { prod: { releases: { web: { values: { b: 3 } } } } },
    });
    expect(find(await synth(file), 'HelmRelease', 'web').spec.values).toEqual({ a: 2, b: 3 });
  });
});

test.each(['sync', 'lock', 'mirror'])('%s takes one fleet, and no folder', async (command) => {
  const file = fleetFile({ clusters: { prod: {} } });
  expect(await cozy8s(command, '-f', file, '-f', file)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('Give -f once'),
  });
  expect(await cozy8s(command, '-f', __dirname)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('a folder, not a fleet'),
  });
});
