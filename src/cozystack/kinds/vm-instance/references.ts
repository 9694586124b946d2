import { machineObject } from '../shared/machine-types';
import { neighbour, referenceFault } from '../shared/references';
import { declaredSubnets } from '../virtual-private-cloud/subnets';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { groupBy, memoize } from '../../../core/collections';
import { Fault } from '../../../core/diagnostic';
import { listAt, Path, valueAt } from '../../../core/json';
import { nearest, shortlist } from '../../../core/suggest';

/** A machine names its disks, its subnets, its instance type and its profile. */
export function* references(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  const indexesOf = (key: string) => listAt(from.values, [key]).keys();
  for (const index of indexesOf('disks')) yield* neighbour(from, ['disks', index, 'name'], 'VMDisk', declared);
  for (const key of ['networks', 'subnets'])
    for (const index of indexesOf(key)) yield* network(from, [key, index, 'name'], declared);
  yield* machineObject(from, ['instanceType'], declared);
  yield* machineObject(from, ['instanceProfile'], declared);
}

const indexed = memoize((subnets: readonly { id: string; name?: unknown }[]) => ({
  ids: new Set(subnets.map(({ id }) => id)),
  byName: groupBy(subnets, ({ name }) => name),
}));

/** A network is named by the ID of a subnet in the machine's own namespace. */
function* network(from: CheckedApplication, path: Path, declared: DeclaredApplications): Iterable<Fault> {
  const name = valueAt(from.values, path);
  const { namespace } = from.application;
  if (typeof name !== 'string') return;
  const subnets = declaredSubnets(declared.cluster);
  const { ids, byName } = indexed(subnets.byNamespace.get(namespace) ?? []);
  if (ids.has(name)) return;
  const home = subnets.namespaceById.get(name);
  const meant = byName.get(name)?.[0];
  const guess = nearest(name, shortlist(name, ids));
  if (home) {
    yield referenceFault(
      'wrong-reference',
      from,
      path,
      `is a subnet in ${home}`,
      `Use a VPC in ${namespace}, and peer the two VPCs.`,
    );
  } else if (meant) {
    yield referenceFault(
      'wrong-reference',
      from,
      path,
      `is ${name}, the name of a subnet`,
      `Give the subnet's ID instead: ${meant.id}.`,
    );
  } else if (guess) {
    yield referenceFault(
      'doubtful-reference',
      from,
      path,
      `is ${name}, which is not the ID of a subnet in any declared VPC`,
      `Did you mean ${guess}?`,
    );
  }
}
