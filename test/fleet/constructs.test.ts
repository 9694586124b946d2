import { symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { ApiObject } from 'cdk8s';
import {
  Application,
  ApplicationForm,
  Fleet,
  FleetProps,
  HelmValue,
  Platform,
  PlatformVariant,
  Stage,
  Tenant,
} from '../../src';
import { synthesizeOne } from '../../src/fleet/synthesis';
import { cozy8s, inputFile, objectsIn, printed } from '../support/cli';
import { readTree, ROOT, tempFolder } from '../support/files';
import { configMap, fleetFile, secret } from '../support/fleet';
import { application, find, packageSource, platformPackage, tenant } from '../support/objects';

const git = { url: 'https://git.example.com/fleet.git' };
const publishing = { host: 'cloud.example.com', apiServerEndpoint: 'https://api.cloud.example.com:443' };
const repositories = { charts: { helm: 'https://charts.example.com' } };
const web = { repository: 'charts', namespace: 'web', version: '1.0.0' };

describe('a Fleet', () => {
  test('writes what the same fleet in YAML does, with a Cozystack release for each cluster', async () => {
    const [outdir, fromYaml] = [tempFolder(), tempFolder()];
    const fleet = new Fleet({
      outdir,
      git,
      repositories,
      releases: { web: { ...web, values: { off: HelmValue.NULL } } },
    });
    for (const cluster of [fleet.addCluster('staging'), fleet.addCluster('prod', { cozystack: 'v1.5.4' })]) {
      const platform = new Platform(cluster, 'Cozystack', { variant: PlatformVariant.ISP_FULL, publishing });
      new Tenant(platform.rootTenant, 'Shop', { name: 'shop' });
    }
    fleet.synth();
    const file = fleetFile({
      git,
      repositories,
      releases: { web: { ...web, values: { off: null } } },
      inputs: [platformPackage(), tenant('shop')],
      clusters: { staging: {}, prod: { cozystack: 'v1.5.4' } },
    });
    expect((await cozy8s('synth', '-f', file, '-o', fromYaml)).exitCode).toBe(0);
    expect(readTree(outdir)).toEqual(readTree(fromYaml));
  });

  test('keeps the order that dependencies between constructs give the stages', () => {
    const outdir = tempFolder();
    const fleet = new Fleet({ outdir, git });
    const cluster = fleet.addCluster('prod');
    const [first, second] = ['one', 'two'].map(
      (name) => new ApiObject(new Stage(cluster, name, { name }), 'Map', configMap(name)),
    );
    first.addDependency(second);
    fleet.synth();
    const [{ spec }] = objectsIn(readTree(outdir)['prod/flux/kustomization_cozy-system_cozystack-one.yaml']);
    expect(spec.dependsOn).toEqual([{ name: 'cozystack-two' }]);
  });

  test('reports a fault once, at its construct or its prop, and writes nothing', () => {
    const outdir = tempFolder();
    const fleet = new Fleet({ outdir });
    new Application(fleet.addCluster('prod'), 'Db', {
      kind: 'Postgres',
      name: 'db',
      tenant: 'tenant-a',
      values: { replica: 1 },
    });
    expect(() => fleet.synth()).toThrow(/^prod\/Db: error \[unknown-key\][^\n]*\(cluster prod\)\n[^\n]*$/);
    fleet.addCluster('edge', { git: { ...git, branch: '-x' } });
    expect(() => fleet.synth()).toThrow('Fleet.clusters.edge.git.branch: error [invalid-value]');
    expect(() => fleet.addCluster('edge')).toThrow('two clusters named edge');
    expect(readTree(outdir)).toEqual({});
  });

  describe('with a construct that is an API object', () => {
    const written = (props: FleetProps) => {
      const outdir = tempFolder();
      const fleet = new Fleet({ ...props, outdir, waive: { 'api-objects': 'the role grants nothing else' } });
      const form = ApplicationForm.API_OBJECT;
      new Application(fleet.addCluster('prod'), 'Db', { kind: 'Redis', name: 'a', tenant: 'tenant-acme', form });
      fleet.synth();
      return Object.keys(readTree(path.join(outdir, 'prod/tenant-acme'))).filter((file) => file.includes('_'));
    };
    const inputs = [inputFile(application('Redis', 'b'))];

    test('keeps that form', () => {
      expect(written({ inputs: [inputFile(configMap('x'))] })).toEqual(['redis_tenant-acme_a.yaml']);
    });

    test("leaves the files' applications theirs", () => {
      expect(written({ inputs })).toEqual(['helmrelease_tenant-acme_redis-b.yaml', 'redis_tenant-acme_a.yaml']);
    });

    test('gives way to applicationForm', () => {
      expect(written({ inputs, applicationForm: ApplicationForm.HELM_RELEASE })).toEqual([
        'helmrelease_tenant-acme_redis-a.yaml',
        'helmrelease_tenant-acme_redis-b.yaml',
      ]);
    });
  });
});

describe('the command line', () => {
  const program = (body: string, name = 'fleet.js') => {
    const text = `const { Application, Checks, Fleet, Package, Platform } = require(${JSON.stringify(path.join(ROOT, 'lib'))});\n${body}`;
    const folder = tempFolder({ [name]: text, 'map.json': JSON.stringify(configMap('shared')) });
    symlinkSync(path.join(ROOT, 'node_modules'), path.join(folder, 'node_modules'), 'junction');
    return path.join(folder, name);
  };
  const TWO_CLUSTERS = `
    const fleet = new Fleet({ inputs: ['map.json'] });
    const db = { kind: 'Postgres', name: 'db', tenant: 'tenant-a' };
    new Application(fleet.addCluster('good'), 'Db', db);
    console.log('noise');`;

  test('runs a TypeScript program in its folder, and one faulty cluster does not stop another', async () => {
    const faulty = `const replica: number = 1;\nnew Application(fleet.addCluster('bad'), 'Db', { ...db, values: { replica } });`;
    const file = program(`${TWO_CLUSTERS}\n${faulty}\nfleet.synth();`, 'fleet.ts');
    const objects = await printed('synth', '--stdout', '-f', file, '--cluster', 'good');
    expect(objects.map((each) => each.metadata.name)).toEqual(['shared', 'postgres-db']);
    expect(await cozy8s('check', '-f', file)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/^bad\/Db: error/m),
    });
  });

  test('takes the definition that a program in another language writes', async () => {
    const file = program(`${TWO_CLUSTERS}\nfleet.writeDefinition('written.yaml'); fleet.synth();`);
    const fromProgram = await printed('synth', '--stdout', '-f', file);
    expect(find(fromProgram, 'HelmRelease', 'postgres-db')).toBeDefined();
    expect(await printed('synth', '--stdout', '-f', path.join(path.dirname(file), 'written.yaml'))).toEqual(
      fromProgram,
    );
  });

  describe('checks constructs together with the files', () => {
    const withPackage = (inputs: string[], end: string) =>
      program(`
        const fleet = new Fleet({ inputs: ${JSON.stringify(inputs)} });
        const cluster = fleet.addCluster('prod');
        new Platform(cluster, 'Cozystack', ${JSON.stringify({ variant: 'isp-full', publishing })});
        new Package(cluster, 'Own', { name: 'acme.own' });
        ${end}
        fleet.synth();`);
    const write = "fleet.writeDefinition('written.yaml');";

    test('which can supply what they refer to', async () => {
      const file = withPackage([inputFile(packageSource('acme.own'))], write);
      expect(await cozy8s('check', '-f', file)).toMatchObject({ exitCode: 0 });
    });

    test('and refuses what neither supplies, unless --waive accepts it', async () => {
      const finding = 'prod/Own: error [unknown-package]';
      expect((await cozy8s('check', '-f', withPackage([], write))).stderr).toContain(finding);
      expect((await cozy8s('check', '-f', withPackage([], ''))).stderr).toContain(finding);
      const waived = await cozy8s('check', '-f', withPackage([], ''), '--waive', 'unknown-package=made by hand');
      expect(waived).toMatchObject({ exitCode: 0 });
    });
  });

  test("honours a construct's waiver of plaintext-credential, for that construct alone", () => {
    const [ca, login] = ['ca', 'login'].map((name) => JSON.stringify(secret(name, { key: 'text' })));
    const file = program(`
      const { ApiObject } = require('cdk8s');
      const fleet = new Fleet();
      const cluster = fleet.addCluster('prod');
      Checks.waive(new ApiObject(cluster, 'Ca', ${ca}), 'plaintext-credential', 'it is public');
      new ApiObject(cluster, 'Login', ${login});
      fleet.synth();`);
    const cluster = synthesizeOne(file);
    expect(cluster.diagnostics).toEqual([]);
    expect(cluster.plaintextCredentials()).toMatchObject([{ constructPath: 'prod/Login' }]);
  });

  test.each([
    ['throw new Error("no region");', /the program failed: Error: no region\n/],
    ['new Fleet();', /Call synth\(\) once/],
  ])(
    'says why %s gives no fleet',
    async (body, message) => {
      expect(await cozy8s('check', '-f', program(body))).toMatchObject({
        exitCode: 1,
        stderr: expect.stringMatching(message),
      });
    },
    60_000,
  );
});
