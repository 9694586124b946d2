import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { compact, formatPath, mapAt, mapValues, unlessEmpty, visit } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { describe, isType, Manifest, Metadata } from '../../core/manifest';
import { parseObjects } from '../../tools/chart-yaml';

/** An object that a chart rendered. */
export interface ChartObject {
  readonly manifest: Manifest;
  /** The file that it came from, inside the chart: `templates/service.yaml`, or `charts/db/crds/all.yaml`. */
  readonly template: string;
}

/** The objects in the output of `helm template`, as they can be applied. */
export function readChartOutput(output: string): ChartObject[] {
  const [, ...parts] = output.split(/^---\n# Source: [^/\n]*\/(.*)\n/m);
  const objects = parts.flatMap((template, index) =>
    index % 2 === 0 ? objectsIn(parts[index + 1], template).map((each) => ({ template, manifest: cleaned(each) })) : [],
  );
  // The bounds in a CRD's schema are floating-point numbers to Kubernetes too.
  for (const object of objects) if (!isType(object.manifest, Kinds.CustomResourceDefinition)) refuseRounding(object);
  return objects;
}

function objectsIn(text: string, template: string): Manifest[] {
  try {
    return parseObjects(text, `the output of ${template}`);
  } catch (error) {
    const next = 'Check the values that the template reads.';
    throw new DiagnosticError({ code: 'invalid-object', message: messageOf(error), next });
  }
}

function cleaned(object: Manifest): Manifest {
  // Generators of CRDs leave the server's own fields behind.
  const { status: _status, ...body } = object;
  const { creationTimestamp: _created, generateName, ...metadata } = mapAt(object, ['metadata']);
  // Kubernetes reads a null there as empty text.
  const texts = (field: string) => unlessEmpty(mapValues(mapAt(metadata, [field]), (text) => text ?? ''));
  const changes = {
    // Flux needs a fixed name to find an object again.
    name: generateName ? object.metadata.name.replace(/-+$/, '') : object.metadata.name,
    namespace: metadata.namespace || undefined,
    labels: texts('labels'),
    annotations: texts('annotations'),
  };
  return { ...body, metadata: compact({ ...metadata, ...changes }) as Metadata };
}

function refuseRounding({ manifest, template }: ChartObject): void {
  visit(manifest, (value, path) => {
    if (!Number.isInteger(value) || Number.isSafeInteger(value)) return;
    throw new DiagnosticError({
      code: 'unsafe-number',
      message: `${describe(manifest)} from ${template} has a number at ${formatPath(path)} that cozy8s cannot represent exactly`,
      next: 'Give the chart a value below 2^53, or install it as a HelmRelease.',
    });
  });
}
