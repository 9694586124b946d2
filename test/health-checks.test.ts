import { Manifest } from '../src/core/manifest';
import { stageKustomization } from '../src/model/stage-files';
import { cozy8s, inputFile } from './support/cli';

const SSA = 'kustomize.toolkit.fluxcd.io/ssa';
const delivery = { source: { kind: 'GitRepository', name: 'fleet' }, path: 'out' };
const job = (name: string, metadata: object = {}): Manifest => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { name, namespace: 'shop', ...metadata },
});
const specOf = (objects: Manifest[], wait = true) =>
  stageKustomization({ name: 'shop', after: [], wait, objects }, delivery).spec!;

describe('a stage that waits for health', () => {
  test.each([
    ['an annotation', { annotations: { [SSA]: 'IfNotPresent' } }],
    ['a label in another case', { labels: { [SSA]: 'ifnotpresent' }, annotations: { [SSA]: 'Merge' } }],
  ])('names its objects where %s makes Flux skip one on the retry', (_, metadata) => {
    const role = { apiVersion: 'rbac.authorization.k8s.io/v1', kind: 'ClusterRole', metadata: { name: 'init' } };
    const { wait, healthChecks } = specOf([role, job('init', metadata)]);
    expect(wait).toBe(false);
    expect(healthChecks).toEqual([
      { apiVersion: role.apiVersion, kind: 'ClusterRole', name: 'init' },
      { apiVersion: 'batch/v1', kind: 'Job', name: 'init', namespace: 'shop' },
    ]);
  });

  test('does not wait for an object that Flux never creates', () => {
    const { healthChecks } = specOf([
      job('once', { annotations: { [SSA]: 'IfNotPresent' } }),
      job('ignored', { annotations: { [SSA]: 'Ignore' } }),
      job('disabled', { labels: { 'kustomize.toolkit.fluxcd.io/reconcile': 'disabled' } }),
    ]);
    expect(healthChecks?.map(({ name }) => name)).toEqual(['once']);
  });

  test('needs no list where Flux skips nothing', () => {
    expect(specOf([job('a')])).toMatchObject({ wait: true });
    expect(specOf([job('a')])).not.toHaveProperty('healthChecks');
  });

  test("gives Flux's worker back after 30 seconds, unless reading its objects takes longer", () => {
    const timeoutOf = (count: number) => specOf(Array.from({ length: count }, (_, at) => job(`job-${at}`))).timeout;
    expect([1, 500, 501].map(timeoutOf)).toEqual(['30s', '30s', '60s']);
  });

  test('makes bootstrap wait for a create-only object too', async () => {
    const annotations = { [SSA]: 'IfNotPresent', 'cozy8s/stage': 'init', 'cozy8s/stage-wait': 'true' };
    const { stdout } = await cozy8s('bootstrap', '--dry-run', '-f', inputFile(job('once', { annotations })));
    expect(stdout).toContain('wait for Job shop/once');
  });
});

test('a stage that does not wait checks nothing', () => {
  const spec = specOf([job('once', { annotations: { [SSA]: 'IfNotPresent' } })], false);
  expect([spec.wait, spec.healthChecks, spec.timeout]).toEqual([false, undefined, undefined]);
});
