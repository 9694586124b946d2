import { addresses, amountAt, at, claimAt, containerOf, containersIn, volumesOf } from './pods';
import { Machine, Part, WorkloadReaders } from './types';
import { listAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

type Counts = Pick<Part, 'count' | 'maximum'>;

const GROUP_SIZE = 'cluster.x-k8s.io/cluster-api-autoscaler-node-group';

/** While CDI fills a disk from outside, it has two more claims of that size: one to download to, and one to write to. */
function disk(spec: unknown, counts: Counts, name?: string): Part[] {
  const size = claimAt(spec, 'storage') ?? claimAt(spec, 'pvc');
  const parts: Part[] = [{ name, ...counts, volumes: volumesOf({ disk: size }) }];
  if (!['http', 'upload', 'registry', 's3'].some((source) => at(spec, `source.${source}`))) return parts;
  const volumes = volumesOf({ prime: size, scratch: size });
  return [...parts, { name: 'import', count: counts.count, isTemporary: true, volumes }];
}

/** The machines of a VirtualMachine's `spec`, with their devices. */
function machines(spec: unknown, counts: Counts): Part[] {
  const domain = at(spec, 'template.spec.domain');
  const devices = ['gpus', 'hostDevices'].flatMap((key) => listAt(domain, ['devices', key]));
  const machine: Machine = {
    instanceType: at(spec, 'instancetype.name') as string | undefined,
    cores: amountAt(domain, 'cpu.cores'),
    sockets: amountAt(domain, 'cpu.sockets'),
    threads: amountAt(domain, 'cpu.threads'),
    memory: amountAt(domain, 'resources.requests.memory') ?? amountAt(domain, 'memory.guest'),
    hasDevices: devices.length > 0,
  };
  return [
    { ...counts, machine },
    ...devices.map((each) => ({ name: 'devices', ...counts, device: String(at(each, 'deviceName')) })),
  ];
}

function ownDisks(spec: unknown, counts: Counts): Part[] {
  return listAt(spec, ['dataVolumeTemplates']).flatMap((each) => disk(at(each, 'spec'), counts, 'disks'));
}

function virtualMachine({ spec }: Manifest): Part[] {
  const strategy = at(spec, 'runStrategy') ?? (at(spec, 'running') ? 'Always' : 'Halted');
  const counts = strategy === 'Manual' ? { count: 0, maximum: 1 } : { count: strategy === 'Halted' ? 0 : 1 };
  return [...machines(spec, counts), ...ownDisks(spec, { count: 1 })];
}

function nodeGroup({ spec, metadata }: Manifest, neighbours: readonly Manifest[]): Part[] {
  const bound = (end: string) => amountAt({ size: metadata.annotations?.[`${GROUP_SIZE}-${end}-size`] }, 'size');
  const counts = { count: bound('min') ?? amountAt(spec, 'replicas') ?? 1, maximum: bound('max') };
  const template = neighbours.find(
    (each) =>
      each.kind === 'KubevirtMachineTemplate' &&
      each.metadata.name === at(spec, 'template.spec.infrastructureRef.name'),
  );
  if (!template) return [{ ...counts, unseen: 'The template of its machines is not known.', isOpaque: true }];
  const machine = at(template, 'spec.template.spec.virtualMachineTemplate.spec');
  return [...machines(machine, counts), ...ownDisks(machine, counts)];
}

function controlPlane({ spec }: Manifest): Part[] {
  const sections = ['apiServer', 'controllerManager', 'scheduler', 'addons.konnectivity.server'];
  const containers = {
    ...Object.fromEntries(sections.flatMap((key) => (at(spec, key) ? [[key, containerOf(at(spec, key))]] : []))),
    ...containersIn(listAt(spec, ['deployment', 'extraContainers'])),
  };
  const unseen = 'The volumes and load balancers that a guest cluster asks for also count against its tenant.';
  const servers = { count: amountAt(spec, 'replicas') ?? 2, containers, unseen, isOpaque: true };
  return [servers, ...addresses(at(spec, 'network.serviceType'))];
}

/** Virtual machines, their disks, and the guest clusters that run on them. */
export const MACHINES: WorkloadReaders = {
  'VirtualMachine.kubevirt.io': virtualMachine,
  'DataVolume.cdi.kubevirt.io': ({ spec }) => disk(spec, { count: 1 }),
  'MachineDeployment.cluster.x-k8s.io': nodeGroup,
  'KamajiControlPlane.controlplane.cluster.x-k8s.io': controlPlane,
};
