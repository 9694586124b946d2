import { ApiObject } from 'cdk8s';
import { AppState, findInScopes } from './app-state';
import { Finding } from '../../core/diagnostic';
import { valueAt } from '../../core/json';
import { describe, groupOf, guestClusterOf, Manifest } from '../../core/manifest';
import { applicationOf } from '../../cozystack/applications';

/** A construct's scope does not choose its cluster, although `new Deployment(cluster, …)` reads as if it did. */
export function landsOnHost(construct: ApiObject, object: Manifest, state: AppState): Finding[] {
  const cluster = findInScopes(construct, (each) => state.guestClusters.get(each));
  if (cluster === undefined || guestClusterOf(object) !== undefined) return [];
  // These belong on the host: node pools, backup plans, and Flux objects that reach the guest by its kubeconfig.
  if (applicationOf(object) || groupOf(object).endsWith('cozystack.io') || valueAt(object.spec, ['kubeConfig']))
    return [];
  const message = `${describe(object)} is created inside the cluster ${cluster}, but is applied to the host`;
  const next = "To run it in that cluster, create it inside new GuestWorkloads(cluster, 'Workloads', { cluster }).";
  return [{ code: 'lands-on-host', object, message, next }];
}
