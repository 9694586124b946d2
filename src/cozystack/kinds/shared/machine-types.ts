import { INSTANCE_TYPE_KIND } from '../../instance-types';
import { referenceFault } from './references';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { Path, valueAt } from '../../../core/json';
import { didYouMean, shortlist } from '../../../core/suggest';

/** What a cluster's machines can name: the KubeVirt kind, and the list of those that a release ships. */
const MACHINE_OBJECTS = {
  instanceType: { kind: INSTANCE_TYPE_KIND, stock: 'instanceTypes' },
  instanceProfile: { kind: 'VirtualMachineClusterPreference', stock: 'instanceProfiles' },
} as const;

/** The `instanceType` or `instanceProfile` at a path is one that Cozystack ships or that the manifests declare. */
export function* machineObject(from: CheckedApplication, path: Path, declared: DeclaredApplications): Iterable<Fault> {
  const { kind, stock } = MACHINE_OBJECTS[path.at(-1) as keyof typeof MACHINE_OBJECTS];
  const { catalog } = declared.cluster;
  const name = valueAt(from.values, path);
  const shipped = catalog.stock?.[stock];
  if (typeof name !== 'string' || name === '' || !shipped || shipped.includes(name)) return;
  const added = declared.objectNames(kind);
  if (added.has(name)) return;
  const known = [...shipped, ...shortlist(name, added)];
  const next = didYouMean(name, known, `The release fails unless the cluster has that ${kind}.`);
  yield referenceFault(
    'doubtful-reference',
    from,
    path,
    `is ${name}, which Cozystack ${catalog.version} does not ship`,
    next,
  );
}

/** The CPU and memory of a machine, as quantities. */
export interface MachineSize {
  readonly cpu?: string | number;
  readonly memory?: string | number;
}
