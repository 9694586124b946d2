import { findChart, Lock, wishOf } from './lock-file';
import { Diagnostic } from '../../core/diagnostic';
import { compact, Path, valueAt } from '../../core/json';
import { overlay } from '../../core/merge';
import { MAX_LABEL_LENGTH, shorten } from '../../core/names';
import { isExactVersion } from '../../tools/chart-names';
import { ClusterDefinition, MirrorDefinition, ReleaseDefinition, RepositoryDefinition } from '../definition';
import { arePackagesAt, chartTarget, isChartAt, isPatched, planPackages, PlatformInput } from '../mirror/targets';

const RUN_MIRROR = 'Run cozy8s mirror, and commit the lockfile.';

/** A cluster as its lock pins it. */
export interface LockedCluster {
  readonly cluster: ClusterDefinition;
  readonly diagnostics: readonly Diagnostic[];
}

/**
 * Gives each release of a cluster its exact version and digest, and points it at its mirror where it has one.
 * It reads neither the network nor the disk.
 *
 * @param lock undefined where there is no lockfile, which a fleet of exact versions with no mirror can do without
 */
export function applyLock(cluster: ClusterDefinition, lock: Lock | undefined): LockedCluster {
  const diagnostics: Diagnostic[] = [];
  const releases = cluster.releases.map((release) => pinRelease(release, cluster.mirror, lock, diagnostics));
  const namesIn = (list: readonly ReleaseDefinition[]) => new Set(list.map(({ repository }) => repository.name));
  const [usedBefore, usedNow] = [namesIn(cluster.releases), namesIn(releases)];
  // Flux would go on fetching the index of a repository that the mirror has replaced.
  const repositories = cluster.repositories.filter(({ name }) => usedNow.has(name) || !usedBefore.has(name));
  return { cluster: { ...cluster, releases, repositories }, diagnostics };
}

/** Points the installer's values of a cluster at the mirrored package artifact. It is as offline as `applyLock`. */
export function applyMirroredPackages(
  cluster: ClusterDefinition,
  lock: Lock | undefined,
  platform: PlatformInput,
): LockedCluster {
  const { name, mirror, installerValues: given } = cluster;
  const { target, obstacle, fixedUrl } = planPackages(cluster, platform);
  if (!mirror || !target) return { cluster, diagnostics: obstacle ? [obstacle] : [] };
  const refuse = (message: string, next: string): LockedCluster => ({
    cluster,
    diagnostics: [{ code: 'not-mirrored', message, next, ...mirror.location }],
  });
  const copy = lock?.packages.find((each) => arePackagesAt(each, target));
  if (!copy) {
    const needed = `the packages of Cozystack ${platform.catalog.version} in ${target.mirror}`;
    return refuse(
      `the cluster ${name} needs ${needed}, but the lockfile does not record a copy in that mirror`,
      RUN_MIRROR,
    );
  }
  if (fixedUrl === copy.mirror) return { cluster, diagnostics: [] };
  if (fixedUrl !== undefined) {
    const next = `Set the Platform's installer to the platformSourceUrl ${copy.mirror} and the platformSourceRef digest=${copy.digest}.`;
    return refuse(
      `the cluster ${name} has a mirror, but declares its own operator, which pulls Cozystack's packages from ${fixedUrl}`,
      next,
    );
  }
  // The login of the original source must not be sent to the mirror.
  const hadLogin = valueAt(given?.value, ['cozystackOperator', 'platformSourceSecret']) !== undefined;
  const cozystackOperator = compact({
    platformSourceUrl: copy.mirror,
    platformSourceRef: `digest=${copy.digest}`,
    platformSourceSecret: mirror.secretName ?? (hadLogin ? '' : undefined),
  });
  const locate = (at: Path) => given?.locate(at) ?? mirror.location;
  return {
    cluster: { ...cluster, installerValues: { value: overlay(given?.value, { cozystackOperator }), locate } },
    diagnostics: [],
  };
}

/** The refusal of patches that no mirror would ever apply. */
export function unappliedPatches(release: ReleaseDefinition, mirror: MirrorDefinition | undefined): Diagnostic[] {
  const isInGit = release.repository.kind === 'git';
  if (!isPatched(release) || (mirror && !isInGit)) return [];
  return [
    {
      code: 'invalid-chart-patch',
      message: `the release ${release.name} has patches or extra templates for its chart, but ${isInGit ? 'a chart in Git is not mirrored and so cannot be patched' : 'there is no mirror to hold the patched chart'}`,
      next: isInGit
        ? 'Change the chart in its Git repository.'
        : 'Set mirror.url, or remove the patches and the extra templates.',
      ...release.locate([release.patches.length > 0 ? 'patches' : 'extraTemplates']),
    },
  ];
}

/** The finding that a release's chart is not in the lock. */
export function notLocked(release: ReleaseDefinition, lock: Lock | undefined): Diagnostic {
  const wish = `${release.chart} ${release.version} from ${release.repository.url}`;
  return {
    code: 'stale-lock',
    message: `the release ${release.name} asks for ${wish}, ${lock ? 'which the lockfile does not have' : 'and there is no lockfile'}`,
    next: 'Run cozy8s lock, and commit the lockfile.',
    ...release.locate(['version']),
  };
}

function pinRelease(
  release: ReleaseDefinition,
  mirror: MirrorDefinition | undefined,
  lock: Lock | undefined,
  diagnostics: Diagnostic[],
): ReleaseDefinition {
  diagnostics.push(...unappliedPatches(release, mirror));
  const wish = wishOf(release);
  if (!wish) return release;
  const locked = findChart(lock, wish);
  if (!locked) {
    if (lock || mirror || !isExactVersion(wish.requested)) diagnostics.push(notLocked(release, lock));
    return release;
  }
  const upstream = { ...release, version: locked.version, digest: locked.manifestDigest };
  if (!mirror) return upstream;
  const target = chartTarget(release, locked, mirror);
  const copy = locked.mirrors?.find((each) => isChartAt(each, target));
  if (copy) {
    const repository = mirrorOf(release.repository, copy.repository, mirror);
    return { ...release, repository, version: copy.version, digest: copy.manifestDigest };
  }
  // Without its copy a release can fall back on its own repository, but not if that would lose its patches.
  const code = isPatched(release) ? 'stale-lock' : 'not-mirrored';
  if (release.waivers?.some((waiver) => waiver.code === code)) return upstream;
  diagnostics.push({
    code,
    message: `the release ${release.name} needs ${locked.name} ${target.version} in ${target.repository}, but the lockfile does not record a copy in that mirror`,
    next: RUN_MIRROR,
    ...release.locate([]),
  });
  return upstream;
}

function mirrorOf(
  { name, interval }: RepositoryDefinition,
  url: string,
  mirror: MirrorDefinition,
): RepositoryDefinition {
  const { insecure, secretName, location } = mirror;
  return {
    name: shorten(`${name}-mirror`, MAX_LABEL_LENGTH),
    kind: 'oci',
    url,
    insecure,
    secretName,
    interval,
    location,
  };
}
