import { createHash } from 'node:crypto';
import { Testing } from 'cdk8s';
import { CREDENTIALS, LEAK, ORDINARY } from './secret-samples';
import { apps, Checks, Tenant } from '../../src';
import { builtInCatalog } from '../../src/catalog/built-in';
import { Path, valueAt, visit, withValueAt } from '../../src/core/json';
import { Manifest } from '../../src/core/manifest';
import { defaultsOf, Schema } from '../../src/core/schema';
import { Masker } from '../../src/core/secrets/masker';
import { credentialsIn } from '../../src/core/secrets/places';
import { show } from '../../src/core/sensitive';
import { synthesizeOne } from '../../src/fleet/synthesis';
import { formatReview, REVIEW_FORMATS, reviewChange } from '../../src/review/review';
import { snapshot } from '../../src/testing';
import { helmError } from '../../src/tools/helm';
import { adopted } from '../adopt/support';
import { object, release } from '../review/support';
import { cozy8s, findingsIn, inputFile, printed } from '../support/cli';
import { tempFile } from '../support/files';
import { fleetFile } from '../support/fleet';
import { settled } from '../support/live-cluster';
import { application, platformPackage } from '../support/objects';

const KINDS = Object.values(builtInCatalog().kinds);

describe('every command agrees', () => {
  // One application for each sample, with the sample in its free-form values. Each command then runs once.
  const samples = [...CREDENTIALS, ...ORDINARY];
  const input = samples.map((merge, index) => application('NATS', `s${index}`, { config: { merge } }));
  const flagged: Record<string, string[]> = {};
  const said: string[] = [];
  const namesIn = (text: string) => text.match(/\bs\d+\b/g) ?? [];

  beforeAll(async () => {
    const fleet = fleetFile({ inputs: [inputFile(...input)], clusters: { prod: {} } });
    const refusals = synthesizeOne(fleet).plaintextCredentials();
    const warnings = (await findingsIn(input)).filter(({ code }) => code === 'inline-password');
    const dump = settled(
      await printed('synth', '--stdout', '--mode', 'managed', '-f', inputFile(platformPackage(), ...input)),
    );
    const adoption = await adopted(dump);
    flagged.sync = refusals.flatMap(({ message }) => namesIn(message));
    flagged.check = warnings.flatMap(({ message }) => namesIn(message));
    flagged.adopt = adoption.stderr
      .split('\n')
      .flatMap((line) => (line.includes('[credentials-written]') ? namesIn(line) : []));
    said.push(...refusals.map(({ message }) => message), JSON.stringify(warnings), adoption.stderr);
  });

  const verdicts = (sample: object) =>
    Object.values(flagged).map((names) => names.filter((name) => name === `s${samples.indexOf(sample)}`).length);

  test.each(CREDENTIALS)('on the credential in %j', (merge) => {
    expect(verdicts(merge)).toEqual([1, 1, 1]);

    const [before, after] = [{}, merge].map((values) => [release('r', { values })] as Manifest[]);
    const rendered = { before: [{ release: 'a/b', objects: before }], after: [{ release: 'a/b', objects: after }] };
    const review = reviewChange({ manifests: before }, { manifests: after }, { rendered });
    expect([review.changes.length, review.rendered?.length]).toEqual([1, 1]);
    const chart = Testing.chart();
    const nats = new apps.Nats(Tenant.fromNamespace(chart, 'Shop', 'tenant-shop'), 'Bus', {
      name: 'bus',
      config: { merge },
    });
    Checks.waive(nats, 'inline-password', 'a sample');
    const [path] = credentialsIn(merge);
    const value = valueAt(merge, path);
    const quoted: string[] = [];
    visit(merge, (inner, at) => typeof inner === 'string' && at.at(-1) === 'note' && quoted.push(show(inner, at)));
    const stderr = `Error: range can't iterate over ${typeof value === 'object' ? '' : value}`;
    const outputs = [
      ...REVIEW_FORMATS.map((format) => formatReview(review, format)),
      ...Object.values(snapshot(chart)),
      ...quoted,
      helmError({ stderr, status: 1 }, merge),
    ];
    expect(outputs.filter((output) => LEAK.test(output))).toEqual([]);
  });

  test.each(ORDINARY)('that there is none in %j', (merge) => expect(verdicts(merge)).toEqual([0, 0, 0]));

  test('not to print one in a finding', () => expect(said.join('\n')).not.toMatch(LEAK));
});

test("no kind's defaults, and none of the platform's, hold a credential", () => {
  expect(KINDS.length).toBeGreaterThanOrEqual(30);
  expect(KINDS.flatMap(({ kind, schema }) => credentialsIn({ [kind]: defaultsOf(schema) }))).toEqual([]);
  expect(credentialsIn(builtInCatalog().platform)).toEqual([]);
});

describe('a finding', () => {
  const placesIn = (schema: Schema, path: Path = []): [Path, Schema][] => [
    [path, schema],
    ...Object.entries({ ...schema.properties, ...(schema.entries && { a: schema.entries }) }).flatMap(([key, inner]) =>
      placesIn(inner, [...path, key]),
    ),
    ...(schema.items ? placesIn(schema.items, [...path, 0]) : []),
  ];

  test('names the type of a wrongly shaped value, wherever it is', async () => {
    const objects = KINDS.flatMap(({ kind, schema }) =>
      placesIn(schema)
        .filter(
          ([path, { type }]) => path.length > 0 && ['object', 'array', 'boolean', 'integer'].includes(String(type)),
        )
        .map(([path], index) => application(kind, `a${index}`, withValueAt({}, path, 'hunter2') as object)),
    );
    const findings = await findingsIn(objects);
    expect(findings.filter(({ message }) => message.endsWith(' is text')).length).toBe(objects.length);
    expect(JSON.stringify(findings)).not.toMatch(LEAK);
  });

  test.each([
    [
      'spec: {users: {u: {password:hunter2}}}',
      'users.u has password and its value run together, so YAML reads them as one key',
    ],
    [
      'spec: {users: {u: {password hunter2}}}',
      'users.u has password and its value run together, so YAML reads them as one key',
    ],
    ['spec: {users: {u: {password: a,hunter2}}}', 'users.u has an unknown key without a value'],
    ['spec: {users: {u: {x7Kq2mPz9Lw4}}}', 'users.u has an unknown key without a value'],
    ['spec: {users: {u: {password: a, pasword: null, password hunter2, password hunter2}}}', 'a key is given twice'],
    ['spec: {users: {u: {password: *hunter2}}}', 'no such alias or tag'],
    ['spec: {users: {u: {password: !hunter2 }}}', 'no such alias or tag'],
    ['spec: {users: {u: {password: "hunter2}}}', 'unexpected end'],
    ['spec: {storageClass: 202506072025060720250607}', 'storageClass is a number'],
    ['spec: {storageClass: 20250607}', 'storageClass is a number'],
  ])('about %s does not quote the value', async (spec, words) => {
    const head = 'apiVersion: apps.cozystack.io/v1alpha1\nkind: Postgres\nmetadata: {name: a, namespace: tenant-root}';
    const { stdout } = await cozy8s('check', '--format', 'json', '-f', tempFile(`${head}\n${spec}\n`));
    expect(stdout).toContain(words);
    expect(stdout).not.toMatch(LEAK);
  });
});

describe('a hash in rendered output', () => {
  const hash = (text: string, algorithm = 'sha256', encoding: 'hex' | 'base64' = 'hex') =>
    createHash(algorithm).update(text).digest(encoding);
  const reportOf = (valuesOf: (word: string) => object, render: (word: string) => object[]) => {
    const words = ['winter2025', 'summer2026'];
    const [old, now] = words.map((word) => ({ manifests: [release('r', { values: valuesOf(word) })] as Manifest[] }));
    const [before, after] = words.map((word) => [{ release: 'shop/r', objects: render(word) as Manifest[] }]);
    const { rendered } = reviewChange(old, now, { rendered: { before, after } });
    expect(rendered).not.toEqual([]);
    return JSON.stringify(rendered);
  };
  const withPassword = (password: string) => ({ password });
  const annotated = (annotations: object) => [object('v1', 'ServiceAccount', 'a', {}, { annotations })];

  test.each([
    ['md5', 'hex'],
    ['sha1', 'hex'],
    ['sha256', 'hex'],
    ['sha512', 'hex'],
    ['sha256', 'base64'],
  ] as const)('is hidden under any name, as %s in %s', (algorithm, encoding) => {
    const render = (word: string) => annotated({ config: hash(word, algorithm, encoding) });
    expect(reportOf(() => ({}), render)).not.toContain(hash('summer2026', algorithm, encoding).slice(0, 8));
  });

  test('that is cut short is hidden, also in a name, where the release is given a secret', () => {
    const short = (word: string) => hash(word).slice(0, 8);
    const render = (word: string) => [
      ...annotated({ login: `a-${short(word)}` }),
      object('v1', 'Secret', `a-${short(word)}`),
    ];
    expect(reportOf(withPassword, render)).not.toContain(short('summer2026'));
    expect(reportOf((motd) => ({ motd }), render)).toContain(short('summer2026'));
  });

  test('is shown where it pins an image or a commit', () => {
    const render = (word: string) => [
      object('example.com/v1', 'Thing', 'a', {
        spec: { from: `r/x@sha256:${hash(word)}`, commit: hash(word, 'sha1') },
      }),
    ];
    expect(reportOf(withPassword, render)).not.toContain('hidden');
  });
});

test('a known secret is hidden whole, however long it is and however many begin like it', () => {
  const passwords = ['shared-a', 'shared-ab', 'shared-b', `shared-${'long'.repeat(100)}`];
  const masker = new Masker(passwords.map((password) => release('r', { values: { password } }) as Manifest));
  expect(masker.text(`${passwords.join(' ')} shared-c`)).toBe('(hidden) (hidden) (hidden) (hidden) shared-c');
});
