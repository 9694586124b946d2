import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import fc from 'fast-check';
import { builtInCatalog } from '../../src/catalog/built-in';
import { reachable } from '../../src/core/graph';
import { neighbours, PackageGraph, withoutImpliedEdges } from '../../src/review/graph/package-graph';
import { graphSvg } from '../../src/review/graph/svg';
import { SEEDED } from '../support/arbitraries';
import { cozy8s, inputFile, objectsIn, printed } from '../support/cli';
import { tempFolder } from '../support/files';
import { application, namesOf, packageSource, pkg, platformPackage } from '../support/objects';

async function answer(...args: string[]): Promise<string> {
  const { exitCode, stdout, stderr } = await cozy8s(...args);
  if (exitCode !== 0) throw new Error(stderr);
  return stdout;
}

const json = async (...args: string[]) => JSON.parse(await answer(...args, '--format', 'json'));
const edgesIn = (dot: string) => dot.split('\n').filter((line) => line.includes(' -> '));
const full = inputFile(platformPackage({ bundles: { enabledPackages: ['cozystack.bootbox'] } }));
const broken = inputFile(platformPackage({ bundles: { disabledPackages: ['cozystack.kafka-operator'] } }));

describe('list', () => {
  test.each(['v1.6.2', 'v1.5.4'])('shows the catalog of %s without an input', async (version) => {
    const { packages } = await json('list', '--cozystack', version);
    expect(packages.map((each: any) => each.name)).toEqual(Object.keys(builtInCatalog(version).sources).sort());
    expect(await answer('list', '--cozystack', version)).toMatch(/^NAME +VARIANTS\n[^]*networking +noop,cilium,/);
  });

  test.each(['expanded', 'managed'])('--installed shows what synth installs, in %s mode', async (mode) => {
    const { packages } = await json('list', '-i', '-f', full, '--mode', mode);
    const emitted = namesOf(await printed('synth', '--stdout', '-f', full), 'Package');
    expect(packages.map((each: any) => each.name)).toEqual(emitted.sort());
  });

  test('--components shows which become releases', async () => {
    const off = pkg('cozystack.metallb', { components: { metallb: { enabled: false } } });
    const table = await answer('list', '-i', '--components', '-f', inputFile(platformPackage(), off));
    expect(table).toMatch(
      /\ncozystack.metallb +default +system bundle, Package +ok\n {2}cozystack.metallb.metallb +disabled\n/,
    );
    expect(table).toMatch(/ {2}cozystack.networking.cilium +cozy-cilium\/cilium\n/);
    expect(table).toMatch(/ {2}cozystack.postgres-application.postgres +no release\n/);
  });

  test('works on broken dependencies, and marks them', async () => {
    const { exitCode, stdout, stderr } = await cozy8s('list', '-i', '-f', broken);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/kafka-application +default +paas bundle +missing cozystack.kafka-operator\n/);
    expect(stderr).toContain('[missing-dependency]');
  });

  test('gives no answer from an input that cannot be read, or from none', async () => {
    expect(await cozy8s('list', '-f', path.join(tempFolder(), 'absent.yaml'))).toMatchObject({
      exitCode: 1,
      stdout: '',
    });
    expect(await cozy8s('list', '--installed')).toMatchObject({ exitCode: 2, stdout: '' });
  });
});

describe('why', () => {
  const oidc = platformPackage({ authentication: { oidc: { enabled: true } } });
  test.each([
    ['metallb', full, 'The system bundle installs it, and is part of isp-full.'],
    ['bootbox-application', full, 'enabledPackages lists cozystack.bootbox, which brings it.'],
    [
      'keycloak',
      inputFile(oidc),
      'is installed, in the variant default.\n  It is installed because authentication.oidc.enabled is true.',
    ],
    [
      'keycloak',
      full,
      'is not installed by this input.\n  It is installed only if authentication.oidc.enabled is true.',
    ],
    ['bucket-application', inputFile(platformPackage({}, 'isp-hosted')), 'adds it because other packages depend on it'],
    ['kubevirt', inputFile(platformPackage({}, 'isp-hosted')), 'It needs the iaas bundle.'],
    ['local-ccm', inputFile(pkg('cozystack.local-ccm')), 'A Package document declares it.'],
    ['nfs-driver', full, 'only if enabledPackages lists cozystack.nfs-driver'],
    ['kafka-application', broken, 'cozystack.kafka-operator (missing)'],
  ])('explains %s', async (name, file, words) => {
    expect(await answer('why', name, '-f', file)).toContain(words);
  });

  test('points at the line that decides', async () => {
    const { installed, reasons, neededBy } = await json('why', 'kafka-operator', '-f', broken);
    expect({ installed, neededBy }).toEqual({ installed: false, neededBy: [{ name: 'cozystack.kafka-application' }] });
    expect(readFileSync(broken, 'utf8').split('\n')[reasons[0].line - 1]).toContain('- cozystack.kafka-operator');
  });

  test('shows what needs a package through others, and the applications that it serves', async () => {
    expect(await answer('why', 'reloader', '-f', full)).toContain(
      'cozystack.linstor-scheduler, through cozystack.linstor\n',
    );
    const file = inputFile(platformPackage(), application('Redis', 'carts', {}, 'tenant-root'));
    expect(await answer('why', 'redis-application', '-f', file)).toMatch(/Serves:\n {2}Redis .*carts/);
  });

  test('answers from the bare catalog, by variant', async () => {
    expect(await answer('why', 'keycloak')).toContain('  cozystack.cozystack-engine (only as oidc)\n');
  });
});

describe('graph', () => {
  test('labels an edge of some variants, and --installed follows the chosen one', async () => {
    expect(await answer('dot')).toContain('"cozystack.cozystack-engine" -> "cozystack.keycloak" [label="oidc"');
    expect(await answer('dot', '-i', '-f', full)).not.toContain('keycloak');
  });

  test('names keep their own edges, or with --transitive all that they lead to', async () => {
    expect(edgesIn(await answer('graph', 'hami'))).toEqual(['  "cozystack.hami" -> "cozystack.gpu-operator";']);
    expect(edgesIn(await answer('graph', 'hami', '--transitive'))).toHaveLength(3);
    expect(await cozy8s('graph', 'hami', '-i', '-f', full)).toMatchObject({ exitCode: 1, stdout: '' });
  });

  test('shows components, and a missing package as dashed', async () => {
    const dot = await answer('graph', '-i', '--components', '-f', broken);
    expect(dot).toContain('"cozystack.networking/kubeovn" -> "cozystack.networking/cilium";');
    expect(dot.split('\n').filter((line) => line.includes('dashed'))).toEqual([
      expect.stringContaining('kafka-operator'),
    ]);
  });

  test("takes the format from the file's ending, and draws every package", async () => {
    const file = path.join(tempFolder(), 'packages.svg');
    await answer('graph', '-i', '-f', full, '-o', file);
    const svg = readFileSync(file, 'utf8');
    expect(svg.match(/class="node /g)).toHaveLength((await json('list', '-i', '-f', full)).packages.length);
    expect(svg).not.toMatch(/NaN|undefined/);
  });

  test("users' text stays text", async () => {
    const name = 'a"];<b>&\\N`%%\n';
    const file = inputFile(packageSource('acme.a', { dependsOn: [name, '__proto__', 'acme.a'] }), pkg('acme.a'));
    const drawn = (format: string) => answer('graph', 'acme.a', '-f', file, '--format', format);
    expect(await drawn('dot')).toContain('"acme.a" -> "a\\"];<b>&amp;\\\\N`%%\\\\x0a";');
    expect(await drawn('mermaid')).toContain('["a#34;#93;#59;#60;b#62;#38;#92;N#96;#37;#37;#92;x0a"]:::missing');
    expect(await drawn('svg')).toContain('>a&#34;];&#60;b&#62;&#38;\\N`%%\\x0a</text>');
    expect(await drawn('svg')).not.toMatch(/<b>|NaN/);
  });

  test('any graph can be drawn, and dropping implied edges keeps what each node reaches', () => {
    const pairs = fc.uniqueArray(fc.tuple(fc.nat(7), fc.nat(7)), { selector: String, maxLength: 20 });
    const nodes = Array.from('01234567', (id) => ({ id, package: id, state: 'installed' as const }));
    const reach = (graph: PackageGraph) =>
      nodes.map(({ id }) => [...reachable([id], neighbours(graph, 'dependencies')).keys()].sort());
    const graphOf = (ends: number[][]) => ({ nodes, edges: ends.map(([a, b]) => ({ from: `${a}`, to: `${b}` })) });
    fc.assert(
      fc.property(pairs, (ends) => {
        expect(reach(withoutImpliedEdges(graphOf(ends)))).toEqual(reach(graphOf(ends)));
        expect(graphSvg(graphOf(ends), { allEdges: true })).not.toContain('NaN');
      }),
      SEEDED,
    );
    const triangle = graphOf([
      [0, 1],
      [0, 2],
      [1, 2],
    ]);
    expect(withoutImpliedEdges(triangle).edges).toEqual([triangle.edges[0], triangle.edges[2]]);
    expect(graphSvg(triangle, { classOf: ({ id }) => (id === '1' ? 'changed' : undefined) })).toContain(
      'changed" data-id="1"',
    );
    expect(graphSvg({ nodes: [], edges: [] })).not.toMatch(/NaN|Infinity/);
  });
});

test("a fleet's cluster can be explored, and not edited", async () => {
  const clusters = { a: { inputs: [full] }, b: { inputs: [broken] } };
  const fleet = inputFile({ apiVersion: 'cozy8s/v1', kind: 'Fleet', clusters });
  expect(await answer('why', 'bootbox', '-f', fleet, '--cluster', 'a')).toContain('enabledPackages lists it');
  expect(await answer('why', 'bootbox', '-f', fleet, '--cluster', 'b')).toContain('is not installed');
  expect((await cozy8s('add', 'hami', '-f', fleet)).stderr).toContain('[not-editable]');
});

test('a chain of 10,000 packages is added, explored and removed', async () => {
  const length = 10_000;
  const chain = Array.from({ length }, (_, at) =>
    packageSource(`acme.p${at}`, { dependsOn: at ? [`acme.p${at - 1}`] : [] }),
  );
  const file = inputFile(...chain);
  const original = readFileSync(file, 'utf8');
  await answer('add', `acme.p${length - 1}`, '-f', file);
  expect(namesOf(objectsIn(readFileSync(file, 'utf8')), 'Package')).toHaveLength(length);
  expect((await json('why', 'acme.p0', '-f', file)).neededBy).toHaveLength(length - 1);
  expect((await answer('graph', '-i', '--format', 'svg', '-f', file)).match(/class="edge"/g)).toHaveLength(length - 1);
  await answer('del', 'acme.p0', '--yes', '-f', file);
  expect(readFileSync(file, 'utf8')).toBe(original);
});
