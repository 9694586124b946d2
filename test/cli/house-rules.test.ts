import * as path from 'node:path';
import { toYaml } from '../../src/core/yaml-writer';
import { cozy8s, inputFile, printed } from '../support/cli';
import { ROOT, tempFile, tempFolder } from '../support/files';
import { application } from '../support/objects';

const CODE = 'acme.no-external';
const source = (code = CODE, severity = 'error') => `exports.limit = 3;
exports.rules = [{
  code: '${code}', severity: '${severity}', next: 'Close it.',
  check(context) {
    for (const each of context.applications()) if (each.value('external')) each.report('is open', { path: 'external' });
  },
}];
`;
const RULES = tempFile(source(), 'rules.js');
const cache = (external: boolean, metadata = {}) =>
  application('Redis', 'cache', { replicas: 1, external }, 'tenant-a', metadata);
const OPEN = `apiVersion: apps.cozystack.io/v1alpha1
kind: Redis
metadata: { name: cache, namespace: tenant-a }
spec:
  replicas: 1
  external: true
`;
const fleetFile = (settings: object) => toYaml({ apiVersion: 'cozy8s/v1', kind: 'Fleet', ...settings });

describe('--rules', () => {
  test("gives the value's line in every format", async () => {
    const file = tempFile(OPEN);
    const check = (format: string) => cozy8s('check', '-f', file, '--rules', RULES, '--format', format);
    const message = 'Redis tenant-a/cache: is open';
    expect(await check('text')).toMatchObject({
      exitCode: 1,
      stderr: expect.stringContaining(`\n${file}:6: error [${CODE}] ${message}\n  Close it.\n1 error, 0 warnings\n`),
    });
    expect((await check('github')).stdout).toContain(`,line=6,title=${CODE}::${message}%0AClose it.`);
    expect(JSON.parse((await check('json')).stdout).findings).toMatchObject([
      { code: CODE, severity: 'error', message, next: 'Close it.', file, line: 6, path: 'spec.values.external' },
    ]);
  });

  test('repeats, and a warning fails only --strict', async () => {
    const rules = ['acme.a', 'acme.b'].flatMap((code) => ['--rules', tempFile(source(code, 'warning'), 'rules.js')]);
    const args = ['check', '-f', tempFile(OPEN), ...rules];
    expect(await cozy8s(...args)).toMatchObject({
      exitCode: 0,
      stderr: expect.stringContaining('0 errors, 2 warnings'),
    });
    expect(await cozy8s(...args, '--strict')).toMatchObject({ exitCode: 1 });
  });

  test('finds rules in maps and lists, and each once', async () => {
    const more = `exports.again = exports.rules; exports.packs = { a: [{ ...exports.rules[0], code: 'acme.b' }], exports };`;
    const { stderr } = await cozy8s('check', '-f', tempFile(OPEN), '--rules', tempFile(source() + more, 'rules.js'));
    expect(stderr).toMatch(/\[acme.b\][^]*2 errors/);
  });

  test.each([['synth', '--stdout'], ['expand'], ['render', '-o', tempFolder()]])('stops %s', async (...command) => {
    const { exitCode, stderr } = await cozy8s(...command, '-f', tempFile(OPEN), '--rules', RULES);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`[${CODE}]`)]);
  });

  test('is waived by a flag or an annotation, and the output passes with the rules and without', async () => {
    const output = await printed(
      'synth',
      '--stdout',
      '-f',
      tempFile(OPEN),
      '--rules',
      RULES,
      '--waive',
      `${CODE}=A demo.`,
    );
    expect(output[0].metadata.annotations).toMatchObject({ [`waive.cozy8s/${CODE}`]: 'A demo.' });
    const annotated = cache(true, { annotations: { [`waive.cozy8s/${CODE}`]: 'A demo.' } });
    for (const file of [inputFile(...output), inputFile(annotated)])
      for (const rules of [['--rules', RULES], []])
        expect(await cozy8s('check', '--strict', '-f', file, ...rules)).toMatchObject({ exitCode: 0 });
  });

  test("reports a module that runs with its defaults at the tenant's switch", async () => {
    const rules = source().replace("each.value('external')", "each.kind === 'Etcd'");
    const file = tempFile(OPEN.replace('Redis', 'Tenant').replace('  replicas: 1\n', '').replace('external', 'etcd'));
    expect((await cozy8s('check', '-f', file, '--rules', tempFile(rules, 'rules.js'))).stderr).toContain(
      `${file}:5: error [${CODE}] Etcd tenant-a-cache/etcd: is open`,
    );
  });

  test.each([
    ['exports nothing', 'rules.js', 'exports.limit = 3;', /rules.js: error \[invalid-rule\] this file exports no/],
    ['throws', 'rules.js', "\nthrow new Error('no');", /rules.js:2: error \[invalid-rule\] .*loaded: no/],
    ['takes a code of ours', 'rules.js', source('unknown-key'), /\[invalid-rule\] .*cozy8s's own/],
    ['misspells check', 'rules.js', source().replace('check(', 'chek('), /\[invalid-rule\] .*no check method/],
    ['forgets an instance', 'rules.js', `${source()}exports.B = class B { check() {} };`, /new B\(\)/],
    ['is Python', 'rules.py', '', /\[invalid-rule\] .*TypeScript and JavaScript/],
    ['has a rule that throws', 'rules.js', source().replace('.value(', '.valu('), /rules.js:5: error \[rule-failed\]/],
  ])('refuses a file that %s', async (_, name, text, words) => {
    const { exitCode, stderr } = await cozy8s('check', '-f', inputFile(cache(false)), '--rules', tempFile(text, name));
    expect([exitCode, stderr]).toEqual([1, expect.stringMatching(words)]);
  });

  test.each([[['--synth']], [[]]])('in diff %j judges the later side alone', async (flags) => {
    const [open, closed] = [true, false].map((external) => inputFile(cache(external)));
    expect(await cozy8s('diff', open, closed, '--rules', RULES, ...flags)).toMatchObject({ exitCode: 0 });
    const { exitCode, stderr } = await cozy8s('diff', closed, open, '--rules', RULES, ...flags);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`[${CODE}]`)]);
  });
});

describe("a fleet's rules", () => {
  const fleet = (settings: object, files = {}) =>
    path.join(
      tempFolder({ 'fleet.yaml': fleetFile(settings), 'rules.js': source(), 'open.yaml': OPEN, ...files }),
      'fleet.yaml',
    );

  test('hold for the clusters that have them, unless those waive them', async () => {
    const rules = ['rules.js'];
    const clusters = { dev: {}, demo: { rules, waive: { [CODE]: 'A demo.' } }, prod: { rules } };
    const { exitCode, stderr } = await cozy8s('check', '-f', fleet({ inputs: ['open.yaml'], clusters }));
    expect([exitCode, stderr]).toEqual([
      1,
      expect.stringMatching(/open.yaml:6: .*is open \(cluster prod\)\n.*\n1 error/),
    ]);
  });

  test('that are missing are an error at the line that names them', async () => {
    const file = fleet({ inputs: ['open.yaml'], rules: ['gone.js'], clusters: { prod: {} } });
    expect((await cozy8s('check', '-f', file)).stderr).toMatch(/fleet.yaml:\d+: error \[unreadable-file\] .*gone.js/);
  });

  test('stop sync before it fetches, as --rules does', async () => {
    const settings = { inputs: ['open.yaml'], git: { url: tempFolder() }, clusters: { prod: {} } };
    for (const args of [[fleet({ ...settings, rules: ['rules.js'] })], [fleet(settings), '--rules', RULES]]) {
      const { exitCode, stderr } = await cozy8s('sync', '-f', ...args);
      expect([exitCode, stderr]).toEqual([1, expect.stringContaining(`[${CODE}]`)]);
    }
  });

  test('judge the later side of a diff alone', async () => {
    const [open, closed] = [true, false].map((external) =>
      fleet({ inputs: [cache(external)], rules: ['rules.js'], clusters: { prod: {} } }),
    );
    expect(await cozy8s('diff', open, closed)).toMatchObject({ exitCode: 0 });
    expect(await cozy8s('diff', closed, open)).toMatchObject({ exitCode: 1 });
  });

  test("cover a program's constructs and inputs, and honour a construct's waiver", async () => {
    const program = `const { apps, Checks, Fleet } = require(${JSON.stringify(ROOT)});
const fleet = new Fleet({ inputs: ['open.yaml'], rules: ['rules.js'] });
const prod = fleet.addCluster('prod');
new apps.Redis(prod, 'Open', { name: 'open', tenant: 'tenant-a', external: true });
Checks.waive(new apps.Redis(prod, 'Demo', { name: 'demo', tenant: 'tenant-a', external: true }), '${CODE}', 'A demo.');
fleet.synth();`;
    const file = fleet({}, { 'fleet.js': program }).replace(/yaml$/, 'js');
    const { findings } = JSON.parse((await cozy8s('check', '-f', file, '--format', 'json')).stdout);
    expect(findings).toMatchObject([
      { code: CODE, file: expect.stringMatching(/open.yaml$/), line: 6 },
      { code: CODE, constructPath: 'prod/Open' },
    ]);
  });
});
