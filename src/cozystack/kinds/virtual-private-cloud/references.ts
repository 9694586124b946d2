import { neighbour, referenceFault } from '../shared/references';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { listAt, mapAt, Path, valueAt } from '../../../core/json';

/** Each peer exists, and lists this VPC in turn. */
export function* references(from: CheckedApplication, declared: DeclaredApplications): Iterable<Fault> {
  for (const index of listAt(from.values, ['peers']).keys()) yield* peer(from, ['peers', index], declared);
}

function* peer(from: CheckedApplication, path: Path, declared: DeclaredApplications): Iterable<Fault> {
  const { kind, name, namespace } = from.application;
  const { tenantNamespace, vpcName } = mapAt(from.values, path) as Record<string, string>;
  yield* neighbour(from, [...path, 'vpcName'], kind, declared, tenantNamespace);
  const other = declared.find(kind, tenantNamespace, vpcName);
  const isThis = (each: unknown) =>
    valueAt(each, ['tenantNamespace']) === namespace && valueAt(each, ['vpcName']) === name;
  if (!other || listAt(other.values, ['peers']).some(isThis)) return;
  const next = `Add { tenantNamespace: ${namespace}, vpcName: ${name} } to the peers of ${vpcName}.`;
  yield referenceFault(
    'one-sided-peering',
    from,
    path,
    `is ${tenantNamespace}/${vpcName}, which does not list this VPC among its own peers`,
    next,
  );
}
