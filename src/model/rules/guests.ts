import { decryptionRules } from './decryption';
import { objectRules } from './objects';
import { referencesAsText } from './references-as-text';
import { refusedObjectRules } from './refused-objects';
import { ciphertextsIn } from '../../core/ciphertext';
import { groupBy } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { Path, visit } from '../../core/json';
import { describe, guestClusterOf, Manifest } from '../../core/manifest';
import { isDnsLabel } from '../../core/names';
import { show } from '../../core/sensitive';
import { didYouMean } from '../../core/suggest';
import { Annotations } from '../../cozystack/annotations';
import { Application, applicationOf } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { ALL_KEYS, copiedKeys, GUEST_DOMAIN, GUEST_KIND, guestId, parseGuest } from '../../cozystack/guests';
import { passwordKeys } from '../../cozystack/password-keys';
import { isForTenantRole } from '../../cozystack/tenant-roles';
import { isTenantNamespace } from '../../cozystack/tenants';
import { copyFault } from '../secret-copies';
import { stageOf } from '../stages';

const SERVICE_OF_TENANT = /[a-z0-9-]+\.(tenant-[a-z0-9-]+)\.svc\.([a-z0-9-]+(?:\.[a-z0-9-]+)*)/g;
const SECRET_KEY = /^[\w.-]+$/;
const annotation = (key: string): Path => ['metadata', 'annotations', key];

/** What holds for the objects of guest clusters. The host's kinds, packages and tenants say nothing about them. */
export function* guestRules(cluster: Cluster): Iterable<Finding> {
  yield* strayCopies(cluster);
  if (cluster.guests.size === 0) return;
  yield* sharedStages(cluster);
  const byTenant = groupBy(cluster.applications, ({ namespace }) => namespace);
  const isLeftToScript = isForTenantRole(cluster);
  for (const [id, objects] of cluster.guests) {
    const view = { ...cluster, declared: objects };
    // A guest may run another Flux than the host, and so serve other versions of its kinds.
    yield* [...objectRules(view)].filter(({ code }) => code !== 'unknown-kind');
    yield* refusedObjectRules(view);
    yield* decryptionRules(view);
    yield* referencesAsText(view);

    const neighbours = byTenant.get(parseGuest(id).namespace) ?? [];
    yield* unknownGuest(id, objects[0], neighbours, cluster);
    const ownNamespaces = new Set(objects.map(({ metadata }) => metadata.namespace));
    for (const object of objects) {
      if (applicationOf(object)) yield applicationInGuest(object);
      yield* unresolvableHosts(object, ownNamespaces, cluster);
      yield* malformedCopy(object);
      if (!isLeftToScript) yield* notCopiedByFlux(object, neighbours, cluster);
    }
    const encrypted = objects.find((object) => ciphertextsIn(object).length > 0);
    if (encrypted) yield needsKey(id, encrypted);
  }
}

function* unknownGuest(
  id: string,
  object: Manifest,
  neighbours: readonly Application[],
  { tenants }: Cluster,
): Iterable<Finding> {
  const { namespace, name } = parseGuest(id);
  const path = annotation(Annotations.guestCluster);
  if (!isTenantNamespace(namespace) || ![namespace, name].every(isDnsLabel) || guestId(namespace, name) !== id) {
    const message = `${object.kind} ${object.metadata.name} is for the guest cluster ${show(id)}, which is no cluster's name`;
    const next = `Give the tenant's namespace and the cluster's release, such as ${guestId('tenant-shop', 'main')}.`;
    return yield { code: 'invalid-guest', object, path, message, next };
  }
  const declared = neighbours.filter(({ kind }) => kind === GUEST_KIND).map((each) => each.name);
  // The cluster of a tenant that is declared elsewhere is probably declared there too.
  if (declared.includes(name) || (declared.length === 0 && !tenants.all.has(namespace))) return;
  const message = `objects are meant for the guest cluster ${name} of ${namespace}, which is not declared`;
  yield { code: 'doubtful-reference', object, path, message, next: didYouMean(name, declared, 'Declare the cluster.') };
}

/** Flux applies a stage through one kubeconfig, and with one set of variables. */
function* sharedStages({ declared, guests }: Cluster): Iterable<Finding> {
  const all = [...declared, ...[...guests.values()].flat()];
  for (const [stage, objects] of groupBy(all, stageOf)) {
    const object = objects.at(-1) as Manifest;
    const id = guestClusterOf(object);
    if (id === undefined) continue;
    const other = objects.find((each) => guestClusterOf(each) !== id || !copiedKeys(each) !== !copiedKeys(object));
    if (!other) continue;
    const message = `${describe(object)} is in the stage ${stage}, which also holds ${describe(other)}`;
    yield { code: 'invalid-guest', object, message, next: 'Give your own stage another name.' };
  }
}

function applicationInGuest(object: Manifest): Finding {
  const message = `${describe(object)} is one of Cozystack's applications, which run only on the host`;
  return { code: 'invalid-guest', object, message, next: 'Declare it in the tenant, outside the GuestWorkloads.' };
}

/** A guest's DNS answers for its own domain, and asks the host's DNS for any other. */
function unresolvableHosts(object: Manifest, ownNamespaces: ReadonlySet<unknown>, cluster: Cluster): Finding[] {
  const hostDomain = cluster.clusterValues?.['cluster-domain'];
  const findings: Finding[] = [];
  visit(object, (value, path) => {
    for (const [host, namespace, domain] of typeof value === 'string' ? value.matchAll(SERVICE_OF_TENANT) : []) {
      if (ownNamespaces.has(namespace) || (domain !== GUEST_DOMAIN && domain === (hostDomain ?? domain))) continue;
      const message = `${describe(object)} names the host's Service ${host}, which does not resolve in the guest`;
      const next =
        hostDomain === GUEST_DOMAIN
          ? `The host has the guest's own domain, ${GUEST_DOMAIN}. Publish the application with external: true, and use that address.`
          : `End the name with the host's cluster domain${hostDomain ? `, ${hostDomain}` : ''}. In a GuestWorkloads, that is the prop hostClusterDomain.`;
      findings.push({ code: 'unresolvable-host', object, path: [...path], message, next });
    }
  });
  return findings;
}

function* strayCopies({ declared, guests }: Cluster): Iterable<Finding> {
  for (const objects of [declared, ...guests.values()]) {
    for (const object of objects) {
      if (object.metadata.annotations?.[Annotations.copiedKeys] === undefined || copiedKeys(object)) continue;
      const message = `${describe(object)} has the annotation ${Annotations.copiedKeys}, but is not a Secret of a guest cluster`;
      const next = `Remove the annotation, or put it on a Secret that has ${Annotations.guestCluster}.`;
      yield { code: 'invalid-guest', object, path: annotation(Annotations.copiedKeys), message, next };
    }
  }
}

function* malformedCopy(object: Manifest): Iterable<Finding> {
  const keys = copiedKeys(object);
  if (!keys) return;
  const path = annotation(Annotations.copiedKeys);
  for (const key of keys.filter((each) => each !== ALL_KEYS && !SECRET_KEY.test(each))) {
    const message = `${describe(object)} is to get the key ${show(key)}, which no Secret can have`;
    yield { code: 'invalid-guest', object, path, message, next: 'Give keys of letters, digits and -_. only.' };
  }
  if (object.metadata.namespace !== undefined) return;
  const message = `${describe(object)} is a copy without a namespace`;
  yield { code: 'invalid-guest', object, path: ['metadata'], message, next: 'Set metadata.namespace.' };
}

function notCopiedByFlux(object: Manifest, neighbours: readonly Application[], cluster: Cluster): Finding[] {
  if (!copiedKeys(object)) return [];
  const ofUsers = neighbours.flatMap((application) => passwordKeys(object.metadata.name, application, cluster));
  return [copyFault(object, ofUsers) ?? []].flat();
}

/** A Kustomization reads its kubeconfig and its key from its own namespace. */
function needsKey(id: string, object: Manifest): Finding {
  const { namespace } = parseGuest(id);
  const message = `${describe(object)} is encrypted, and Flux looks for the key of a guest's stage in ${namespace}`;
  const next = `Create the Secret with the SOPS key in ${namespace} too, if you trust that tenant with it. Then waive guest-needs-key.`;
  return { code: 'guest-needs-key', object, message, next };
}
