import { objectRules } from './objects';
import { memoize } from '../../core/collections';
import { Finding } from '../../core/diagnostic';
import { valueAt } from '../../core/json';
import { describe } from '../../core/manifest';
import { Cluster } from '../../cozystack/cluster';
import { refusals } from '../../object-kinds';

/** Flux decrypts these, or substitutes a variable, before the cluster sees the object. */
const FILLED_IN_BY_FLUX = /ENC\[|\$\{/;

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
    for (const { path, problem, next, isDoubt } of refusals(object)) {
      if (FILLED_IN_BY_FLUX.test(`${problem} ${JSON.stringify(valueAt(object, path))}`)) continue;
      if (path.join('.') === 'metadata.name' && misnamed(cluster).has(object)) continue;
      const clause = problem.replace(/^(?:The|A) /, (article) => article.toLowerCase()).replace(/\.$/, '');
      const message = `${describe(object)}: ${clause}`;
      yield { code: isDoubt ? 'object-doubtful' : 'object-refused', object, path, message, next };
    }
  }
}
