import { NEW_WORKERS } from '../shared/workers';
import { Cluster } from '../../cluster';
import { ClusterChange, Hazard } from '../../hazard';
import { sameJson, valueAt } from '../../../core/json';
import { parseYaml } from '../../../core/yaml-reader';

/** A setting of the platform that is printed into the machine template of every guest cluster. */
interface MachineSetting {
  readonly path: readonly string[];
  readonly inClusterValues: readonly string[];
  /** What the chart makes of the value. */
  read(value: unknown): unknown;
}

const DEFAULT_STORAGE_RATIO = 40;

/** Mirrors packages/apps/kubernetes/templates/cluster.yaml, and packages/library/cozy-lib/templates/_resources.tpl. */
const PLATFORM_SETTINGS: readonly MachineSetting[] = [
  {
    path: ['scheduling', 'globalAppTopologySpreadConstraints'],
    inClusterValues: ['scheduling', 'globalAppTopologySpreadConstraints'],
    read: (value) => (typeof value === 'string' ? (parseYaml(value, '').documents[0]?.value ?? value) : value) || '',
  },
  {
    path: ['resources', 'ephemeralStorageAllocationRatio'],
    inClusterValues: ['ephemeral-storage-allocation-ratio'],
    read: (value) => String(Number(value ?? DEFAULT_STORAGE_RATIO)),
  },
];

/** Changes to the platform that replace every guest cluster's workers. They are reported on the platform, because the guest clusters may not be in the manifests. */
export function guestWorkerHazards({ before, after }: ClusterChange): Hazard[] {
  if (before.complete && !before.packages.has(before.kinds.get('Kubernetes')?.package ?? '')) return [];
  return PLATFORM_SETTINGS.flatMap((setting): Hazard[] => {
    const [old, now] = [before, after].map((cluster) => valueIn(cluster, setting));
    if (old === undefined || now === undefined || sameJson(old, now)) return [];
    const message = `${setting.path.join('.')} changes, and every guest cluster takes it up. ${NEW_WORKERS}`;
    return [{ kind: 'replace', detail: setting.path.slice(-1), message }];
  });
}

/** Undefined for a side that has no platform. */
function valueIn({ clusterValues, settings }: Cluster, { path, inClusterValues, read }: MachineSetting): unknown {
  if (clusterValues) return read(valueAt(clusterValues, inClusterValues));
  return settings && read(valueAt(settings.values, path));
}
