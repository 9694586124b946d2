import { InstanceSize } from './types';
import { compact, listAt, unlessEmpty, valueAt } from '../core/json';
import { Manifest } from '../core/manifest';

/** The size of a VirtualMachineClusterInstancetype. */
export function instanceSizeOf({ spec }: Manifest): InstanceSize {
  return compact({
    cpu: String(valueAt(spec, ['cpu', 'guest'])),
    memory: String(valueAt(spec, ['memory', 'guest'])),
    gpus: unlessEmpty(listAt(spec, ['gpus']).map((gpu) => String(valueAt(gpu, ['deviceName'])))),
    hugepages: valueAt(spec, ['memory', 'hugepages', 'pageSize']) as string | undefined,
    hasDedicatedCpu: valueAt(spec, ['cpu', 'dedicatedCPUPlacement']) === true || undefined,
    overcommit: Number(valueAt(spec, ['memory', 'overcommitPercent'])) || undefined,
  });
}
