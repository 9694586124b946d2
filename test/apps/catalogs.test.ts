import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { compileErrors } from '../support/compiler';
import { teamTenant } from './samples';
import * as library from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { toYamlStream } from '../../src/core/yaml-writer';
import { runProgram } from '../../src/tools/process';
import { CLI, cozy8s, findingsIn, inputFile, printed } from '../support/cli';
import { addPlatform, codesIn, stagedChart, synthesized } from '../support/constructs';
import { readTree, tempFile, tempFolder, writeFiles } from '../support/files';
import { imported } from '../support/next-release';
import { application, find, packageSource, platformPackage, tenant } from '../support/objects';

const { Application, ApplicationDefinition, Catalog, GitRepository, HelmRelease, Package, PackageSource } = library;

const SCHEMA = {
  type: 'object',
  properties: {
    theme: { type: 'string', enum: ['light', 'dark'], default: 'light', description: 'The colours. */ oops(); /*' },
    'page-size': { type: 'integer' },
    name: { type: 'string' },
  },
};
const HELM_CHART = { kind: 'HelmChart', name: 'acme-wiki', namespace: 'cozy-public' };
const ARTIFACT = { kind: 'ExternalArtifact', name: 'acme-wiki-default-wiki', namespace: 'cozy-system' };

function definition(kind = 'Wiki', release: object = {}, metadata: object = {}, schema: object = SCHEMA) {
  const singular = kind.toLowerCase();
  return {
    apiVersion: 'cozystack.io/v1alpha1',
    kind: 'ApplicationDefinition',
    metadata: { name: singular, ...metadata },
    spec: {
      application: { kind, singular, plural: `${singular}s`, openAPISchema: JSON.stringify(schema) },
      release: { prefix: `${singular}-`, chartRef: HELM_CHART, ...release },
    },
  };
}

describe('ApplicationDefinition', () => {
  const props = {
    name: 'wiki',
    application: { kind: 'Wiki', plural: 'wikis', openAPISchema: SCHEMA },
    release: { prefix: 'wiki-', chartRef: ApplicationDefinition.chartOfPackage('acme.wiki', 'wiki') },
  };

  test('makes its kind known, even to an application that was declared before it', () => {
    const { chart } = stagedChart();
    const wiki = new Application(teamTenant(undefined, chart), 'Wiki', { kind: 'Wiki', name: 'docs' });
    expect(() => wiki.releaseName).toThrow('unknown-kind');
    new ApplicationDefinition(chart, 'Kind', { ...props, release: { ...props.release, installTimeout: '15m' } });
    const objects = synthesized(chart);
    expect(find(objects, 'ApplicationDefinition', 'wiki').spec).toEqual(
      definition('Wiki', { chartRef: ARTIFACT }).spec,
    );
    expect(find(objects, 'HelmRelease', 'wiki-docs').spec).toMatchObject({
      chartRef: ARTIFACT,
      upgrade: { timeout: '15m0s' },
    });
    wiki.addValues({ theme: 'blue' });
    expect(codesIn(chart)).toEqual(['invalid-value']);
  });

  test('a schema that is not JSON is a finding', () => {
    const { chart } = stagedChart();
    new ApplicationDefinition(chart, 'Kind', {
      ...props,
      application: { ...props.application, openAPISchema: 'type: object' },
    });
    expect(codesIn(chart)).toEqual(['invalid-value']);
  });

  test('in YAML it makes its kind known too, and is read as the API reads it', async () => {
    const annotations = { 'release.cozystack.io/helm-install-disable-wait': 'True' };
    const input = inputFile(application('Wiki', 'docs'), definition('Wiki', {}, { annotations }));
    const { spec } = find(await printed('synth', '--stdout', '-f', input), 'HelmRelease', 'wiki-docs');
    expect(spec).toMatchObject({ chartRef: HELM_CHART, install: { disableWait: true } });
  });

  test('what would stop the API is refused', async () => {
    const annotations = { 'release.cozystack.io/helm-install-timeout': '1d' };
    const findings = await findingsIn([
      definition('Wiki', {}, { annotations }),
      definition('Wiki', {}, { name: 'wiki2' }),
    ]);
    expect(findings.map((each) => each.code)).toEqual(['invalid-value', 'duplicate-kind']);
  });
});

describe('a third-party catalog', () => {
  const git = { name: 'acme', url: 'https://git.example.com/acme/apps.git', ref: { branch: 'main' } };

  test('works as a GitRepository with a HelmRelease', async () => {
    const { module } = await imported(tempFolder({ 'platform/templates/kinds.yaml': toYamlStream([definition()]) }));
    const { chart } = stagedChart();
    const { rootTenant } = addPlatform(chart);
    const sourceRef = new GitRepository(chart, 'Acme', { ...git, namespace: 'cozy-public' });
    new HelmRelease(chart, 'Catalog', {
      name: 'acme',
      sourceRef,
      chart: './platform',
      spec: { chart: { spec: { reconcileStrategy: 'Revision' } } },
    });
    const wiki = new module.Wiki(rootTenant, 'Wiki', {
      name: 'docs',
      theme: 'dark',
      'page-size': 5,
      values: { name: 'Docs' },
    });
    expect(codesIn(chart)).toEqual([]);
    expect(find(synthesized(chart), 'HelmRelease', 'wiki-docs').spec).toMatchObject({
      chartRef: HELM_CHART,
      values: { theme: 'dark', 'page-size': 5, name: 'Docs' },
    });
    wiki.addValues({ them: 'dark' });
    expect(codesIn(chart)).toEqual(['unknown-key']);
  });

  test('works as a PackageSource, whose Package its applications need', async () => {
    const files = {
      'sources/wiki.yaml': toYamlStream([packageSource('acme.wiki')]),
      'wiki-rd/cozyrds/wiki.yaml': toYamlStream([definition('Wiki', { chartRef: ARTIFACT })]),
    };
    const { module } = await imported(tempFolder(files));
    const { chart } = stagedChart();
    new module.Wiki(addPlatform(chart).rootTenant, 'Wiki', { name: 'docs' });
    expect(codesIn(chart)).toEqual(['kind-not-installed']);
    const components = [
      { name: 'wiki', path: 'wiki' },
      { name: 'wiki-rd', path: 'wiki-rd', install: { namespace: 'cozy-system' } },
    ];
    const sourceRef = new GitRepository(chart, 'Acme', git);
    const source = new PackageSource(chart, 'Source', {
      name: 'acme.wiki',
      sourceRef,
      variants: [{ name: 'default', components }],
    });
    new Package(chart, 'Package', { source });
    expect(codesIn(chart)).toEqual([]);
    expect(find(synthesized(chart), 'HelmRelease', 'wiki-docs').spec.chartRef).toEqual(ARTIFACT);
  });

  test('serves YAML input through --cozystack, and output can be checked without it', async () => {
    const first = await imported(inputFile(definition()));
    const { catalog } = await imported(inputFile(definition('Forum')), '--cozystack', first.catalog);
    expect(JSON.parse(readFileSync(catalog, 'utf8'))).toEqual({
      formatVersion: 1,
      extends: 'v1.6.2',
      kinds: { Forum: expect.anything(), Wiki: expect.anything() },
    });
    const input = inputFile(
      platformPackage(),
      tenant('acme'),
      application('Wiki', 'docs'),
      application('Redis', 'cache'),
    );
    const output = await printed('synth', '--stdout', '-f', input, '--cozystack', catalog);
    expect(await findingsIn(output, '--cozystack', catalog)).toEqual([]);
    expect(await findingsIn(output)).toMatchObject([{ code: 'unchecked-kind', severity: 'warning' }]);
  });
});

describe('cozy8s import', () => {
  test("writes classes that compile, with the source's descriptions as text", async () => {
    const vm = definition(
      'VMInstance',
      { prefix: 'vm-instance-', chartRef: builtInCatalog().kinds.VMInstance.chartRef },
      {},
      {
        properties: {
          disks: { type: 'array', items: { properties: { name: { type: 'string' } } } },
          tpm: { type: 'boolean' },
        },
      },
    );
    const kinds = ['Wiki', 'WikiProps', 'Construct', 'DNS'].map((kind) => definition(kind));
    const { folder, text, module } = await imported(inputFile(...kinds, vm));
    expect(text).toContain('The colours. *\\/ oops(); /*');
    const main = `import { apps, Tenant } from 'cdk8s-cozystack';
      import { Dns, VMInstance, Wiki } from '.';
      declare const tenant: Tenant, disk: apps.VMDisk;
      new Dns(tenant, 'A', { name: 'a', 'page-size': 5 });
      void new VMInstance(tenant, 'B', { name: 'a', disks: [disk], tpm: true }).host;
      new Wiki(tenant, 'C', { name: 'a', theme: 'blue' });`;
    writeFiles(folder, { 'main.ts': main });
    expect(compileErrors(path.join(folder, 'main.ts'))).toEqual([
      { line: 6, message: expect.stringContaining('"blue"') },
    ]);

    const team = teamTenant();
    const disks = [new library.apps.VMDisk(team, 'Disk', { name: 'os' })];
    const machine = new module.VMInstance(team, 'Vm', { name: 'a', disks, tpm: true });
    expect(machine.apiObject.toJson().spec.values).toEqual({ disks: [{ name: 'os' }], tpm: true });
  });

  test('passes over files that are no definitions, and reads one saved on Windows', async () => {
    const clean = await imported(inputFile(definition()));
    const { folder } = await imported(
      tempFolder({
        'wiki/values.yaml': 'theme: light\n',
        'wiki/templates/deployment.yaml': 'kind: Deployment\n{{- if .Values.x }}\n',
        'node_modules/other/kind.yaml': toYamlStream([definition('Other')]),
        'kinds/wiki.yml': `\uFEFF${toYamlStream([definition()]).replaceAll('\n', '\r\n')}`,
      }),
    );
    expect(readTree(folder)).toEqual(readTree(clean.folder));
  });

  const broken = definition();
  broken.spec.application.openAPISchema = '{';
  test.each([
    ['a missing folder', () => path.join(tempFolder(), 'missing'), 'unreadable-file'],
    ['a folder without definitions', () => tempFolder({ 'a.yaml': 'a: 1\n' }), 'nothing-to-import'],
    ['a kind that is no name', () => inputFile(definition('Wiki.')), 'invalid-name'],
    ['a schema that is not JSON', () => inputFile(broken), 'invalid-value'],
    ['one kind twice', () => inputFile(definition(), definition('Wiki', {}, { name: 'b' })), 'duplicate-kind'],
    [
      'a template that is valid YAML',
      () => inputFile(definition('Wiki', { prefix: 'a{{ .Values.p }}' })),
      'templated-definition',
    ],
    [
      'a template that is not',
      () => tempFolder({ 'a/templates/k.yaml': '{{- if .Values.on }}\nkind: ApplicationDefinition\n{{- end }}\n' }),
      'templated-definition',
    ],
  ])('refuses %s, and writes nothing', async (_, source, code) => {
    const folder = tempFolder();
    expect(await cozy8s('import', source(), '-o', folder)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`[${code}]`),
    });
    expect(readTree(folder)).toEqual({});
  });

  test('takes a folder with a Chart.yaml for a Helm chart, and by default writes below imports', async () => {
    const cwd = tempFolder({
      'charts/meter/Chart.yaml': 'apiVersion: v2\nname: meter\nversion: 1.0.0\n',
      'charts/meter/values.yaml': 'currency: EUR\n',
      'wiki.yaml': toYamlStream([definition()]),
    });
    for (const source of ['charts/meter/', 'wiki.yaml'])
      await runProgram(process.execPath, [CLI, 'import', source], { cwd });
    expect(readTree(path.join(cwd, 'imports'))).toMatchObject({
      'meter/meter.ts': expect.stringMatching(/class Meter extends cozystack.RenderedComponent[^]*readonly currency/),
      'wiki/index.ts': expect.stringContaining('class Wiki extends cozystack.Application'),
    });
  });

  test.each(['-', 'meter --chart-version 1.0.0', 'meter.tgz --cozystack v1.6.2', 'meter.tgz --release-version v1.7.0'])(
    'refuses the arguments %s',
    async (args) => {
      expect((await cozy8s('import', ...args.split(' '))).exitCode).toBe(2);
    },
  );

  test("never overwrites a file of the user's", async () => {
    const folder = tempFolder({ 'index.ts': 'mine' });
    expect((await cozy8s('import', inputFile(definition()), '-o', folder)).stderr).toContain('output-conflict');
    expect(readTree(folder)).toEqual({ 'index.ts': 'mine' });
  });

  test("--release-version names a release whose images still have an earlier one's tag", async () => {
    const checkout = tempFolder({
      'packages/core/installer/values.yaml': JSON.stringify(builtInCatalog().installer.defaults),
      'packages/core/platform/values.yaml': JSON.stringify(builtInCatalog().platform.defaults),
      'packages/core/platform/sources/wiki.yaml': toYamlStream([packageSource('acme.wiki')]),
    });
    expect((await imported(checkout)).module.catalog.version).toBe('v1.6.2');
    expect((await imported(checkout, '--release-version', '1.7.0-rc.1')).module.catalog.version).toBe('v1.7.0-rc.1');
    expect((await cozy8s('import', checkout, '--release-version', 'the next')).exitCode).toBe(2);
  });

  test('a fork whose platform chart is not whole is usable in managed mode only', async () => {
    const { installer, platform } = builtInCatalog();
    const { catalog, stderr, module } = await imported(
      tempFolder({
        'packages/core/installer/values.yaml': JSON.stringify(installer.defaults),
        'packages/core/platform/values.yaml': JSON.stringify(platform.defaults),
        'packages/core/platform/values-isp-full.yaml': JSON.stringify(platform.variants['isp-full']),
        'packages/core/platform/templates/bundles.yaml': '{{ .Values.ours }}',
        'packages/core/platform/sources/wiki.yaml': toYamlStream([packageSource('acme.wiki')]),
        'packages/system/wiki-rd/cozyrds/wiki.yaml': toYamlStream([definition('Wiki', { chartRef: ARTIFACT })]),
      }),
    );
    expect(stderr).toMatch(/unknown-platform-chart[^]*managed mode/);
    expect([module.catalog.kinds, module.catalog.packages]).toEqual([['Wiki'], ['acme.wiki']]);
    const objects = [platformPackage(), application('Wiki', 'docs', {}, 'tenant-root')];
    expect((await findingsIn(objects, '--cozystack', catalog)).map((each) => each.code)).toContain('managed-mode-only');
    expect(await findingsIn(objects, '--cozystack', catalog, '--mode', 'managed')).toEqual([]);
  });
});

test.each([
  ['{', 'not JSON'],
  ['{"formatVersion": 2}', 'newer format'],
  ['{"formatVersion": 1, "extends": "v9", "kinds": {}}', 'not built in'],
  ['{"formatVersion": 1, "extends": "v1.6.2", "kinds": {"Wiki": {"kind": "Wiki"}}}', 'Wiki is damaged'],
])('the catalog %s is refused', (text, words) => {
  expect(() => Catalog.fromFile(tempFile(text, 'catalog.json'))).toThrow(words);
});
