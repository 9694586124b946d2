import { diff, object, release } from './support';
import { Manifest } from '../../src/core/manifest';
import { reviewChange } from '../../src/review/review';
import { application } from '../support/objects';

const ids = async (before: object[], after: object[]) => (await diff(before, after)).ids;

describe('a Package whose source is on neither side', () => {
  const sized = (size: string) => [
    object(
      'cozystack.io/v1alpha1',
      'Package',
      'acme.db',
      { spec: { components: { db: { values: { persistence: { size } } } } } },
      { namespace: undefined },
    ),
  ];

  test('cannot shrink a volume, and may grow one', async () => {
    expect(await ids(sized('10Gi'), sized('1Gi'))).toEqual(['shrink:Package/acme.db:db.persistence.size']);
    expect(await ids(sized('1Gi'), sized('10Gi'))).toEqual([]);
  });
});

describe('a release', () => {
  const from = (url: string, name = 'chart') => [
    object('source.toolkit.fluxcd.io/v1', 'OCIRepository', name, { spec: { url } }),
    release('r', { chart: undefined, chartRef: { kind: 'OCIRepository', name } }),
  ];

  test.each(['chart', 'other'])('is uninstalled when the OCIRepository %s gives it another chart', async (name) => {
    expect(await ids(from('oci://a.example/cache'), from('oci://a.example/queue', name))).toContain(
      'uninstall:HelmRelease/shop/r',
    );
  });

  test('stays when its chart only moves', async () => {
    expect(await ids(from('oci://a.example/cache'), from('oci://b.example/mirror/cache'))).toEqual([]);
    expect(await ids([release('r')], from('oci://a.example/cache'))).toEqual([]);
  });

  const referring = (kind: string, name: string) => release('r', { chart: undefined, chartRef: { kind, name } });

  test.each(['OCIRepository', 'HelmChart', 'ExternalArtifact'])(
    'may be uninstalled when it names another %s that is not here',
    async (kind) => {
      expect(await ids([referring(kind, 'a')], [referring(kind, 'b')])).toEqual(['uninstall:HelmRelease/shop/r']);
      expect(await ids([release('r')], [referring(kind, 'b')])).toEqual(['uninstall:HelmRelease/shop/r']);
    },
  );

  test('stays when the source that it names joins the manifests', async () => {
    expect(await ids([referring('OCIRepository', 'chart')], from('oci://a.example/cache'))).toEqual([]);
  });

  test('follows the chart of its HelmChart', async () => {
    const side = (name: string, chart: string) => [
      object('source.toolkit.fluxcd.io/v1', 'HelmChart', name, { spec: { chart } }),
      referring('HelmChart', name),
    ];
    expect(await ids(side('a', 'cache'), side('a', 'queue'))).toEqual(['uninstall:HelmRelease/shop/r']);
    expect(await ids([release('r')], side('a', 'cache'))).toEqual([]);
  });

  test('loses its data when persistence is switched off', async () => {
    const persisting = (enabled: boolean) => [release('r', { values: { persistence: { enabled } } })];
    expect(await ids(persisting(true), persisting(false))).toEqual(['drop:HelmRelease/shop/r:persistence.enabled']);
    expect(await ids(persisting(false), persisting(true))).toEqual([]);
  });
});

test.each([
  ['MariaDB', 'v11.8', 'v11.4'],
  ['MariaDB', 'v10.11', 'v10.6'],
  ['MongoDB', 'v8', 'v6'],
  ['OpenSearch', 'v3', 'v2'],
])('%s cannot go from %s to %s, and may go the other way', async (kind, newer, older) => {
  const at = (version: string) => [application(kind, 'x', { version })];
  expect(await ids(at(newer), at(older))).toEqual([expect.stringMatching(`^downgrade:${kind}/.*/x:version$`)]);
  expect(await ids(at(older), at(newer))).toEqual([]);
});

describe('what a chart renders', () => {
  const claim = (storage: string) =>
    object('v1', 'PersistentVolumeClaim', 'data', { spec: { resources: { requests: { storage } } } });
  const risks = (before: object[], after: object[], values: object[] = [{}, {}]) => {
    const [old, now] = values.map((each) => ({ manifests: [release('r', { values: each })] as Manifest[] }));
    const renders = (objects: object[]) => [{ release: 'shop/r', objects: objects as Manifest[] }];
    const rendered = { before: renders(before), after: renders(after) };
    return reviewChange(old, now, { rendered }).risks.map((risk) => risk.id);
  };

  test('is destructive where a claim shrinks', () => {
    expect(risks([claim('9Gi')], [claim('1Gi')])).toEqual([
      'shrink:PersistentVolumeClaim/shop/data:shop/r.resources.requests.storage',
    ]);
    expect(risks([claim('1Gi')], [claim('9Gi')])).toEqual([]);
  });

  test('does not repeat what the values show', () => {
    const values = [{ size: '9Gi' }, { size: '1Gi' }];
    expect(risks([claim('9Gi')], [claim('1Gi')], values)).toEqual(['shrink:HelmRelease/shop/r:size']);
  });

  test('is destructive where a namespace goes', () => {
    const namespace = object('v1', 'Namespace', 'data', {}, { namespace: undefined });
    expect(risks([namespace], [])).toEqual(['delete:Namespace/data:shop/r']);
  });
});

describe('a Kustomization', () => {
  const applying = (spec: object) => [
    object('kustomize.toolkit.fluxcd.io/v1', 'Kustomization', 'k', { spec: { prune: true, ...spec } }),
  ];

  test.each(['targetNamespace', 'namePrefix', 'nameSuffix'])('prunes what another %s leaves behind', async (key) => {
    const [a, b] = [{ [key]: 'a' }, { [key]: 'b' }];
    expect(await ids(applying(a), applying(b))).toEqual([`delete:Kustomization/shop/k:${key}`]);
    expect(await ids(applying(a), applying({ ...b, prune: false }))).toEqual([]);
    expect(await ids(applying(a), applying({ ...a, interval: '1h' }))).toEqual([]);
  });
});
