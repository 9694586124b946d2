import { catalog, CHECKOUT } from './checkout';
import { Checkout } from '../../../src/catalog/importer/checkout';
import { readCoreChart } from '../../../src/catalog/importer/core-charts';
import { filesOf } from '../../../src/catalog/kept-charts';
import { KeptChart } from '../../../src/catalog/types';
import { unique } from '../../../src/core/collections';
import { FileMap } from '../../../src/core/file-tree';
import { isMap, JsonMap, mapValues, valueAt } from '../../../src/core/json';
import { Schema } from '../../../src/core/schema';
import { runChart } from '../../../src/cozystack/platform/helm/run-chart';
import { BATCH_SIZE, batchChartOf, failedRelease, readBatchOutput, REFUSAL_MARK } from '../../../src/tools/batch-chart';
import { objectsIn } from '../../support/cli';

/** The files of the checkout's platform or installer chart. */
export function coreChart(name: 'platform' | 'installer'): FileMap {
  return filesOf(readCoreChart(new Checkout(CHECKOUT), `packages/core/${name}`)?.chart as KeptChart);
}

/** The dotted path of every value that a chart has a default for, or that its templates name. */
export function keysOf(defaults: JsonMap, chart: FileMap): string[] {
  const below = (value: unknown, path: string[]): string[] =>
    isMap(value)
      ? Object.entries(value).flatMap(([key, inner]) => [[...path, key].join('.'), ...below(inner, [...path, key])])
      : [];
  const templates = [...chart].flatMap(([name, content]) => (name.startsWith('templates/') ? content.toString() : []));
  const text = templates.join('\n').replace(/\{\{-?\s*\/\*[^]*?\*\/|^\s*#.*/gm, '');
  const named = Array.from(text.matchAll(/\.Values\.(\w+(?:\)*\.\w+)*)/g), ([, key]) => key.replaceAll(')', ''));
  const dug = Array.from(text.matchAll(/\bdig ((?:"\w+" )+)\S+ \(?[$\w]*\.Values\.([\w.]+)/g), ([, keys, map]) =>
    [map, ...(keys.match(/\w+/g) ?? [])].join('.'),
  );
  return unique([...below(defaults, []), ...named, ...dug]);
}

/** Other values for a key: changed, emptied and removed. */
export function changesOf(value: unknown, schema: Schema | undefined): unknown[] {
  if (schema?.enum) return [...schema.enum.filter((each) => each !== value), null];
  if (typeof value === 'string') return [`${value}x`, '', null];
  if (typeof value === 'number') return [value + 1, 0, null];
  if (Array.isArray(value)) return [[...value, 'x'], [], null];
  return isMap(value) ? [null] : [!value, null];
}

/** What Helm makes of a chart with each set of values, or `undefined` where the chart fails. */
export function renderEach(chart: FileMap, all: readonly JsonMap[]): (any[] | undefined)[] {
  // The batch chart lets `required` pass, so that it ends no run. Here a missing value must count as a failure.
  const strict = [...chart].map(([name, content]): [string, Buffer] => [
    name,
    Buffer.from(
      content.toString().replace(/\{\{ required "[^"]*" (\S+)/g, '{{ if not $1 }}{{ fail "" }}{{ end }}{{ $1'),
    ),
  ]);
  const batch = batchChartOf(new Map(strict));
  const parsed = new Map<string, any[]>();
  const run = (some: readonly JsonMap[]): (any[] | undefined)[] => {
    if (some.length === 0) return [];
    if (some.length > BATCH_SIZE) return [...run(some.slice(0, BATCH_SIZE)), ...run(some.slice(BATCH_SIZE))];
    const releases = some.map((values) => batch.describeRelease('cozystack-platform', 'cozy-system', values));
    const result = runChart({ catalog, files: batch.files, releaseName: 'batch', values: { releases } });
    if (!('stdout' in result)) {
      const failed = failedRelease(result.stderr);
      if (failed === undefined) throw new Error(result.stderr);
      return [...run(some.slice(0, failed)), undefined, ...run(some.slice(failed + 1))];
    }
    const { texts, releases: rendered } = readBatchOutput(result.stdout);
    const objectsOf = (digest: string) => {
      if (!parsed.has(digest)) parsed.set(digest, objectsIn(texts[digest]));
      return parsed.get(digest) ?? [];
    };
    return rendered.map((digests) =>
      digests.some((digest) => texts[digest].includes(REFUSAL_MARK)) ? undefined : digests.flatMap(objectsOf),
    );
  };
  return run(all);
}

/** Objects by kind and name, with embedded YAML as data, and without the wording of policies. */
export function comparable(objects: readonly any[]): Record<string, unknown> {
  const asData = (texts?: Record<string, string>) =>
    texts && mapValues(texts, (text, key) => (key.endsWith('.toml') ? text : objectsIn(text)));
  return Object.fromEntries(
    objects.map((object) => [
      `${object.kind} ${object.metadata.name}`,
      valueAt(object, ['spec', 'validations'])
        ? {
            ...object,
            spec: { ...object.spec, validations: object.spec.validations.map((each: any) => each.expression) },
          }
        : { ...object, data: asData(object.data), stringData: asData(object.stringData) },
    ]),
  );
}
