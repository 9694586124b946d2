import { readdirSync } from 'node:fs';
import * as path from 'node:path';
import { useEmptyHome } from './support/chart-repository';
import { ACME, BARE_PLATFORM, chartAt, suite } from './support/rendering';
import { smallCozystack } from './support/small-cozystack';
import { Review } from '../../src';
import { formatReview } from '../../src/review/format';
import { reviewChange } from '../../src/review/review';
import { renderChange } from '../../src/workflows/render/helm';
import { cozy8s, inputFile } from '../support/cli';
import { tempFile, tempFolder } from '../support/files';
import { application, tenant } from '../support/objects';

useEmptyHome();
const SOURCE = smallCozystack();
const [NAME, FOLDER] = SOURCE[1].split('=');

const inShop = (kind: string, name: string, values: object) => application(kind, name, values, 'tenant-shop');

async function diff(before: object[], after: object[], ...flags: string[]) {
  const { stdout, exitCode } = await cozy8s(
    'diff',
    inputFile(...before),
    inputFile(...after),
    '--format',
    'json',
    ...flags,
  );
  const [review] = JSON.parse(stdout).reviews;
  return { exitCode, review, ids: review.risks.map(({ id }: any) => id) };
}

test('each harm in a nested release is a risk of its own value, beside harmless changes', async () => {
  const sides = [{}, { size: '20Gi', external: true, replicas: 2 }].map((values) =>
    inputFile(inShop('Qdrant', 'search', values)),
  );
  const review = await Review.between(sides[0], sides[1]).withRendering({ sources: { [NAME]: FOLDER } });
  const ids = ['external', 'size'].map((value) => `immutable:Qdrant/tenant-shop/search:${value}`);
  expect(review.risks.map(({ id }) => id)).toEqual(ids);
  expect(review.risks[0].message).toMatch(
    /^external changes .* StatefulSet tenant-shop\/qdrant-search-system: serviceName/,
  );
  expect(review.renderedChanges.find(({ kind }) => kind === 'StatefulSet')?.riskIds).toEqual(ids);
  expect(review.notes.join()).toMatch(/no platform/);
});

test('a risk that plain diff sees keeps its identifier, and one acceptance is enough', async () => {
  const [before, after] = [[inShop('Qdrant', 'search', {})], [inShop('Qdrant', 'search', { size: '5Gi' })]];
  const { ids } = await diff(before, after);
  expect(ids).toEqual(['shrink:Qdrant/tenant-shop/search:size']);
  expect(await diff(before, after, '--render', ...SOURCE, '--accept', ids[0])).toMatchObject({ exitCode: 0, ids });
});

test("a tenant's value that harms several applications is one risk", async () => {
  const side = (values: object) => [tenant('shop', values), inShop('Redis', 'a', {}), inShop('Redis', 'b', {})];
  const { ids } = await diff(side({}), side({ host: 'shop.test' }), '--render', ...SOURCE);
  expect(ids).toEqual(['immutable:Tenant/tenant-root/shop:host']);
});

test('a change that a hook repairs is no risk', async () => {
  const disk = (storage: string) => [inShop('VMDisk', 'boot', { storage })];
  const { ids, review } = await diff(disk('5Gi'), disk('9Gi'), '--render', ...SOURCE);
  expect([ids, review.rendered.length]).toEqual([[], 1]);
});

test("a chart that renders nothing any more deletes its volume, which is also accepted under the volume's name", async () => {
  const claim =
    '{{ if not .Values.off }}\napiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: { name: data }\n{{ end }}';
  const flags = ['--synth', '--render', '--source', `acme=${tempFolder(chartAt('db', { 'templates/t.yaml': claim }))}`];
  const [before, after] = [{}, { off: true }].map((db) => [BARE_PLATFORM, ACME, ...suite(['db'], { db })]);
  expect(await diff(before, after, ...flags)).toMatchObject({ exitCode: 3, ids: ['delete:HelmRelease/acme/db:off'] });
  const ofVolume = 'delete:PersistentVolumeClaim/acme/data:acme/db';
  expect(await diff(before, after, ...flags, '--accept', ofVolume)).toMatchObject({ exitCode: 0, ids: [ofVolume] });
});

describe('only what a change reaches is rendered', () => {
  const cluster = (changes: Record<string, object> = {}, further = 0): any[] => [
    tenant('shop', changes.shop),
    tenant('blog'),
    inShop('Redis', 'cache', changes.cache ?? {}),
    inShop('Qdrant', 'search', changes.search ?? {}),
    inShop('VMDisk', 'boot', changes.boot ?? {}),
    inShop('VMInstance', 'web', { disks: [{ name: 'boot' }] }),
    application('Harbor', 'images', {}, 'tenant-blog'),
    ...Array.from({ length: further }, (_, index) => inShop('Redis', `more${index}`, {})),
  ];
  const render = (before: any[], after: any[], rendersAll = false) =>
    renderChange({ manifests: before }, { manifests: after }, { source: new Map([[NAME, FOLDER]]) }, {}, rendersAll);

  test.each([
    ['a nested release', { search: { size: '20Gi' } }, 'qdrant-search-system'],
    ['what another chart looks up', { boot: { optical: true } }, 'vm-instance-web'],
    ["a tenant's values", { shop: { host: 'shop.test' } }, 'redis-cache'],
    ['a release that fails', { search: { replicas: 13 } }, 'qdrant-search-system'],
  ])('and the report is that of a full render, for %s', async (_, changes, shown) => {
    const [before, after] = [cluster(), cluster(changes)];
    const [part, all] = [await render(before, after), await render(before, after, true)];
    const [ofPart, ofAll] = [part, all].map(({ rendered }) =>
      formatReview(reviewChange({ manifests: before }, { manifests: after }, { rendered }), 'json'),
    );
    expect(ofPart).toBe(ofAll);
    expect(ofPart).toContain(shown);
    const hasHarbor = ({ rendered }: typeof part) => rendered.after.some(({ release }) => release.includes('harbor'));
    expect([part, all].map(hasHarbor)).toEqual([false, true]);
  });

  test("and a third party's kind in an imported catalog may look up an object in any namespace", async () => {
    const template = `{{ $shared := lookup "v1" "ConfigMap" "shared" "sizes" | required "no sizes" }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata: { name: world }
spec: { resources: { requests: { storage: {{ $shared.data.world }} } } }`;
    const folder = tempFolder(chartAt('game', { 'templates/t.yaml': template }));
    const chartRef = { kind: 'HelmChart', name: 'game', namespace: 'shared' };
    const Game = { kind: 'Game', plural: 'games', prefix: 'game-', chartRef, schema: {} };
    const catalog = tempFile(JSON.stringify({ formatVersion: 1, extends: 'v1.6.2', kinds: { Game } }), 'catalog.json');
    const shared = (apiVersion: string, kind: string, name: string, body: object) => ({
      apiVersion,
      kind,
      metadata: { name, namespace: 'shared' },
      ...body,
    });
    const side = (world: string) => [
      shared('source.toolkit.fluxcd.io/v1', 'GitRepository', 'games', {
        spec: { interval: '5m', url: 'https://git.example.org/games' },
      }),
      shared('source.toolkit.fluxcd.io/v1', 'HelmChart', 'game', {
        spec: { interval: '5m', chart: 'game', sourceRef: { kind: 'GitRepository', name: 'games' } },
      }),
      shared('v1', 'ConfigMap', 'sizes', { data: { world } }),
      inShop('Game', 'main', {}),
    ];
    const flags = ['--render', '--cozystack', catalog, ...SOURCE, '--source', `games=${folder}`];
    const { ids } = await diff(side('10Gi'), side('5Gi'), ...flags);
    expect(ids).toEqual([
      'shrink:PersistentVolumeClaim/tenant-shop/world:tenant-shop/game-main.resources.requests.storage',
    ]);
  });

  test('and further applications cost no run of Helm', async () => {
    const renders = async (further: number) => {
      process.env.COZY8S_CACHE_DIR = tempFolder();
      await render(cluster({}, further), cluster({ cache: { replicas: 3 } }, further));
      return readdirSync(path.join(process.env.COZY8S_CACHE_DIR, 'renders')).length;
    };
    // The root's values, the tenant, and two samples of each side.
    expect([await renders(0), await renders(200)]).toEqual([6, 6]);
  });
});
