import { memoize, memoizeByText } from './collections';
import { compact, JsonMap, unlessEmpty } from './json';

/** The metadata of a Kubernetes object. */
export interface Metadata {
  readonly name: string;
  readonly namespace?: string;
  readonly labels?: Record<string, string>;
  readonly annotations?: Record<string, string>;
}

/** A Kubernetes object as plain data. */
export interface Manifest<Spec = unknown> {
  readonly apiVersion: string;
  readonly kind: string;
  readonly metadata: Metadata;
  readonly spec?: Spec;
  readonly [field: string]: unknown;
}

/** An API version with a kind. */
export interface ObjectType {
  readonly apiVersion: string;
  readonly kind: string;
}

/** Enough of a manifest to tell which object it is. */
export interface Identity extends ObjectType {
  readonly metadata: Pick<Metadata, 'name' | 'namespace'>;
}

/** The API group, which is empty for core kinds. */
export function groupOf(type: ObjectType): string {
  return groupOfVersion(type.apiVersion);
}

const groupOfVersion = memoizeByText((apiVersion) => apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/'))));

/** Whether an object has a kind, in any version of that kind's group. */
export function isType(object: ObjectType, type: ObjectType): boolean {
  return object.kind === type.kind && groupOf(object) === groupOf(type);
}

/** The annotation of an object that is for a guest cluster, and not for the host. */
export const GUEST_CLUSTER_ANNOTATION = 'cozy8s/guest-cluster';

/** The guest cluster that an object is for, such as `tenant-shop/kubernetes-main`. Undefined for the host's objects. */
export function guestClusterOf(object: Identity): string | undefined {
  const guest = (object.metadata as Metadata).annotations?.[GUEST_CLUSTER_ANNOTATION];
  return guest === undefined ? undefined : String(guest);
}

function inGuest(object: Identity): string {
  const guest = guestClusterOf(object);
  return guest === undefined ? '' : ` in the guest cluster ${guest}`;
}

/** A key that is equal for two manifests exactly when one cluster stores them as one object. */
export const idOf: (object: Identity) => string = memoize(
  (object) =>
    `${object.kind}.${groupOf(object)} ${object.metadata.namespace ?? ''}/${object.metadata.name}${inGuest(object)}`,
);

/** An object's name for people: `HelmRelease tenant-shop/postgres-orders`. */
export function describe(object: Identity): string {
  const { name, namespace } = object.metadata;
  return `${object.kind} ${namespace ? `${namespace}/` : ''}${name}${inGuest(object)}`;
}

/** The identity of the object with this type and name. */
export function identity(type: ObjectType, name: string, namespace?: string): Identity {
  return { apiVersion: type.apiVersion, kind: type.kind, metadata: compact({ name, namespace }) };
}

/** A manifest, without empty label and annotation maps. */
export function manifest<Spec = unknown>(
  type: ObjectType,
  metadata: Metadata,
  body: JsonMap & { spec?: Spec } = {},
): Manifest<Spec> {
  const { labels, annotations } = metadata;
  return {
    apiVersion: type.apiVersion,
    kind: type.kind,
    metadata: compact({ ...metadata, labels: unlessEmpty(labels), annotations: unlessEmpty(annotations) }),
    ...body,
  };
}

/** A copy with annotations added, and without those given as undefined. */
export function annotate<T extends Manifest>(object: T, changes: Record<string, string | undefined>): T {
  const annotations = unlessEmpty(compact({ ...object.metadata.annotations, ...changes }));
  return { ...object, metadata: compact({ ...object.metadata, annotations }) };
}
