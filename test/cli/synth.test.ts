import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import * as path from 'node:path';
import fc from 'fast-check';
import { BUILT_IN_VERSIONS } from '../../src/catalog/built-in';
import { isMap } from '../../src/core/json';
import { MAX_FILE_SIZE } from '../../src/core/text-file';
import { toYamlStream } from '../../src/core/yaml-writer';
import { SEEDED } from '../support/arbitraries';
import { CLI, cozy8s, findingsIn, inputFile, objectsIn, printed } from '../support/cli';
import { readTree, tempFile, tempFolder } from '../support/files';
import { configMap } from '../support/fleet';
import { asList } from '../support/live-cluster';
import { application, find, namesOf, packageSource, pkg, platformPackage, tenant } from '../support/objects';

const CLUSTER = [
  platformPackage(),
  pkg('cozystack.metallb', { components: { metallb: { values: { gone: null } } } }),
  packageSource('acme.web'),
  pkg('acme.web'),
  tenant('root', { monitoring: true, ingress: true }),
  tenant('acme'),
  application('Redis', 'cache', { replicas: 3 }),
  { apiVersion: 'storage.k8s.io/v1', kind: 'StorageClass', metadata: { name: 'local' }, provisioner: 'x' },
];

/** The same, with maps that end up inside text: the cluster values, and containerd's files. */
const ORDERED = [
  platformPackage({
    branding: { footerText: 'a', titleText: 'b' },
    registries: {
      mirrors: { 'a.io': { endpoints: ['https://m'] }, 'b.io': { endpoints: ['https://m'] } },
      config: { 'https://m': { auth: { username: 'u', password: 'p' } } },
    },
  }),
  ...CLUSTER.slice(1),
  application('Redis', 'queue'),
  tenant('dev', {}, 'tenant-acme'),
];

const synthOf = (file: string) => cozy8s('synth', '--stdout', '-f', file);

describe('synth', () => {
  test('merges a Package into the one that the platform installs, and passes other objects through', async () => {
    const objects = await printed('synth', '--stdout', '-f', inputFile(...CLUSTER));
    expect(find(objects, 'Package', 'cozystack.metallb').spec).toEqual({
      variant: 'default',
      components: { metallb: { values: { gone: null } } },
    });
    expect(find(objects, 'StorageClass', 'local')).toEqual(CLUSTER.at(-1));
  });

  test.each(['expanded', 'managed'])('gives output in %s mode that checks, and synthesizes to itself', async (mode) => {
    const [first, second] = [path.join(tempFolder(), 'out'), path.join(tempFolder(), 'out')];
    const flux = ['--flux-source', 'OCIRepository/fleet.flux', '--flux-path', 'prod'];
    expect(
      await cozy8s('synth', '-f', inputFile(...CLUSTER), '-o', first, '--mode', mode, '--cozystack', 'v1.5.4', ...flux),
    ).toMatchObject({ exitCode: 0, stdout: '' });
    expect((await cozy8s('check', '-f', first)).exitCode).toBe(0);
    await cozy8s('synth', '-f', first, '-o', second, ...flux);
    expect(readTree(second)).toEqual(readTree(first));
    expect(objectsIn(readTree(first)['flux/kustomization_flux_cozystack-root.yaml'])[0].spec.sourceRef).toEqual({
      kind: 'OCIRepository',
      name: 'fleet',
    });
  });

  test('writes nothing, and prints nothing, where there is an error', async () => {
    const out = path.join(tempFolder(), 'out');
    const file = inputFile(...CLUSTER, application('Redis', 'bad', { size: 'big' }));
    expect(await cozy8s('synth', '-f', file, '-o', out)).toMatchObject({ exitCode: 1, stdout: '' });
    expect(await synthOf(file)).toMatchObject({ exitCode: 1, stdout: '' });
    expect(existsSync(out)).toBe(false);
  });

  test.each([
    ['expanded', [platformPackage()]],
    ['managed', CLUSTER],
  ])('names an output in %s mode that lies inside its own input', async (mode, objects) => {
    const folder = tempFolder({ 'a.yaml': toYamlStream(objects) });
    const synth = () => cozy8s('synth', '-f', folder, '-o', path.join(folder, 'out'), '--mode', mode);
    await synth();
    expect((await synth()).stderr).toMatch(
      /^\S+out: error \[duplicate-object\] this folder is an output.*\n.*\n1 error/,
    );
  });

  test.each<[string, (name: string) => object]>([
    ['a name', (name) => configMap(name)],
    ['a kind', (kind) => ({ ...configMap('a'), kind })],
    ['a namespace', (name) => configMap('a', {}, name)],
    ["a tenant's namespace", (name) => configMap('a', {}, `tenant-${name}`)],
    [
      'a stage',
      (name) =>
        pkg(name === 'plain' ? 'cozystack.hami' : 'cozystack.metallb', {}, { annotations: { 'cozy8s/stage': name } }),
    ],
  ])('gives %s, whatever it is, a file of its own inside the folder, or refuses it', async (_, named) => {
    const written = [];
    for (const name of [
      'fine',
      'PLAIN',
      '..',
      '../../up',
      'a/../../../up',
      'a\\..\\..\\up',
      '.git',
      'flux',
      'kustomization.yaml',
    ]) {
      const parent = tempFolder({ 'deep/mine': '' });
      const flux = ['--flux-source', 'fleet', '--flux-path', 'prod'];
      const out = path.join(parent, 'deep/out');
      const { exitCode, stderr } = await cozy8s(
        'synth',
        '-f',
        inputFile(named(name), named('plain')),
        '-o',
        out,
        ...flux,
      );
      expect(stderr).not.toMatch(/output-failed|bug in cozy8s/);
      expect([readdirSync(parent), readdirSync(path.dirname(out))]).toEqual([
        ['deep'],
        exitCode ? ['mine'] : ['mine', 'out'],
      ]);
      if (exitCode !== 0) continue;
      written.push(name);
      expect(Object.keys(readTree(out)).filter((file) => file !== file.toLowerCase() || /^\..*\//.test(file))).toEqual(
        [],
      );
      expect((await printed('synth', '--stdout', '-f', out)).length).toBe(2);
    }
    expect(written).toContain('fine');
  });

  test('reads standard input, as a program of its own', () => {
    const { status, stdout } = spawnSync(process.execPath, [CLI, 'synth', '--stdout', '-f', '-'], {
      input: toYamlStream([tenant('a')]),
      encoding: 'utf8',
    });
    expect([status, namesOf(objectsIn(stdout), 'HelmRelease')]).toEqual([0, ['tenant-a']]);
  });

  test.each([
    ['[old]', 'leaves out a.yaml'],
    ['[a.yaml]', 'leaves out old'],
    ['[a.yaml, old/c.yaml]', `leaves out ${path.join('old', 'd.yaml')}`],
    ['[a.yaml, old/, old/e.yaml]', 'lists "old/e.yaml"'],
    ['[a.yaml, old, b.manifest]', 'lists "b.manifest"'],
    ['[a.yaml, old, ../base]', 'lists "../base"'],
  ])('refuses a folder whose kustomization has the resources %s', async (resources, words) => {
    const folder = tempFolder({
      'a.yaml': toYamlStream([tenant('a')]),
      'old/c.yaml': toYamlStream([tenant('c')]),
      'old/d.yaml': toYamlStream([tenant('d')]),
      'b.manifest': '',
      'kustomization.yaml': `resources: ${resources}`,
    });
    const refusal = { exitCode: 1, stdout: '', stderr: expect.stringContaining(words) };
    expect(await synthOf(folder)).toMatchObject(refusal);
    expect(await cozy8s('diff', folder, folder)).toMatchObject(refusal);
  });

  test('reads folders to any depth, and passes over what is no manifest', async () => {
    const folder = tempFolder({
      'a.yaml': toYamlStream([tenant('a')]),
      'deep/er/b.YML': toYamlStream([tenant('b')]),
      'c.json': JSON.stringify(tenant('c')),
      'kustomization.yaml': 'resources: [./a.yaml, c.json, deep/er/]',
      'notes.txt': '[',
      '.git/x.yaml': '[',
    });
    expect(
      namesOf(await printed('synth', '--stdout', '-f', folder, '-f', path.join(folder, 'a.yaml')), 'HelmRelease'),
    ).toEqual(['tenant-a', 'tenant-b', 'tenant-c']);
  });
});

test.each(['synth --stdout', 'synth --stdout --mode managed', 'expand'])(
  '%s gives the same bytes in any order of objects and keys',
  async (command) => {
    const outputOf = (objects: object[]) =>
      cozy8s(...command.split(' '), '-f', tempFile(JSON.stringify(asList(objects))));
    // Our writer would sort the keys.
    const reversed = (objects: object[]) =>
      JSON.parse(JSON.stringify(objects), (_, value) =>
        isMap(value) ? Object.fromEntries(Object.entries(value).reverse()) : value,
      );
    const expected = await outputOf(ORDERED);
    expect(expected.exitCode).toBe(0);
    const property = fc.asyncProperty(fc.shuffledSubarray(ORDERED, { minLength: ORDERED.length }), async (order) => {
      expect((await outputOf(reversed(order))).stdout).toBe(expected.stdout);
    });
    await fc.assert(property, { ...SEEDED, numRuns: 6 });
  },
);

describe('a file as people save it', () => {
  // An application is rebuilt from its spec. The other two pass through, with all that the reader leaves in them.
  const objects = [
    tenant('acme', { host: 'a.example' }),
    application('VMInstance', 'vm', { cloudInit: 'one\ntwo\n' }),
    pkg('cozystack.metallb', { variant: 'default' }),
    configMap('settings', { text: 'one\ntwo\n' }),
  ];
  const clean = toYamlStream(objects);
  const dumped = objects.map((each) => ({
    ...each,
    metadata: {
      ...each.metadata,
      uid: 'u',
      resourceVersion: '7',
      creationTimestamp: null,
      managedFields: [{}],
      annotations: { 'kubectl.kubernetes.io/last-applied-configuration': '{}' },
    },
    status: { version: '1' },
  }));

  test.each([
    ['a byte order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['such files joined', objects.map((each) => `\ufeff${toYamlStream([each])}`).join('')],
    ['CR alone', clean.replaceAll('\n', '\r')],
    ['empty documents', `---\n---\n# nothing\n${clean}---\n`],
    [
      'anchors and merge keys',
      `apiVersion: v1
kind: List
items:
  - &tenant ${JSON.stringify(objects[0])}
  - <<: *tenant
    kind: VMInstance
    metadata: { name: vm, namespace: tenant-acme }
    spec: { cloudInit: &text "one\\ntwo\\n" }
  - ${JSON.stringify(objects[2])}
  - <<: [{ apiVersion: v1, kind: ConfigMap }, { kind: Secret, data: { text: *text } }]
    metadata: { name: settings, namespace: default }
`,
    ],
    ['a List', toYamlStream([asList(objects)])],
    ['JSON with tabs', JSON.stringify(asList(objects), undefined, '\t')],
    ['a dump with status and managed fields', toYamlStream([asList(dumped)])],
  ])('with %s gives the same output', async (_, text) => {
    const expected = await synthOf(tempFile(clean));
    expect(objectsIn(expected.stdout)).toHaveLength(objects.length);
    expect(await synthOf(tempFile(text))).toEqual(expected);
  });

  test.each([
    ['UTF-16', Buffer.from(`\ufeff${clean}`, 'utf16le'), 'Save it as UTF-8'],
    ['Latin-1', Buffer.from(`# caf\xe9\n${clean}`, 'latin1'), 'Save it as UTF-8'],
    ['tabs for indentation', clean.replaceAll('  ', '\t'), 'tab characters'],
    [
      'a kustomization that changes objects',
      'apiVersion: kustomize.config.k8s.io/v1beta1\nnamespace: x',
      'kustomize build',
    ],
    ['a Markdown fence', `\`\`\`yaml\n${clean}\`\`\`\n`, 'Markdown fence'],
    ['a no-break space', clean.replace('kind: ', 'kind:\u00a0'), 'no-break spaces'],
    ['nothing', '', 'holds no object'],
    ['Helm values', 'replicas: 3', 'has no apiVersion'],
    ['a name that is a number', clean.replace('name: vm', 'name: 12'), 'put it in quotes'],
    ['a placeholder', clean.replace('a.example', '{{ host }}'), 'Fill the placeholder in'],
    ['an integer beyond 2^53 in JSON', JSON.stringify(objects[2]).replace('"default"', '9007199254740993'), 'exactly'],
    ['more than the limit', Buffer.alloc(MAX_FILE_SIZE + 1, '#'), 'larger than 64 MiB'],
  ])('with %s is refused with the cause', async (_, content, cause) => {
    expect(await synthOf(tempFile(content))).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(cause),
    });
  });
});

describe('check', () => {
  const TEXT = `apiVersion: cozystack.io/v1alpha1
kind: Package
metadata: { name: cozystack.cozystack-platform }
spec:
  variant: isp-full
  components:
    platform:
      values:
        bundles:
          disabledPackages:
            - cozystack.redis-operator
---
apiVersion: apps.cozystack.io/v1alpha1
kind: Postgres
metadata: { name: orders, namespace: tenant-root }
spec:
  size: 10Gi
  replica: 3
---
broken: [
`;

  test('gives every finding in one run, each at its line', async () => {
    const file = tempFile(TEXT);
    const { exitCode, stdout } = await cozy8s('check', '--format', 'json', '-f', file);
    expect(exitCode).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      formatVersion: 1,
      errors: 3,
      warnings: 1,
      findings: [
        { code: 'packages-stay-installed', severity: 'warning', file, line: 10 },
        { code: 'missing-dependency', line: 11 },
        { code: 'unknown-key', line: 18, next: 'Did you mean replicas?' },
        { code: 'invalid-yaml', line: 21 },
      ],
    });
  });

  test("keeps a user's text from becoming a command to GitHub or to the terminal", async () => {
    const file = inputFile(
      application('Redis', 'r', {}, 'tenant-a', { labels: { 'a\n::stop-commands::\x1b[2J%': 'v' } }),
      application('Re\ndis', 'r'),
    );
    const lines = (await cozy8s('check', '--format', 'github', '-f', file)).stdout.trimEnd().split('\n');
    expect(lines).toEqual([
      expect.stringMatching(/^::error file=.*,line=8,title=invalid-label::/),
      expect.stringContaining('Re%0Adis'),
    ]);
    expect((await cozy8s('check', '-f', file)).stderr.split('\n')).toHaveLength(7);
  });

  test('fails on warnings only when strict', async () => {
    const file = inputFile(platformPackage({}, 'default'));
    expect([
      (await cozy8s('check', '-f', file)).exitCode,
      (await cozy8s('check', '--strict', '-f', file)).exitCode,
    ]).toEqual([0, 1]);
  });

  test('takes a waiver from an annotation, for that object alone', async () => {
    const waived = application('Redis', 'a', { newer: 1 }, 'tenant-a', {
      annotations: { 'waive.cozy8s/unknown-key': 'Our fork reads it.' },
    });
    expect(await findingsIn([waived, application('Redis', 'b', { newer: 1 })])).toMatchObject([
      { object: { name: 'redis-b' } },
    ]);
  });

  test('keeps all of a merged Package whose fault is waived', async () => {
    const annotations = { 'waive.cozy8s/invalid-value': 'Testing.' };
    const components = { metallb: { enabled: 'true', values: { keep: 'me' } } };
    const objects = await printed(
      'synth',
      '--stdout',
      '-f',
      inputFile(platformPackage(), pkg('cozystack.metallb', { components }, { annotations })),
    );
    expect(find(objects, 'Package', 'cozystack.metallb').spec.components).toEqual(components);
  });

  test('finds a Package that is given twice, in either order', async () => {
    const twins = [pkg('cozystack.metallb', { variant: 'default' }), CLUSTER[1]];
    for (const order of [twins, [...twins].reverse()]) {
      expect(await findingsIn([platformPackage(), ...order], '--mode', 'managed')).toContainEqual(
        expect.objectContaining({ code: 'duplicate-object' }),
      );
    }
  });

  test.each([
    'password: *hunter2',
    'password: !hunter2',
    toYamlStream([application('Postgres', 'p', { users: { app: 'hunter2' } })]),
    toYamlStream([platformPackage({ registries: { config: { 'https://u:hunter2@m.example': { tsl: {} } } } })]),
  ])('shows no password in a finding (%#)', async (text) => {
    const { stdout, stderr } = await cozy8s('check', '--format', 'json', '-f', tempFile(text));
    expect(JSON.parse(stdout).errors).toBeGreaterThan(0);
    expect(stdout + stderr).not.toContain('hunter2');
  });

  test('of the output agrees with a synth that had a waiver', async () => {
    const file = inputFile(platformPackage({ bundles: { enabledPackages: ['cozystack.hami'] } }));
    const { stdout } = await cozy8s(
      'synth',
      '--stdout',
      '-f',
      file,
      '--waive',
      'missing-dependency=Installed by hand.',
    );
    expect(await cozy8s('check', '--strict', '-f', tempFile(stdout))).toMatchObject({ exitCode: 0 });
  });

  test('answers any damage to a value with findings, never with a fault of its own', async () => {
    const paths: string[][] = [];
    const collect = (value: unknown, at: string[]) => {
      if (at.length > 1) paths.push(at);
      if (typeof value === 'object' && value)
        for (const [key, inner] of Object.entries(value)) collect(inner, [...at, key]);
    };
    collect(CLUSTER, []);
    const property = fc.asyncProperty(
      fc.constantFrom(...paths),
      fc.constantFrom(null, 0, 'x', true, [], [null], {}, { a: null }),
      async (at, damage) => {
        const input = JSON.parse(JSON.stringify(CLUSTER));
        at.slice(0, -1).reduce((outer, key) => outer[key], input)[at[at.length - 1]] = damage;
        const { exitCode, stderr } = await cozy8s('check', '-f', inputFile(...input));
        expect(stderr).not.toMatch(/bug in cozy8s|Cannot read|is not a function|is not iterable/);
        expect([0, 1]).toContain(exitCode);
      },
    );
    await fc.assert(property, { ...SEEDED, numRuns: 250 });
  });
});

describe('expand', () => {
  test('says so where nothing is derived', async () => {
    const result = await cozy8s('expand', '-f', inputFile(tenant('a')));
    expect(result).toEqual({ exitCode: 0, stdout: '', stderr: expect.stringContaining('derives nothing') });
  });

  test('shows in managed mode what the chart adds, and the same releases as in expanded mode', async () => {
    const file = inputFile(...CLUSTER);
    const [expanded, managed] = [
      await printed('expand', '-f', file),
      await printed('expand', '-f', file, '--mode', 'managed'),
    ];
    const releases = (objects: any[]) =>
      objects.filter((each) => each.kind === 'HelmRelease' && each.metadata.name !== 'cozystack-platform');
    expect(releases(managed)).toEqual(releases(expanded));
    expect(find(managed, 'HelmRelease', 'metallb').spec.values).toEqual({ gone: null });
    expect(namesOf(managed, 'Package')).toHaveLength(75);
  });

  test('says where it cannot know a dependency', async () => {
    const { stderr } = await cozy8s(
      'expand',
      '-f',
      inputFile(packageSource('acme.a', { dependsOn: ['other.b'] }), pkg('acme.a')),
    );
    expect(stderr).toContain('[dependency-not-declared]');
  });
});

test.each([
  [[]],
  [['snyth']],
  [['synth', '--stdout']],
  [['synth', '-f', 'x']],
  [['synth', '-f', 'x', '--stdout', '-o', 'out']],
  [['synth', '-f', 'x', '--stdout', '--mode', 'both']],
  [['synth', '-f', 'x', '-o', 'out', '--flux-source', 'fleet', '--flux-path', '../up']],
  [['check', '-f', 'x', '--waive', 'unknown-key']],
])('the command line %j exits 2', async (args) => {
  expect(await cozy8s(...args)).toMatchObject({ exitCode: 2, stdout: '' });
});

test.each([
  [['-f', 'no-such-file.yaml'], 'no-such-file.yaml: error [unreadable-file]'],
  [['-f', inputFile(tenant('a')), '--cozystack', 'v9'], `Known: ${BUILT_IN_VERSIONS.join(', ')}.`],
])('check %j exits 1', async (args, words) => {
  expect(await cozy8s('check', ...args)).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(words) });
});
