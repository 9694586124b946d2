import { guestWorkerHazards } from './guest-workers';
import { Hazard } from '../../cozystack/hazard';
import { sameRange } from '../../core/address-range';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { Finding, severityOf } from '../../core/diagnostic';
import { formatPath, mapAt, valueAt } from '../../core/json';
import { idOf } from '../../core/manifest';
import { applicationOf } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { chosenVariant } from '../../cozystack/packages';
import { NETWORKING, usesKubeOvn } from '../../cozystack/platform/component-values';
import { waiversOf } from '../../model/waivers';
import { subjectOf } from '../inventory';
import { Transition } from '../transition';
import { isOlder, migrationsOf, operatorVersion } from '../upgrade';

/** Kube-OVN's name for each of the platform's settings. */
const RANGES = { podCIDR: 'POD_CIDR', podGateway: 'POD_GATEWAY', serviceCIDR: 'SVC_CIDR', joinCIDR: 'JOIN_CIDR' };

/** The destructive changes to the platform as a whole. */
export function* platformHazards(transition: Transition): Iterable<Hazard> {
  const { before, after } = transition;
  if (before.mode && after.mode && before.mode !== after.mode) {
    const message =
      after.mode === 'managed'
        ? "The mode changes from expanded to managed. Upstream's chart must take over objects that it did not create, and Helm refuses those that lack its labels."
        : 'The mode changes from managed to expanded. Until the platform Package is gone its chart is a second writer, and deleting it takes every PackageSource and the cluster values.';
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
    const message = `The migration target falls from ${old} to ${now}. What has been migrated stays so.`;
    yield { kind: 'migration-target', message };
  }
  yield* rangeHazards(transition);
  yield* loadBalancerHazards(transition);
  yield* guestWorkerHazards(transition);
}

function* rangeHazards({ before, after, future }: Transition): Iterable<Hazard> {
  const [old, now] = [rangesOf(before), rangesOf(future) ?? rangesOf(after)];
  if (!old || !now) return;
  const changed = Object.keys(RANGES).filter((key) => !sameRange(old[key], now[key]));
  // A new pod range brings a new gateway, which is then no decision of its own.
  for (const key of changed.filter((each) => each !== 'podGateway' || !changed.includes('podCIDR'))) {
    const message = `networking.${key} changes from ${old[key]} to ${now[key]}. A running cluster cannot be renumbered: what has an old address loses its network.`;
    yield { kind: 'address-range', detail: [key], message };
  }
}

/** The ranges that Kube-OVN is given, or with a platform chart that we do not know, that chart. */
function rangesOf({ packages, settings, complete, catalog }: Cluster): Record<string, unknown> | undefined {
  const networking = packages.get(NETWORKING);
  if (settings && !complete) return mapAt(settings.values, ['networking']);
  if (!networking || !usesKubeOvn(chosenVariant(networking))) return undefined;
  const given = mapAt(networking.spec, ['components', 'kubeovn', 'values', 'kube-ovn', 'ipv4']);
  const defaults = mapAt(catalog.platform.defaults, ['networking']);
  return Object.fromEntries(Object.entries(RANGES).map(([key, name]) => [key, given[name] ?? defaults[key]]));
}

/** Mirrors packages/extra/ingress/templates/nginx-ingress.yaml. */
function* loadBalancerHazards({ before, after }: Transition): Iterable<Hazard> {
  const sides = [before.clusterValues, after.clusterValues];
  const [old, now] = sides.map((values) => valueAt(values, ['load-balancer-class']) || '');
  const [namespace, later] = sides.map((values) => String(values?.['expose-ingress'] || ROOT_NAMESPACE));
  if (old === now || namespace !== later || sides.some((values) => !values || values['expose-external-ips'])) return;
  // A tenant that is not declared may have been given its ingress in the dashboard.
  if (before.tenants.all.has(namespace) && !before.tenants.runs(namespace, 'ingress')) return;
  const message = `publishing.loadBalancerClass changes, which the Service of the ingress in ${namespace} cannot. Its release fails until that Service is deleted.`;
  yield { kind: 'immutable', detail: ['loadBalancerClass'], message };
}

/** What the later release refuses and the earlier one took. */
export function refusalHazards({ before, after }: Transition, given: readonly Finding[] = []): Hazard[] {
  if (before.catalog.version === after.catalog.version) return [];
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- only a review across versions needs the rules
  const { checkCluster } = require('../../model/rules') as typeof import('../../model/rules');
  const keyOf = ({ code, object, path = [], about }: Finding) =>
    `${code} ${object && idOf(object)} ${formatPath(path)} ${about}`;
  const earlier = new Set(checkCluster(before).map(keyOf));
  const findings = new Map([...given, ...checkCluster(after)].map((each) => [each.message, each]));
  return [...findings.values()].flatMap((finding): Hazard[] => {
    const object = finding.object && after.objects.get(idOf(finding.object));
    const isWaived = object && waiversOf(object).some((waiver) => waiver.code === finding.code);
    if (severityOf(finding) !== 'error' || earlier.has(keyOf(finding)) || isWaived) return [];
    const application = object && applicationOf(object);
    const path = (finding.path ?? []).slice(application?.valuesPath.length).map(String);
    const subject = object && subjectOf({ object, application });
    const message = `Cozystack ${after.catalog.version} refuses this input: ${finding.message}. ${finding.next}`;
    return [{ kind: 'refused', subject, changeKey: object && idOf(object), detail: [finding.code, ...path], message }];
  });
}
