import { CLUSTER_VALUES_ID, comparable } from './effective';
import { changedFields } from './fields';
import { isSameItem, isTuningOnly, Item, packageOf, subjectOf } from './inventory';
import { deleteCommand } from './kubectl-commands';
import { readersOf } from './readers';
import { Masker } from '../core/secrets/masker';
import { Cause, Outcome, Transition } from './transition';
import { Action, Change, FieldChange } from './types';
import { SYSTEM_NAMESPACE } from '../catalog/conventions';
import { compact, JsonMap, nest, unlessEmpty } from '../core/json';
import { Kinds } from '../core/kinds';
import { describe, identity, Identity, idOf, isType } from '../core/manifest';
import { Schema } from '../core/schema';
import { TENANT_KIND } from '../cozystack/applications';
import { isEncrypted } from '../core/ciphertext';
import { CLUSTER_CA_KEY } from '../cozystack/platform/cluster-values';
import { clusterCaChange } from '../cozystack/platform/risks';
import { PLATFORM } from '../cozystack/platform/settings';
import { isRetained } from '../model/retention';

/** A change, before it is known which of it is destructive. */
export type PlainChange = Omit<Change, 'risks'>;

const RELEASE_VALUES = ['spec', 'values'];
const HOLDS_PLATFORM = new Set(
  [identity(Kinds.CustomResourceDefinition, 'packages.cozystack.io'), identity(Kinds.Namespace, SYSTEM_NAMESPACE)].map(
    idOf,
  ),
);
const SHARED_NAMESPACE = /^(?:default$|kube-|tenant-|cozy-(?:system|fluxcd|public)$)/;

/** The kind and the names of a change. */
export function identityFields({ apiVersion, kind, metadata }: Identity) {
  return { apiVersion, kind, namespace: metadata.namespace, name: metadata.name };
}

/**
 * What a reader is told about an object, or nothing where it stays as it is.
 * @param successor the object that seems to take its place
 */
export function changeOf(
  outcome: Outcome,
  transition: Transition,
  masker: Masker,
  successor?: Item,
): PlainChange | undefined {
  const item = (outcome.after ?? outcome.before) as Item;
  const fields = fieldsOf(outcome, transition, masker);
  const notes = [...notesOn(outcome, fields, transition)];
  if (outcome.action === 'kept' && fields.length === 0 && notes.length === 0) return undefined;
  if (successor) notes.push(`It appears to be renamed or moved to ${describe(subjectOf(successor))}.`);
  const action: Action = outcome.action === 'kept' ? 'changed' : outcome.action;
  const reachesReaders = action === 'changed' && fields.some(({ path }) => !path.startsWith('metadata'));
  return compact({
    action,
    ...identityFields(subjectOf(item)),
    writer: item.writer,
    package: packageOf(item),
    fields,
    valuesPath: item.application && fields.length > 0 ? valuesPathOf(outcome).join('.') : undefined,
    notes,
    readers: reachesReaders ? unlessEmpty(readersOf(item.object, transition)) : undefined,
    command: outcome.action === 'orphaned' ? removalCommand(outcome.before, outcome.cause, transition) : undefined,
  });
}

/** Where both sides are API objects, paths are given as those have them. */
function valuesPathOf({ before, after }: Outcome): string[] {
  return [before ?? after, after].every((item) => item?.application?.form === 'api-object') ? ['spec'] : RELEASE_VALUES;
}

function fieldsOf(outcome: Outcome, transition: Transition, masker: Masker): FieldChange[] {
  const { action, before, after } = outcome;
  if (!after) return [];
  const path = valuesPathOf(outcome);
  const schema =
    after.kind && path.reduceRight((inner: Schema, key) => ({ properties: { [key]: inner } }), after.kind.schema);
  if (action === 'added') {
    const given = after.application?.values as JsonMap | undefined;
    return given ? changedFields(nest(path, {}), nest(path, given), masker) : [];
  }
  const isClusterValues = after.id === CLUSTER_VALUES_ID;
  if (!isClusterValues && isSameItem(before, after) && transition.before.catalog === transition.after.catalog)
    return [];
  const [old, now] = [comparable(before, transition.before, path), comparable(after, transition.after, path)];
  const fields = changedFields(old, now, masker, schema);
  return isClusterValues ? withLookedUpCa(fields, transition) : fields;
}

/** In managed mode the cluster values hold a CA that no manifest shows. */
function withLookedUpCa(fields: FieldChange[], transition: Transition): FieldChange[] {
  const ca = clusterCaChange(transition);
  if (!ca) return fields;
  const path = `_cluster.${CLUSTER_CA_KEY}`;
  const lookedUp = ca === 'stays' ? [] : [{ path, [ca === 'leaves' ? 'before' : 'after']: "(the cluster's CA)" }];
  return [...fields.filter((field) => field.path !== path), ...lookedUp];
}

function* notesOn(outcome: Outcome, fields: readonly FieldChange[], transition: Transition): Iterable<string> {
  if (outcome.action === 'added') return;
  if (outcome.action === 'kept') return yield* notesOnKept(outcome.before, outcome.after, fields);
  const { before: item, action, cause } = outcome;
  if (cause === 'module-off') yield 'Its tenant switches the module off.';
  if (cause === 'container-deleted') yield `It is deleted together with ${outcome.container}.`;
  if (cause === 'stage-left')
    yield 'It is not retained, but its whole stage is removed, and Flux does not prune the objects of a removed stage.';
  if (action === 'removed') return;
  const note = noteOnOrphan(item, cause, transition);
  if (note) yield note;
}

function noteOnOrphan(item: Item, cause: Cause, { after, future }: Transition): string | undefined {
  const { origin, object, application } = item;
  if (origin && cause === 'source-left')
    return `The PackageSource or the variant of ${origin.package} has left the manifests.`;
  if (origin) return `It keeps running with the Package ${origin.package}.`;
  if (isTuningOnly(item) && cause !== 'left-chart') {
    return "It keeps its last values. It belongs to one of Cozystack's charts, so do not delete it. To return it to its defaults, declare it with the values {}.";
  }
  if (application?.kind === TENANT_KIND || isType(object, Kinds.Namespace))
    return 'Deleting it deletes everything in it.';
  if (item.id === idOf(PLATFORM)) {
    const remedy = after.mode === 'expanded' ? ' cozy8s switch-mode removes it safely.' : '';
    return `Do not delete it: that deletes every PackageSource and the cluster values too.${remedy}`;
  }
  const isNeeded = isType(object, Kinds.PackageSource) && future.packages.has(object.metadata.name);
  return isNeeded ? 'Its Package still needs it.' : undefined;
}

function* notesOnKept(before: Item, after: Item, fields: readonly FieldChange[]): Iterable<string> {
  const [old, now] = [before.declared, after.declared];
  if (old && now && idOf(old) !== idOf(now)) yield `It is now written as ${describe(now)}.`;
  if (before.writer !== after.writer && !isType(after.object, Kinds.Namespace)) {
    yield `It is now written by ${WRITERS[after.writer]}, and no longer by ${WRITERS[before.writer]}.`;
  }
  if (fields.length === 0) return;
  if (old && now && isRetained(old) && !isRetained(now))
    yield 'It is no longer retained: once it leaves the manifests, Flux deletes it.';
  if (now && isEncrypted(now)) yield 'It is encrypted, so only its ciphertext is compared.';
  if (old && now && after.application?.form === 'api-object' && dropsKey(old.spec, now.spec)) {
    yield "Under server-side apply, Cozystack's API keeps a key that is removed from the manifest.";
  }
}

const WRITERS = { manifests: 'the manifests', 'platform-chart': 'the platform chart', operator: 'the operator' };

function dropsKey(before: unknown, after: unknown): boolean {
  if (typeof before !== 'object' || before === null || Array.isArray(before)) return false;
  const later = Object(after) as JsonMap;
  return Object.entries(before).some(([key, value]) => !Object.hasOwn(later, key) || dropsKey(value, later[key]));
}

/**
 * Never for an object of which we own only the values: deleting it would delete its owner's release. And never one
 * that takes the platform Package along, since Helm would then uninstall the platform chart.
 */
function removalCommand(item: Item, cause: Cause, { outcomes, namespacesInUse }: Transition): string | undefined {
  if (isTuningOnly(item) && cause !== 'left-chart') return undefined;
  if (outcomes.has(idOf(PLATFORM)) && HOLDS_PLATFORM.has(item.id)) return undefined;
  if (item.origin) {
    const owner = outcomes.get(idOf(identity(Kinds.Package, item.origin.package)));
    return owner?.action === 'orphaned' ? deleteCommand(owner.before.object) : undefined;
  }
  const { name } = item.object.metadata;
  // The operator may only have labelled a namespace that was there before, and that others use.
  const isShared = item.writer === 'operator' && (SHARED_NAMESPACE.test(name) || namespacesInUse.has(name));
  return isShared ? undefined : deleteCommand(item.declared ?? item.object);
}
