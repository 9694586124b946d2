import { rmSync } from 'node:fs';
import * as path from 'node:path';
import { DESTROY } from './support';
import { cozy8s, inputFile, objectsIn } from '../support/cli';
import { readTree, tempFolder, writeFiles } from '../support/files';
import { fleetFile } from '../support/fleet';
import { application, platformPackage, tenant } from '../support/objects';

const DELIVERY = ['--flux-source', 'fleet', '--flux-path', 'prod'];
const acme = tenant('acme');
const orders = application('Postgres', 'orders', {}, 'tenant-acme', DESTROY);
const doomedAcme = application('Tenant', 'acme', {}, 'tenant-root', DESTROY);

async function output(objects: object[], flags = DELIVERY): Promise<string> {
  const folder = tempFolder();
  expect(await cozy8s('synth', '-o', folder, '-f', inputFile(...objects), ...flags)).toMatchObject({ exitCode: 0 });
  return folder;
}

async function verdicts(before: string, after: string) {
  const { changes, risks } = JSON.parse((await cozy8s('diff', before, after, '--format', 'json')).stdout).reviews[0];
  return {
    changes: changes.map(({ action, name }: any) => `${action} ${name}`).sort(),
    risks: risks.map(({ id }: any) => id).sort(),
  };
}

describe("a declared tenant's stage", () => {
  test('stays when it is empty, with a Kustomization that prunes', async () => {
    const files = readTree(await output([acme]));
    expect(objectsIn(files['tenant-acme/kustomization.yaml'])).toMatchObject([{ resources: [] }]);
    expect(objectsIn(files['flux/kustomization_cozy-system_cozystack-tenant-acme.yaml'])).toMatchObject([
      { spec: { prune: true, path: './prod/tenant-acme', dependsOn: [{ name: 'cozystack-tenant-root' }] } },
    ]);
  });

  test('lets Flux delete its last object', async () => {
    expect(await verdicts(await output([acme, orders]), await output([acme]))).toEqual({
      changes: ['removed orders'],
      risks: ['delete:Postgres/tenant-acme/orders'],
    });
  });

  test("lets Flux delete a platform's last tenant", async () => {
    const platform = platformPackage({}, 'isp-hosted');
    const later = await output([platform]);
    expect(Object.keys(readTree(later))).toContain('tenant-root/kustomization.yaml');
    expect((await verdicts(await output([platform, doomedAcme]), later)).changes).toEqual(['removed acme']);
  });
});

describe('an object whose whole stage goes', () => {
  const other = tenant('other');

  test('is orphaned with a tenant that is retained', async () => {
    expect(await verdicts(await output([other, acme, orders]), await output([other]))).toEqual({
      changes: ['orphaned acme', 'orphaned orders'],
      risks: [],
    });
  });

  test('is deleted with a tenant that is destroyed', async () => {
    const { changes } = await verdicts(await output([other, doomedAcme, orders]), await output([other]));
    expect(changes).toEqual(['removed acme', 'removed orders']);
  });

  test('is deleted where one Kustomization applies all stages', async () => {
    const { risks } = await verdicts(await output([other, orders], []), await output([other], []));
    expect(risks).toEqual(['delete:Postgres/tenant-acme/orders']);
  });

  test("may be pruned where a file of the user's keeps the stage's folder", async () => {
    const later = await output([other]);
    writeFiles(later, { 'tenant-acme/NOTES.md': 'mine' });
    expect((await verdicts(await output([other, orders]), later)).changes).toEqual(['removed orders']);
  });

  test('is orphaned by an output that has no empty stage for its tenant', async () => {
    const later = await output([acme]);
    rmSync(path.join(later, 'tenant-acme'), { recursive: true });
    expect((await verdicts(await output([acme, orders]), later)).changes).toEqual(['orphaned orders']);
  });

  test('can move to another stage, which it cannot safely do from a stage that stays', async () => {
    const annotations = { ...DESTROY.annotations, 'cozy8s/stage': 'databases' };
    const placed = await output([acme, application('Postgres', 'orders', {}, 'tenant-acme', { annotations })]);
    const plain = await output([acme, orders]);
    expect((await verdicts(placed, plain)).risks).toEqual([]);
    expect((await verdicts(plain, placed)).risks).toEqual(['delete:Postgres/tenant-acme/orders:handover']);
  });

  test.each([
    [{ git: { url: 'git@git.example.com:cloud/clusters.git' } }, 0],
    [{}, 3],
  ])('in a fleet with %j gives the exit code %i', async (settings, exitCode) => {
    const fleet = (...inputs: object[]) => fleetFile({ ...settings, clusters: { prod: { inputs } } });
    expect(await cozy8s('diff', fleet(other, orders), fleet(other))).toMatchObject({ exitCode });
  });
});

test('an object that is not retained is at risk when its stage gets a Kustomization of its own', async () => {
  const objects = [acme, orders];
  const { risks } = await verdicts(await output(objects, []), await output(objects));
  expect(risks).toEqual(['delete:Postgres/tenant-acme/orders:handover']);
});
