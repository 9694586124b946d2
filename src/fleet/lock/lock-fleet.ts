import { notLocked } from './apply';
import { ChartWish, editLock, findChart, keyOf, readLock } from './lock-file';
import { demandsOf, lockChanges, resolveLock, Update } from './resolve';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { chartAddress } from '../../tools/chart-names';
import { ChartClient } from '../../tools/helm-charts';
import { loadFleet } from '../load';

/** How to lock. */
export interface LockOptions {
  readonly update: Update;
  readonly dryRun: boolean;
  /** Told of each chart before its repository is asked. */
  onResolve(wish: ChartWish): void;
}

/** A lockfile, with one line for each entry that changed. */
export interface LockOutcome {
  readonly lockFile: string;
  readonly changes: readonly string[];
}

/** Brings the lockfile of a fleet up to date. Where any chart fails, the file stays as it was. */
export async function lockFleet(file: string, { update, dryRun, onResolve }: LockOptions): Promise<LockOutcome> {
  const fleet = loadFleet(file);
  return editLock(fleet.lockFile, { dryRun }, async (before, save) => {
    const after = await resolveLock(fleet, before, update, new ChartClient(), onResolve);
    const changes = lockChanges(before, after);
    if (changes.length > 0 || !before) save(after);
    return { lockFile: fleet.lockFile, changes };
  });
}

/** Throws a `DiagnosticError` where `lockFleet` would add or remove an entry. */
export function checkLock(file: string): LockOutcome {
  const fleet = loadFleet(file);
  const lock = readLock(fleet.lockFile);
  const demands = demandsOf(fleet);
  const missing = demands.filter(({ wish }) => !findChart(lock, wish));
  const wanted = new Set(demands.map(({ wish }) => keyOf(wish)));
  const unused = (lock?.charts ?? []).filter((chart) => !wanted.has(keyOf(chart)));
  if (missing.length + unused.length === 0) return { lockFile: fleet.lockFile, changes: [] };
  throw new DiagnosticError(
    missing.map(({ releases }) => notLocked(releases[0], lock)),
    unused.map((chart): Diagnostic => ({
      code: 'stale-lock',
      file: fleet.lockFile,
      message: `no release asks for ${chartAddress(chart)} ${chart.requested} any more`,
      next: 'Run cozy8s lock, and commit the lockfile.',
    })),
  );
}
