import { mirrorClusters, MirrorOptions } from './mirror';
import { PlatformInput } from './targets';
import { Diagnostic, DiagnosticError, hasErrors } from '../../core/diagnostic';
import { stampIn } from '../../model/view-cluster';
import { ClusterInput } from '../cluster-input';
import { ClusterDefinition } from '../definition';
import { loadFleet, selectClusters } from '../load';
import { editLock, EMPTY_LOCK, formatLock } from '../lock/lock-file';
import { chooseCatalog } from '../synthesis';

/** Which clusters to mirror, and how. */
export interface MirrorFleetOptions extends Pick<MirrorOptions, 'dryRun' | 'onDone'> {
  /** By default, all. */
  readonly clusters?: readonly string[];
}

/** Fills the mirrors of a fleet, and records in its lockfile what is there. `written` is that file, if it changed. */
export async function mirrorFleet(
  file: string,
  options: MirrorFleetOptions,
): Promise<{ diagnostics: readonly Diagnostic[]; written?: string }> {
  const fleet = loadFleet(file);
  const clusters = selectClusters(fleet, options.clusters);
  if (!clusters.some((cluster) => cluster.mirror)) {
    const message = `${options.clusters ? 'none of these clusters has a' : 'the fleet has no'} mirror`;
    throw new DiagnosticError({ code: 'missing-value', file, message, next: 'Set mirror.url to oci://host/path.' });
  }
  const isWholeFleet = clusters.length === fleet.clusters.length;
  return editLock(fleet.lockFile, options, async (before, save) => {
    const { lock, diagnostics } = await mirrorClusters(clusters, before, { ...options, isWholeFleet, platformOf });
    if (options.dryRun || formatLock(lock) === formatLock(before ?? EMPTY_LOCK)) return { diagnostics };
    save(lock);
    return { diagnostics, written: fleet.lockFile };
  });
}

function platformOf(cluster: ClusterDefinition): PlatformInput {
  const { objects, diagnostics } = new ClusterInput(cluster).assemble();
  // An input that cannot be read may be the one that declares the platform.
  if (hasErrors(diagnostics)) throw new DiagnosticError(diagnostics);
  const manifests = objects.map(({ manifest }) => manifest);
  return { manifests, catalog: chooseCatalog(cluster, undefined, stampIn(manifests)) };
}
