import { ReleaseBlockedError } from '../../src/render/release-blocked-error';
import { ObjectStore } from '../../src/render/object-store';
import { guestClusterOf, helmTarget } from '../../src/render/releases';
import { resolveValues } from '../../src/render/values';

const object = (kind: string, name: string, body: object, namespace = 'acme') => ({
  apiVersion: 'v1',
  kind,
  metadata: { name, namespace },
  ...body,
});
const release = (spec: object, name = 'app'): any => ({ ...object('HelmRelease', name, { spec }) });

function valuesOf(objects: any[], valuesFrom: object[], values?: object) {
  const store = new ObjectStore();
  store.add(objects);
  return resolveValues(release({ valuesFrom, values }), store).values;
}

test('references merge in order, and inline values go over them', () => {
  const objects = [
    object('ConfigMap', 'a', { data: { 'values.yaml': 'm: { a: 1, b: 1, c: 1 }' } }),
    object('Secret', 'b', { data: { other: btoa('m: { b: 2, c: 2 }') } }),
  ];
  const references = [
    { kind: 'ConfigMap', name: 'a' },
    { kind: 'Secret', name: 'b', valuesKey: 'other' },
  ];
  expect(valuesOf(objects, references, { m: { c: null } })).toEqual({ m: { a: 1, b: 2, c: null } });
});

describe('a targetPath', () => {
  const at = (targetPath: string, text: string, inline?: object) =>
    valuesOf(
      [object('Secret', 's', { stringData: { key: text } })],
      [{ kind: 'Secret', name: 's', valuesKey: 'key', targetPath }],
      inline,
    );

  test.each([
    ['a', '12', { a: 12 }],
    ['a', '012', { a: '012' }],
    ['a', '1.5', { a: '1.5' }],
    ['a', 'TRUE', { a: true }],
    ['a', '"true"', { a: 'true' }],
    ['a', '{x,2}', { a: ['x', 2] }],
    ['a', 'x\\,y', { a: 'x,y' }],
    ['a.b\\.c', 'x', { a: { 'b.c': 'x' } }],
    ['a[1].b', 'x', { a: [null, { b: 'x' }] }],
  ])('%s takes %s as helm --set does', (path, text, values) => {
    expect(at(path, text)).toEqual(values);
  });

  test('goes over inline values', () => {
    expect(at('db.password', 'new', { db: { password: 'old', user: 'app' } })).toEqual({
      db: { password: 'new', user: 'app' },
    });
  });

  test('with a comma in its value is refused without showing the value', () => {
    expect(() => at('a', 'hunter,2')).toThrow(/^(?!.*hunter).*comma/s);
  });
});

test.each([
  [[], 'from Secret acme/s, which is neither declared nor rendered'],
  [[object('Secret', 's', {})], 'the key values.yaml of Secret acme/s'],
  [[object('Secret', 's', { stringData: { 'values.yaml': 'ENC[…]' }, sops: {} })], 'is encrypted'],
])('values that cannot be read block the release', (objects, reason) => {
  const resolve = () => valuesOf(objects, [{ kind: 'Secret', name: 's' }]);
  expect(resolve).toThrow(ReleaseBlockedError);
  expect(resolve).toThrow(reason);
});

test('the cluster values are copied into system namespaces only', () => {
  const original = object('Secret', 'cozystack-values', { stringData: { 'values.yaml': 'a: 1' } }, 'cozy-system');
  const namespace = (labels: object) => ({ apiVersion: 'v1', kind: 'Namespace', metadata: { name: 'acme', labels } });
  const reference = [{ kind: 'Secret', name: 'cozystack-values' }];
  expect(valuesOf([original, namespace({ 'cozystack.io/system': 'true' })], reference)).toEqual({ a: 1 });
  expect(() => valuesOf([original, namespace({})], reference)).toThrow(ReleaseBlockedError);
});

test('a release is named as Flux names it', () => {
  expect(helmTarget(release({}))).toEqual({ releaseName: 'app', namespace: 'acme' });
  expect(helmTarget(release({ targetNamespace: 'shop' }))).toEqual({ releaseName: 'shop-app', namespace: 'shop' });
  expect(helmTarget(release({ targetNamespace: 'shop', releaseName: 'mine' })).releaseName).toBe('mine');
  expect(helmTarget(release({}, 'a'.repeat(54))).releaseName).toMatch(/^a{40}-[\da-f]{12}$/);
  expect(guestClusterOf(release({ kubeConfig: { secretRef: { name: 'web-admin-kubeconfig' } } }))).toBe('acme/web');
});
