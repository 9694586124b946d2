import { Manifest } from '../../core/manifest';

/** Cores, bytes and counts, under the names that a ResourceQuota has for them, such as `limits.cpu`. */
export type Amounts = Readonly<Record<string, number>>;

/** Some units that are all alike, such as the servers of a database. Every member but the counts describes one unit. */
export interface Workload {
  /** The object, and the part of it where it has several: `Kafka events zookeeper`. */
  readonly name: string;
  readonly count: number;
  /** The count up to which an autoscaler or a user may raise it. */
  readonly maximum?: number;
  /** Set where it exists only for a while, as a Job does. */
  readonly isTemporary?: boolean;
  /** The containers of its pod, by name. */
  readonly containers?: Readonly<Record<string, Container>>;
  /** Set where it has a pod whose containers only its operator knows. */
  readonly hasUnseenPod?: boolean;
  readonly machine?: Machine;
  /** The bytes of each volume claim. */
  readonly volumes?: Readonly<Record<string, number>>;
  readonly loadBalancers?: number;
  /** A device of the node, such as `nvidia.com/GA102GL_A10`. */
  readonly device?: string;
  /** What its operator adds to the pods that no manifest shows, as a sentence. */
  readonly unseen?: string;
  /** Set where even its volumes and addresses are unknown. */
  readonly isOpaque?: boolean;
}

/** A container, with the requests and limits that it states. */
export interface Container {
  /** Whether it ends before the others start. */
  readonly isInit: boolean;
  readonly resources?: Amounts;
}

/** A virtual machine. An instance type goes before the other members. */
export interface Machine {
  readonly instanceType?: string;
  readonly cores?: number;
  readonly sockets?: number;
  readonly threads?: number;
  readonly memory?: number;
  readonly hasDevices: boolean;
}

/** A workload whose `name` is only the part of its object. Without one, it is the whole object. */
export type Part = Omit<Workload, 'name'> & { readonly name?: string };

/** What each kind of object runs, by `Kind.group`. `neighbours` are the objects that it may refer to. */
export type WorkloadReaders = Readonly<Record<string, (object: Manifest, neighbours: readonly Manifest[]) => Part[]>>;
