import { append, groupBy, unique } from '../../core/collections';
import { Fault, Finding, findingsOf } from '../../core/diagnostic';
import { formatPath, JsonMap, listAt, mapAt, Path, unlessEmpty, valueAt } from '../../core/json';
import { didYouMean, nearest } from '../../core/suggest';
import { Application, describeApplication } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { subnetIdOf } from '../networks';
import { lineage } from '../../cozystack/tenants';

/** An application whose values fit its schema, with those values as its chart sees them. */
export interface CheckedApplication {
  readonly application: Application;
  readonly values: JsonMap;
}

/** What a cluster's machines can name: the KubeVirt kind, and the list of those that a release ships. */
const MACHINE_OBJECTS = {
  instanceType: { kind: 'VirtualMachineClusterInstancetype', stock: 'instanceTypes' },
  instanceProfile: { kind: 'VirtualMachineClusterPreference', stock: 'instanceProfiles' },
} as const;

/**
 * What applications say of each other. A name that nothing here declares is taken on trust, because someone may have
 * made the object by hand; it earns a warning only where it looks like a slip.
 */
export function* referenceRules(checked: readonly CheckedApplication[], cluster: Cluster): Iterable<Finding> {
  const declared = new Declared(checked, cluster);
  for (const each of checked) {
    const { manifest, valuesPath } = each.application;
    yield* findingsOf(manifest, faultsOf(each, declared), valuesPath);
  }
}

function* faultsOf(from: CheckedApplication, declared: Declared): Iterable<Fault> {
  const indexesOf = (key: string) => listAt(from.values, [key]).keys();
  switch (from.application.kind) {
    case 'Bucket':
      yield* storagePool(from, declared);
      break;
    case 'Kubernetes':
      for (const group of Object.keys(mapAt(from.values, ['nodeGroups'])))
        yield* nodeType(from, ['nodeGroups', group], declared);
      break;
    case 'KubernetesNodes':
      yield* neighbour(from, ['cluster'], 'Kubernetes', declared);
      yield* pool(from, declared);
      yield* nodeType(from, [], declared);
      break;
    case 'VMDisk':
      yield* neighbour(from, ['source', 'disk', 'name'], 'VMDisk', declared);
      break;
    case 'VMInstance':
      for (const index of indexesOf('disks')) yield* neighbour(from, ['disks', index, 'name'], 'VMDisk', declared);
      for (const key of ['networks', 'subnets'])
        for (const index of indexesOf(key)) yield* network(from, [key, index, 'name'], declared);
      yield* machineObject(from, ['instanceType'], declared);
      yield* machineObject(from, ['instanceProfile'], declared);
      break;
    case 'VirtualPrivateCloud':
      for (const index of indexesOf('peers')) yield* peer(from, ['peers', index], declared);
      break;
  }
}

function fault(code: Fault['code'], from: CheckedApplication, path: Path, problem: string, next: string): Fault {
  return { code, path, message: `${describeApplication(from.application)}: ${formatPath(path)} ${problem}`, next };
}

function* neighbour(
  from: CheckedApplication,
  path: Path,
  kind: string,
  declared: Declared,
  namespace = from.application.namespace,
): Iterable<Fault> {
  const name = valueAt(from.values, path);
  if (typeof name !== 'string' || name === '') return;
  const all = declared.named(kind, namespace);
  if (all.get(name) === from.application)
    yield fault('wrong-reference', from, path, 'names itself', 'Name another one.');
  if (all.has(name)) return;
  const others = [...all.keys()].filter((each) => all.get(each) !== from.application);
  const prefix = declared.cluster.kinds.get(kind)?.prefix;
  const guess = others.find((each) => prefix + each === name) ?? nearest(name, others);
  const elsewhere = declared.namespacesOf(kind, name);
  if (!guess && elsewhere.length === 0) return;
  const next = guess ? `Did you mean ${guess}?` : `The one in ${elsewhere[0]} is out of reach: declare one here.`;
  yield fault('doubtful-reference', from, path, `is ${name}, and no such ${kind} is declared in ${namespace}`, next);
}

function* network(from: CheckedApplication, path: Path, declared: Declared): Iterable<Fault> {
  const name = valueAt(from.values, path);
  const { namespace } = from.application;
  if (typeof name !== 'string') return;
  const here = declared.subnets.get(namespace) ?? [];
  if (here.some(({ id }) => id === name)) return;
  const home = declared.subnetHomes.get(name);
  const meant = here.find((subnet) => subnet.name === name);
  const guess = nearest(
    name,
    here.map(({ id }) => id),
  );
  if (home) {
    yield fault(
      'wrong-reference',
      from,
      path,
      `is a subnet in ${home}`,
      `Use a VPC in ${namespace}, and peer the two.`,
    );
  } else if (meant) {
    yield fault('wrong-reference', from, path, `is ${name}, the name of a subnet`, `Give its ID, ${meant.id}.`);
  } else if (guess) {
    yield fault('doubtful-reference', from, path, `is ${name}, which no declared VPC has`, `Did you mean ${guess}?`);
  }
}

function* peer(from: CheckedApplication, path: Path, declared: Declared): Iterable<Fault> {
  const { kind, name, namespace } = from.application;
  const { tenantNamespace, vpcName } = mapAt(from.values, path) as Record<string, string>;
  yield* neighbour(from, [...path, 'vpcName'], kind, declared, tenantNamespace);
  const other = declared.find(kind, tenantNamespace, vpcName);
  const isThis = (each: unknown) =>
    valueAt(each, ['tenantNamespace']) === namespace && valueAt(each, ['vpcName']) === name;
  if (!other || listAt(other.values, ['peers']).some(isThis)) return;
  const next = `Add { tenantNamespace: ${namespace}, vpcName: ${name} } to that one's peers.`;
  yield fault(
    'one-sided-peering',
    from,
    path,
    `is ${tenantNamespace}/${vpcName}, which does not list it in turn`,
    next,
  );
}

function* pool(from: CheckedApplication, declared: Declared): Iterable<Fault> {
  const { name, namespace } = from.application;
  const cluster = declared.find('Kubernetes', namespace, String(from.values.cluster));
  if (!cluster) return;
  const clusterName = cluster.application.name;
  const groups = Object.keys(unlessEmpty(mapAt(cluster.values, ['nodeGroups'])) ?? { md0: {} });
  const taken = groups.find((group) => name === `${clusterName}-${group}`);
  if (taken) {
    const problem = `is ${clusterName}, which has a node group ${taken} of its own`;
    yield fault('wrong-reference', from, ['cluster'], problem, 'Give the pool another name.');
  }
  if (from.values.version !== cluster.values.version) {
    const problem = `is ${from.values.version}, and its cluster's is ${cluster.values.version}`;
    yield fault('version-skew', from, ['version'], problem, `Set it to ${cluster.values.version}.`);
  }
}

function* storagePool(from: CheckedApplication, declared: Declared): Iterable<Fault> {
  const { storagePool: wanted } = from.values;
  if (!wanted) return;
  const { tenants } = declared.cluster;
  const provider = lineage(from.application.namespace).find((each) => tenants.runs(each, 'seaweedfs') !== false);
  const store = provider === undefined ? undefined : declared.find('SeaweedFS', provider, 'seaweedfs')?.values;
  if (!store) return;
  const volume = mapAt(store, ['volume']);
  const holders = [volume, ...(store.topology === 'MultiZone' ? Object.values(mapAt(volume, ['zones'])) : [])];
  const pools = unique(holders.flatMap((holder) => Object.keys(mapAt(holder, ['pools']))));
  if (pools.includes(String(wanted))) return;
  const next = didYouMean(String(wanted), pools, "Add it to that SeaweedFS's volume.pools.");
  yield fault(
    'wrong-reference',
    from,
    ['storagePool'],
    `is ${wanted}, and the SeaweedFS in ${provider} has no such pool`,
    next,
  );
}

/** Nodes with a CPU and memory of their own never look their instance type up. */
function nodeType(from: CheckedApplication, path: Path, declared: Declared): Iterable<Fault> {
  const isSized = ['cpu', 'memory'].every((key) => valueAt(from.values, [...path, 'resources', key]));
  return isSized ? [] : machineObject(from, [...path, 'instanceType'], declared);
}

function* machineObject(from: CheckedApplication, path: Path, declared: Declared): Iterable<Fault> {
  const { kind, stock } = MACHINE_OBJECTS[path.at(-1) as keyof typeof MACHINE_OBJECTS];
  const { catalog } = declared.cluster;
  const name = valueAt(from.values, path);
  const shipped = catalog.stock?.[stock];
  if (typeof name !== 'string' || name === '' || !shipped || shipped.includes(name)) return;
  const known = [...shipped, ...declared.objectNames(kind)];
  if (known.includes(name)) return;
  const next = didYouMean(name, known, `The release fails unless the cluster has that ${kind}.`);
  yield fault('doubtful-reference', from, path, `is ${name}, which Cozystack ${catalog.version} does not ship`, next);
}

/** The declared applications, indexed so that a reference costs the same in a cluster of any size. */
class Declared {
  /** By namespace. */
  public readonly subnets = new Map<string, { name: string; id: string }[]>();
  /** The namespace of each subnet, by ID. */
  public readonly subnetHomes = new Map<string, string>();

  private readonly byPlace = new Map<string, Map<string, Application>>();
  private readonly byName: Map<string, Application[]>;
  private readonly checked: Map<Application, CheckedApplication>;

  constructor(
    checked: readonly CheckedApplication[],
    public readonly cluster: Cluster,
  ) {
    this.checked = new Map(checked.map((each) => [each.application, each]));
    this.byName = groupBy(cluster.applications, ({ kind, name }) => `${kind}/${name}`);
    for (const application of cluster.applications) {
      const { kind, name, namespace, values } = application;
      this.byPlace.set(`${kind}/${namespace}`, this.named(kind, namespace).set(name, application));
      for (const subnet of kind === 'VirtualPrivateCloud' ? listAt(values, ['subnets']) : []) {
        const subnetName = String(valueAt(subnet, ['name']));
        const id = subnetIdOf(application, subnetName);
        append(this.subnets, namespace, { name: subnetName, id });
        this.subnetHomes.set(id, namespace);
      }
    }
  }

  public named(kind: string, namespace: string): Map<string, Application> {
    return this.byPlace.get(`${kind}/${namespace}`) ?? new Map();
  }

  /** Only one whose values fit its schema. */
  public find(kind: string, namespace: string, name: string): CheckedApplication | undefined {
    const application = this.named(kind, namespace).get(name);
    return application && this.checked.get(application);
  }

  public namespacesOf(kind: string, name: string): string[] {
    return (this.byName.get(`${kind}/${name}`) ?? []).map(({ namespace }) => namespace);
  }

  public objectNames(kind: string): string[] {
    return this.cluster.declared.filter((object) => object.kind === kind).map(({ metadata }) => metadata.name);
  }
}
