import { ChartJob, Copied, copyChart } from './copy-chart';
import { copyPackages } from './copy-packages';
import { arePackagesAt, chartTarget, isChartAt, PackagesTarget, planPackages, PlatformInput } from './targets';
import { Diagnostic, DiagnosticError, hasErrors, Location } from '../../core/diagnostic';
import { chartAddress } from '../../tools/chart-names';
import { ChartClient } from '../../tools/helm-charts';
import { ClusterDefinition } from '../definition';
import { notLocked, unappliedPatches } from '../lock/apply';
import { EMPTY_LOCK, findChart, Lock, LockedChart, wishOf } from '../lock/lock-file';

/** How to mirror. */
export interface MirrorOptions {
  /** Reads, patches and checks as usual, and uploads nothing. */
  readonly dryRun: boolean;
  /** Whether these are all of the fleet's clusters, so that the lock can forget copies that none of them needs. */
  readonly isWholeFleet: boolean;
  platformOf(cluster: ClusterDefinition): PlatformInput;
  /** Told of each artifact once it is in its mirror. */
  onDone(artifact: string, wasThere: boolean): void;
}

/** What a run leaves. */
export interface MirrorResult {
  /** It records every copy that was made or found, and keeps what it had where a copy failed. */
  readonly lock: Lock;
  readonly diagnostics: readonly Diagnostic[];
}

interface PackagesJob {
  readonly target: PackagesTarget;
  readonly location: Location;
}

/** Copies what these clusters need to their mirrors. One failure does not stop the other copies. */
export async function mirrorClusters(
  clusters: readonly ClusterDefinition[],
  given: Lock | undefined,
  options: MirrorOptions,
): Promise<MirrorResult> {
  const { charts, packages, diagnostics } = jobsOf(clusters, given, options);
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  const attempt = async (artifact: string, location: Location, copy: () => Promise<Copied>) => {
    try {
      const { digest, wasThere } = await copy();
      options.onDone(artifact, wasThere);
      return digest;
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      diagnostics.push(...error.diagnostics.map((each) => ({ ...location, ...each })));
      return undefined;
    }
  };

  let lock = given ?? EMPTY_LOCK;
  const client = new ChartClient();
  const done = new Map<string, string | undefined>();
  for (const job of charts) {
    const artifact = `${chartAddress({ ...job.target, name: job.locked.name })}:${job.target.version}`;
    // With the digest in the key, a second chart that wants the same place is found to conflict.
    const key = `${artifact} ${job.locked.digest}`;
    if (!done.has(key))
      done.set(key, await attempt(artifact, job.release.locate([]), () => copyChart(job, client, options.dryRun)));
    const manifestDigest = done.get(key);
    if (manifestDigest) lock = withChartCopy(lock, job, manifestDigest);
  }
  for (const { target, location } of packages) {
    const recorded = lock.packages.find((copy) => arePackagesAt(copy, target));
    const digest = await attempt(`${target.mirror} (${target.ref})`, location, () =>
      copyPackages(target, recorded?.digest, options.dryRun),
    );
    if (digest && !recorded) lock = { ...lock, packages: [...lock.packages, { ...target, digest }] };
  }
  return {
    lock: options.isWholeFleet && !hasErrors(diagnostics) ? onlyNeeded(lock, charts, packages) : lock,
    diagnostics,
  };
}

function jobsOf(clusters: readonly ClusterDefinition[], lock: Lock | undefined, { platformOf }: MirrorOptions) {
  const charts: ChartJob[] = [];
  const packages: PackagesJob[] = [];
  const diagnostics: Diagnostic[] = [];
  for (const cluster of clusters) {
    const { mirror } = cluster;
    diagnostics.push(...cluster.releases.flatMap((release) => unappliedPatches(release, mirror)));
    if (!mirror) continue;
    for (const release of cluster.releases) {
      const wish = wishOf(release);
      const locked = wish && findChart(lock, wish);
      if (locked) charts.push({ release, locked, mirror, target: chartTarget(release, locked, mirror) });
      else if (wish) diagnostics.push(notLocked(release, lock));
    }
    const { target, obstacle } = planPackages(cluster, platformOf(cluster));
    if (obstacle && !cluster.waivers.some(({ code }) => code === obstacle.code)) diagnostics.push(obstacle);
    if (target && !packages.some((job) => arePackagesAt(job.target, target)))
      packages.push({ target, location: mirror.location });
  }
  return { charts, packages, diagnostics };
}

function withChartCopy(lock: Lock, { locked, target }: ChartJob, manifestDigest: string): Lock {
  const entry = findChart(lock, locked) as LockedChart;
  const mirrors = [...(entry.mirrors ?? []).filter((copy) => !isChartAt(copy, target)), { ...target, manifestDigest }];
  return { ...lock, charts: lock.charts.map((chart) => (chart === entry ? { ...entry, mirrors } : chart)) };
}

function onlyNeeded(lock: Lock, charts: readonly ChartJob[], packages: readonly PackagesJob[]): Lock {
  return {
    charts: lock.charts.map((chart) => ({
      ...chart,
      mirrors: chart.mirrors?.filter((copy) =>
        charts.some((job) => findChart(lock, job.locked) === chart && isChartAt(copy, job.target)),
      ),
    })),
    packages: lock.packages.filter((copy) => packages.some((job) => arePackagesAt(copy, job.target))),
  };
}
