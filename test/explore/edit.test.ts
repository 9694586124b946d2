import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { Readable } from 'node:stream';
import { run } from '../../src/cli/program';
import { builtInCatalog } from '../../src/catalog/built-in';
import { replaceFiles } from '../../src/core/replace-files';
import { toYamlStream } from '../../src/core/yaml-writer';
import { PlatformVariant } from '../../src';
import { cozy8s, inputFile, objectsIn, printed } from '../support/cli';
import { addPlatform, stagedChart, synthesized } from '../support/constructs';
import { readTree, tempFile, tempFolder } from '../support/files';
import { application, find, namesOf, packageSource, pkg, platformPackage } from '../support/objects';

const PLATFORM = `# Production.
apiVersion: cozystack.io/v1alpha1
kind: Package
metadata: {name: cozystack.cozystack-platform}
spec:
  variant: isp-full   # everything
  components:
    platform:
      values:
        bundles:
          enabledPackages:
          - cozystack.telepresence # for developers

        publishing:
          host: "cloud.example.com"
          apiServerEndpoint: https://api.cloud.example.com:443
`;

const textOf = (file: string) => readFileSync(file, 'utf8');
const bundlesIn = (file: string) => objectsIn(textOf(file))[0].spec.components.platform.values.bundles;
const documentsIn = (file: string) => namesOf(objectsIn(textOf(file)), 'Package');
const withBundles = (bundles: object, ...others: object[]) => inputFile(platformPackage({ bundles }), ...others);

async function edit(file: string, ...args: string[]) {
  const result = await cozy8s(...args, '-f', file);
  expect(result).toMatchObject({ exitCode: 0 });
  expect(await cozy8s('check', '-f', file)).toMatchObject({ exitCode: 0 });
  return result;
}

async function expectRefusal(file: string, args: string[], words: string, exitCode = 1) {
  const before = readTree(statSync(file).isDirectory() ? file : path.dirname(file));
  const result = await cozy8s(...args, '-f', file);
  expect(result).toMatchObject({ exitCode, stdout: '', stderr: expect.stringContaining(words) });
  expect(readTree(statSync(file).isDirectory() ? file : path.dirname(file))).toEqual(before);
}

describe('add', () => {
  test.each([
    ['as it is', (text: string) => text],
    ['with a byte order mark and CRLF', (text: string) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ])('changes only its own lines of a file %s, and del restores the file', async (_, saved) => {
    const file = tempFile(saved(PLATFORM));
    await edit(file, 'add', 'nfs-driver', 'local-ccm');
    const document = toYamlStream([pkg('cozystack.local-ccm', { variant: 'default' })]);
    expect(textOf(file)).toBe(
      saved(PLATFORM.replace('developers\n', '$&          - cozystack.nfs-driver\n') + document),
    );
    await edit(file, 'del', 'nfs-driver', 'local-ccm');
    expect(textOf(file)).toBe(saved(PLATFORM));
  });

  test('brings dependencies, and lets a disabled one in again', async () => {
    const disabledPackages = ['harbor-application', 'redis-application', 'redis-operator'].map((n) => `cozystack.${n}`);
    const file = withBundles({ disabledPackages });
    const { stderr } = await edit(file, 'add', 'harbor-application', 'hami');
    expect(stderr).toContain('Adding cozystack.redis-operator (needed by cozystack.harbor-application)');
    expect(bundlesIn(file)).toEqual({
      disabledPackages: ['cozystack.redis-application'],
      enabledPackages: ['cozystack.gpu-operator', 'cozystack.hami'],
    });
    expect(documentsIn(file)).toHaveLength(1);
  });

  test("chooses the GPU operator's variant through its bundle, where that offers it", async () => {
    const [vgpu, container] = [inputFile(platformPackage()), inputFile(platformPackage())];
    await edit(vgpu, 'add', 'gpu-operator', '--variant', 'vgpu');
    expect(bundlesIn(vgpu)).toEqual({
      enabledPackages: ['cozystack.gpu-operator'],
      iaas: { gpuOperatorVariant: 'vgpu' },
    });
    await edit(container, 'add', 'gpu-operator', '--variant', 'container');
    expect(bundlesIn(container)).toBeUndefined();
    expect(objectsIn(textOf(container))[1].spec).toEqual({ variant: 'container' });
  });

  test('keeps a package disabled where a document gives it another variant', async () => {
    const file = withBundles({ disabledPackages: ['cozystack.cozystack-scheduler'] });
    await edit(file, 'add', 'cozystack-scheduler', '--variant', 'default', '--mode', 'managed');
    expect(bundlesIn(file).disabledPackages).toEqual(['cozystack.cozystack-scheduler']);
    expect(documentsIn(file)).toContain('cozystack.cozystack-scheduler');
  });

  test('follows the chosen variant only', async () => {
    const [plain, oidc] = [0, 1].map(() => inputFile(platformPackage({}, 'default')));
    await edit(plain, 'add', 'cozystack-engine');
    await edit(oidc, 'add', 'cozystack-engine', '--variant', 'oidc', '--variant', 'networking=noop');
    expect(documentsIn(plain)).not.toContain('cozystack.keycloak');
    expect(documentsIn(oidc)).toContain('cozystack.keycloak');
    expect(find(objectsIn(textOf(oidc)), 'Package', 'cozystack.networking').spec.variant).toBe('noop');
  });

  test.each([PlatformVariant.ISP_FULL, PlatformVariant.ISP_HOSTED, PlatformVariant.DEFAULT])(
    'gives the Packages that addPackage() gives, for the whole catalog on %s',
    async (variant) => {
      const names = Object.keys(builtInCatalog().sources);
      const file = inputFile(platformPackage({}, variant));
      await edit(file, 'add', ...names);
      const platform = addPlatform(stagedChart().chart, { variant });
      const warn = jest.spyOn(console, 'warn').mockImplementation();
      for (const name of names) platform.addPackage(name);
      const specs = (objects: any[]) => names.map((name) => [name, find(objects, 'Package', name).spec]);
      expect(specs(await printed('synth', '--stdout', '-f', file))).toEqual(specs(synthesized(platform)));
      warn.mockRestore();
    },
  );

  test('mends a missing dependency of a package that is installed', async () => {
    const file = withBundles({ enabledPackages: ['cozystack.hami'] });
    expect((await edit(file, 'add', 'hami')).stderr).toContain('cozystack.hami is installed already');
    expect(bundlesIn(file).enabledPackages).toEqual(['cozystack.hami', 'cozystack.gpu-operator']);
  });

  test("without a platform, leaves Cozystack's packages to whoever runs it", async () => {
    const file = inputFile(
      packageSource('acme.a', { dependsOn: ['acme.b', 'cozystack.networking'] }),
      packageSource('acme.b'),
    );
    expect((await edit(file, 'add', 'acme.a')).stderr).toContain(
      "cozystack.networking is needed, and the cluster's platform is assumed to install it",
    );
    expect(documentsIn(file)).toEqual(['acme.b', 'acme.a']);
    await expectRefusal(file, ['add', 'networking'], '[variant-required]');
  });

  test('writes a document beside its PackageSource, or where it is told to', async () => {
    const folder = tempFolder({ 'a.yaml': PLATFORM, 'b.yaml': toYamlStream([packageSource('acme.a')]) });
    await expectRefusal(folder, ['add', 'local-ccm', '--into', path.join(folder, '../c.yaml')], 'would not be read');
    await edit(folder, 'add', 'acme.a');
    await edit(folder, 'add', 'local-ccm', '--into', path.join(folder, 'more/c.yaml'));
    const tree = readTree(folder);
    expect(tree['a.yaml']).toBe(PLATFORM);
    expect(namesOf(objectsIn(tree['b.yaml']), 'Package')).toEqual(['acme.a']);
    expect(namesOf(objectsIn(tree['more/c.yaml']), 'Package')).toEqual(['cozystack.local-ccm']);
  });

  test('writes no file that the kustomization of its folder would leave out', async () => {
    const folder = tempFolder({ 'a.yaml': PLATFORM, 'kustomization.yaml': 'resources: [a.yaml]' });
    await expectRefusal(folder, ['add', 'local-ccm', '--into', path.join(folder, 'b.yaml')], 'does not list');
  });

  test('keeps JSON valid', async () => {
    const list = { apiVersion: 'v1', kind: 'List', items: [platformPackage(), pkg('cozystack.local-ccm')] };
    const file = tempFile(JSON.stringify(list, undefined, 2), 'input.json');
    await edit(file, 'add', 'nfs-driver');
    await edit(file, 'del', 'local-ccm');
    expect(JSON.parse(textOf(file)).items).toEqual([
      platformPackage({ bundles: { enabledPackages: ['cozystack.nfs-driver'] } }),
    ]);
    await expectRefusal(file, ['add', 'local-ccm'], '--into');
  });

  test.each([
    [['add', 'metalb'], 'Did you mean cozystack.metallb?'],
    [['add', 'gpu-operator', '--variant', 'vgp'], 'Did you mean vgpu?'],
    [['add', 'networking', '--variant', 'cilium'], '[variant-installed]'],
    [['add', 'nfs-driver', '--variant', 'hami=default'], 'not among the packages to add'],
    [['add', 'cozystack.cozystack-platform'], 'the platform itself'],
  ])('%j is refused', (args, words) => expectRefusal(tempFile(PLATFORM), args, words));

  test('refuses a cycle, and what it cannot edit safely', async () => {
    const cycle = [
      packageSource('acme.a', { dependsOn: ['acme.b'] }),
      packageSource('acme.b', { dependsOn: ['acme.a'] }),
    ];
    await expectRefusal(inputFile(...cycle), ['add', 'acme.a'], '[dependency-cycle]');
    const add = ['add', 'nfs-driver'];
    await expectRefusal(withBundles({ enabledPackages: 'cozystack.hami' }), add, 'It must be a list');
    await expectRefusal(tempFile(`${PLATFORM}---\na: [\n`), add, '[invalid-yaml]');
    const secret = {
      apiVersion: 'v1',
      kind: 'Secret',
      metadata: { name: 's', namespace: 'a' },
      sops: { mac: 'ENC[]' },
    };
    await expectRefusal(inputFile(platformPackage(), secret), add, 'SOPS');
    const output = tempFile((await cozy8s('synth', '--stdout', '-f', tempFile(PLATFORM))).stdout);
    await expectRefusal(output, add, 'the output of synth');
    expect(await cozy8s(...add, '-f', '-')).toMatchObject({ exitCode: 2 });
  });

  test('a dry run says what would change, and writes nothing', async () => {
    const file = tempFile(PLATFORM);
    const { stdout } = await edit(file, 'add', 'nfs-driver', '--dry-run');
    expect(stdout).toBe(`Would change ${file}:\n  + enabledPackages: cozystack.nfs-driver\n`);
    expect(textOf(file)).toBe(PLATFORM);
  });
});

describe('del', () => {
  async function answering(answer: () => string, ...args: string[]) {
    const stdin = Readable.from(
      (function* () {
        yield answer();
      })(),
    );
    let stderr = '';
    const exitCode = await run(args, {
      stdin,
      stdout: { write: () => {} },
      stderr: { write: (text) => (stderr += text) },
    });
    return { exitCode, stderr };
  }

  test('disables what a bundle installs, drops its document, and says that it keeps running', async () => {
    const file = inputFile(
      platformPackage(),
      pkg('cozystack.metallb', { components: { metallb: { values: { a: 1 } } } }),
    );
    const { stderr } = await edit(file, 'del', 'metallb');
    expect(bundlesIn(file)).toEqual({ disabledPackages: ['cozystack.metallb'] });
    expect(documentsIn(file)).toHaveLength(1);
    expect(stderr).toMatch(/keeps running.*\n {2}kubectl delete packages.cozystack.io cozystack.metallb\n/);
  });

  test('lists the dependents first, and needs a yes', async () => {
    const file = tempFile(PLATFORM);
    const listed =
      'Removing cozystack.kafka-application (needs cozystack.kafka-operator)\nRemoving cozystack.kafka-operator\n';
    await expectRefusal(file, ['del', 'kafka-operator'], listed, 3);
    for (const answer of ['', '\n', 'no\n']) {
      expect(await answering(() => answer, 'del', 'kafka-operator', '-f', file)).toMatchObject({ exitCode: 3 });
    }
    expect(textOf(file)).toBe(PLATFORM);
    expect(await answering(() => 'Y\r\n', 'del', 'kafka-operator', '-f', file)).toMatchObject({ exitCode: 0 });
    expect(bundlesIn(file).disabledPackages).toEqual(['cozystack.kafka-application', 'cozystack.kafka-operator']);
  });

  test('keeps an edit that was made while it asked', async () => {
    const file = tempFile(PLATFORM);
    const answer = () => (writeFileSync(file, `${PLATFORM}# more\n`), 'y\n');
    expect((await answering(answer, 'del', 'kafka-operator', '-f', file)).stderr).toContain(
      'changed by another program',
    );
    expect(textOf(file)).toBe(`${PLATFORM}# more\n`);
  });

  test('spares a package whose variant does not need it, or which ignores it', async () => {
    const ignoring = pkg('cozystack.kafka-application', { ignoreDependencies: ['cozystack.kafka-operator'] });
    const file = inputFile(platformPackage(), pkg('cozystack.keycloak'), ignoring);
    await edit(file, 'del', 'keycloak', 'kafka-operator');
    expect(bundlesIn(file)).toEqual({ disabledPackages: ['cozystack.kafka-operator'] });
  });

  test('names a package that is installed only with the one that goes', async () => {
    const file = withBundles({ enabledPackages: ['cozystack.bootbox'] });
    expect((await edit(file, 'del', 'bootbox', '--yes')).stderr).toContain('bootbox-application (installed only for');
    expect(bundlesIn(file)).toEqual({ enabledPackages: [] });
  });

  test('asks before it removes a Package that Flux will prune', async () => {
    const doomed = pkg('cozystack.local-ccm', {}, { annotations: { 'cozy8s/removal-policy': 'destroy' } });
    const file = inputFile(platformPackage(), doomed);
    await expectRefusal(file, ['del', 'local-ccm'], 'Flux will delete it', 3);
    expect((await edit(file, 'del', 'local-ccm', '--yes')).stderr).not.toContain('keeps running');
  });

  test("knows that Helm keeps the chart's Packages in managed mode", async () => {
    expect((await edit(tempFile(PLATFORM), 'del', 'metallb', '--mode', 'managed')).stderr).toContain('keeps running');
  });

  test('refuses to take the package of an application', () =>
    expectRefusal(
      inputFile(platformPackage(), application('Kafka', 'events', {}, 'tenant-root')),
      ['del', 'kafka-operator', '--yes'],
      '[kind-not-installed]',
    ));

  test('takes no other document along from a file whose lines end in a CR', () => {
    const text = toYamlStream([pkg('cozystack.local-ccm'), packageSource('acme.a')]).replaceAll('\n', '\r');
    return expectRefusal(tempFolder({ 'a.yaml': PLATFORM, 'b.yaml': text }), ['del', 'local-ccm'], 'a CR alone');
  });

  test('leaves one byte order mark where two files were joined', async () => {
    const [first, second] = [pkg('cozystack.local-ccm'), platformPackage()].map(
      (each) => `\ufeff${toYamlStream([each])}`,
    );
    const file = tempFile(first + second);
    await edit(file, 'del', 'local-ccm');
    expect(textOf(file)).toBe(second);
  });

  test('passes over a package that is not installed', () =>
    expectRefusal(tempFile(PLATFORM), ['del', 'hami'], 'is not installed', 0));
});

describe('saving', () => {
  test('keeps a link, and the permissions of its file', async () => {
    const file = tempFile(PLATFORM);
    const link = path.join(tempFolder(), 'link.yaml');
    chmodSync(file, 0o600);
    symlinkSync(file, link);
    await edit(link, 'add', 'nfs-driver');
    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(textOf(file)).toContain('nfs-driver');
  });

  test('changes no file where one cannot be written', () => {
    const folder = tempFolder({ a: 'old', 'b/c': 'old' });
    const contents = new Map(['a', 'b'].map((name) => [path.join(folder, name), 'new']));
    expect(() => replaceFiles(contents)).toThrow('[write-failed]');
    expect(readTree(folder)).toEqual({ a: 'old', 'b/c': 'old' });
  });
});
