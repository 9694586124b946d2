/** A small expanded platform goes from v1.6.2 to the checkout in COZYSTACK_NEXT_CHECKOUT, on v1.6.2's programs. */
import { readFileSync } from 'node:fs';
import * as path from 'node:path';
import { eventually, get, installedObjects, kubectl, list, MINUTES, nameOf } from './support/cluster';
import { PACKAGES, TestFleet } from './support/fleet';
import { readyReleases, ReleaseState, smallPlatform, unusedCharts } from './support/small-platform';
import { describe as titleOf } from '../../src/core/manifest';
import { splitImage } from '../../src/cozystack/platform/versions';
import { inputFile } from '../support/cli';
import { platformPackage } from '../support/objects';

const NEXT = path.resolve(process.env.COZYSTACK_NEXT_CHECKOUT ?? '');
const VERSION = 'v1.7.0-dev';
const INSTALLED = ['gateway-api-crds', 'networking', 'multus', 'redis-operator'];
const LAST_RELEASES = ['cozy-multus/multus', 'cozy-redis-operator/redis-operator'];

/** What the cluster runs at one time. */
interface Snapshot {
  readonly releases: Record<string, ReleaseState>;
  /** The UID of each object that a release holds, without the hooks. */
  readonly uids: Record<string, string>;
  /** The pod template of each of the releases' workloads. */
  readonly templates: Record<string, any>;
}

const fleet = new TestFleet('expanded', unusedCharts(INSTALLED));
const catalog = path.join(fleet.folder, 'next/catalog.json');
let before: Snapshot;
let after: Snapshot;
let report: any;

async function snapshot(): Promise<Snapshot> {
  const releases = await readyReleases(...LAST_RELEASES);
  const objects: any[] = [];
  for (const release of await list('helmreleases')) {
    const held = (await installedObjects(release)).filter((each) => !each.metadata.annotations?.['helm.sh/hook']);
    if (held.length === 0) continue;
    const names = held.map(({ apiVersion, kind, metadata: { name, namespace } }) =>
      JSON.stringify({ apiVersion, kind, metadata: { name, namespace: namespace ?? release.metadata.namespace } }),
    );
    const printed = JSON.parse(await kubectl(['get', '-f', '-', '-o', 'json'], names.join('\n')));
    objects.push(...(printed.items ?? [printed]));
  }
  const workloads = objects.filter((each) => each.apiVersion === 'apps/v1');
  return {
    releases,
    uids: Object.fromEntries(objects.map((each) => [titleOf(each), each.metadata.uid])),
    templates: Object.fromEntries(workloads.map((each) => [titleOf(each), each.spec.template])),
  };
}

/** Waits until the charts come from the published artifact, and every release has installed its chart as it is now. */
function chartsInstalled(sourcesDigests: Record<string, string>): Promise<void> {
  return eventually(async () => {
    const { artifact } = (await get('ocirepository', 'cozystack-packages', 'cozy-system')).status;
    expect(artifact.revision).toContain(VERSION);
    const [artifacts, generators] = [await list('externalartifacts'), await list('artifactgenerators')];
    for (const release of await list('helmreleases')) {
      const { name } = release.spec.chartRef;
      const generator = generators.find((each) => each.spec.artifacts.some((one: any) => one.name === name));
      expect(generator.status.observedSourcesDigest).not.toBe(sourcesDigests[generator.metadata.name]);
      const { digest } = artifacts.find((each) => each.metadata.name === name).status.artifact;
      expect(release.status.history[0].chartVersion).toContain(digest.replace('sha256:', '').slice(0, 12));
    }
  });
}

beforeAll(async () => {
  await fleet.create();
  fleet.declare(smallPlatform(INSTALLED));
  await fleet.sync();
  await fleet.bootstrap();
  await fleet.applied();
  before = await snapshot();
  const sourcesDigests = Object.fromEntries(
    (await list('artifactgenerators')).map((each) => [each.metadata.name, each.status?.observedSourcesDigest]),
  );

  await fleet.run(['import', NEXT, '-o', path.dirname(catalog), '--release-version', VERSION, '--no-effects']);
  await fleet.publish(path.join(NEXT, 'packages'), VERSION);
  fleet.configure({ cozystack: 'next/catalog.json' });
  fleet.declare(smallPlatform(INSTALLED, {}, JSON.parse(readFileSync(catalog, 'utf8'))));
  await fleet.sync();
  await fleet.applied();
  await chartsInstalled(sourcesDigests);
  after = await snapshot();
  report = await fleet.review(
    ...['--cozystack', catalog, '--render'],
    ...['--source-before', `cozystack-packages=${PACKAGES}`, '--source', `cozystack-packages=${NEXT}/packages`],
  );
}, 40 * MINUTES);

test('the report calls nothing destructive, and no release is uninstalled', () => {
  expect(report).toMatchObject({ risks: [], upgrade: { from: 'v1.6.2', to: VERSION } });
  expect(report.uncompared).toBeUndefined();
  const uidsOf = ({ releases }: Snapshot) => Object.entries(releases).map(([name, { uid }]) => `${name} ${uid}`);
  expect(uidsOf(after)).toEqual(uidsOf(before));
});

test("the charts' objects that are deleted or replaced are those that the report calls removed", () => {
  const lost = Object.keys(before.uids).filter((name) => before.uids[name] !== after.uids[name]);
  const removed = report.rendered.filter((each: any) => each.action === 'removed');
  expect(Object.keys(before.uids).length).toBeGreaterThan(50);
  expect(lost.sort()).toEqual(removed.map((each: any) => titleOf({ ...each, metadata: each })).sort());
});

test('the workloads that get another pod template are those that the report calls restarted', () => {
  const restarted = Object.keys(before.templates).filter(
    (name) => after.templates[name] && JSON.stringify(before.templates[name]) !== JSON.stringify(after.templates[name]),
  );
  expect(restarted).toContain('Deployment cozy-redis-operator/redis-operator');
  expect(restarted.length).toBeLessThan(Object.keys(before.templates).length);
  expect(report.upgrade.workloads.restarted).toEqual(restarted.sort());
});

test("the report lists every image that is new in those workloads, at the workload's version", () => {
  const imagesOf = ({ templates }: Snapshot): string[] =>
    Object.values(templates).flatMap(({ spec }) =>
      [...spec.containers, ...(spec.initContainers ?? [])].map((container) => container.image),
    );
  const fresh = imagesOf(after).filter((image) => !imagesOf(before).includes(image));
  expect(fresh).not.toEqual([]);
  for (const { name, version } of fresh.map(splitImage))
    expect(report.upgrade.images).toContainEqual(expect.objectContaining({ name, after: version }));
});

test('every package that the report calls changed has a release that was upgraded', async () => {
  const upgraded = (await list('helmreleases'))
    .filter((each) => after.releases[nameOf(each)].revision > before.releases[nameOf(each)].revision)
    .map((each) => each.metadata.labels['cozystack.io/package']);
  const { changed } = report.upgrade.packages;
  expect(changed).toEqual(expect.arrayContaining(['cozystack.multus', 'cozystack.redis-operator']));
  expect(upgraded).toEqual(expect.arrayContaining(changed));
});

test("the Job for the report's migrations finished before the new charts were fetched", async () => {
  const jobs = (await list('jobs')).filter((each) => each.metadata.name.startsWith('cozystack-migration-'));
  expect(jobs).toHaveLength(1);
  const { last, run } = report.upgrade.migrations;
  expect(run).toBe(true);
  expect(jobs[0].spec.template.spec.containers[0].env).toContainEqual({ name: 'TARGET_VERSION', value: `${last + 1}` });
  const { artifact } = (await get('ocirepository', 'cozystack-packages', 'cozy-system')).status;
  expect(Date.parse(jobs[0].status.completionTime)).toBeLessThanOrEqual(Date.parse(artifact.lastUpdateTime));
});

test.each(['expanded', 'managed'])('a whole default platform in %s mode loses no release either', async (mode) => {
  const input = inputFile(platformPackage());
  const sides = [input, input, '--synth', '--mode', mode, '--base-cozystack', 'v1.6.2', '--cozystack', catalog];
  const [{ risks, changes, upgrade }] = JSON.parse(
    (await fleet.run(['diff', ...sides, '--format=json'])).stdout,
  ).reviews;
  expect(risks).toEqual([]);
  expect(changes.filter((each: any) => each.kind !== 'Job' && /removed|orphaned/.test(each.action))).toEqual([]);
  expect(upgrade.packages.added).toContain('cozystack.computeplane-application');
});
