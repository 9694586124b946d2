import { statSync } from 'node:fs';
import { effectsOfKnownChart } from '../catalog/effects-of-kind';
import { ApplicationKind, CatalogData } from '../catalog/types';
import { groupBy } from '../core/collections';
import { Diagnostic, DiagnosticError, Fault } from '../core/diagnostic';
import { compact, mapValues, own } from '../core/json';
import { didYouMean } from '../core/suggest';
import { fileLabel, STDIN } from '../core/text-file';
import { listed } from '../core/wording';
import { describeKind } from '../cozystack/describe-kind';
import { ChartFinder } from '../probe/application-renderer';
import { fingerprintOf } from '../probe/chart-fingerprint';
import { chartsBelow } from '../probe/charts';
import { deriveEffects, nestedCharts, NO_CHART } from '../probe/derive-effects';
import { readChart } from '../tools/chart-archive';

/** How an import finds what the kinds' values do. */
export interface EffectOptions {
  /** Whether to probe the charts with Helm. By default it does. */
  readonly effects?: boolean;
  /** The charts that are not below the source, by kind. */
  readonly charts?: ReadonlyMap<string, string>;
  readonly onProgress?: (kind: string) => void;
}

const CONSEQUENCE = 'so diff without --render cannot tell all destructive changes of their values';

/**
 * The imported kinds with the effects of their charts. A chart that a built-in release has is not probed again. For any
 * other, the kind records what of its description is unverified.
 */
export async function withEffects(
  kinds: CatalogData['kinds'],
  sources: CatalogData['sources'],
  source: string,
  options: EffectOptions,
): Promise<{ kinds: CatalogData['kinds']; warnings: Diagnostic[] }> {
  const all = Object.values(kinds);
  const given = new Map(
    Array.from(options.charts ?? [], ([kind, chart]) => [chartNameOf(kind, kinds), readChart(chart)]),
  );
  const below = source !== STDIN && statSync(source).isDirectory() ? chartsBelow(source, sources, all) : undefined;
  const findChart: ChartFinder = (name) => given.get(name) ?? below?.(name);
  const known = mapValues(kinds, (kind) => {
    const chart = describeKind(kind.kind).kind && findChart(kind.chartRef.name);
    return chart ? effectsOfKnownChart(kind.kind, fingerprintOf(kind, chart, nestedCharts(all, findChart))) : undefined;
  });
  const only = options.effects === false ? [] : Object.keys(kinds).filter((kind) => !known[kind]);
  const { effects, unconfirmedOutputs, obstacles } = await deriveEffects(all, findChart, { ...options, only });
  const judged = mapValues(kinds, (kind): ApplicationKind => {
    if (known[kind.kind]) return { ...kind, effects: known[kind.kind] };
    const description = describeKind(kind.kind);
    const outputs = own(unconfirmedOutputs, kind.kind) ?? Object.keys(description.outputs ?? {});
    return compact({
      ...kind,
      effects: own(effects, kind.kind),
      unverified: description.kind ? { outputs } : undefined,
    });
  });
  const warnings = [...obstacleWarnings(obstacles), ...unverifiedWarnings(Object.values(judged))];
  return { kinds: judged, warnings: warnings.map((warning) => ({ ...warning, file: fileLabel(source) })) };
}

function obstacleWarnings(obstacles: Readonly<Record<string, string>>): Fault[] {
  return Array.from(
    groupBy(Object.keys(obstacles), (kind) => obstacles[kind]),
    ([obstacle, names]) => ({
      code: 'effects-not-derived',
      message: `the effects of ${listed(names, 5)} were not derived, ${CONSEQUENCE}: ${obstacle}`,
      next:
        obstacle === NO_CHART
          ? `Name the chart with --chart ${names[0]}=FOLDER, or pass --no-effects.`
          : 'Mend that and import again, or pass --no-effects.',
    }),
  );
}

function unverifiedWarnings(kinds: readonly ApplicationKind[]): Fault[] {
  const names = kinds.flatMap(({ kind, unverified }) => (unverified ? [kind] : []));
  const outputs = kinds.flatMap(({ kind, unverified }) => unverified?.outputs.map((each) => `${kind}.${each}`) ?? []);
  const ofRules: Fault = {
    code: 'unverified-rules',
    message: `the checks of ${listed(names, 5)} that go beyond their schemas were written for the charts of the built-in releases, and are unverified for these`,
    next: 'Add --render to check and diff, which then ask the charts themselves.',
  };
  const ofOutputs: Fault = {
    code: 'unverified-output',
    message: `the outputs ${listed(outputs, 12)} are unverified, because no rendered object of the imported charts shows them`,
    next: 'Compare them with what cozy8s render prints. A program that reads such a host or Secret gets a warning.',
  };
  return [...(names.length > 0 ? [ofRules] : []), ...(outputs.length > 0 ? [ofOutputs] : [])];
}

function chartNameOf(kind: string, kinds: CatalogData['kinds']): string {
  const name = own(kinds, kind)?.chartRef.name;
  if (name !== undefined) return name;
  const message = `a chart is given for the kind ${kind}, which the source does not define`;
  throw new DiagnosticError({ code: 'unknown-kind', message, next: didYouMean(kind, Object.keys(kinds)) });
}
