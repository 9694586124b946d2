import { formatPath } from '../../src/core/json';
import { keysForFlux } from '../../src/fleet/bootstrap/age-key';
import { synthesizeOne } from '../../src/fleet/synthesis';
import { cozy8s, findingsIn, inputFile, objectsIn, printed } from '../support/cli';
import { readTree, tempFolder } from '../support/files';
import { configMap, fleetFile, secret } from '../support/fleet';
import { application, find, platformPackage } from '../support/objects';

// Nothing here decrypts, so the form of ciphertext is enough. test/real/sync.test.ts uses sops.
const cipher = (iv: string, type = 'str') => `ENC[AES256_GCM,data:AAAA,iv:${iv},tag:AAAA,type:${type}]`;
const sops = { mac: cipher('mac'), version: '3.10.0' };
const encryptedSecret = { ...secret('login', { password: cipher('a') }), sops };
const encryptedDatabase = {
  ...application('Postgres', 'orders', { users: { app: { password: cipher('b') } }, replicas: cipher('c', 'int') }),
  sops,
};
const releaseWith = (settings: object) => ({
  repositories: { charts: { helm: 'https://charts.example.com' } },
  releases: { web: { repository: 'charts', namespace: 'web', version: '1.0.0', ...settings } },
  clusters: { prod: {} },
});
const codes = (findings: readonly any[]) => findings.map((each) => each.code);

describe('without a fleet', () => {
  test('an encrypted Secret passes through, and only its stage is decrypted', async () => {
    const out = tempFolder();
    const input = inputFile(encryptedSecret, configMap('plain'));
    await cozy8s(
      'synth',
      '-f',
      input,
      '-o',
      out,
      '--flux-source',
      'git',
      '--flux-path',
      '.',
      '--decryption-secret',
      'key',
    );
    const objects = objectsIn(Object.values(readTree(out)).slice(1).join('')).filter((each) => each.metadata);
    expect(find(objects, 'Secret', 'login')).toEqual(encryptedSecret);
    expect(find(objects, 'Kustomization', 'cozystack-sources').spec.decryption).toEqual({
      provider: 'sops',
      secretRef: { name: 'key' },
    });
    expect(find(objects, 'Kustomization', 'cozystack-extras').spec.decryption).toBeUndefined();
  });

  test('ciphertext that synthesis would move is refused', async () => {
    const platform = { ...platformPackage({ branding: { titleText: cipher('d') } }), sops };
    expect(codes(await findingsIn([encryptedDatabase]))).toEqual(['invalid-secret']);
    expect(codes(await findingsIn([platform]))).toContain('invalid-secret');
  });

  test('a file that is encrypted whole is refused', async () => {
    const whole = { apiVersion: cipher('a'), kind: cipher('b'), metadata: { name: cipher('c') }, sops };
    expect(await findingsIn([whole])).toMatchObject([
      { code: 'invalid-secret', next: expect.stringContaining('--encrypted-regex') },
    ]);
  });
});

describe("what Cozystack's Flux cannot decrypt", () => {
  const age = (recipient: string) => ({ age: [{ recipient, enc: 'x' }] });
  const [classic, postQuantum] = [age(`age1${'q'.repeat(58)}`), age(`age1pq1${'q'.repeat(1952)}`)];
  const byName = { encrypted_regex: '^(data|stringData)$' };
  const secretWith = (block: object) => ({ ...encryptedSecret, sops: { ...sops, ...block } });

  test.each([
    ['encrypted_comment_regex', { ...classic, encrypted_comment_regex: 'sops:enc' }, 'drops comments'],
    ['unencrypted_comment_regex', { ...classic, unencrypted_comment_regex: 'sops:dec' }, 'drops comments'],
    ['a post-quantum key', { ...postQuantum, ...byName }, 'cannot use'],
    ['an SSH key', { ...age('ssh-ed25519 AAAA'), ...byName }, 'cannot use'],
    ["a plugin's key", { ...age(`age1yubikey1${'q'.repeat(59)}`), ...byName }, 'cannot use'],
    ['a key service of a later sops', { hckms: [{ key_id: 'a' }], ...byName }, 'cannot use'],
    ['too few usable groups', { key_groups: [classic, postQuantum], shamir_threshold: 2, ...byName }, 'cannot use'],
    [
      'a rule that leaves ciphertext out',
      { ...classic, encrypted_regex: '^data$' },
      'ciphertext at stringData.password',
    ],
    ['a rule that takes plain text in', { ...classic, unencrypted_regex: '^(apiVersion|kind|name)$' }, 'plain text at'],
  ])('is refused: %s', async (_, block, words) => {
    expect(await findingsIn([secretWith(block)])).toMatchObject([
      { code: 'invalid-secret', message: expect.stringContaining(words) },
    ]);
  });

  test.each([
    ['one usable key among others', { age: [...postQuantum.age, ...classic.age], ...byName }],
    ['PGP', { pgp: [{ fp: 'A' }], ...postQuantum, ...byName }],
    ['enough usable groups', { key_groups: [classic, postQuantum, classic], shamir_threshold: 2, ...byName }],
    ['a rule by exclusion', { ...classic, unencrypted_regex: '^(apiVersion|kind|metadata)$' }],
    ["a rule in Go's own syntax", { ...classic, encrypted_regex: '(?i)stringdata' }],
  ])('does not include %s', async (_, block) => {
    expect(await findingsIn([secretWith(block)])).toEqual([]);
  });

  test('is a source like any other in a fleet, and awaits sync', async () => {
    const source = secretWith({ ...postQuantum, encrypted_comment_regex: 'sops:enc' });
    const file = fleetFile({ inputs: ['s.yaml'], clusters: { prod: {} } }, { 's.yaml': source });
    const [object] = await printed('synth', '--stdout', '-f', file);
    expect(object.sops).toEqual({ mac: expect.stringContaining('cozy8s sync') });
  });

  test('is left out of the key file that Flux gets', () => {
    const key = `AGE-SECRET-KEY-1${'Q'.repeat(58)}`;
    expect(keysForFlux(`AGE-SECRET-KEY-PQ-1${'Q'.repeat(58)}\n${key}\n${key.slice(0, -1)}\n`)).toEqual([key]);
  });
});

describe('a fleet without a key', () => {
  test('marks an object whose ciphertext has moved, so that Flux cannot take it for a password', async () => {
    const file = fleetFile({ inputs: ['db.yaml'], clusters: { prod: {} } }, { 'db.yaml': encryptedDatabase });
    const { exitCode, stdout, stderr } = await cozy8s('synth', '--stdout', '-f', file);
    expect([exitCode, stderr]).toEqual([0, expect.stringContaining('[needs-sync]')]);
    expect(objectsIn(stdout)[0].sops).toEqual({ mac: expect.stringContaining('cozy8s sync') });
  });

  test('puts secret values in a Secret, and drops the plain values that would beat them', async () => {
    const settings = {
      values: { auth: { user: 'app', password: 'changeme' }, token: 'x' },
      secretValuesFiles: ['s.yaml'],
    };
    const file = fleetFile(releaseWith(settings), {
      's.yaml': { auth: { password: cipher('a') }, token: cipher('b'), sops },
    });
    const objects = await printed('synth', '--stdout', '-f', file);
    const { values, valuesFrom } = find(objects, 'HelmRelease', 'web').spec;
    expect([values, valuesFrom]).toEqual([{ auth: { user: 'app' } }, [{ kind: 'Secret', name: 'web-secret-values' }]]);
    expect(find(objects, 'Secret', 'web-secret-values', 'web').metadata.annotations).toMatchObject({
      'kustomize.toolkit.fluxcd.io/prune': 'disabled',
    });
  });

  test("lets secret values win over those in a release's spec too", async () => {
    const spec = { values: { password: 'changeme', replicas: 2 } };
    const file = fleetFile(releaseWith({ values: { user: 'app' }, spec, secretValuesFiles: ['s.yaml'] }), {
      's.yaml': { password: cipher('a'), sops },
    });
    const objects = await printed('synth', '--stdout', '-f', file);
    expect(find(objects, 'HelmRelease', 'web').spec.values).toEqual({ user: 'app', replicas: 2 });
  });

  test.each([
    ['a secret values file in the clear', { secretValuesFiles: ['plain.yaml'] }],
    ['an encrypted file among the plain ones', { valuesFiles: ['s.yaml'] }],
    ['ciphertext that was pasted', { values: { password: cipher('z') } }],
    ['ciphertext that was pasted into the spec', { spec: { values: { password: cipher('z') } } }],
    ['ciphertext that was pasted from a listed file', { values: { b: cipher('a') }, secretValuesFiles: ['s.yaml'] }],
  ])('refuses %s', async (_, settings) => {
    const file = fleetFile(releaseWith(settings), { 'plain.yaml': { a: 1 }, 's.yaml': { a: cipher('a'), sops } });
    expect(await cozy8s('check', '-f', file)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/fleet.yaml:\d+: error \[invalid-secret\]/),
    });
  });
});

describe('plaintext credentials', () => {
  const found = (...objects: object[]) => {
    const files = Object.fromEntries(objects.map((object, index) => [`in/${index}.yaml`, object]));
    const cluster = synthesizeOne(fleetFile({ inputs: ['in'], clusters: { prod: {} } }, files));
    expect(cluster.stages).not.toEqual([]);
    const findings = cluster.plaintextCredentials();
    expect(JSON.stringify(findings.map(({ message, next }) => [message, next]))).not.toContain('hunter2');
    return findings.map(({ object, path = [] }) => `${object?.metadata.name} ${formatPath(path)}`);
  };
  const mirror = 'https://mirror.example.com';
  const registries = (password: string) => ({
    registries: {
      mirrors: { 'docker.io': { endpoints: [mirror] } },
      config: { [mirror]: password ? { auth: { username: 'u', password } } : {} },
    },
  });

  test.each(['isp-full', 'isp-full-generic', 'isp-hosted', 'default'])(
    "are not in the %s platform's own Secrets",
    (variant) => {
      expect(found(platformPackage(registries(''), variant))).toEqual([]);
    },
  );

  test("are in those Secrets once the platform's settings hold one", () => {
    expect(found(platformPackage(registries('hunter2')))).toEqual(['patch-containerd stringData["docker.io.toml"]']);
    expect(found(platformPackage({ branding: { apiToken: 'hunter2' } }))).toEqual([
      'cozystack-values stringData["values.yaml"]',
    ]);
  });

  test('are in any other Secret, and in the values of an application', () => {
    expect(found(secret('login', { anything: 'hunter2', empty: '' }))).toEqual(['login stringData.anything']);
    expect(found(application('Postgres', 'orders', { users: { app: { password: 'hunter2' } } }))).toEqual([
      'postgres-orders spec.values.users.app.password',
    ]);
  });

  test('are in the annotations of an encrypted Secret, which stay readable', () => {
    const metadata = { ...encryptedSecret.metadata, annotations: { source: 'postgres://app:hunter2@db/orders' } };
    expect(found({ ...encryptedSecret, metadata })).toEqual(['login metadata.annotations.source']);
  });

  test('are not vouched for by a sops block', () => {
    expect(found({ ...secret('login', { password: 'hunter2' }), sops })).toEqual(['login stringData.password']);
  });

  test('are in the values of a release, unless that release waives them', () => {
    const count = (settings: object) =>
      synthesizeOne(fleetFile(releaseWith({ values: { secret: 'tls' }, ...settings }))).plaintextCredentials().length;
    expect([count({}), count({ waive: { 'plaintext-credential': 'the name of a Secret' } })]).toEqual([1, 0]);
  });

  test('are not found in what is encrypted or waived', () => {
    const annotations = { 'waive.cozy8s/plaintext-credential': 'a public CA' };
    const waived = { ...secret('ca', { 'ca.crt': 'x' }), metadata: { name: 'ca', namespace: 'default', annotations } };
    expect(found(encryptedSecret, encryptedDatabase, waived)).toEqual([]);
  });
});
