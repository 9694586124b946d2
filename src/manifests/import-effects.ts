import { statSync } from 'node:fs';
import { CatalogData } from '../catalog/types';
import { groupBy } from '../core/collections';
import { Diagnostic, DiagnosticError } from '../core/diagnostic';
import { compact, mapValues, own } from '../core/json';
import { didYouMean } from '../core/suggest';
import { fileLabel, STDIN } from '../core/text-file';
import { listed } from '../core/wording';
import { chartsBelow } from '../probe/charts';
import { deriveEffects, NO_CHART } from '../probe/derive-effects';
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

/** The imported kinds with the effects of their charts, and a warning for those that could not be probed. */
export async function withEffects(
  kinds: CatalogData['kinds'],
  sources: CatalogData['sources'],
  source: string,
  options: EffectOptions,
): Promise<{ kinds: CatalogData['kinds']; warnings: Diagnostic[] }> {
  if (options.effects === false) return { kinds, warnings: [] };
  const all = Object.values(kinds);
  const given = new Map(
    Array.from(options.charts ?? [], ([kind, chart]) => [chartNameOf(kind, kinds), readChart(chart)]),
  );
  const below = source !== STDIN && statSync(source).isDirectory() ? chartsBelow(source, sources, all) : undefined;
  const { effects, obstacles } = await deriveEffects(all, (name) => given.get(name) ?? below?.(name), options);
  const warnings = Array.from(
    groupBy(Object.keys(obstacles), (kind) => obstacles[kind]),
    ([obstacle, names]): Diagnostic => ({
      code: 'effects-not-derived',
      file: fileLabel(source),
      message: `the effects of ${listed(names, 5)} were not derived, ${CONSEQUENCE}: ${obstacle}`,
      next:
        obstacle === NO_CHART
          ? `Name the chart with --chart ${names[0]}=FOLDER, or pass --no-effects.`
          : 'Mend that and import again, or pass --no-effects.',
    }),
  );
  return { kinds: mapValues(kinds, (kind) => compact({ ...kind, effects: own(effects, kind.kind) })), warnings };
}

function chartNameOf(kind: string, kinds: CatalogData['kinds']): string {
  const name = own(kinds, kind)?.chartRef.name;
  if (name !== undefined) return name;
  const message = `a chart is given for the kind ${kind}, which the source does not define`;
  throw new DiagnosticError({ code: 'unknown-kind', message, next: didYouMean(kind, Object.keys(kinds)) });
}
