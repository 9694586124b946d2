import { eventually, list, nameOf, unready } from './cluster';
import { builtInCatalog } from '../../../src/catalog/built-in';
import { platformPackage } from '../../support/objects';

/** An `isp-full` platform in which every package of the release is disabled but those named. */
export function smallPlatform(
  packages: readonly string[],
  values: object = {},
  { sources } = builtInCatalog('v1.6.2'),
) {
  const kept = packages.map((name) => `cozystack.${name}`);
  const disabledPackages = Object.keys(sources).filter((name) => !kept.includes(name));
  return platformPackage({ bundles: { disabledPackages }, ...values });
}

/**
 * The subfolders of every system chart that these packages do not install. Flux unpacks the whole artifact for each of
 * a hundred PackageSources, which takes minutes with the vendored charts in it.
 */
export function unusedCharts(packages: readonly string[]): string[] {
  const { sources } = builtInCatalog('v1.6.2');
  const variants = packages.flatMap((name) => sources[`cozystack.${name}`].spec.variants ?? []);
  const used = new Set(variants.flatMap(({ components = [] }) => components.map(({ path }) => path)));
  return ['/system/*/*/', ...Array.from(used, (path) => `!/${path}/*/`)];
}

/** What tells a release that was left alone from one that was upgraded, or uninstalled and installed again. */
export interface ReleaseState {
  readonly uid: string;
  readonly revision: number;
}

/** Waits until every Package and every release is ready, and returns the releases by `namespace/name`. */
export function readyReleases(...expected: string[]): Promise<Record<string, ReleaseState>> {
  return eventually(async () => {
    const [packages, releases] = [await list('packages.cozystack.io'), await list('helmreleases')];
    expect(packages.filter((each) => each.status?.conditions?.[0]?.status !== 'True').map(nameOf)).toEqual([]);
    expect(releases.map(nameOf)).toEqual(expect.arrayContaining(expected));
    expect(unready(releases)).toEqual([]);
    return Object.fromEntries(
      releases.map((each) => [nameOf(each), { uid: each.metadata.uid, revision: each.status.history[0].version }]),
    );
  });
}
