import { CLUSTER_CA_KEY } from './cluster-values';
import { NETWORKING, usesKubeOvn } from './component-values';
import { downgradeOf, migrationsOf } from './versions';
import { Cluster } from '../cluster';
import { ClusterChange, Hazard } from '../hazard';
import { guestWorkerHazards } from '../kinds/kubernetes/platform-settings';
import { chosenVariant } from '../packages';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { sameRange } from '../../core/address-range';
import { mapAt, valueAt } from '../../core/json';

/** Kube-OVN's name for each of the platform's settings. */
const RANGES = { podCIDR: 'POD_CIDR', podGateway: 'POD_GATEWAY', serviceCIDR: 'SVC_CIDR', joinCIDR: 'JOIN_CIDR' };

/** The destructive changes to the platform as a whole. */
export function* platformHazards(change: ClusterChange): Iterable<Hazard> {
  const { before, after } = change;
  yield* modeHazards(change);
  const versions = downgradeOf(before, after);
  if (versions) {
    const message = `Cozystack is downgraded from ${versions[0]} to ${versions[1]}. Migrations do not run backwards, and older charts may not read what newer ones wrote.`;
    yield { kind: 'downgrade', message };
  }
  const [old, now] = [before, after].map((cluster) => migrationsOf(cluster)?.target);
  if (old !== undefined && now !== undefined && now < old) {
    const message = `The migration target falls from ${old} to ${now}. Migrations that have already run are not undone.`;
    yield { kind: 'migration-target', message };
  }
  yield* rangeHazards(change);
  yield* loadBalancerHazards(change);
  yield* guestWorkerHazards(change);
}

/**
 * What a change of mode does to the cluster's CA in the cluster values. Undefined where the mode stays.
 * The platform chart looks the CA up, so only the expanded side shows whether it is there.
 */
export function clusterCaChange({ before, after }: ClusterChange): 'leaves' | 'enters' | 'stays' | undefined {
  if (!before.mode || !after.mode || before.mode === after.mode) return undefined;
  const expanded = after.mode === 'expanded' ? after : before;
  if (expanded.clusterValues?.[CLUSTER_CA_KEY] !== undefined) return 'stays';
  return expanded === after ? 'leaves' : 'enters';
}

function* modeHazards(change: ClusterChange): Iterable<Hazard> {
  const ca = clusterCaChange(change);
  if (!ca) return;
  const unguided =
    change.after.mode === 'managed'
      ? 'Flux lets go of the Packages before the platform chart holds them, and one that you tune can lose its variant and its releases'
      : 'the platform chart and Flux both go on writing the same objects';
  yield {
    kind: 'mode',
    message: `The mode changes from ${change.before.mode} to ${change.after.mode}. Run cozy8s switch-mode before you merge this. Without it, ${unguided}.`,
  };
  if (ca === 'stays') return;
  const remedy =
    ca === 'leaves'
      ? "To avoid that, pass the cluster's CA as --cluster-ca or clusterCa."
      : 'The platform chart always writes it.';
  yield {
    kind: 'mode',
    detail: [CLUSTER_CA_KEY],
    message: `${CLUSTER_CA_KEY} ${ca} the cluster values, so Helm upgrades every release that reads them. ${remedy}`,
  };
}

function* rangeHazards({ before, after, future }: ClusterChange): Iterable<Hazard> {
  const [old, now] = [rangesOf(before), rangesOf(future) ?? rangesOf(after)];
  if (!old || !now) return;
  const changed = Object.keys(RANGES).filter((key) => !sameRange(old[key], now[key]));
  // A new pod range brings a new gateway, which is then no decision of its own.
  for (const key of changed.filter((each) => each !== 'podGateway' || !changed.includes('podCIDR'))) {
    const message = `networking.${key} changes from ${old[key]} to ${now[key]}. A running cluster cannot be renumbered: whatever still has an old address loses its network.`;
    yield { kind: 'address-range', detail: [key], message };
  }
}

/** The ranges in Kube-OVN's Package. For a platform chart that we do not mirror, those in the platform's values. */
function rangesOf({ packages, settings, complete, catalog }: Cluster): Record<string, unknown> | undefined {
  const networking = packages.get(NETWORKING);
  if (settings && !complete) return mapAt(settings.values, ['networking']);
  if (!networking || !usesKubeOvn(chosenVariant(networking))) return undefined;
  const given = mapAt(networking.spec, ['components', 'kubeovn', 'values', 'kube-ovn', 'ipv4']);
  const defaults = mapAt(catalog.platform.defaults, ['networking']);
  return Object.fromEntries(Object.entries(RANGES).map(([key, name]) => [key, given[name] ?? defaults[key]]));
}

/** Mirrors packages/extra/ingress/templates/nginx-ingress.yaml. */
function* loadBalancerHazards({ before, after }: ClusterChange): Iterable<Hazard> {
  const sides = [before.clusterValues, after.clusterValues];
  const [old, now] = sides.map((values) => valueAt(values, ['load-balancer-class']) || '');
  const [namespace, later] = sides.map((values) => String(values?.['expose-ingress'] || ROOT_NAMESPACE));
  if (old === now || namespace !== later || sides.some((values) => !values || values['expose-external-ips'])) return;
  // A tenant that is not declared may have been given its ingress in the dashboard.
  if (before.tenants.all.has(namespace) && !before.tenants.runs(namespace, 'ingress')) return;
  const message = `publishing.loadBalancerClass changes, but that field is immutable on the ingress Service in ${namespace}. The ingress release fails until that Service is deleted.`;
  yield { kind: 'immutable', detail: ['loadBalancerClass'], message };
}
