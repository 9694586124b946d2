import { readdirSync, statSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { ChartObject, readChartOutput } from './chart-output';
import { DiagnosticError, Fault } from '../../core/diagnostic';
import { withScratchSync } from '../../tools/cache';
import { ChartFiles, packChart, readChart } from '../../tools/chart-archive';
import {
  HELM,
  helmEnvironment,
  helmError,
  helmTemplate,
  helmVersionFaults,
  helmVersionSync,
  TemplateRequest,
} from '../../tools/helm';
import { ChartRequest, pullChart } from '../../tools/helm-charts';
import { runProgramSync, RunResult } from '../../tools/process';
import { ApiResource } from '../../core/api-resources';
import { apiVersionsOf } from '../capabilities';
import { ANOTHER_TIME, withFunctionReplaced } from '../../tools/replace-function';

/** A folder or an archive on disk, or a chart to pull. */
export type ChartLocation = string | ChartRequest;

/** What a chart renders. */
export interface Rendering {
  readonly objects: readonly ChartObject[];
  /** What another run, at another time, renders from the same input. */
  readonly again: readonly ChartObject[];
  readonly faults: readonly Fault[];
}

/**
 * Renders a chart, and finds out whether its output depends on chance, on the clock or on the cluster.
 * @param served the kinds that the cluster has beside Kubernetes' own
 */
export function renderChart(
  location: ChartLocation,
  request: Omit<TemplateRequest, 'chart'>,
  served: readonly ApiResource[],
): Rendering {
  const apiVersions = [...apiVersionsOf(served), ...(request.apiVersions ?? [])];
  const source = typeof location === 'string' ? path.resolve(location) : pullChart(location).file;
  const files = readChart(source);
  const template = (chart: string) => runProgramSync(HELM, ...helmTemplate({ ...request, apiVersions, chart }));
  const objectsOf = (result: RunResult) => readChartOutput(succeeded(result, request.values).stdout.toString());
  const objects = objectsOf(template(source));
  const probe = (name: string, replacement: string) =>
    withFunctionReplaced(files, name, replacement) &&
    withScratchSync((folder) => {
      const loaded = statSync(source).isDirectory() ? packaged(source, folder) : files;
      const archive = path.join(folder, 'probe.tgz');
      writeFileSync(archive, packChart(withFunctionReplaced(loaded, name, replacement) ?? loaded));
      return template(archive);
    });
  return {
    objects,
    again: objectsOf(probe('now', ANOTHER_TIME) ?? template(source)),
    // Many charts carry a library that could call `lookup`. Only a call that is reached makes `fail` fail.
    faults: [...helmVersionFaults(helmVersionSync()), ...lookupFaults(probe('lookup', 'fail'))],
  };
}

/** A folder's files as Helm loads them, which is without those that `.helmignore` names. */
function packaged(source: string, folder: string): ChartFiles {
  succeeded(runProgramSync(HELM, ['package', `--destination=${folder}`, '--', source], { env: helmEnvironment() }));
  return readChart(path.join(folder, readdirSync(folder)[0]));
}

function succeeded(result: RunResult, values?: unknown): RunResult {
  if (result.ok) return result;
  throw new DiagnosticError({
    code: 'render-failed',
    message: `Helm cannot render the chart: ${helmError(result, values)}`,
    next: 'Correct the values, or the chart.',
  });
}

function lookupFaults(result: RunResult | undefined): Fault[] {
  if (!result || result.ok) return [];
  const caller = /[^\s"(]+\/templates\/[^\s":]+:\d+/.exec(result.stderr)?.[0] ?? 'the chart';
  return [
    {
      code: 'chart-lookup',
      message: `${caller} calls lookup, which finds nothing without a cluster, so the output is always that of a first install`,
      next: 'Set the value that makes the lookup unnecessary, or review the output and waive this finding.',
    },
  ];
}
