import { identity, idOf } from '../../../core/manifest';
import { Cluster } from '../../cluster';
import { referenceFault } from './references';
import { CheckedApplication, DeclaredApplications } from '../../declared-applications';
import { Fault } from '../../../core/diagnostic';
import { own, Path, valueAt } from '../../../core/json';
import { didYouMean, shortlist } from '../../../core/suggest';

/** What a cluster's machines can name: the KubeVirt kind, and the list of those that a release ships. */
const MACHINE_OBJECTS = {
  instanceType: { kind: 'VirtualMachineClusterInstancetype', stock: 'instanceTypes' },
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

/** The size of an instance type that the manifests declare or that Cozystack ships. Of any other it is unknown. */
export function sizeOfInstanceType(name: string, { objects, catalog }: Cluster): MachineSize | undefined {
  const type = { apiVersion: 'instancetype.kubevirt.io/v1beta1', kind: MACHINE_OBJECTS.instanceType.kind };
  const declared = objects.get(idOf(identity(type, name)));
  if (!declared) return own(catalog.stock?.instanceSizes, name);
  const [cpu, memory] = ['cpu', 'memory'].map((key) => valueAt(declared, ['spec', key, 'guest']));
  return cpu && memory ? { cpu: String(cpu), memory: String(memory) } : undefined;
}
