import * as path from 'node:path';
import { CatalogData } from '../../catalog/types';
import { Diagnostic } from '../../core/diagnostic';
import { listAt, mapAt, valueAt } from '../../core/json';
import { idOf, Manifest } from '../../core/manifest';
import { shortHash } from '../../core/names';
import { OPERATOR } from '../../cozystack/platform/operator-objects';
import { PLATFORM } from '../../cozystack/platform/settings';
import { flagValue } from '../../cozystack/release-settings';
import { isOciUrl, withoutEndSlash } from '../../tools/chart-names';
import { ClusterDefinition, MirrorDefinition, ReleaseDefinition } from '../definition';
import { ChartCopy, LockedChart, PackagesCopy } from '../lock/lock-file';

/** Where a chart belongs in a mirror. */
export type ChartTarget = Omit<ChartCopy, 'manifestDigest'>;

/** Where the package artifact comes from, and where it belongs in a mirror. */
export type PackagesTarget = Omit<PackagesCopy, 'digest'>;

/** Whether a release changes its chart. */
export function isPatched({ patches, extraTemplates }: ReleaseDefinition): boolean {
  return patches.length + extraTemplates.length > 0;
}

/** Where the chart of a release belongs. Each repository has a folder, since two may have a chart of one name. */
export function chartTarget(release: ReleaseDefinition, locked: LockedChart, mirror: MirrorDefinition): ChartTarget {
  return {
    repository: `${mirror.url}/${release.repository.name}`,
    version: isPatched(release) ? patchedVersion(release, locked) : locked.version,
  };
}

/** Whether a copy of a chart is the one at a target. */
export function isChartAt(copy: ChartTarget, target: ChartTarget): boolean {
  return copy.repository === target.repository && copy.version === target.version;
}

/** Whether a copy of the package artifact is the one at a target. */
export function arePackagesAt(copy: PackagesTarget, target: PackagesTarget): boolean {
  return copy.url === target.url && copy.ref === target.ref && copy.mirror === target.mirror;
}

/**
 * The version follows from the chart and its changes, so it can be told offline, and never names two contents.
 * It is a prerelease: build metadata would compare equal to the original, and a `+` cannot be in a label.
 */
function patchedVersion({ patches, extraTemplates }: ReleaseDefinition, { version, digest }: LockedChart): string {
  const changes = [
    patches.map((patch) =>
      patch.type === 'regex' ? [patch.file, patch.regex, patch.replace] : [patch.file, patch.append],
    ),
    extraTemplates.map(({ name, content }) => [name, content]),
  ];
  const [base] = version.split('+');
  return `${base}${base.includes('-') ? '.' : '-'}patched-${shortHash(JSON.stringify([digest, changes]), 10)}`;
}

/** What decides where a cluster's packages come from. */
export interface PlatformInput {
  readonly catalog: CatalogData;
  /** The objects that the cluster declares. */
  readonly manifests: readonly Manifest[];
}

/** What to do about a cluster's package artifact. It is empty where there is nothing to copy. */
export interface PackagesPlan {
  readonly target?: PackagesTarget;
  /** Why it stays where it is. */
  readonly obstacle?: Diagnostic;
  /** The source of an operator that is among the inputs, and that the installer's values therefore cannot change. */
  readonly fixedUrl?: string;
}

/** Where a cluster's package artifact belongs. */
export function planPackages(
  { name, mirror, installerValues }: ClusterDefinition,
  { catalog, manifests }: PlatformInput,
): PackagesPlan {
  const [operator, platform] = [OPERATOR, PLATFORM].map((wanted) =>
    manifests.find((each) => idOf(each) === idOf(wanted)),
  );
  if (!mirror || !(operator ?? platform)) return {};
  const defaults = mapAt(catalog.installer.defaults, ['cozystackOperator']);
  const args = listAt(operator, ['spec', 'template', 'spec', 'containers', 0, 'args']);
  const setting = (flag: string, key: string) =>
    String(
      operator
        ? (flagValue(args, flag) ?? '')
        : (valueAt(installerValues?.value, ['cozystackOperator', key]) ?? defaults[key]),
    );
  const current = withoutEndSlash(setting('--platform-source-url', 'platformSourceUrl'));
  const ref = setting('--platform-source-ref', 'platformSourceRef');
  const copyOf = (source: string) => `${mirror.url}/${path.posix.basename(source)}`;
  // A source that was pointed at the mirror by hand still needs the release's own artifact to be there.
  const upstream = String(defaults.platformSourceUrl);
  const url = current === copyOf(upstream) && ref === defaults.platformSourceRef ? upstream : current;
  if (!isOciUrl(url) || url.startsWith(`${mirror.url}/`)) return {};

  const stays = (reason: string, next: string): PackagesPlan => {
    const message = `the cluster ${name} keeps pulling Cozystack's packages from ${current}, not from the mirror: ${reason}`;
    return { obstacle: { code: 'packages-stay-upstream', message, next, ...mirror.location } };
  };
  // The operator replaces its source at every start, with a URL, a ref and at most a Secret.
  if (mirror.insecure) return stays('the operator cannot pull over plain HTTP', 'Serve the mirror over TLS.');
  if (mirror.secretName && !('platformSourceSecret' in defaults))
    return stays(
      `the operator of Cozystack ${catalog.version} cannot log in to a registry`,
      'Allow anonymous pulls from the mirror, or upgrade Cozystack.',
    );
  return { target: { url, ref, mirror: copyOf(url) }, fixedUrl: operator && current };
}
