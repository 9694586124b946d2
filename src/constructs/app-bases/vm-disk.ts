import { Construct } from 'constructs';
import { ApplicationBase } from './application-base';
import { ApplicationProps } from '../application';

/** Lets `source.disk` be another `VMDisk` construct. */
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
}

/** A `VMDisk` construct as the charts refer to it. Any other value is returned unchanged. */
export function diskByName(disk: unknown): unknown {
  return disk instanceof VMDiskBase ? { name: disk.name } : disk;
}
