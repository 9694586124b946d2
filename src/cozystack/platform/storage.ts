/** The storage that Cozystack's getting-started guide recommends. */
import { Manifest } from '../../core/manifest';
import { LINSTOR_DRIVER, STORAGE_CLASS } from '../platform-kinds';

/** Without quorum or data, a volume's I/O waits and does not fail, and a node that was cut off steps down and rejoins. */
const DRBD_OPTIONS = {
  'auto-quorum': 'suspend-io',
  'Resource/on-no-data-accessible': 'suspend-io',
  'Resource/on-suspended-primary-outdated': 'force-secondary',
  'Net/rr-conflict': 'retry-connect',
};

/** The name of a pool's LinstorSatelliteConfiguration. The prefix keeps it from those of the package `cozystack.linstor`. */
export function configurationName(pool: string): string {
  return `pool-${pool.toLowerCase().replaceAll('_', '-')}`;
}

/** The StorageClass whose volumes lie on the node of their first pod. */
export function localClass(name: string, pool: string, isDefault: boolean): Manifest {
  const annotations = { 'storageclass.kubernetes.io/is-default-class': 'true' };
  return storageClass({ name, ...(isDefault && { annotations }) }, 'WaitForFirstConsumer', {
    [`${LINSTOR_DRIVER}/storagePool`]: pool,
    [`${LINSTOR_DRIVER}/layerList`]: 'storage',
    [`${LINSTOR_DRIVER}/allowRemoteVolumeAccess`]: 'false',
  });
}

/** The StorageClass whose volumes DRBD copies to several nodes. */
export function replicatedClass(name: string, pool: string, replicas: number): Manifest {
  const options = Object.entries(DRBD_OPTIONS).map(([key, value]) => [
    `property.${LINSTOR_DRIVER}/DrbdOptions/${key}`,
    value,
  ]);
  return storageClass({ name }, 'Immediate', {
    [`${LINSTOR_DRIVER}/storagePool`]: pool,
    [`${LINSTOR_DRIVER}/autoPlace`]: String(replicas),
    [`${LINSTOR_DRIVER}/layerList`]: 'drbd storage',
    [`${LINSTOR_DRIVER}/allowRemoteVolumeAccess`]: 'true',
    ...Object.fromEntries(options),
  });
}

function storageClass(metadata: Manifest['metadata'], volumeBindingMode: string, parameters: object): Manifest {
  const body = { provisioner: LINSTOR_DRIVER, parameters, volumeBindingMode, allowVolumeExpansion: true };
  return { ...STORAGE_CLASS, metadata, ...body };
}
