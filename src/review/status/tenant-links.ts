/**
 * What an application waits for, as far as a tenant's own role shows it. That role reads Cozystack's API, WorkloadMonitors,
 * pods and events, and neither HelmReleases nor workloads. So the failures of those are known only from their events.
 */
import { Link, Trouble } from './causes';
import { eventTrouble, isMonitor, mayBeStopped, podTrouble, workloadLink } from './links';
import { Snapshot, subjectOfEvent } from './snapshot';
import { groupBy } from '../../core/collections';
import { APPLICATION_GROUP, Kinds } from '../../core/kinds';
import { groupOf, identity, Identity, idOf, isType, Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { asApiObject } from '../../model/live-object';
import { conditionOf, explain, hasFailed, whyNotReady } from '../../model/readiness';

/** The links of tenants that are read with their own role. */
export class TenantLinks {
  private readonly applications: ReadonlyMap<string | undefined, Manifest[]>;

  constructor(
    private readonly snapshot: Snapshot,
    private readonly cluster: Cluster,
    private readonly isReadable?: ReadonlyMap<string, boolean>,
  ) {
    const served = snapshot.objects.filter((each) => groupOf(each) === APPLICATION_GROUP);
    this.applications = groupBy(served, (each) => each.metadata.namespace);
  }

  public of(name: Identity): Link {
    const object = this.snapshot.find(name);
    const { namespace = '' } = name.metadata;
    if (this.isReadable?.get(namespace) === false) {
      // The role reaches a new tenant below its own only once that tenant's chart is installed.
      const tenant = this.cluster.tenants.all.get(namespace);
      const message = `this role may not read the namespace ${namespace}`;
      return { trouble: { state: 'unknown', message }, next: tenant ? [asApiObject(tenant)] : [] };
    }
    if (groupOf(name) === APPLICATION_GROUP)
      return object ? this.ofApplication(object) : { trouble: { state: 'pending', message: 'it does not exist' } };
    const warning = this.snapshot.warningAbout(name);
    return (object && workloadLink(object, this.snapshot)) ?? { trouble: warning && eventTrouble(warning) };
  }

  private ofApplication(application: Manifest): Link {
    const { snapshot } = this;
    const release = identity(Kinds.HelmRelease, this.releaseNameOf(application), application.metadata.namespace);
    const monitors = mayBeStopped(application) ? [] : snapshot.partsOf(release).filter(isMonitor);
    const trouble = troubleOfApplication(application);
    const lacksPods = monitors.filter((monitor) => workloadLink(monitor, snapshot)?.trouble);
    if (!trouble && lacksPods.length === 0) return {};
    const hasTroubledPod = (monitor: Manifest) => snapshot.podsOf(monitor).some((pod) => podTrouble(pod, snapshot));
    if (lacksPods.some(hasTroubledPod)) return { trouble, next: lacksPods.filter(hasTroubledPod) };
    // An event outlives its fault, so events only explain a trouble that the application or a WorkloadMonitor shows.
    const warned = snapshot
      .warningsIn(application.metadata.namespace)
      .map(subjectOfEvent)
      .filter((each) => each.kind !== 'Pod' && idOf(each) !== idOf(release) && this.ownerOf(each) === application);
    const workload = lacksPods.length > 0 ? warned.find((each) => !isType(each, Kinds.HelmRelease)) : undefined;
    const deepest = workload ?? warned.find((each) => isType(each, Kinds.HelmRelease));
    return { trouble, next: deepest ? [deepest] : trouble?.state === 'failing' ? [] : lacksPods };
  }

  /** Charts name their objects after the release. Of the releases `nats-a` and `nats-a-b`, the longer has `nats-a-b-0`. */
  private ownerOf({ metadata: { name, namespace } }: Identity): Manifest | undefined {
    return (this.applications.get(namespace) ?? [])
      .filter((each) => `${name}-`.startsWith(`${this.releaseNameOf(each)}-`))
      .sort((a, b) => this.releaseNameOf(b).length - this.releaseNameOf(a).length)[0];
  }

  private releaseNameOf({ kind, metadata }: Manifest): string {
    return (this.cluster.kinds.get(kind)?.prefix ?? '') + metadata.name;
  }
}

function troubleOfApplication(application: Manifest): Trouble | undefined {
  const unready = whyNotReady(application);
  const released = conditionOf(application, 'Released');
  if (unready && released?.status === 'False') return { state: 'failing', message: explain(released) };
  return unready && { state: hasFailed(application) ? 'failing' : 'pending', message: unready.reason };
}
