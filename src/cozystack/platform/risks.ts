import { NETWORKING, usesKubeOvn } from './component-values';
import { isOlder, migrationsOf, operatorVersion } from './versions';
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
  if (before.mode && after.mode && before.mode !== after.mode) {
    const message =
      after.mode === 'managed'
        ? "The mode changes from expanded to managed. Cozystack's platform chart must take over objects that it did not create, and Helm refuses those that lack its labels."
        : 'The mode changes from managed to expanded. While the platform Package exists, its chart and Flux both write the same objects. Deleting that Package also deletes every PackageSource and the cluster values.';
    yield { kind: 'mode', message };
  }
  const versions = [
    [before.catalog.version, after.catalog.version],
    [operatorVersion(before), operatorVersion(after)],
  ].find(([old, now]) => old && now && isOlder(now, old));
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
