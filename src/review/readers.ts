import { Item } from './inventory';
import { Transition } from './transition';
import { Labels, SYSTEM_NAMESPACE, VALUES_SECRET } from '../catalog/conventions';
import { append, unique } from '../core/collections';
import { JsonMap, listAt, mapAt, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { idOf, isType, Manifest } from '../core/manifest';
import { isTenantNamespace } from '../cozystack/tenants';

const indexes = new WeakMap<Transition, Map<string, string[]>>();

/** The releases that will run and take their chart or their values from an object, as `namespace/name`. */
export function readersOf(object: Manifest, transition: Transition): string[] {
  const index = indexes.get(transition) ?? indexReaders(transition);
  indexes.set(transition, index);
  return unique(index.get(keyOf({ kind: object.kind, ...object.metadata })) ?? []).sort();
}

function keyOf({ kind, name, namespace }: Record<string, unknown>): string {
  return `${kind} ${namespace}/${name}`;
}

function indexReaders(transition: Transition): Map<string, string[]> {
  const index = new Map<string, string[]>();
  for (const { action, before, after } of transition.outcomes.values()) {
    const item = after ?? before;
    if (!item || action === 'removed' || !(item.application || isType(item.object, Kinds.HelmRelease))) continue;
    const { name, namespace } = item.object.metadata;
    for (const reference of referencesOf(item, transition)) {
      append(index, keyOf({ namespace, ...reference }), `${namespace}/${name}`);
    }
  }
  return index;
}

function referencesOf({ object, origin, application, kind }: Item, { future, outcomes }: Transition): JsonMap[] {
  const namespace = object.metadata.namespace ?? '';
  const clusterValues = { kind: Kinds.Secret.kind, name: VALUES_SECRET, namespace: SYSTEM_NAMESPACE };
  const space = outcomes.get(idOf({ ...Kinds.Namespace, metadata: { name: namespace } }))?.after?.object;
  // The operator copies the cluster values to system namespaces, and the tenants' charts hand them down.
  const hasCopy = Boolean(origin) || isTenantNamespace(namespace) || space?.metadata.labels?.[Labels.system] === 'true';
  const values = listAt(object, ['spec', 'valuesFrom']).map((each) =>
    hasCopy && valueAt(each, ['name']) === VALUES_SECRET ? clusterValues : mapAt(each, []),
  );
  const source = future.installations.get(origin?.package ?? kind?.package ?? '')?.source;
  return [
    ...(application ? [clusterValues] : values),
    mapAt(object, ['spec', 'chartRef']),
    mapAt(object, ['spec', 'chart', 'spec', 'sourceRef']),
    mapAt(source, ['spec', 'sourceRef']),
  ];
}
