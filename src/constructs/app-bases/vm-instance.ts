import { Construct } from 'constructs';
import { ApplicationBase } from './application-base';
import { mapItems } from './references';
import { Subnet } from './subnet';
import { diskByName, VMDiskBase } from './vm-disk';
import { ApplicationProps } from '../application';

/** Lets `disks` hold `VMDisk` constructs, and `networks` hold `Subnet` objects. */
export abstract class VMInstanceBase extends ApplicationBase {
  constructor(
    scope: Construct,
    id: string,
    props: ApplicationProps & { readonly disks?: unknown; readonly networks?: unknown },
  ) {
    const networks = mapItems(props.networks, (each) => (each instanceof Subnet ? { name: each.subnetId } : each));
    const byName = { ...props, disks: mapItems(props.disks, diskByName), networks };
    super(scope, id, byName);
    for (const each of [props.disks, props.networks].flat()) {
      if (each instanceof VMDiskBase) this._requireNeighbour(`the disk ${each.name}`, each.namespace);
      if (each instanceof Subnet) this._requireNeighbour(`the subnet ${each.subnetName}`, each.namespace);
    }
  }
}
