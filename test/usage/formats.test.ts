import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { App, Chart } from 'cdk8s';
import { acme, Gi, orders, usageOf, usageText } from './support';
import { apps, Platform, PlatformVariant, QuotaVerdict, Review, Tenant, Usage } from '../../src';
import { toYamlStream } from '../../src/core/yaml-writer';
import { formatUsage } from '../../src/review/usage/format';
import { cozy8s, inputFile } from '../support/cli';
import { tempFolder } from '../support/files';
import { blocksOf, follow } from '../support/manual';
import { application, platformPackage, tenant } from '../support/objects';

const OVER = [acme({ storage: '10Gi' }), orders()];

test('the manual shows what the commands print', async () => {
  const folder = tempFolder();
  const blocks = blocksOf('usage.md').filter(({ language }) => language !== 'ts');
  await follow(
    blocks,
    () => folder,
    async (command) => {
      const args = command
        .trim()
        .split(' ')
        .slice(1)
        .map((word) => (word.includes('.') ? path.join(folder, word) : word));
      const { exitCode, stdout, stderr } = await cozy8s(...args);
      return { status: exitCode, output: (stdout + stderr).replace(/^\S*\/(?=\w+\.yaml)/gm, '') };
    },
  );
  expect(blocks.filter(({ language }) => language === 'text')).not.toEqual([]);
});

test('CSV has plain numbers, and the applications on request', async () => {
  const rows = (await usageText(OVER, '--format', 'csv', '-a')).split('\r\n');
  expect(rows).toContain(
    `,tenant-acme,Tenant,acme,requests.storage,bytes,${300 * Gi},${300 * Gi},${300 * Gi},${10 * Gi},${300 * Gi},0,over,true`,
  );
  expect(rows).toContain(',tenant-acme,Postgres,orders,limits.cpu,cores,1.5,1.5,1.5,,,,,true');
  expect(await usageText(OVER, '--format', 'csv')).not.toContain('Postgres');
});

test("users' text stays text", async () => {
  const hostile = '=1+1,"<img src=x>"\n\u001b[2J';
  const { acme: found } = await usageOf(OVER);
  const reports = [
    { cluster: hostile, tenants: [{ ...found, items: [{ ...found.items[0], name: hostile, unseen: [hostile] }] }] },
  ];
  expect(formatUsage(reports, 'csv')).toContain(`\r\n"'=1+1,""<img src=x>""\n`);
  expect(formatUsage(reports, 'html')).not.toContain('<img');
  expect(formatUsage(reports, 'text', { applications: true })).not.toContain('\u001b');
});

test('--output chooses the format by its ending', async () => {
  const file = path.join(tempFolder(), 'usage.CSV');
  expect(await usageText(OVER, '-o', file)).toBe('');
  expect(readFileSync(file, 'utf8')).toMatch(/^cluster,namespace,/);
});

test('quotas that do not add up are reported, and do not stop it', async () => {
  const child = tenant('lab', { resourceQuotas: { cpu: 9 } }, 'tenant-acme');
  const { stdout, stderr } = await cozy8s('usage', '-f', inputFile(acme({ cpu: 1 }), child));
  expect([stdout, stderr]).toEqual([
    expect.stringContaining('reserve 9 CPU'),
    expect.stringContaining('quota-exceeded'),
  ]);
});

test('an input that cannot be read is an error', async () => {
  expect(await cozy8s('usage', '-f', path.join(tempFolder({ 'a.yaml': 'a: [' }), 'a.yaml'))).toMatchObject({
    exitCode: 1,
    stdout: '',
  });
});

test('a fleet has a report for each cluster', async () => {
  const clusters = { east: { inputs: ['east.yaml'] }, west: {} };
  const folder = tempFolder({
    'fleet.yaml': toYamlStream([{ apiVersion: 'cozy8s/v1', kind: 'Fleet', inputs: ['all.yaml'], clusters }]),
    'all.yaml': toYamlStream([platformPackage(), OVER[0]]),
    'east.yaml': toYamlStream([OVER[1]]),
  });
  const usage = Usage.of(path.join(folder, 'fleet.yaml'));
  expect(['east', 'west'].map((cluster) => usage.tenant('tenant-acme', cluster).problems.length)).toEqual([1, 0]);
  expect(() => usage.tenant('tenant-acme')).toThrow('several clusters');
  expect((await cozy8s('usage', '-f', path.join(folder, 'fleet.yaml'))).stdout).toMatch(/Cluster east[^]*Cluster west/);
});

test('the library reports on an app as the command does on YAML', async () => {
  const platform = new Platform(new Chart(new App(), 'prod'), 'Cozystack', { variant: PlatformVariant.ISP_FULL });
  const owner = new Tenant(platform.rootTenant, 'Acme', { name: 'acme', resourceQuotas: { storage: '10Gi' } });
  new apps.Postgres(owner, 'Orders', { name: 'orders', replicas: 3, size: '100Gi' });
  const usage = Usage.of(platform);
  expect(usage.hasProblems).toBe(true);
  expect(usage.tenant('tenant-acme').quotas).toMatchObject([{ used: 300 * Gi, verdict: QuotaVerdict.OVER }]);
  expect([usage.toText(), usage.toJson(), usage.toCsv(), usage.toHtml()]).toEqual(
    await Promise.all(['text', 'json', 'csv', 'html'].map((format) => usageText(OVER, '-a', '--format', format))),
  );
});

describe('in a review', () => {
  const diff = (before: object[], after: object[], ...flags: string[]) =>
    cozy8s('diff', inputFile(...before), inputFile(...after), ...flags);
  const between = (before: object[], after: object[]) => Review.between(inputFile(...before), inputFile(...after));
  const larger = application('Postgres', 'orders', { replicas: 4, size: '100Gi' });

  test.each(['text', 'markdown', 'html'])("%s shows each tenant's change in use", async (format) => {
    const { stdout } = await diff([acme({ cpu: 64 }), orders()], [acme({ cpu: 64 }), larger], '--format', format);
    expect(stdout.replaceAll('&#62;', '>')).toContain(
      'CPU 1.5 -> 2 (+0.5), quota 64; memory 768Mi -> 1Gi (+256Mi); storage 300Gi -> 400Gi (+100Gi)',
    );
  });

  test('a tenant above is listed only if it has a quota', () => {
    const below = [tenant('lab', {}, 'tenant-acme'), orders('tenant-acme-lab')];
    const listed = (quotas: object) =>
      between([acme(quotas)], [acme(quotas), ...below]).usageChanges.map(({ namespace }) => namespace);
    expect([listed({}), listed({ cpu: 9 })]).toEqual([['tenant-acme-lab'], ['tenant-acme', 'tenant-acme-lab']]);
  });

  test('a quota below use needs attention, and the exit code stays 0', async () => {
    const { exitCode, stdout } = await diff([acme({ cpu: 64 }), orders()], [acme({ cpu: 1 }), orders()]);
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/Needs attention\n.*acme \(Quota\)\n.*needs 1.5 CPU, but its quota is 1/);
  });

  test('a quota that was exceeded before needs attention only if it gets worse', () => {
    const kinds = (after: object[]) => between(OVER, after).attention.map(({ kind }) => kind);
    expect(kinds([acme({ storage: '20Gi' }), orders()])).not.toContain('quota');
    expect(kinds([OVER[0], larger])).toContain('quota');
  });

  test('a new quota that keeps pods below it from being created needs attention', () => {
    const below = [tenant('lab', {}, 'tenant-acme'), application('NATS', 'bus', {}, 'tenant-acme-lab')];
    expect(between([acme({}), ...below], [acme({ cpu: 64 }), ...below]).attention).toMatchObject([
      { kind: 'quota', subject: 'NATS tenant-acme-lab/bus' },
    ]);
  });

  test('a removed application frees its share, unless it is retained', () => {
    const freed = (policy: string) => {
      const annotated = {
        ...orders(),
        metadata: { ...orders().metadata, annotations: { 'cozy8s/removal-policy': policy } },
      };
      return between([acme({}), annotated], [acme({})]).usageChanges.flatMap(({ resources }) =>
        resources.map(({ after }) => after.use),
      );
    };
    expect([freed('destroy'), freed('retain')]).toEqual([[0, 0, 0], []]);
  });
});
