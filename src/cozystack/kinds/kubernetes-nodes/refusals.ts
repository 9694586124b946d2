import { workerRefusals } from '../shared/workers';
import { Refusal } from '../../kind-description';
import { JsonMap } from '../../../core/json';

/** The values on which the templates of the KubernetesNodes chart fail. */
export function* refusals(values: JsonMap, { name }: { name: string }): Iterable<Refusal> {
  const { cluster } = values;
  yield* workerRefusals(values, []);
  if (!cluster)
    yield [['cluster'], 'names no cluster', 'Set cluster to the name of a Kubernetes application in the same tenant.'];
  else if (!name.startsWith(`${cluster}-`))
    yield [['cluster'], `is not named after its cluster ${cluster}`, `Name it ${cluster}-POOL.`];
}
