import fc from 'fast-check';
import { adopted, outputOfApp, synthesizedAgain } from './support';
import { toYamlStream } from '../../src/core/yaml-writer';
import { cozy8s, inputFile, objectsIn } from '../support/cli';
import { tempFile } from '../support/files';
import { settled } from '../support/live-cluster';
import { application, packageSource, pkg, platformPackage, tenant } from '../support/objects';

const some = <T>(fields: { [K in keyof T]: fc.Arbitrary<T[K]> }) =>
  fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const text = fc.oneof(
  fc.string({ unit: 'grapheme', maxLength: 8 }),
  fc.constantFrom("'); process.exit(1); ('", '${x}`', '\\', '"', 'a\nb\n', '\u2028', '*/', 'no', '0o755', ''),
);
const key = fc.oneof(text, fc.constantFrom('constructor', '__proto__', 'a.b', 'name'));
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 2 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), fc.constant(0.5)),
    fc.array(tie('json'), { maxLength: 2 }),
    fc.dictionary(key, tie('json'), { maxKeys: 2, noNullPrototype: true }),
  ),
}));
// Postgres's chart prints a password into a script, where a line break breaks the YAML.
const password = text.filter((each) => !each.includes('\n'));
const freeValues = fc.dictionary(key, json, { minKeys: 1, maxKeys: 3, noNullPrototype: true });
const metadata = some({
  labels: fc.constant({ team: 'shop', 'example.com/tier': 'gold' }),
  annotations: some({ note: text, 'cozy8s/stage': fc.constant('late') }),
});
const name = fc.stringMatching(/^[a-q][a-z0-9]{0,5}$/);

const applications = fc.uniqueArray(
  fc.tuple(
    fc.oneof(
      // Two replicas are the default, and must come back as the user's choice.
      fc.tuple(fc.constant('Redis'), some({ replicas: fc.integer({ min: 1, max: 3 }), external: fc.boolean() })),
      fc.tuple(
        fc.constant('Postgres'),
        some({
          size: fc.constantFrom('10Gi', '1Ti'),
          users: fc.dictionary(name, some({ password }), { maxKeys: 2 }),
        }),
      ),
    ),
    name,
    metadata,
  ),
  { maxLength: 3, selector: ([[kind], each]) => kind + each },
);

const tenants = fc.uniqueArray(
  fc.record({ name, child: fc.option(name), replicas: fc.option(fc.integer({ min: 1, max: 4 })), applications }),
  { maxLength: 3, selector: (each) => each.name },
);

const clusters = fc.record({
  version: fc.constantFrom('v1.6.2', 'v1.5.4'),
  variant: fc.constantFrom('isp-full', 'isp-full-generic', 'isp-hosted'),
  values: some({
    branding: freeValues,
    bundles: some({ enabledPackages: fc.subarray(['cozystack.nfs-driver', 'cozystack.external-dns']) }),
    networking: some({ clusterDomain: fc.constantFrom('cozy.local', 'cluster.local') }),
  }),
  installer: some({
    cozystackOperator: some({
      disableTelemetry: fc.boolean(),
      helmReleaseInterval: fc.constantFrom('5m', '90s'),
      helmReleaseMaxHistory: fc.constantFrom(0, 7),
      image: fc.constantFrom('registry.example.com:5000/operator', 'registry.example.com/operator:custom'),
      platformSourceUrl: fc.constant('oci://registry.example.com/packages'),
      platformSourceRef: fc.constantFrom('tag=stable', ''),
      variant: fc.constantFrom('talos', 'generic', 'hosted'),
    }),
    cozystack: some({ apiServerHost: fc.constant('10.0.0.1'), apiServerPort: fc.constant('8443') }),
  }),
  tuning: fc.option(freeValues),
  own: fc.option(freeValues),
  rootEtcd: fc.boolean(),
  tenants,
});

function inputOf(cluster: typeof clusters extends fc.Arbitrary<infer T> ? T : never): object[] {
  const { values, variant, tuning, own, rootEtcd } = cluster;
  return [
    platformPackage(values, variant),
    ...(tuning ? [pkg('cozystack.velero', { components: { velero: { values: tuning } } })] : []),
    ...(own
      ? [packageSource('acme.meter'), pkg('acme.meter', { variant: 'default', components: { meter: { values: own } } })]
      : []),
    ...(rootEtcd ? [tenant('root', { etcd: true })] : []),
    ...cluster.tenants.flatMap(({ name: tenantName, child, replicas, applications: inside }) => {
      const namespace = `tenant-${tenantName}`;
      return [
        tenant(tenantName, { ingress: replicas !== null }),
        ...(child ? [tenant(child, {}, namespace)] : []),
        ...(replicas === null ? [] : [application('Ingress', 'ingress', { replicas }, namespace)]),
        ...inside.map(([[kind, spec], each, more]) =>
          application(kind, each, spec, child ? `${namespace}-${child}` : namespace, more),
        ),
      ];
    }),
  ];
}

test('adopt inverts synth, as YAML and as TypeScript', async () => {
  const inverts = fc.asyncProperty(clusters, async (cluster) => {
    const installer = tempFile(JSON.stringify(cluster.installer));
    const flags = ['--mode', 'managed', '--cozystack', cluster.version, '--installer-values', installer];
    const first = await cozy8s('synth', '--stdout', '-f', inputFile(...inputOf(cluster)), ...flags);
    expect(first).toMatchObject({ exitCode: 0 });
    const dump = settled(objectsIn(first.stdout));

    const asYaml = await adopted(dump);
    expect(asYaml.stderr).not.toMatch(/adoption-changes|adopted-as-found/);
    expect(toYamlStream(await synthesizedAgain(asYaml))).toBe(first.stdout);
    const { files } = await adopted(dump, '--format', 'typescript');
    expect(toYamlStream(outputOfApp(files['main.ts']))).toBe(first.stdout);
  });
  await fc.assert(inverts, { seed: 20260725, numRuns: 25, endOnFailure: true });
}, 120_000);
