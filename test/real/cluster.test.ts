import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { ApiServer, startApiServer } from './support/api-server';
import { output, UPSTREAM } from './support/programs';
import { createApp } from '../../examples/platform/app';
import { PlatformMode, PlatformVariant } from '../../src';
import { toYamlStream } from '../../src/core/yaml-writer';
import { objectsIn, printed } from '../support/cli';
import { readTree, tempFolder } from '../support/files';
import { pkg } from '../support/objects';

const APPLY = ['apply', '--server-side', '--validate=strict', '-f', '-'];
const MODULES = ['etcd', 'ingress', 'monitoring', 'seaweedfs'];

const PLATFORMS = [
  ...Object.values(PlatformVariant).map((variant) => [variant, PlatformMode.EXPANDED] as const),
  [PlatformVariant.ISP_HOSTED, PlatformMode.MANAGED] as const,
];

/** The stages in an order that their Flux Kustomizations allow. */
function stagesOf(outdir: string): string[] {
  const kustomizations = objectsIn(Object.values(readTree(path.join(outdir, 'flux'))).join('')).filter(
    (each) => each.spec,
  );
  const applied: string[] = [];
  while (applied.length < kustomizations.length) {
    const isDue = ({ metadata, spec }: any) =>
      !applied.includes(metadata.name) && (spec.dependsOn ?? []).every(({ name }: any) => applied.includes(name));
    applied.push(kustomizations.find(isDue).metadata.name);
  }
  return applied.map((name) => name.replace('cozystack-', ''));
}

/** What a tenant's chart would create: its namespace, and the releases that it owns there. */
function ownedByChart(namespace: string, releases: string[]): string {
  const spec = { interval: '5m', chartRef: { kind: 'ExternalArtifact', name: 'chart', namespace: 'cozy-system' } };
  const release = (name: string) => ({
    apiVersion: 'helm.toolkit.fluxcd.io/v2',
    kind: 'HelmRelease',
    metadata: { name, namespace },
    spec,
  });
  return toYamlStream([
    { apiVersion: 'v1', kind: 'Namespace', metadata: { name: namespace } },
    ...releases.map(release),
  ]);
}

describe.each(PLATFORMS)('the example platform as %s in %s mode', (variant, mode) => {
  const outdir = path.join(tempFolder(), 'out');
  const built = new Map<string, string>();
  let server: ApiServer;
  const apply = (manifests: string, manager = 'kustomize-controller', ...flags: string[]) =>
    server.kubectl([...APPLY, `--field-manager=${manager}`, ...flags], manifests);

  beforeAll(async () => {
    createApp({ variant, mode, outdir }).synth();
    server = await startApiServer();
  });
  afterAll(() => server?.stop());

  test('kustomize builds every folder into the objects that were written', async () => {
    for (const folder of readdirSync(outdir).filter((name) => !name.includes('.'))) {
      built.set(folder, await output('kustomize', ['build', path.join(outdir, folder)]));
      const written = objectsIn(Object.values(readTree(path.join(outdir, folder))).join('')).filter(
        (each) => each.metadata,
      );
      expect(new Set(objectsIn(built.get(folder)!))).toEqual(new Set(written));
    }
    expect(await output('kustomize', ['build', outdir])).toBe(built.get('flux'));
  });

  test('the API server accepts each stage once what it waits for exists, and a second apply changes nothing', async () => {
    const stages = stagesOf(outdir);
    for (const stage of stages) {
      if (stage === 'root') await apply(ownedByChart('tenant-root', ['tenant-root']), 'helm-controller');
      // Flux tries a whole stage first, so a stage must pass that before any of it exists. Only CRDs and namespaces go ahead.
      if (stage !== 'operator') await apply(built.get(stage)!, undefined, '--dry-run=server');
      await apply(built.get(stage)!);
      if (stage === 'operator') await server.installFluxCrds();

      for (const { metadata, spec } of objectsIn(built.get(stage)!).filter(
        (each) => each.kind === 'HelmRelease' && each.metadata.name.startsWith('tenant-'),
      )) {
        const namespace =
          metadata.namespace === 'tenant-root' ? metadata.name : metadata.name.replace('tenant', metadata.namespace);
        const root = stage === 'root' ? ['tenant-root'] : [];
        await apply(
          ownedByChart(namespace, [...root, 'info', ...MODULES.filter((module) => spec.values[module])]),
          'helm-controller',
        );
      }
    }
    await apply(built.get('flux')!);
    // This server stands in for the guest cluster too.
    for (const [folder, manifests] of built) if (folder.startsWith('guest-')) await apply(manifests);

    expect(stages).toEqual(expect.arrayContaining(['operator', 'packages', 'root', 'tenant-shop-staging']));
    const everything = [...built.values()].join('---\n');
    const live = async () => {
      const { items } = JSON.parse(await server.kubectl(['get', '-f', '-', '-o', 'json'], everything));
      // The first write after its creation stores a Flux object's default status, which moves the resource version alone.
      for (const item of items) if (item.apiVersion.includes('fluxcd.io')) delete item.metadata.resourceVersion;
      return items;
    };
    const before = await live();
    await apply(everything);
    expect(before).toHaveLength(objectsIn(everything).length);
    expect(await live()).toEqual(before);
  });

  test("a module's values merge into its owner's release", async () => {
    const release = JSON.parse(
      await server.kubectl(['get', 'helmrelease', 'ingress', '-n', 'tenant-root', '-o', 'json']),
    );
    expect(release.spec).toMatchObject({ chartRef: { name: 'chart' }, values: { replicas: 3 } });
  });

  test("upstream's own CRDs accept the sources and the packages too, and its schemas what expand predicts", async () => {
    await server.kubectl([
      'apply',
      '--server-side',
      '--force-conflicts',
      '-f',
      path.join(UPSTREAM, 'internal/crdinstall/manifests'),
    ]);
    const derived = await printed('expand', '-f', outdir);
    await apply(toYamlStream(derived.filter((each) => each.kind === 'Namespace')), 'operator', '--force-conflicts');
    const rest = [
      built.get('sources'),
      built.get('packages'),
      toYamlStream(derived.filter((each) => each.kind !== 'Namespace')),
    ];
    for (const manifests of rest)
      expect(await apply(manifests!, undefined, '--dry-run=server')).toContain('serverside-applied');
  });
});

describe('on a cluster with the operator stage alone', () => {
  let server: ApiServer;
  beforeAll(async () => {
    server = await startApiServer();
    const objects = objectsIn(createApp({ variant: PlatformVariant.ISP_FULL }).synthYaml());
    await server.kubectl(
      APPLY,
      toYamlStream(
        objects.filter((each) => /^(Namespace|CustomResourceDefinition|ValidatingAdmission.*)$/.test(each.kind)),
      ),
    );
    await server.installFluxCrds();
  });
  afterAll(() => server?.stop());

  test('values alone are refused while their owner does not exist', async () => {
    const values = {
      apiVersion: 'helm.toolkit.fluxcd.io/v2',
      kind: 'HelmRelease',
      metadata: { name: 'etcd', namespace: 'default' },
      spec: { values: {} },
    };
    await expect(server.kubectl(APPLY, toYamlStream([values]))).rejects.toThrow('spec.interval: Required value');
  });

  test('a null survives server-side apply, and only a client-side apply drops it', async () => {
    const stored = async (name: string, ...how: string[]) => {
      const input = toYamlStream([pkg(name, { components: { c: { values: { nothing: null, kept: 1 } } } })]);
      return JSON.parse(await server.kubectl([...how, '-o', 'json'], input)).spec.components.c.values;
    };
    expect(await stored('server', ...APPLY)).toEqual({ nothing: null, kept: 1 });
    expect(await stored('client', 'apply', '-f', '-')).toEqual({ kept: 1 });
  });

  test('the deletion guard protects what is labelled', async () => {
    const remove = () => server.kubectl(['delete', 'namespace', 'cozy-system', '--dry-run=server']).catch(String);
    // The server loads a new policy in the background.
    let answer = await remove();
    for (let tries = 0; tries < 100 && !answer.includes('denied'); tries++) answer = await remove();
    expect(answer).toContain('This object is protected');
  });
});
