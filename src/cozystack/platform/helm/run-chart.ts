import { SYSTEM_NAMESPACE } from '../../../catalog/conventions';
import { CatalogData } from '../../../catalog/types';
import { definedResources, namespacer } from '../../../core/api-resources';
import { DiagnosticError } from '../../../core/diagnostic';
import { FileMap } from '../../../core/file-tree';
import { JsonMap, valueAt } from '../../../core/json';
import { Manifest } from '../../../core/manifest';
import { parseYaml } from '../../../core/yaml-reader';
import { helmError } from '../../../tools/helm';
import { OfflineResult, renderOffline } from '../../../tools/offline-chart';

/** The APIs that the charts ask for, and that every cluster which can run Cozystack has. */
export const ASSUMED_APIS = ['admissionregistration.k8s.io/v1/ValidatingAdmissionPolicy'];

/** One render of the platform or the installer chart. */
export interface ChartRun {
  readonly catalog: CatalogData;
  readonly files: FileMap;
  readonly releaseName: string;
  /** With the chart's defaults in them. */
  readonly values: JsonMap;
}

/** A chart's objects, or its reason to give none. */
export interface ChartOutput {
  readonly objects: readonly Manifest[];
  readonly refusal?: string;
}

/** Runs Helm on a chart. Throws where Helm itself is missing or broken, which says nothing about the chart. */
export function runChart({ catalog, files, releaseName, values }: ChartRun): OfflineResult {
  try {
    // Versions of Helm differ in how `null` removes a default, so the defaults are merged as the cluster's would.
    const result = renderOffline({
      files: new Map([...files].filter(([name]) => name !== 'values.yaml')),
      releaseName,
      namespace: SYSTEM_NAMESPACE,
      values,
      apiVersions: ASSUMED_APIS,
    });
    if ('stdout' in result || /^Error: /m.test(result.stderr)) return result;
    throw new DiagnosticError({
      code: 'missing-program',
      message: `helm failed: ${helmError(result, values)}`,
      next: '',
    });
  } catch (error) {
    const fault = error instanceof DiagnosticError ? error.diagnostics[0] : undefined;
    if (fault?.code !== 'missing-program') throw error;
    throw new DiagnosticError({
      code: 'missing-program',
      message: `the imported charts of Cozystack ${catalog.version} need Helm, but ${fault.message}`,
      next: 'Install Helm 4.1 and run again.',
    });
  }
}

/** The objects that a chart renders, each in the namespace where Helm would create it. */
export function renderChart(run: ChartRun): ChartOutput {
  const result = runChart(run);
  if (!('stdout' in result)) return { objects: [], refusal: helmError(result, run.values).replace(/^Error: /, '') };
  const { documents, diagnostics } = parseYaml(result.stdout, run.releaseName);
  if (diagnostics.length > 0)
    return { objects: [], refusal: `its output is not valid YAML: ${diagnostics[0].message}` };
  const objects = documents.map(({ value }) => value as Manifest);
  const isWhole = (object: Manifest) =>
    [object.apiVersion, object.kind, valueAt(object, ['metadata', 'name'])].every((each) => typeof each === 'string');
  if (!objects.every(isWhole)) return { objects: [], refusal: 'it renders an object without a kind or a name' };
  const place = namespacer(definedResources(objects));
  return { objects: objects.map((object) => place(object, SYSTEM_NAMESPACE)) };
}
