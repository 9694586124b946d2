import { objectRules } from './objects';
import { MIRRORS_SECRET, SYSTEM_NAMESPACE } from '../../catalog/conventions';
import { memoize } from '../../core/collections';
import { Fault, Finding } from '../../core/diagnostic';
import { valueAt } from '../../core/json';
import { describe, Manifest } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { tableObjections } from '../admission/table';

/** Flux decrypts these, or substitutes a variable, before the cluster sees the object. */
export const FILLED_IN_BY_FLUX = /ENC\[|\$\{/;

/** The objects whose names are reported already. */
const misnamed = memoize((cluster: Cluster) => {
  const findings = [...objectRules(cluster)].filter(
    ({ code, path }) => code === 'invalid-name' && path?.[1] === 'name',
  );
  return new Set(findings.map(({ object }) => object));
});

/** What the table of object kinds refuses in the user's own objects. */
export function* refusedObjectRules(cluster: Cluster): Iterable<Finding> {
  for (const object of cluster.declared) {
    // The platform's rules report a bad mirror at the value that the user wrote.
    if (object.metadata.name === MIRRORS_SECRET && object.metadata.namespace === SYSTEM_NAMESPACE) continue;
    for (const fault of refusalFaults(object)) {
      // Kustomize drops this key before the cluster sees it, which `merge-key` reports.
      if (fault.path?.at(-1) === '<<') continue;
      if (fault.path?.join('.') === 'metadata.name' && misnamed(cluster).has(object)) continue;
      yield { ...fault, object, message: `${describe(object)}: ${fault.message}` };
    }
  }
}

/** What the table refuses in one object. Each message is a clause that still lacks its subject. */
export function refusalFaults(object: Manifest): Fault[] {
  return tableObjections(object)
    .filter(({ path, problem }) => !FILLED_IN_BY_FLUX.test(`${problem} ${JSON.stringify(valueAt(object, path))}`))
    .map(({ path, problem, next, isDoubt }) => ({
      code: isDoubt ? 'object-doubtful' : 'object-refused',
      path,
      message: problem,
      next,
    }));
}
