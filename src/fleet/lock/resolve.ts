import { ChartWish, EMPTY_LOCK, findChart, keyOf, Lock, LockedChart, wishOf } from './lock-file';
import { unique } from '../../core/collections';
import { Diagnostic, DiagnosticError } from '../../core/diagnostic';
import { compact } from '../../core/json';
import { didYouMean } from '../../core/suggest';
import { chartAddress } from '../../tools/chart-names';
import type { ChartClient } from '../../tools/helm-charts';
import { FleetDefinition, ReleaseDefinition } from '../definition';

const MOST_VERSIONS_SHOWN = 8;

/** Which entries to resolve anew: all, or those of the charts and releases with these names. */
export type Update = 'all' | readonly string[];

/** Where charts come from. */
export type Charts = Pick<ChartClient, 'download' | 'versions'>;

/** A wish, with every release that has it. */
interface Demand {
  readonly wish: ChartWish;
  readonly releases: ReleaseDefinition[];
}

/** What the releases of every cluster ask for, each thing once. */
export function demandsOf(fleet: FleetDefinition): Demand[] {
  const demands = new Map<string, Demand>();
  for (const release of fleet.clusters.flatMap((cluster) => cluster.releases)) {
    const wish = wishOf(release);
    if (wish) demands.set(keyOf(wish), { wish, releases: [...(demands.get(keyOf(wish))?.releases ?? []), release] });
  }
  return [...demands.values()];
}

/**
 * The lock that a fleet needs. An entry that is there stays, unless `update` names it; one that nothing asks for goes.
 * Throws a `DiagnosticError` with every chart that could not be resolved, so a lock is never half new.
 */
export async function resolveLock(
  fleet: FleetDefinition,
  previous: Lock = EMPTY_LOCK,
  update: Update,
  source: Charts,
  onResolve: (wish: ChartWish) => void = () => {},
): Promise<Lock> {
  const demands = demandsOf(fleet);
  const named = update === 'all' ? [] : update;
  refuseUnknownNames(named, demands, fleet);
  const charts: LockedChart[] = [];
  const faults: Diagnostic[] = [];
  for (const demand of demands) {
    const isNamed = namesOf(demand).some((name) => named.includes(name));
    const kept = update === 'all' || isNamed ? undefined : findChart(previous, demand.wish);
    if (!kept) onResolve(demand.wish);
    try {
      charts.push(kept ?? (await resolve(demand, previous, isNamed, source)));
    } catch (error) {
      if (!(error instanceof DiagnosticError)) throw error;
      faults.push(...error.diagnostics.map((each) => ({ ...each, ...demand.releases[0].locate(['version']) })));
    }
  }
  if (faults.length > 0) throw new DiagnosticError(faults);
  return { ...previous, charts };
}

/** One line for each entry that differs between two locks. */
export function lockChanges(before: Lock = EMPTY_LOCK, after: Lock): string[] {
  const label = (chart: LockedChart) => `${chartAddress(chart)} (${chart.requested})`;
  const changed = after.charts.flatMap((chart) => {
    const old = findChart(before, chart);
    if (!old) return `+ ${label(chart)}: ${chart.version}`;
    if (old.version !== chart.version) return `~ ${label(chart)}: ${old.version} -> ${chart.version}`;
    const isSame = old.digest === chart.digest && old.manifestDigest === chart.manifestDigest;
    return isSame ? [] : `~ ${label(chart)}: ${chart.version}, published again with another digest`;
  });
  const removed = before.charts.filter((chart) => !findChart(after, chart));
  return [...changed, ...removed.map((chart) => `- ${label(chart)}: ${chart.version}`)];
}

function namesOf({ wish, releases }: Demand): string[] {
  return [wish.name, ...releases.map((release) => release.name)];
}

function refuseUnknownNames(names: readonly string[], demands: readonly Demand[], fleet: FleetDefinition): void {
  const known = unique(demands.flatMap(namesOf));
  const faults = names
    .filter((name) => !known.includes(name))
    .map((name): Diagnostic => ({
      code: 'unknown-name',
      file: fleet.file,
      message: `the fleet has no chart and no release ${name} to update`,
      next: didYouMean(name, known, 'Name a chart from a Helm or an OCI repository.'),
    }));
  if (faults.length > 0) throw new DiagnosticError(faults);
}

async function resolve(
  { wish, releases }: Demand,
  previous: Lock,
  isNamed: boolean,
  source: Charts,
): Promise<LockedChart> {
  const request = { ...wish, version: wish.requested, insecure: releases[0].repository.insecure };
  const { version, digest, manifestDigest } = await download(request, source);
  const earlier = previous.charts.filter(
    (chart) => chartAddress(chart) === chartAddress(wish) && chart.version === version,
  );
  const same = earlier.filter((chart) => chart.digest === digest);
  if (earlier.length > 0 && same.length === 0 && !isNamed) {
    throw new DiagnosticError({
      code: 'chart-digest-mismatch',
      message: `${chartAddress(wish)} ${version} was published again: it has the digest ${digest}, and is locked to ${earlier[0].digest}`,
      next: `Review the chart, then accept it with cozy8s lock --update ${wish.name}.`,
    });
  }
  // The copies are of the archive, whatever wish led to it.
  const mirrors = (same.find((chart) => keyOf(chart) === keyOf(wish)) ?? same[0])?.mirrors;
  return compact({ ...wish, version, digest, manifestDigest, mirrors });
}

/** Where a version is not there, the ones that are make the best next step. */
async function download(request: Parameters<Charts['download']>[0], source: Charts) {
  try {
    return source.download(request);
  } catch (error) {
    const [fault] = error instanceof DiagnosticError ? error.diagnostics : [];
    const isMissing = fault?.code === 'chart-unavailable' && /not found|could not locate/.test(fault.message);
    const versions = isMissing ? await source.versions(request).catch(() => []) : [];
    if (versions.length === 0) throw error;
    throw new DiagnosticError({
      ...fault,
      next: `The newest versions there: ${versions.slice(0, MOST_VERSIONS_SHOWN).join(', ')}.`,
    });
  }
}
