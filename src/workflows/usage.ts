import { extname } from 'node:path';
import { errorsOf } from './explore/open-input';
import { buildClusters, buildInput, fleetIn, InputOptions } from './input';
import { Listener } from './listener';
import type { Synthesis } from '../constructs/private/synthesis';
import { definitionOf, DiagnosticError } from '../core/diagnostic';
import { compact } from '../core/json';
import { replaceFiles } from '../core/replace-files';
import { tenantUsage, UsageReport } from '../model/usage/report';
import { formatUsage, UsageFormat } from '../review/usage/format';
import { UsageLayout } from '../review/usage/text';

/** How to report the use. */
export interface UsageOptions extends InputOptions, UsageLayout {
  readonly format?: UsageFormat;
  readonly output?: string;
}

/** What the tenants of an input take, or those of each selected cluster of a fleet. */
export function usageReports(paths: readonly string[], options: InputOptions, listener: Listener = {}): UsageReport[] {
  const fleet = fleetIn(paths, options);
  if (fleet === undefined) return [reportOn(buildInput(paths, options), undefined, listener)];
  return buildClusters(fleet, options).map((synthesis) => reportOn(synthesis, synthesis.definition.name, listener));
}

/** Errors that a waiver could accept do not stop it: the report is how one mends quotas that do not add up. */
function reportOn({ cluster, diagnostics }: Synthesis, name: string | undefined, listener: Listener): UsageReport {
  if (!cluster || diagnostics.some((each) => !definitionOf(each).waivable))
    throw new DiagnosticError(errorsOf(diagnostics));
  listener.onDiagnostics?.(errorsOf(diagnostics));
  return compact({ cluster: name, tenants: tenantUsage(cluster) });
}

/** The report as text. With `output`, it is also written to that file. */
export function reportUsage(paths: readonly string[], options: UsageOptions, listener: Listener = {}): string {
  const ending = extname(options.output ?? '').toLowerCase();
  const format = options.format ?? (['json', 'csv', 'html'] as const).find((each) => ending === `.${each}`) ?? 'text';
  const text = formatUsage(usageReports(paths, options, listener), format, options);
  if (options.output) replaceFiles(new Map([[options.output, text]]));
  return text;
}
