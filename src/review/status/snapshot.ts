import { Labels } from '../../catalog/conventions';
import { groupBy, sortedBy } from '../../core/collections';
import { listAt, mapAt, valueAt } from '../../core/json';
import { Kinds } from '../../core/kinds';
import { identity, Identity, idOf, isType, Manifest } from '../../core/manifest';

/** What was read from a cluster, with the ways in which its objects belong to each other. */
export class Snapshot {
  private readonly byId = new Map<string, Manifest>();
  private readonly byOwner: ReadonlyMap<string | undefined, Manifest[]>;
  private readonly pods: ReadonlyMap<string | undefined, Manifest[]>;
  private readonly warnings: ReadonlyMap<string | undefined, Manifest[]>;

  constructor(public readonly objects: readonly Manifest[]) {
    const isCore = (object: Manifest, kind: string) => object.kind === kind && object.apiVersion === 'v1';
    const inNamespaces = (members: Manifest[]) => groupBy(members, (each) => each.metadata.namespace);
    for (const object of objects) this.byId.set(idOf(object), object);
    this.pods = inNamespaces(objects.filter((each) => isCore(each, 'Pod')));
    const events = objects.filter((each) => isCore(each, 'Event'));
    this.warnings = inNamespaces(sortedBy(events, timeOf).reverse());
    const others = objects.filter((each) => !isCore(each, 'Pod') && !isCore(each, 'Event'));
    this.byOwner = groupBy(others, (each) => {
      const owner = ownerOf(each);
      return owner && idOf(owner);
    });
  }

  public find(wanted: Identity): Manifest | undefined {
    return this.byId.get(idOf(wanted));
  }

  /** The releases of a Package, or the releases, workloads and WorkloadMonitors that a release's chart made. */
  public partsOf(owner: Identity): readonly Manifest[] {
    return this.byOwner.get(idOf(owner)) ?? [];
  }

  /** The pods that a workload or a WorkloadMonitor selects. */
  public podsOf(workload: Manifest): Manifest[] {
    const selector = mapAt(
      workload.spec,
      workload.kind === 'WorkloadMonitor' ? ['selector'] : ['selector', 'matchLabels'],
    );
    const labels = Object.entries(selector);
    if (labels.length === 0) return [];
    const isSelected = (pod: Manifest) => labels.every(([key, value]) => pod.metadata.labels?.[key] === value);
    return (this.pods.get(workload.metadata.namespace) ?? []).filter(isSelected);
  }

  /** The warning events of a namespace, the latest first. */
  public warningsIn(namespace: string | undefined): readonly Manifest[] {
    return this.warnings.get(namespace) ?? [];
  }

  /** The latest warning event about an object, and not about an earlier one of the same name. */
  public warningAbout(object: Identity): Manifest | undefined {
    const uid = valueAt(this.find(object), ['metadata', 'uid']);
    return this.warningsIn(object.metadata.namespace).find((event) => {
      const about = mapAt(event, ['involvedObject']);
      return (
        about.kind === object.kind && about.name === object.metadata.name && (!uid || !about.uid || about.uid === uid)
      );
    });
  }
}

/** The object that an event is about. */
export function subjectOfEvent(event: Manifest): Identity {
  const { apiVersion = 'v1', kind, name, namespace } = mapAt(event, ['involvedObject']) as Record<string, string>;
  return identity({ apiVersion, kind }, name, namespace);
}

/** The volume claims that a pod mounts. */
export function claimsOf(pod: Manifest): Identity[] {
  const names = listAt(pod.spec, ['volumes']).flatMap(
    (each) => valueAt(each, ['persistentVolumeClaim', 'claimName']) ?? [],
  );
  return names.map((name) =>
    identity({ apiVersion: 'v1', kind: 'PersistentVolumeClaim' }, String(name), pod.metadata.namespace),
  );
}

function ownerOf(object: Manifest): Identity | undefined {
  const labels = object.metadata.labels ?? {};
  const [name, namespace] = ['name', 'namespace'].map((key) => labels[`helm.toolkit.fluxcd.io/${key}`]);
  if (name) return identity(Kinds.HelmRelease, name, namespace);
  const isOfPackage = isType(object, Kinds.HelmRelease) && labels[Labels.package];
  return isOfPackage ? identity(Kinds.Package, labels[Labels.package]) : undefined;
}

function timeOf(event: Manifest): string {
  const places = [['series', 'lastObservedTime'], ['lastTimestamp'], ['eventTime'], ['metadata', 'creationTimestamp']];
  return String(places.map((path) => valueAt(event, path)).find(Boolean));
}
