import { Kinds } from '../core/kinds';
import { groupOf, isType, Manifest } from '../core/manifest';

/** Kinds that the API server looks up when it admits another object, such as a Pod's ServiceAccount. */
const LOOKED_UP = new Set([
  'ClusterRole.rbac.authorization.k8s.io',
  'LimitRange.',
  'PriorityClass.scheduling.k8s.io',
  'ResourceQuota.',
  'Role.rbac.authorization.k8s.io',
  'RuntimeClass.node.k8s.io',
  'ServiceAccount.',
]);

/** A webhook whose server does not run yet refuses the objects that follow it. */
const WEBHOOKS = new Set([
  'MutatingWebhookConfiguration.admissionregistration.k8s.io',
  'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
]);

/**
 * The objects of one stage in an order that a new cluster accepts one by one, as kubectl sends them. Namespaces and CRDs
 * come first. Among the others, a declared dependency wins over the order of the kinds.
 * @param depthOf how many declared dependencies lie on the longest path before an object
 */
export function inApplyOrder(objects: readonly Manifest[], depthOf: (object: Manifest) => number): Manifest[] {
  const ranked = objects.map((object) => {
    const kind = `${object.kind}.${groupOf(object)}`;
    return {
      object,
      wave: isType(object, Kinds.Namespace) || isType(object, Kinds.CustomResourceDefinition) ? 0 : 1,
      depth: depthOf(object),
      rank: LOOKED_UP.has(kind) ? 0 : WEBHOOKS.has(kind) ? 2 : 1,
    };
  });
  return ranked.sort((a, b) => a.wave - b.wave || a.depth - b.depth || a.rank - b.rank).map(({ object }) => object);
}
