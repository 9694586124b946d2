import { cpSync, readFileSync, rmSync } from 'node:fs';
import * as path from 'node:path';
import { cozy8s, inputFile, objectsIn } from './support/cli';
import { readTree, tempFolder, writeFiles } from './support/files';
import { addressPool, keycloakGroup, objectOf, storageClass } from './support/platform-objects';
import { annotate } from '../src/core/manifest';
import { readOutputDelivery } from '../src/fleet/bootstrap/output-delivery';
import { planStages, stageOf } from '../src/model/stages';

const [pool, group, replicated] = [addressPool('public'), keycloakGroup('auditors'), storageClass('replicated')];
const inStage = (stage: string, object: any, more = {}) => annotate(object, { 'cozy8s/stage': stage, ...more });
const FLUX = ['--flux-source', 'fleet', '--flux-path', 'prod'];

describe('the stage of an object outside the tenants', () => {
  test.each([
    ['extras', replicated],
    ['extras', objectOf('v1', 'Secret', 'pin', 'cozy-keycloak')],
    ['extras', objectOf('helm.toolkit.fluxcd.io/v2', 'HelmRelease', 'web', 'web')],
    ['extras-metallb', pool],
    ['extras-keycloak-operator', group],
    ['extras-linstor', objectOf('piraeus.io/v1', 'LinstorSatelliteConfiguration', 'pools')],
    ['extras-cert-manager', objectOf('cert-manager.io/v1', 'ClusterIssuer', 'corp')],
    ['extras-cozystack-engine', objectOf('cozystack.io/v1alpha1', 'ApplicationDefinition', 'wiki')],
    ['extras-cozystack-basics', objectOf('v1', 'ConfigMap', 'note', 'cozy-public')],
    ['extras-kubevirt-cdi-cozystack-basics', objectOf('cdi.kubevirt.io/v1beta1', 'DataVolume', 'os', 'cozy-public')],
    ['extras-acme-example', objectOf('acme.example/v1', 'Widget', 'one')],
    ['tenant-shop', objectOf('cert-manager.io/v1', 'Issuer', 'corp', 'tenant-shop')],
    ['extras', inStage('extras', pool)],
  ])('is %s (%#)', (stage, object) => expect(stageOf(object)).toBe(stage));

  const order = (objects: any[], alsoAfter?: Map<string, string[]>) =>
    Object.fromEntries(planStages(objects, alsoAfter).stages.map(({ name, after }) => [name, after]));

  test('waits for no other such stage, even where constructs depend on each other', () => {
    const alsoAfter = new Map([
      ['extras', ['extras-keycloak-operator']],
      ['extras-keycloak-operator', ['extras']],
    ]);
    expect(order([group, replicated], alsoAfter)).toEqual({ extras: [], 'extras-keycloak-operator': [] });
  });

  test('is among those that a stage after extras waits for', () => {
    const late = inStage('late', storageClass('local'), { 'cozy8s/stage-after': 'extras' });
    expect(order([pool, replicated, late]).late).toEqual(['extras', 'extras-metallb']);
    expect(order([pool, late]).late).toEqual(['extras-metallb']);
  });
});

describe('an object that changes its stage', () => {
  const synth = async (folder: string, objects: object[], flags = FLUX) => {
    const { exitCode, stderr } = await cozy8s('synth', '-f', inputFile(...objects), '-o', folder, ...flags);
    if (exitCode !== 0) throw new Error(stderr);
    return folder;
  };
  /** The output of a version that did not split `extras`: the pool is there, and has no annotation that says so. */
  const earlierOutput = async (flags = FLUX) => {
    const folder = await synth(tempFolder(), [replicated, inStage('extras', pool)], flags);
    const file = 'extras/ipaddresspool_cozy-metallb_public.yaml';
    const text = readFileSync(path.join(folder, file), 'utf8').replace(/ {2}annotations:\n.*extras\n/, '');
    expect(objectsIn(text)).toEqual([pool]);
    writeFiles(folder, { [file]: text });
    return folder;
  };
  const copyOf = (folder: string) => {
    const copy = tempFolder();
    cpSync(folder, copy, { recursive: true });
    return copy;
  };
  const placeholders = (folder: string) => objectsIn(readTree(folder)['extras/moved.yaml'] ?? '');

  test('leaves a placeholder that Flux skips, so diff finds nothing destructive and check no duplicate', async () => {
    const before = await earlierOutput();
    const after = await synth(copyOf(before), [replicated, pool]);
    const annotations = { 'cozy8s/moved-to': 'extras-metallb', 'kustomize.toolkit.fluxcd.io/ssa': 'Ignore' };
    expect(placeholders(after)).toEqual([{ ...pool, metadata: { ...pool.metadata, annotations }, spec: undefined }]);
    expect(readTree(after)['extras/kustomization.yaml']).toContain('- moved.yaml');
    expect((await cozy8s('diff', before, after)).exitCode).toBe(0);
    expect((await cozy8s('check', '--strict', '-f', after)).exitCode).toBe(0);
  });

  test('keeps the placeholder until it is deleted, or the object goes or comes back', async () => {
    const folder = await synth(await earlierOutput(), [replicated, pool]);
    expect(readTree(await synth(copyOf(folder), [replicated, pool]))).toEqual(readTree(folder));
    expect(placeholders(await synth(copyOf(folder), [replicated]))).toEqual([]);
    expect(placeholders(await synth(copyOf(folder), [replicated, inStage('extras', pool)]))).toEqual([]);
    rmSync(path.join(folder, 'extras/moved.yaml'));
    expect(readTree(await synth(folder, [replicated, pool]))).toEqual(
      readTree(await synth(tempFolder(), [replicated, pool])),
    );
  });

  test('leaves none where one Kustomization may apply all stages', async () => {
    expect(placeholders(await synth(await earlierOutput([]), [replicated, pool], []))).toEqual([]);
  });

  test('is destructive in diff where the earlier output was not at hand', async () => {
    const { exitCode, stdout } = await cozy8s(
      'diff',
      await earlierOutput(),
      await synth(tempFolder(), [replicated, pool]),
    );
    expect([exitCode, stdout]).toEqual([3, expect.stringContaining('from the stage extras to extras-metallb')]);
  });

  test('is pruned, and not orphaned, if it leaves the input in place of moving', async () => {
    const before = await earlierOutput();
    const { exitCode, stdout } = await cozy8s('diff', before, await synth(copyOf(before), [replicated]));
    expect([exitCode, stdout]).toEqual([3, expect.stringContaining('so Flux deletes it')]);
  });

  test('is still in extras when bootstrap reads the earlier output', async () => {
    const { stages = [] } = readOutputDelivery(await earlierOutput(), planStages([replicated, pool]).stages) ?? {};
    expect(stages.map(({ name, objects }) => [name, objects])).toEqual([['extras', [replicated, pool]]]);
  });
});
