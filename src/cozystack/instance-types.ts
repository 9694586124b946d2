import { Cluster } from './cluster';
import { instanceSizeOf } from '../catalog/instance-size';
import { InstanceSize } from '../catalog/types';
import { own, valueAt } from '../core/json';
import { identity, idOf } from '../core/manifest';

/** KubeVirt's kind for an instance type. */
export const INSTANCE_TYPE_KIND = 'VirtualMachineClusterInstancetype';

/** The size of an instance type that the manifests declare or that Cozystack ships. Of any other it is unknown. */
export function sizeOfInstanceType(name: string, { objects, catalog }: Cluster): InstanceSize | undefined {
  const type = { apiVersion: 'instancetype.kubevirt.io/v1beta1', kind: INSTANCE_TYPE_KIND };
  const declared = objects.get(idOf(identity(type, name)));
  if (!declared) return own(catalog.stock?.instanceSizes, name);
  return ['cpu', 'memory'].every((key) => valueAt(declared, ['spec', key, 'guest']))
    ? instanceSizeOf(declared)
    : undefined;
}
