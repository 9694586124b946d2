import { faultsOfRefusals } from '../../refusal-faults';
import { isSet } from '../shared/values';
import { withDefaultNodeGroup } from '../kubernetes/node-groups';
import { neighbour, referenceFault } from '../shared/references';
import { gpusWithoutDriver, workerMachines } from '../shared/workers';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { mapAt } from '../../../core/json';

/** A pool names its cluster and its instance type. */
export function* references(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  yield* neighbour(from, ['cluster'], 'Kubernetes', declared);
  yield* fitsCluster(from, declared);
  yield* workerMachines(from, [], declared);
}

/** The pool has its cluster's version, a driver for its cluster's GPU addon, and not the name of one of the cluster's own node groups. */
function* fitsCluster(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  const { name, namespace } = from.application;
  const cluster = declared.find('Kubernetes', namespace, String(from.values.cluster));
  if (!cluster) return;
  const clusterName = cluster.application.name;
  const groups = Object.keys(mapAt(withDefaultNodeGroup(cluster.values), ['nodeGroups']));
  const taken = groups.find((group) => name === `${clusterName}-${group}`);
  if (taken) {
    const problem = `is ${clusterName}, which has a node group ${taken} of its own`;
    yield referenceFault('wrong-reference', from, ['cluster'], problem, 'Give the pool another name.');
  }
  const schema = declared.cluster.kinds.get(from.application.kind)?.schema;
  if (schema && isSet(cluster.values, 'addons.gpuOperator.enabled'))
    yield* faultsOfRefusals(from.application, gpusWithoutDriver(from.values, [], schema), 'doubtful-value');
  if (from.values.version !== cluster.values.version) {
    const problem = `is ${from.values.version}, and its cluster's is ${cluster.values.version}`;
    yield referenceFault('version-skew', from, ['version'], problem, `Set it to ${cluster.values.version}.`);
  }
}
