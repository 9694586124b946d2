/** Compares what the catalog knows of CRDs with upstream's charts: `COZYSTACK_CHECKOUT=../cozystack npm run test:upstream`. */
import { readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import { builtInCrds } from '../../src/catalog/crds';
import { importCatalog } from '../../src/catalog/importer/import-catalog';
import { formatPath, Path, valueAt, visit, withValueAt } from '../../src/core/json';
import { Manifest } from '../../src/core/manifest';
import { toYamlStream } from '../../src/core/yaml-writer';
import { servedKindRules } from '../../src/model/rules/served-kinds';
import { viewCluster } from '../../src/model/view-cluster';
import { deriveCrds } from '../../src/probe/derive-crds';
import { startApiServer } from '../real/support/api-server';
import { output } from '../real/support/programs';
import { findingsIn, objectsIn } from '../support/cli';
import { addressPool, keycloakGroup, objectOf, storageClass, storagePool } from '../support/platform-objects';

const CHECKOUT = process.env.COZYSTACK_CHECKOUT ?? '';
if (!CHECKOUT) throw new Error('set COZYSTACK_CHECKOUT to a checkout of Cozystack');
const system = (...parts: string[]) => path.join(CHECKOUT, 'packages/system', ...parts);
const findings = (...objects: Manifest[]) => [...servedKindRules(viewCluster(objects))];

test('the stored CRDs are those that the charts install', async () => {
  const { version, sources } = importCatalog(CHECKOUT);
  expect(await deriveCrds(CHECKOUT, sources)).toEqual({ facts: { ...builtInCrds(version) } });
}, 600_000);

test("every kind that upstream's own templates use is served in that version", () => {
  const templates = ['apps', 'extra', 'system'].flatMap((part) => {
    const folder = path.join(CHECKOUT, 'packages', part);
    const files = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    return files.filter((file) => /^[^/]+\/templates\/.*\.yaml$/.test(file)).map((file) => path.join(folder, file));
  });
  const used = templates.flatMap((file) =>
    Array.from(readFileSync(file, 'utf8').matchAll(/^apiVersion: ([\w./-]+)\nkind: (\w+)$/gm), ([, apiVersion, kind]) =>
      objectOf(apiVersion, kind, path.relative(CHECKOUT, file)),
    ),
  );
  expect(used.length).toBeGreaterThan(500);
  const unserved = findings(...used.filter(({ kind }) => kind !== 'CustomResourceDefinition')).filter(
    ({ path: at }) => at?.[0] === 'apiVersion' || at?.[0] === 'kind',
  );
  expect(unserved.map(({ object, message }) => `${object?.metadata.name}: ${message}`)).toEqual([]);
});

test('check --render judges an object by a CRD whose schema the catalog lacks', async () => {
  const rule = objectOf('operator.victoriametrics.com/v1beta1', 'VMRule', 'shop', 'default', { spec: { grups: [] } });
  const flags = ['--render', '--source', `cozystack-packages=${CHECKOUT}`];
  expect(await findingsIn([rule])).toEqual([]);
  expect(await findingsIn([rule], ...flags)).toContainEqual(
    expect.objectContaining({ severity: 'error', message: expect.stringContaining('needs spec.groups') }),
  );
}, 600_000);

const SOUND = [
  addressPool('public', { addresses: ['192.0.2.0/25'], autoAssign: true, serviceAllocation: { priority: 5 } }),
  objectOf('metallb.io/v1beta2', 'BGPPeer', 'router', 'cozy-metallb', {
    spec: { myASN: 64500, peerASN: 64501, peerAddress: '192.0.2.1', peerPort: 179, connectTime: '10s' },
  }),
  storagePool('data', '/dev/sdb', { nodeSelector: { role: 'storage' } }),
  storageClass('local', { parameters: { tier: 'fast' }, reclaimPolicy: 'Retain', allowVolumeExpansion: true }),
  keycloakGroup('auditors', { realmRoles: ['offline_access'] }),
  objectOf('cert-manager.io/v1', 'Certificate', 'web', 'cozy-metallb', {
    spec: { secretName: 'web', issuerRef: { name: 'corp' }, privateKey: { algorithm: 'ECDSA', size: 256 } },
  }),
];

/** The object with one field removed, misspelt, null, or of another type or value. */
function variantsOf(object: Manifest): [string, Manifest][] {
  const paths: Path[] = [];
  visit(
    object,
    (_, at) => at.length > 0 && !/^(?:apiVersion|kind|metadata)$/.test(String(at[0])) && paths.push([...at]),
  );
  return paths.flatMap((at) => {
    const value = valueAt(object, at);
    const other = typeof value === 'string' ? 7 : 'seven';
    const ofKey: [string, unknown][] = [
      ['removed', withValueAt(object, at, undefined)],
      ['null', withValueAt(object, at, null)],
      ['misspelt', withValueAt(object, [...at.slice(0, -1), `${at.at(-1)}x`], value)],
    ];
    const changes: [string, unknown][] = [
      ['of another type', withValueAt(object, at, other)],
      [
        'another value',
        withValueAt(object, at, typeof value === 'number' ? -1 : typeof value === 'string' ? 'other' : value),
      ],
      ...(typeof at.at(-1) === 'string' ? ofKey : []),
    ];
    return changes.map(([how, changed]): [string, Manifest] => [
      `${object.kind} ${formatPath(at)} ${how}`,
      JSON.parse(JSON.stringify(changed)),
    ]);
  });
}

test("an object is refused exactly where an API server with upstream's CRDs refuses it", async () => {
  const charts = ['metallb', 'piraeus-operator-crds', 'cert-manager-crds', 'keycloak-operator'];
  const rendered = await Promise.all(
    charts.map((name) => output('helm', ['template', name, system(name), '--include-crds'])),
  );
  const crds = rendered
    .flatMap(objectsIn)
    .filter(
      (each) => each?.kind === 'CustomResourceDefinition' && SOUND.some(({ kind }) => kind === each.spec.names.kind),
    )
    // No webhook runs here.
    .map((each) => ({ ...each, spec: { ...each.spec, conversion: undefined } }));
  const namespaces = ['cozy-metallb', 'cozy-keycloak'].map((name) => objectOf('v1', 'Namespace', name));
  const server = await startApiServer();
  try {
    await server.kubectl(['apply', '--server-side', '-f', '-'], toYamlStream([...crds, ...namespaces]));
    await server.kubectl(['wait', '--for=condition=Established', '--timeout=120s', 'crd', '--all']);
    const variants = SOUND.flatMap(variantsOf).map(([about, object], index) => ({
      about,
      object: { ...object, metadata: { ...object.metadata, name: `variant-${index}` } },
    }));
    // kubectl goes on after a refusal, so the server ends up with the variants that it accepts.
    const stream = toYamlStream(variants.map(({ object }) => object));
    await expect(server.kubectl(['apply', '--server-side', '-f', '-'], stream)).rejects.toThrow();
    const names = await server.kubectl(['get', SOUND.map(({ kind }) => kind).join(','), '-A', '-o', 'name']);
    const accepted = new Set(names.match(/variant-\d+/g));
    const refusedBy = (refuses: (object: Manifest) => boolean) =>
      variants.filter(({ object }) => refuses(object)).map(({ about }) => about);
    expect(accepted.size).toBeGreaterThan(30);
    // Its CEL rule fails to run on a text that is no duration, and a rule that does not run is skipped.
    const unjudged = 'BGPPeer spec.connectTime another value';
    expect(refusedBy((object) => findings(object).length > 0)).toEqual(
      refusedBy(({ metadata }) => !accepted.has(metadata.name)).filter((about) => about !== unjudged),
    );
  } finally {
    await server.stop();
  }
}, 600_000);
