/** Platform and installer charts that the model does not mirror, rendered by the real Helm. */
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Chart, Lazy } from 'cdk8s';
import { forkedCheckout } from './support/forked-platform';
import { output } from './support/programs';
import { Catalog, Platform, PlatformMode, PlatformProps, PlatformVariant, StagedApp } from '../../src';
import { withoutCachingRenders } from '../../src/tools/cache';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s, findingsIn, inputFile, objectsIn, printed } from '../support/cli';
import { readTree, tempFile, tempFolder } from '../support/files';
import { find, namesOf, platformPackage } from '../support/objects';

async function imported(more?: Record<string, string>): Promise<string> {
  const [checkout, folder] = [forkedCheckout(more), tempFolder()];
  expect(await cozy8s('import', checkout, '-o', folder, '--no-effects')).toMatchObject({ exitCode: 0 });
  rmSync(checkout, { recursive: true });
  return path.join(folder, 'catalog.json');
}

let catalog: string;
beforeAll(async () => {
  catalog = await imported();
});

const input = (values = {}, file = catalog) => ['-f', inputFile(platformPackage(values)), '--cozystack', file];
const codesOf = async (values: object, file = catalog, ...flags: string[]) =>
  (await findingsIn([platformPackage(values)], '--cozystack', file, ...flags)).map(({ code }) => code);

async function synthesized(...args: string[]): Promise<string> {
  const folder = path.join(tempFolder(), 'out');
  expect(await cozy8s('synth', ...args, '-o', folder)).toMatchObject({ exitCode: 0 });
  return folder;
}

function declare(props: Partial<PlatformProps>) {
  const app = new StagedApp();
  const all = { variant: PlatformVariant.ISP_FULL, catalog: Catalog.fromFile(catalog), ...props };
  return {
    platform: new Platform(new Chart(app, 'prod'), 'Cozystack', all),
    objects: () => objectsIn(app.synthYaml()),
  };
}

describe('values that only the charts know', () => {
  test.each(['expanded', 'managed'])('reach the releases in %s mode', async (mode) => {
    const releases = await printed(
      'expand',
      ...input({ mesh: { lanes: 4, mtu: 9000, tracing: true } }),
      '--mode',
      mode,
    );
    expect(find(releases, 'HelmRelease', 'mesh').spec.values).toEqual({ lanes: 4, mtu: 9000 });
    expect(namesOf(releases, 'HelmRelease')).toContain('tracer');
  });

  test('reach the operator, whose stage has all of the installer', async () => {
    const values = tempFile('cozystackOperator: { surge: 3 }');
    const files = readTree(await synthesized(...input(), '--installer-values', values));
    expect(files['operator/deployment_cozy-system_cozystack-operator.yaml']).toContain('maxSurge: 3');
    expect(files['operator/configmap_cozy-system_operator-settings.yaml']).toContain('variant: talos');
    expect(Object.keys(files)).toContain('operator/namespace_cozy-system.yaml');
  });

  test('are still checked for spelling and place', async () => {
    expect(await codesOf({ mesh: { mtu: 9000 } })).toEqual([]);
    expect(await codesOf({ mesh: { mut: 9000 } })).toEqual(['unknown-key']);
    expect(await codesOf({ networking: { mtu: 9000 } })).toEqual(['no-effect']);
    expect(await codesOf({ publishing: { host: 'no host' } })).toEqual(['invalid-address']);
  });

  test.each(['expanded', 'managed'])("get the chart's refusal in %s mode", async (mode) => {
    const findings = await findingsIn(
      [platformPackage({ mesh: { lanes: 9 } })],
      '--cozystack',
      catalog,
      '--mode',
      mode,
    );
    expect(findings).toMatchObject([{ code: 'platform-refused', message: expect.stringContaining('at most 8') }]);
  });
});

describe('the output', () => {
  test('migrates first, never records the version itself, and retains the packages', async () => {
    const objects = await printed('synth', '--stdout', ...input());
    const job = objects.find(({ kind }) => kind === 'Job');
    expect(job.spec.ttlSecondsAfterFinished).toBeUndefined();
    expect(job.spec.template.spec).toMatchObject({ serviceAccountName: 'cozystack', hostNetwork: true });
    expect(job.spec.template.spec.containers[0].env).toEqual(
      expect.arrayContaining([
        { name: 'LANES', value: '2' },
        {
          name: 'CURRENT_VERSION',
          valueFrom: { configMapKeyRef: expect.objectContaining({ name: 'cozystack-version' }) },
        },
      ]),
    );
    expect(objects.indexOf(job)).toBeLessThan(objects.indexOf(find(objects, 'OCIRepository', 'cozystack-packages')));
    expect(namesOf(objects, 'ConfigMap')).not.toContain('cozystack-version');
    expect(find(objects, 'Package', 'fork.mesh').metadata).toMatchObject({
      labels: { fork: 'true' },
      annotations: { 'kustomize.toolkit.fluxcd.io/prune': 'disabled' },
    });
  });

  test.each([
    [
      'hook-left-out',
      'apiVersion: v1\nkind: Pod\nmetadata: { name: backup, annotations: { helm.sh/hook: pre-upgrade } }',
    ],
    ['chart-reads-cluster', '{{ if lookup "v1" "Secret" "cozy-system" "seed" }}{{ end }}'],
    ['chart-reads-cluster', '{{ if .Release.IsUpgrade }}{{ end }}'],
    ['chart-reads-cluster', '{{ $seed := randAlphaNum 8 }}'],
  ])('says what it cannot reproduce: %s', async (code, template) => {
    expect(await codesOf({}, await imported({ 'platform/templates/more.yaml': template }))).toEqual([code]);
  });

  test.each([
    ['hook-left-out', 'platform/templates/migrations.yaml'],
    ['platform-refused', 'installer/templates/operator.yaml'],
    ['managed-mode-only', 'platform/templates/sources.yaml'],
  ])('is refused with %s where %s renders nothing', async (code, file) => {
    expect(await codesOf({}, await imported({ [file]: '' }))).toContain(code);
  });

  test('retains what Helm would keep', async () => {
    const kept =
      'apiVersion: v1\nkind: Secret\nmetadata: { name: seed, annotations: { helm.sh/resource-policy: keep } }';
    const objects = await printed(
      'synth',
      '--stdout',
      ...input({}, await imported({ 'platform/templates/more.yaml': kept })),
    );
    expect(find(objects, 'Secret', 'seed').metadata.annotations['kustomize.toolkit.fluxcd.io/prune']).toBe('disabled');
  });

  test('reaches the cache, unless it is made from decrypted secrets', () => {
    const cache = (process.env.COZY8S_CACHE_DIR = tempFolder());
    const synth = (host: string) => declare({ publishing: { host } }).objects();
    synth('open.example.com');
    withoutCachingRenders(() => synth('secret.example.com'));
    const cached = Object.values(readTree(cache)).join();
    expect([cached.includes('open.example.com'), cached.includes('secret.example.com')]).toEqual([true, false]);
  });

  test('is made from a chart that has rearranged its values, with a warning', async () => {
    const { networking: _, gateway: __, ...rest } = JSON.parse(readFileSync(catalog, 'utf8')).platform.defaults;
    const other = await imported({
      'platform/values.yaml': JSON.stringify({ ...rest, networking: { clusterDomain: 'a' } }),
    });
    expect(await codesOf({}, other)).toEqual(['values-unchecked']);
  });
});

describe('packages', () => {
  test('that are added get the values of their bundles, even of one that is off', () => {
    const host = Lazy.any({ produce: () => 'late.example.com' });
    const { platform, objects } = declare({ publishing: { host }, values: { bundles: { paas: { enabled: false } } } });
    expect(platform.tryFindPackage('fork.store')).toBeUndefined();
    platform.addPackage('fork.meter');
    platform.findPackage('fork.mesh').addValues('mesh', { debug: true });
    const valuesOf = (name: string) => find(objects(), 'Package', `fork.${name}`).spec.components[name].values;
    expect(['meter', 'store', 'mesh'].map(valuesOf)).toEqual([
      { host: 'late.example.com' },
      { domain: 'cozy.local' },
      { lanes: 2, mtu: 1500, debug: true },
    ]);
  });

  test('that are added in managed mode are listed for the chart', () => {
    const { platform, objects } = declare({ mode: PlatformMode.MANAGED });
    platform.addPackage('fork.meter');
    const packages = objects().filter(({ kind }) => kind === 'Package');
    expect(packages.map(({ spec }) => spec.components.platform.values)).toEqual([
      { bundles: { enabledPackages: ['fork.meter'] } },
    ]);
  });

  test.each([
    ['fork.store', 'The paas bundle installs it'],
    ['fork.meter', 'only if enabledPackages lists fork.meter'],
    ['fork.tracer', "installs it with the platform's values"],
  ])('are explained: %s', async (name, words) => {
    expect((await cozy8s('why', name, ...input({ mesh: { tracing: true } }))).stdout).toContain(words);
  });
});

describe('the catalog of an output', () => {
  test('is found in its folder, and in a commit of it', async () => {
    const managed = ['--mode', 'managed'];
    const [before, after] = [
      await synthesized(...input(), ...managed),
      await synthesized(...input({ mesh: { tracing: true } }), ...managed),
    ];
    expect(await cozy8s('check', '-f', after)).toMatchObject({ exitCode: 0 });
    expect((await cozy8s('diff', before, after)).stdout).toContain('fork.tracer');
    expect((await cozy8s('diff', before, inputFile(platformPackage({ mesh: { tracing: true } })))).stdout).toContain(
      'fork.tracer',
    );

    const git = (...args: string[]) =>
      output('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
        cwd: path.dirname(before),
      });
    for (const args of [
      ['init', '-q'],
      ['add', '-A'],
      ['commit', '-q', '--no-gpg-sign', '-m', 'State'],
    ])
      await git(...args);
    const sameVersion = await imported({
      'platform/templates/more.yaml': '{{ include "fork.package" (list "tracer" dict) }}',
    });
    await cozy8s('synth', ...input({}, sameVersion), ...managed, '-o', before);
    expect((await cozy8s('diff', '--base', 'HEAD', before)).stdout).toContain('fork.tracer');
  });

  test('is asked for by a stream, and never taken for the built-in release of that version', async () => {
    const stream = tempFile((await cozy8s('synth', '--stdout', ...input())).stdout);
    expect(await cozy8s('check', '-f', stream)).toMatchObject({ exitCode: 1 });
    expect((await cozy8s('diff', stream, stream)).stderr).toMatch(/invalid-catalog[^]*--cozystack/);
    expect(await cozy8s('diff', stream, stream, '--cozystack', catalog)).toMatchObject({ exitCode: 0 });
  });
});

describe('what is unknown is not reported as removed', () => {
  test('without Helm', async () => {
    const [before, cache] = [await synthesized(...input(), '--mode', 'managed'), tempFolder()];
    const run = (PATH?: string) =>
      runProgram(process.execPath, [CLI, 'diff', before, before], { env: { PATH, COZY8S_CACHE_DIR: cache } });
    const { ok, stdout, stderr } = await run(tempFolder());
    expect([ok, stdout.toString()]).toEqual([false, '']);
    expect(stderr).toMatch(/missing-program[^]*need Helm/);
    // The cache then answers in its place.
    expect((await run(process.env.PATH)).ok).toBe(true);
    expect((await run(tempFolder())).ok).toBe(true);
  });

  test('where the chart fails on the later values', async () => {
    const before = await synthesized(...input(), '--mode', 'managed');
    const after = await synthesized(...input({ mesh: { lanes: 8 } }), '--mode', 'managed');
    const file = path.join(after, 'packages/package_cozystack.cozystack-platform.yaml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('lanes: 8', 'lanes: 9'));
    const { stdout, exitCode } = await cozy8s('diff', before, after);
    expect(stdout).toContain('at most 8');
    expect(stdout).not.toContain('fork.mesh');
    expect(exitCode).not.toBe(0);
  });

  test('where an earlier importer kept no charts', async () => {
    const facts = JSON.parse(readFileSync(catalog, 'utf8'));
    const [platform, installer] = [facts.platform, facts.installer].map((each) => ({ ...each, chart: undefined }));
    const old = tempFile(JSON.stringify({ ...facts, platform, installer }), 'catalog.json');
    const before = await synthesized(...input(), '--mode', 'managed');
    const { stdout } = await cozy8s('diff', before, await synthesized(...input({}, old), '--mode', 'managed'));
    expect(stdout).toContain('those Packages are not compared');
    expect(stdout).not.toContain('fork.mesh');
    const expanded = await cozy8s(
      'diff',
      await synthesized(...input()),
      inputFile(platformPackage()),
      '--cozystack',
      old,
    );
    expect([expanded.stdout, expanded.stderr]).toEqual(['', expect.stringContaining('managed-mode-only')]);
  });
});

test('a catalog whose chart names a file outside it is refused', () => {
  const facts = JSON.parse(readFileSync(catalog, 'utf8'));
  const damaged = { ...facts, platform: { ...facts.platform, chart: { '../values.yaml': '' } } };
  expect(() => Catalog.fromJson(JSON.stringify(damaged))).toThrow('platform chart is damaged');
});
