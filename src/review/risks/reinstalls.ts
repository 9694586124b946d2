import { Hazard } from '../../cozystack/hazard';
import { compact, mapAt, valueAt } from '../../core/json';
import { fluxSourceType } from '../../core/kinds';
import { describe, identity, Identity, idOf, Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { lastSegment } from '../../cozystack/packages';
import { Item } from '../inventory';
import { Transition } from '../transition';

/** helm-controller uninstalls a release whose name, namespaces or chart name change. Mirrors its ReleaseTargetChanged. */
export function reinstallHazards(before: Item, after: Item, transition: Transition): Hazard[] {
  const uninstall = (message: string): Hazard[] => [{ kind: 'uninstall', message }];
  if (before.origin && before.origin.package !== after.origin?.package) {
    const heir = after.origin ? `the Package ${after.origin.package}` : 'the manifests';
    return uninstall(
      `The release passes from the Package ${before.origin.package} to ${heir}. The old owner uninstalls the release when it gives it up, unless the new owner has taken it over by then.`,
    );
  }
  const [old, now] = [releaseTarget(before, transition.before), releaseTarget(after, transition.after)];
  const changed = Object.keys(old).filter((key) => key in now && old[key] !== now[key]);
  if (changed.length > 0) {
    const what = changed.map((key) => `its ${key} changes from ${old[key]} to ${now[key]}`).join(', and ');
    return uninstall(`Flux uninstalls the release and installs a new one, because ${what}.`);
  }
  if (old.chart && now.chart) return [];
  const [from, to] = [before.object, after.object].map(chartOrigin);
  if (!from || !to || from === to) return [];
  return uninstall(
    `Its chart changes from ${from} to ${to}, and the manifests do not show whether the two charts have the same name. If the names differ, Flux uninstalls the release and installs a new one.`,
  );
}

/** The object that a release's `chartRef` names. */
export function chartSourceOf(release: Manifest): Identity | undefined {
  const { kind, name, namespace } = mapAt(release, ['spec', 'chartRef']) as Record<string, string | undefined>;
  return kind && name ? identity(fluxSourceType(kind), name, namespace ?? release.metadata.namespace) : undefined;
}

function chartOrigin(release: Manifest): string | undefined {
  const source = chartSourceOf(release);
  return source ? describe(source) : chartName(valueAt(release, ['spec', 'chart', 'spec']));
}

/** From the spec of a HelmChart or an OCIRepository. Helm pushes a chart under its own name, so that ends the URL. */
function chartName(spec: unknown): string | undefined {
  const location = valueAt(spec, ['chart']) ?? valueAt(spec, ['url']);
  return typeof location === 'string' ? lastSegment(location.replace(/\/$/, '')) : undefined;
}

function releaseTarget(
  { object, origin, application }: Item,
  { objects }: Cluster,
): Record<string, string | undefined> {
  const { name, namespace } = object.metadata;
  const spec = mapAt(object, ['spec']) as Record<string, string | undefined>;
  const source = chartSourceOf(object);
  return compact({
    'release name': spec.releaseName || (spec.targetNamespace ? `${spec.targetNamespace}-${name}` : name),
    'target namespace': spec.targetNamespace || namespace,
    'storage namespace': spec.storageNamespace || namespace,
    chart: origin?.chart ?? chartName(source ? objects.get(idOf(source))?.spec : valueAt(spec, ['chart', 'spec'])),
    kind: application?.kind,
  });
}
