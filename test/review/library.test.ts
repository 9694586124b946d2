import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { App, Chart } from 'cdk8s';
import ts from 'typescript';
import * as library from '../../src';
import { FLEET_TYPE } from '../../src/fleet/fleet-file';
import { cozy8s, inputFile } from '../support/cli';
import { addPlatform } from '../support/constructs';
import { ROOT, tempFolder } from '../support/files';
import { application, platformPackage } from '../support/objects';

const {
  apps,
  Catalog,
  ChangeAction,
  Expansion,
  Fleet,
  ObjectWriter,
  ReportFormat,
  Review,
  RiskKind,
  StagedApp,
  Tenant,
} = library;

beforeEach(() => jest.spyOn(console, 'warn').mockImplementation(() => {}));

function shop(
  size: string,
  app: App = new StagedApp({ outdir: path.join(tempFolder(), 'out') }),
  password = 'first-secret',
) {
  const tenant = new Tenant(new Chart(app, 'prod'), 'Shop', { name: 'shop' });
  new apps.Postgres(tenant, 'Orders', { name: 'orders', size, users: { app: { password } } });
  return app;
}

function written(app: App): string {
  app.synth();
  return app.outdir;
}

const redis = (size: string, namespace = 'tenant-shop') => application('Redis', 'cache', { size }, namespace);

describe('Review.between', () => {
  test('gives the changes and risks as data, with secrets hidden', () => {
    const review = Review.between(shop('50Gi'), shop('20Gi', undefined, 'second-secret'));
    expect(review.risks).toMatchObject([{ kind: RiskKind.SHRINK, accepted: false }]);
    expect(review.changes).toMatchObject([
      {
        action: ChangeAction.CHANGED,
        kind: 'Postgres',
        name: 'orders',
        writer: ObjectWriter.MANIFESTS,
        fields: expect.arrayContaining([{ path: 'spec.values.size', before: '50Gi', after: '20Gi' }]),
        riskIds: [review.risks[0].id],
      },
    ]);
    expect(JSON.stringify(review)).not.toMatch(/(?:first|second)-secret/);
  });

  test.each(Object.values(ReportFormat))('of apps, folders or both has the %s report of diff', async (format) => {
    const [before, after] = [shop('50Gi'), shop('20Gi')];
    const folders = [before, after].map(written);
    const { stdout } = await cozy8s('diff', ...folders, '--format', format);
    const reports = [before, folders[0]].flatMap((earlier) =>
      [after, folders[1]].map((later) => Review.between(earlier, later).report(format)),
    );
    expect(reports).toEqual(Array(4).fill(stdout));
  });

  test('takes a plain App', () => {
    expect(Review.between(shop('50Gi', new App()), shop('20Gi', new App())).unacceptedRisks).toHaveLength(1);
  });

  test('accepts a risk by its identifier, and warns of an identifier that no risk has', () => {
    const [{ id }] = Review.between(shop('50Gi'), shop('20Gi')).risks;
    expect(Review.between(shop('50Gi'), shop('20Gi'), { accept: [id, 'shrink:other'] })).toMatchObject({
      risks: [{ id, accepted: true }],
      unacceptedRisks: [],
      findings: [{ code: 'unused-acceptance', severity: 'warning' }],
    });
  });

  test('describes an upgrade', () => {
    const [before, after] = ['v1.5.4', 'v1.6.2'].map((version) =>
      addPlatform(new Chart(new StagedApp(), 'prod'), { catalog: Catalog.builtIn(version) }),
    );
    expect(Review.between(before, after).upgrades).toMatchObject([
      { fromVersion: 'v1.5.4', toVersion: 'v1.6.2', migrations: { run: true } },
    ]);
  });

  test("names the cluster of a fleet's changes, and can pick one", () => {
    const [before, after] = ['2Gi', '1Gi'].map((size) =>
      inputFile({ ...FLEET_TYPE, inputs: [redis(size)], clusters: { prod: {}, staging: {} } }),
    );
    expect(Review.between(before, after).risks.map(({ cluster }) => cluster)).toEqual(['prod', 'staging']);
    expect(Review.between(before, after, { clusters: ['prod'] }).changes).toMatchObject([{ cluster: 'prod' }]);
  });

  test('reads files with the options of diff', () => {
    const [before, after] = ['2Gi', '1Gi'].map((size) => inputFile(redis(size, '')));
    const { changes } = Review.between(before, after, { synth: true, namespace: 'tenant-shop' });
    expect(changes).toMatchObject([{ namespace: 'tenant-shop' }]);
  });

  test('takes an empty app only with allowEmpty', () => {
    expect(() => Review.between(new StagedApp(), shop('1Gi'))).toThrow('[no-input]');
    const { changes } = Review.between(new StagedApp(), shop('1Gi'), { allowEmpty: true });
    expect(changes.map(({ action }) => action)).toEqual([ChangeAction.ADDED, ChangeAction.ADDED]);
  });

  test("refuses an app with errors, a fleet's constructs, and an app from Git", () => {
    expect(() => Review.between(shop('1Gi'), shop('lots'))).toThrow('[invalid-value]');
    expect(() => Review.between(shop('1Gi'), new Fleet().addCluster('prod'))).toThrow('[fleet-usage]');
    expect(() => Review.between(shop('1Gi'), shop('2Gi'), { base: 'HEAD' })).toThrow(
      'before must be a path, not an app',
    );
  });
});

test('Expansion.of an app or a path is what expand prints', async () => {
  const platform = addPlatform(new Chart(new StagedApp({ outdir: path.join(tempFolder(), 'out') }), 'prod'));
  const folder = written(platform.node.root as App);
  expect(Expansion.of(platform).toYaml()).toBe((await cozy8s('expand', '-f', folder)).stdout);
  const input = inputFile(platformPackage());
  expect(Expansion.of(input, { cozystack: 'v1.5.4' }).toYaml()).toBe(
    (await cozy8s('expand', '-f', input, '--cozystack', 'v1.5.4')).stdout,
  );
});

test("the manual's example prints what the manual says", () => {
  const [, code, , text] = readFileSync(path.join(ROOT, 'docs/library.md'), 'utf8').split(/^```\w*\n/m);
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const { outputText } = ts.transpileModule(code.replace('app.synth();', ''), { compilerOptions });
  let printed = '';
  const log = (...values: unknown[]) => (printed += `${values.join(' ')}\n`);
  const modules: Record<string, object> = { cdk8s: { Chart }, 'cdk8s-cozystack': library };
  new Function('exports', 'require', 'console', outputText)({}, (name: string) => modules[name], { log });
  expect(printed).toBe(text);
});
