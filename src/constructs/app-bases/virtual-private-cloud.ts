import { Construct } from 'constructs';
import type { VirtualPrivateCloud } from '../apps/virtual-private-cloud';
import { ApplicationBase } from './application-base';
import { mapItems } from './references';
import { Subnet } from './subnet';
import { ApplicationProps } from '../application';
import { isMap, JsonMap, listAt, sameJson, valueAt } from '../../core/json';
import { didYouMean } from '../../core/suggest';
import { VpcIdentity } from '../../cozystack/kinds/virtual-private-cloud/subnets';

/** Lets `peers` hold other VPC constructs, and hands out subnets. */
export abstract class VirtualPrivateCloudBase extends ApplicationBase {
  /** The peers that other constructs have asked for. They join the declared ones late, since those may be lazy. */
  private readonly addedPeers: JsonMap[] = [];

  constructor(scope: Construct, id: string, props: ApplicationProps & { readonly peers?: unknown }) {
    const peers = mapItems(props.peers, (peer) => (peer instanceof VirtualPrivateCloudBase ? asPeer(peer) : peer));
    const byName = { ...props, peers };
    super(scope, id, byName);
    // Peering takes both sides, and the earlier of two constructs cannot name the later one.
    for (const peer of [props.peers].flat()) if (peer instanceof VirtualPrivateCloudBase) peer.addPeer(this);
  }

  /** Returns one of the VPC's `subnets`, for the `networks` of a `VMInstance`. Throws if the VPC has no such subnet. */
  public subnet(name: string): Subnet {
    const namesIn = (values: JsonMap) => listAt(values, ['subnets']).map((each) => String(valueAt(each, ['name'])));
    if (this._allows(`the subnet ${name}`, (values) => namesIn(values).includes(name)))
      return Subnet.fromNames(this.namespace, this.name, name);
    const next = didYouMean(name, namesIn(this._chartValues()), 'Declare it under subnets first.');
    throw this._noOutput(`has no subnet ${name}`, next);
  }

  /** Peers two VPCs: each is added to the other's `peers`. */
  public peerWith(other: VirtualPrivateCloud): void {
    this.addPeer(other);
    (other as VirtualPrivateCloudBase).addPeer(this);
  }

  /** @internal */
  public override _values(): unknown {
    const values = super._values();
    if (!isMap(values) || this.addedPeers.length === 0) return values;
    const peers = [...listAt(values, ['peers'])];
    for (const added of this.addedPeers) if (!peers.some((peer) => sameJson(peer, added))) peers.push(added);
    return { ...values, peers };
  }

  private addPeer(other: VpcIdentity): void {
    this.addedPeers.push(asPeer(other));
  }
}

function asPeer({ name, namespace }: VpcIdentity): JsonMap {
  return { tenantNamespace: namespace, vpcName: name };
}
