import { Construct } from 'constructs';
import { LinstorSatelliteConfiguration, LinstorSatelliteConfigurationSpec } from './imports/piraeus';
import { layered } from './private/layers';
import { misuse, requirePlain, specProps } from './private/props';
import { RemovalPolicy, Resource, ResourceProps } from './resource';
import { identity, Identity, manifest, Manifest } from '../core/manifest';
import { configurationName, localClass, replicatedClass } from '../cozystack/platform/storage';

/** How a storage pool keeps its volumes on a node. */
export enum StoragePoolType {
  /** A ZFS pool that reserves each volume's whole size. Cozystack recommends it. */
  ZFS = 'zfsPool',
  /** A ZFS pool whose volumes take space only as they fill. */
  ZFS_THIN = 'zfsThinPool',
  /** An LVM volume group. Its volumes have no snapshots. */
  LVM = 'lvmPool',
  /** An LVM thin pool. */
  LVM_THIN = 'lvmThinPool',
}

/** Where a storage pool lies on some nodes. */
export interface StoragePoolNodes {
  /**
   * The empty disks on which LINSTOR creates the pool on each node, such as `/dev/sdb`. They cannot change later.
   * @default - none: a ZFS pool or a volume group with the pool's name exists on the nodes already
   */
  readonly devices?: string[];

  /**
   * The labels of the nodes that have the pool.
   * @default - every node
   */
  readonly nodeSelector?: Record<string, string>;
}

/** Properties of a `StoragePool`. Cozystack's guide names the pool `data`. */
export interface StoragePoolProps extends ResourceProps, StoragePoolNodes {
  /**
   * How the pool keeps its volumes. It cannot change later.
   * @default StoragePoolType.ZFS
   */
  readonly type?: StoragePoolType;

  /**
   * How many nodes hold a copy of each volume of the replicated class. That many nodes must have the pool.
   * @default 3
   */
  readonly replicas?: number;

  /**
   * What the names of the two storage classes begin with. `nvme` gives `nvme-local` and `nvme-replicated`.
   * @default - none: the classes are `local` and `replicated`
   */
  readonly classPrefix?: string;

  /**
   * Whether the local class is the cluster's default, which a volume gets if it names no class.
   * @default - true, unless `classPrefix` is set
   */
  readonly defaultClass?: boolean;

  /**
   * Raw fields of the LinstorSatelliteConfiguration's `spec`. They override the other props.
   * @default - none
   */
  readonly values?: Record<string, any>;
}

/**
 * A LINSTOR storage pool on the nodes' disks, with a local and a replicated storage class. It is written as a
 * LinstorSatelliteConfiguration and two StorageClasses, which share the removal policy.
 */
export class StoragePool extends Resource {
  /** The name of the class whose volumes lie on one node. It suits databases, which replicate their own data. */
  public readonly localClassName: string;

  /** The name of the class whose volumes are copied to several nodes. It suits virtual machines. */
  public readonly replicatedClassName: string;

  constructor(
    scope: Construct,
    id: string,
    private readonly props: StoragePoolProps,
  ) {
    super(scope, id, { ...props, removalPolicy: props?.removalPolicy ?? RemovalPolicy.RETAIN });
    requirePlain(this, props, 'type', 'replicas', 'classPrefix', 'defaultClass');
    const { name, replicas = 3, classPrefix, defaultClass = !classPrefix } = props;
    if (!Number.isInteger(replicas) || replicas < 1) {
      const message = `the pool ${name} has ${replicas} replicas`;
      throw misuse(this, { code: 'invalid-value', message, next: 'Give a whole number, at least 1.' });
    }
    const prefix = classPrefix ? `${classPrefix}-` : '';
    this.localClassName = `${prefix}local`;
    this.replicatedClassName = `${prefix}replicated`;
    this._declare();
    this._addCompanion('Local', localClass(this.localClassName, name, defaultClass));
    this._addCompanion('Replicated', replicatedClass(this.replicatedClassName, name, replicas));
  }

  /**
   * Puts the pool on further nodes, whose disks have other names. No node may match two selectors of one pool.
   * @param group a name for those nodes, such as `rack2`, which becomes part of an object's name
   */
  public addNodes(group: string, nodes: StoragePoolNodes): void {
    if (!this.props.nodeSelector || !nodes?.nodeSelector) {
      const message = `the pool ${this.name} would lie on the nodes of ${group} twice`;
      throw misuse(this, { code: 'missing-value', message, next: 'Give the pool and each group a nodeSelector.' });
    }
    const name = `${configurationName(this.name)}.${group}`;
    const spec = layered(specProps(nodes, 'devices'), this.specOn(nodes));
    this._addCompanion(`Nodes-${group}`, manifest(LinstorSatelliteConfiguration.GVK, { name }, { spec }));
  }

  /** @internal */
  protected _identity(): Identity {
    return identity(LinstorSatelliteConfiguration.GVK, configurationName(this.name));
  }

  /** @internal */
  protected _manifest(): Manifest {
    const given = specProps(this.props, 'devices', 'type', 'replicas', 'classPrefix', 'defaultClass');
    const metadata = { ...this._metadata(), name: configurationName(this.name) };
    const spec = layered(given, this.specOn(this.props), this.props.values);
    return manifest(LinstorSatelliteConfiguration.GVK, metadata, { spec });
  }

  private specOn({ devices }: StoragePoolNodes): LinstorSatelliteConfigurationSpec {
    const { name, type = StoragePoolType.ZFS } = this.props;
    return { storagePools: [{ name, [type]: {}, source: devices && { hostDevices: devices } }] };
  }
}
