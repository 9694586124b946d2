import { FLEET_TYPE } from '../../src/fleet/fleet-file';
import { cozy8s, findingsIn, inputFile, printed } from '../support/cli';
import { tempFile } from '../support/files';
import { find, platformPackage } from '../support/objects';

const object = (apiVersion: string, kind: string, more: object = {}, namespace?: string) => ({
  apiVersion,
  kind,
  metadata: { name: 'thing', ...(namespace && { namespace }) },
  ...more,
});
const redis = (size = '2Gi', namespace?: string) =>
  object('apps.cozystack.io/v1alpha1', 'Redis', { spec: { size } }, namespace);
const SHOP = ['-n', 'tenant-shop'];

describe('--namespace', () => {
  test('gives the same output as the namespace written in each object', async () => {
    const input = (namespace?: string) => inputFile(redis('2Gi', namespace), object('v1', 'Secret', {}, namespace));
    const written = await printed('synth', '--stdout', '-f', input('tenant-shop'));
    expect(await printed('synth', '--stdout', '-f', input(), ...SHOP)).toEqual(written);
    expect(await printed('synth', '--stdout', '-f', input('tenant-shop'), ...SHOP)).toEqual(written);
  });

  test('leaves cluster-scoped kinds alone', async () => {
    const spec = { group: 'example.com', scope: 'Cluster', names: { kind: 'Planet' }, versions: [{ name: 'v1' }] };
    const objects = [
      object('apiextensions.k8s.io/v1', 'CustomResourceDefinition', { spec }),
      object('example.com/v1', 'Planet'),
      object('v1', 'Namespace'),
      object('rbac.authorization.k8s.io/v1', 'ClusterRole', {}, 'other'),
      object('cert-manager.io/v1', 'ClusterIssuer', { spec: { selfSigned: {} } }),
      object('piraeus.io/v1', 'LinstorSatelliteConfiguration'),
      object('gateway.networking.k8s.io/v1', 'GatewayClass'),
    ];
    const input = inputFile(platformPackage(), ...objects);
    expect(await printed('synth', '--stdout', '-f', input, ...SHOP)).toEqual(
      await printed('synth', '--stdout', '-f', input),
    );
  });

  test('takes a kind that nothing defines to be namespaced', async () => {
    const objects = await printed('synth', '--stdout', '-f', inputFile(object('example.com/v1', 'Moon')), ...SHOP);
    expect(find(objects, 'Moon', 'thing').metadata.namespace).toBe('tenant-shop');
  });

  test('refuses an object in another namespace, at its line', async () => {
    const input = tempFile('apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  namespace: other\n');
    expect(await cozy8s('synth', '--stdout', '-f', input, ...SHOP)).toMatchObject({
      exitCode: 1,
      stdout: '',
      stderr: expect.stringContaining(`${input}:5: error [namespace-conflict]`),
    });
  });

  test.each([
    ['check'],
    ['expand'],
    ['list'],
    ['graph'],
    ['why', 'metallb'],
    ['add', 'nfs-driver'],
    ['bootstrap', '--dry-run'],
  ])('works for %s', async (...command) => {
    const input = inputFile(platformPackage(), redis());
    expect(await cozy8s(...command, '-f', input, '--namespace', 'tenant-root')).toMatchObject({
      exitCode: 0,
      stderr: expect.not.stringContaining('error ['),
    });
  });

  test.each([[[]], [['--synth']]])('works for both sides of diff %s', async (flags) => {
    const { exitCode, stdout } = await cozy8s('diff', inputFile(redis()), inputFile(redis('1Gi')), ...SHOP, ...flags);
    expect([exitCode, stdout]).toEqual([3, expect.stringContaining('tenant-shop/thing')]);
  });

  test('spares the side of a diff that is a finished platform', async () => {
    const input = inputFile(platformPackage(), redis());
    const output = inputFile(...(await printed('synth', '--stdout', '-f', input, '-n', 'tenant-root')));
    const { stdout } = await cozy8s('diff', output, input, '-n', 'tenant-root', '--format', 'json');
    expect(JSON.parse(stdout).hasChanges).toBe(false);
  });

  test('is as good as absent when it is empty, and a wrong command line when it is no name', async () => {
    expect(await findingsIn([redis('2Gi', 'tenant-shop')], '-n', '')).toEqual([]);
    expect(await cozy8s('check', '-f', inputFile(redis()), '-n', 'Shop!')).toMatchObject({ exitCode: 2 });
  });

  test('is refused with a fleet', async () => {
    const fleet = inputFile({ ...FLEET_TYPE, clusters: { prod: {} } });
    for (const command of [
      ['check', '-f', fleet],
      ['diff', fleet, fleet],
    ])
      expect((await cozy8s(...command, ...SHOP)).stderr).toContain('--namespace does not apply to a fleet');
  });
});
