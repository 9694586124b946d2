/** Guest clusters: the Kubernetes clusters that tenants run as applications, and the objects that are meant for them. */
import { Annotations } from './annotations';
import { Kinds } from '../core/kinds';
import { guestClusterOf, isType, Manifest } from '../core/manifest';
import { MAX_LABEL_LENGTH, shorten } from '../core/names';

/** The application kind of a guest cluster. */
export const GUEST_KIND = 'Kubernetes';

/** The DNS domain of every guest cluster. Mirrors `tenantClusterDomain` in packages/apps/kubernetes. */
export const GUEST_DOMAIN = 'cluster.local';

/** In `Annotations.copiedKeys`: every key that the host's Secret has. */
export const ALL_KEYS = '*';

const RELEASE_PREFIX = 'kubernetes-';

/** A guest cluster, by the application that runs it. */
export interface Guest {
  /** The tenant's namespace on the host. */
  readonly namespace: string;
  readonly name: string;
  readonly releaseName: string;
}

/** The value of `Annotations.guestCluster` for a tenant's cluster: `tenant-shop/kubernetes-main`. */
export function guestId(namespace: string, name: string): string {
  return `${namespace}/${RELEASE_PREFIX}${name}`;
}

/** Reads a guest cluster's id. A malformed one gives parts from which `guestId` does not make it again. */
export function parseGuest(id: string): Guest {
  const [namespace, releaseName = ''] = id.split('/');
  return { namespace, releaseName, name: releaseName.slice(RELEASE_PREFIX.length) };
}

/** The Secret in the tenant's namespace that holds the kubeconfigs of a guest cluster. */
export function kubeconfigSecret({ releaseName }: Guest): string {
  return `${releaseName}-admin-kubeconfig`;
}

/** For a guest's Secret that is filled from the host's Secret of the same name: the keys that it gets. */
export function copiedKeys(object: Manifest): string[] | undefined {
  const keys = object.metadata.annotations?.[Annotations.copiedKeys];
  if (keys === undefined || guestClusterOf(object) === undefined || !isType(object, Kinds.Secret)) return undefined;
  return String(keys)
    .split(',')
    .map((key) => key.trim());
}

/** The stage of a guest's objects: `guest-shop--main`. No tenant's path has two dashes in a row, so no two guests share one. */
export function guestStageName(id: string, ...suffixes: string[]): string {
  const { namespace, name } = parseGuest(id);
  const parts = [namespace.replace(/^tenant-/, 'guest-'), name, ...suffixes];
  return shorten(parts.join('--').replaceAll('.', '-'), MAX_LABEL_LENGTH);
}

/** The stage of an object that is meant for a guest cluster. Undefined for the host's objects. */
export function guestStageOf(object: Manifest): string | undefined {
  const id = guestClusterOf(object);
  if (id === undefined) return undefined;
  // Flux fills in one set of variables for a whole stage, in which two Secrets' keys would collide.
  if (copiedKeys(object)) return guestStageName(id, object.metadata.name);
  const chosen = object.metadata.annotations?.[Annotations.stage];
  return chosen === undefined ? guestStageName(id) : stageWithinGuest(id, String(chosen));
}

/**
 * A stage that the user names, within a guest: `guest-shop--main--certs`. If it could have the folder of a host's stage,
 * that stage's Kustomization would apply a component to the host once more after it has moved into the guest.
 */
export function stageWithinGuest(id: string, stage: string): string {
  return `${stage}--`.startsWith(`${guestStageName(id)}--`) ? stage : guestStageName(id, stage);
}

/** The namespaces of the tenants whose guest clusters these objects are meant for. */
export function tenantsOfGuests(objects: readonly Manifest[]): string[] {
  return objects.flatMap((object) => {
    const id = guestClusterOf(object);
    return id === undefined ? [] : parseGuest(id).namespace;
  });
}
