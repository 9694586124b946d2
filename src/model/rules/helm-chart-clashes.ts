import { groupBy, unique } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { JsonMap, mapAt, sameJson, valueAt } from '../../core/json';
import { fluxSourceType, Kinds } from '../../core/kinds';
import { describe, idOf, isType, Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';

/** An object that is a HelmChart, or for which Flux writes one. */
interface ChartWriter {
  readonly object: Manifest;
  /** The HelmChart, as `namespace/name`. */
  readonly helmChart: string;
  readonly spec: JsonMap;
}

/** Flux writes a release's HelmChart as NAMESPACE-NAME into the source's namespace, so `a-b/c` and `a/b-c` can clash. */
export function* helmChartClashes({ declared }: Cluster): Iterable<Finding> {
  for (const [helmChart, writers] of groupBy(declared.flatMap(chartWriter), (writer) => writer.helmChart)) {
    // The same object twice is a duplicate, and is reported as that.
    if (unique(writers.map(({ object }) => idOf(object))).length === 1) continue;
    const agree = writers.every(({ spec }) => sameJson(chosenChart(spec), chosenChart(writers[0].spec)));
    const names = writers.map(({ object }) => describe(object)).sort();
    const outcome = agree
      ? 'Flux deletes it when one of the releases is removed'
      : "one release can get the other release's chart";
    for (const { object } of writers) {
      yield {
        code: agree ? 'shared-helm-chart' : 'release-collision',
        object,
        path: ['metadata', 'name'],
        message: `${names.join(' and ')} would share the HelmChart ${helmChart}, so ${outcome}`,
        next: "Rename one release, or give it a source in another namespace. Flux names a release's HelmChart NAMESPACE-NAME.",
      };
    }
  }
}

function chartWriter(object: Manifest): ChartWriter[] {
  const { name, namespace } = object.metadata;
  if (isType(object, fluxSourceType('HelmChart')))
    return [{ object, helmChart: `${namespace}/${name}`, spec: mapAt(object, ['spec']) }];
  if (!isType(object, Kinds.HelmRelease) || !valueAt(object, ['spec', 'chart'])) return [];
  const spec = mapAt(object, ['spec', 'chart', 'spec']);
  return [
    { object, helmChart: `${valueAt(spec, ['sourceRef', 'namespace']) || namespace}/${namespace}-${name}`, spec },
  ];
}

/** The settings of a HelmChart that decide which files a release gets. */
function chosenChart({ chart, version, valuesFiles, sourceRef }: JsonMap): unknown[] {
  return [chart, version || '*', valuesFiles ?? [], valueAt(sourceRef, ['kind']), valueAt(sourceRef, ['name'])];
}
