import { Construct } from 'constructs';
import { ApplicationBase } from './application-base';
import { mapItems } from './references';
import { Subnet } from './subnet';
import { ApplicationProps } from '../application';

/** Mirrors packages/apps/vm-disk. */
export abstract class VMDiskBase extends ApplicationBase {
  constructor(
    scope: Construct,
    id: string,
    props: ApplicationProps & { readonly source?: { readonly disk?: unknown } },
  ) {
    const original = props.source?.disk;
    const byName = { ...props, source: { ...props.source, disk: diskByName(original) } };
    super(scope, id, original instanceof VMDiskBase ? byName : props);
    if (original instanceof VMDiskBase) this._requireNeighbour(`the disk ${original.name}`, original.namespace);
  }

  /** The name of its DataVolume, which `virtctl image-upload dv` takes, and of its claim. */
  public get dataVolumeName(): string {
    return this.releaseName;
  }
}

/** Mirrors packages/apps/vm-instance. */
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

  /** The machine, inside the cluster. */
  public get host(): string {
    return this._serviceHost(this.releaseName);
  }
}

function diskByName(disk: unknown): unknown {
  return disk instanceof VMDiskBase ? { name: disk.name } : disk;
}
