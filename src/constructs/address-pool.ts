import { Construct } from 'constructs';
import { BgpAdvertisement, BgpPeer, BgpPeerSpec, IpAddressPool, L2Advertisement } from './imports/metallb';
import { layered } from './private/layers';
import { misuse, requirePlain, specProps } from './private/props';
import { RemovalPolicy, Resource, ResourceProps } from './resource';
import { identity, Identity, manifest, Manifest, ObjectType } from '../core/manifest';

const NAMESPACE = 'cozy-metallb';

/** How a pool's addresses are announced over BGP. */
export interface BgpOptions {
  /**
   * The routers, each with `peerAddress`, `peerASN` and `myASN`. Every BGP pool is announced to every router, so list a
   * router in one pool only.
   * @default - none: the routers are declared elsewhere
   */
  readonly peers?: BgpPeerSpec[];
}

/** Properties of an `AddressPool`. */
export interface AddressPoolProps extends ResourceProps {
  /** Addresses that nothing else uses: ranges such as `192.168.100.200-192.168.100.250`, or CIDRs. */
  readonly addresses: string[];

  /**
   * Whether a Service that asks for no particular pool or address may get one from this pool.
   * @default true
   */
  readonly autoAssign?: boolean;

  /**
   * Announces the addresses to routers over BGP.
   * @default - they are announced on the nodes' own network (L2), which must contain them
   */
  readonly bgp?: BgpOptions;

  /**
   * The network interfaces on which an L2 pool is announced, such as `eth1`.
   * @default - every interface
   */
  readonly interfaces?: string[];

  /**
   * The labels of the nodes that announce the addresses.
   * @default - every node
   */
  readonly nodeSelector?: Record<string, string>;

  /**
   * Raw fields of the IPAddressPool's `spec`, such as `avoidBuggyIPs`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * The addresses that Services of type LoadBalancer get. It is written as MetalLB's IPAddressPool with its advertisement
 * and its BGP peers, which share the removal policy.
 */
export class AddressPool extends Resource {
  constructor(
    scope: Construct,
    id: string,
    private readonly props: AddressPoolProps,
  ) {
    super(scope, id, { ...props, removalPolicy: props?.removalPolicy ?? RemovalPolicy.RETAIN });
    requirePlain(this, props, 'bgp');
    const { name, bgp, interfaces, nodeSelector } = props;
    if (bgp && interfaces) {
      const message = `the pool ${name} has both bgp and interfaces, which is only for L2`;
      throw misuse(this, { code: 'invalid-value', message, next: 'Remove one of them.' });
    }
    this._declare();
    const spec = { ipAddressPools: [name], nodeSelectors: nodeSelector && [{ matchLabels: nodeSelector }] };
    const add = (childId: string, type: ObjectType, childName: string, childSpec: object) =>
      this._addCompanion(childId, manifest(type, { name: childName, namespace: NAMESPACE }, { spec: childSpec }));
    add('Advertisement', (bgp ? BgpAdvertisement : L2Advertisement).GVK, name, { ...spec, interfaces });
    for (const [index, peer] of (bgp?.peers ?? []).entries())
      add(`Peer${index + 1}`, BgpPeer.GVK, this.peerName(peer), peer);
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(IpAddressPool.GVK, this.name, NAMESPACE);
  }

  /** @internal */
  protected _manifest(): Manifest {
    const spec = layered(specProps(this.props, 'bgp', 'interfaces', 'nodeSelector'), this.props.values);
    return manifest(IpAddressPool.GVK, this._metadata(NAMESPACE), { spec });
  }

  /** After the router and not its place in the list, so that removing one does not restart the others' sessions. */
  private peerName(peer: BgpPeerSpec): string {
    const words = (peer?.peerAddress ?? peer?.interface)?.toLowerCase().match(/[a-z\d]+/g);
    if (words) return ['peer', ...words].join('-');
    const message = `a BGP peer of the pool ${this.name} has no address`;
    throw misuse(this, { code: 'missing-value', message, next: 'Give it peerAddress.' });
  }
}
