import { DiagnosticError } from '../../core/diagnostic';
import { compact, isMap, listAt, mapAt, mapValues, unlessEmpty } from '../../core/json';
import { Manifest, Metadata } from '../../core/manifest';
import { parseYamlValues } from '../../core/yaml-reader';

/** An object that a chart rendered. */
export interface ChartObject {
  readonly manifest: Manifest;
  /** The file that it came from, inside the chart: `templates/service.yaml`, or `charts/db/crds/all.yaml`. */
  readonly template: string;
}

/** The objects in the output of `helm template`, as they can be applied. */
export function readChartOutput(output: string): ChartObject[] {
  const [, ...parts] = output.split(/^---\n# Source: [^/\n]*\/(.*)\n/m);
  return parts.flatMap((template, index) =>
    index % 2 === 0
      ? parseYamlValues(parts[index + 1], `${template} (as rendered)`)
          .flatMap(withoutLists)
          .map((value) => ({ template, manifest: asManifest(value, template) }))
      : [],
  );
}

function withoutLists(value: unknown): unknown[] {
  const isList = isMap(value) && String(value.kind).endsWith('List') && Object.hasOwn(value, 'items');
  return isList ? listAt(value, ['items']).flatMap(withoutLists) : [value];
}

function asManifest(value: unknown, template: string): Manifest {
  // Generators of CRDs leave the server's own fields behind.
  const { status: _status, ...body } = mapAt(value, []);
  const { creationTimestamp: _created, generateName, ...metadata } = mapAt(value, ['metadata']);
  // Flux needs a name to find an object again, and a hook gets a suffix of its own anyway.
  const name = metadata.name ?? (typeof generateName === 'string' ? generateName.replace(/-+$/, '') : undefined);
  if ([body.apiVersion, body.kind, name].some((field) => typeof field !== 'string' || field === '')) {
    throw new DiagnosticError({
      code: 'invalid-object',
      message: `${template} renders a document without an apiVersion, a kind or a name`,
      next: 'Check the values that the template reads.',
    });
  }
  // Kubernetes reads a null there as empty text.
  const texts = (field: string) => unlessEmpty(mapValues(mapAt(metadata, [field]), (text) => text ?? ''));
  const cleaned = {
    ...metadata,
    name,
    namespace: metadata.namespace || undefined,
    labels: texts('labels'),
    annotations: texts('annotations'),
  };
  return { ...body, metadata: compact(cleaned) as Metadata } as Manifest;
}
