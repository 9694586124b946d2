import { availableParallelism } from 'node:os';
import { ApplicationRenderer, ChartFinder } from './application-renderer';
import { ChangeProber } from './changes';
import { fingerprintOf } from './chart-fingerprint';
import { subjectOf } from './fields';
import { unconfirmedOutputs } from './outputs';
import { findUnescaped } from './unescaped';
import { UsageProber } from './usage/derive-usage';
import { KindEffects } from '../catalog/effects';
import { ApplicationKind } from '../catalog/types';
import { sortedBy } from '../core/collections';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { coalesce } from '../core/merge';
import { defaultsOf } from '../core/schema';
import { describeKind } from '../cozystack/describe-kind';
import { ChartFiles } from '../tools/chart-archive';
import { helmVersion } from '../tools/helm';

/** What came of probing some kinds. Each has either effects or an obstacle. */
export interface Derivation {
  readonly effects: Record<string, KindEffects>;
  /** For each kind with effects: the outputs of its description that its chart does not bear out. */
  readonly unconfirmedOutputs: Record<string, string[]>;
  /** Why a kind has no effects, as the end of a sentence: `its chart is not here`. */
  readonly obstacles: Record<string, string>;
}

/** How to probe. */
export interface DerivationOptions {
  /** The kinds to probe, where not all are wanted. */
  readonly only?: readonly string[];
  readonly onProgress?: (kind: string) => void;
}

/** The obstacle of a kind whose chart was not found. */
export const NO_CHART = 'the chart is not among the files';

/** Changes each field of each kind, renders its chart with Helm, and judges the objects by the table of object kinds. */
export async function deriveEffects(
  kinds: readonly ApplicationKind[],
  findChart: ChartFinder,
  options: DerivationOptions = {},
): Promise<Derivation> {
  const effects = new Map<string, KindEffects>();
  const obstacles = new Map<string, string>();
  const unconfirmed = new Map<string, string[]>();
  const findNested = nestedCharts(kinds, findChart);
  let version: Promise<string> | undefined;
  const queue = kinds.filter(({ kind }) => options.only?.includes(kind) ?? true);
  const work = async () => {
    for (let kind; (kind = queue.shift());) {
      try {
        const chart = findChart(kind.chartRef.name);
        if (!chart) throw new Error(NO_CHART);
        const found = await probe(kind, chart, findNested, await (version ??= helmVersion()));
        effects.set(kind.kind, found.effects);
        unconfirmed.set(kind.kind, found.outputs);
        options.onProgress?.(kind.kind);
      } catch (error) {
        obstacles.set(kind.kind, error instanceof DiagnosticError ? error.diagnostics[0].message : messageOf(error));
      }
    }
  };
  await Promise.all(Array.from({ length: 2 * availableParallelism() }, work));
  const inOrder = <T>(map: Map<string, T>) => Object.fromEntries(sortedBy(map, ([kind]) => kind));
  return { effects: inOrder(effects), unconfirmedOutputs: inOrder(unconfirmed), obstacles: inOrder(obstacles) };
}

/** Finds the charts that applications install, but not a tenant's modules: those are applications with effects of their own. */
export function nestedCharts(kinds: readonly ApplicationKind[], findChart: ChartFinder): ChartFinder {
  return (name) => (kinds.some(({ chartRef }) => chartRef.name === name) ? undefined : findChart(name));
}

async function probe(kind: ApplicationKind, chart: ChartFiles, findChart: ChartFinder, version: string) {
  const renderer = new ApplicationRenderer(kind, chart, findChart, version);
  const subject = subjectOf(kind.schema, coalesce(defaultsOf(kind.schema), renderer.defaults));
  await renderer.leaveOutFailingReleases(subject.sparse);
  const { error } = await renderer.render(subject.sparse);
  if (error) throw new Error(`the chart fails on sample values: ${error}`);
  const [changes, unescaped, outputs, workloads] = await Promise.all([
    new ChangeProber(subject, renderer, describeKind(kind.kind).repairs).derive(),
    findUnescaped(subject, renderer),
    unconfirmedOutputs(describeKind(kind.kind).outputs ?? {}, subject, renderer),
    new UsageProber(kind, subject, renderer).derive(),
  ]);
  return {
    effects: {
      chartFingerprint: fingerprintOf(kind, chart, findChart),
      ...changes,
      unescaped,
      ...(workloads && { workloads }),
    },
    outputs,
  };
}
