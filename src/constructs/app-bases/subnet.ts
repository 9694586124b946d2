import { subnetIdOf, VpcIdentity } from '../../cozystack/kinds/virtual-private-cloud/subnets';

/** A subnet of a `VirtualPrivateCloud`, which a `VMInstance` can join. */
export class Subnet {
  /** Refers to a subnet of a VPC that is declared elsewhere. */
  public static fromNames(namespace: string, vpcName: string, subnetName: string): Subnet {
    return new Subnet({ name: vpcName, namespace }, subnetName);
  }

  /** The subnet's name in the VPC's `subnets`. */
  public readonly subnetName: string;

  /**
   * The subnet's ID, such as `subnet-1a2b3c4d`, which names its network attachment. Renaming the subnet changes the ID.
   */
  public readonly subnetId: string;

  /** The namespace of the subnet's VPC. */
  public readonly namespace: string;

  private constructor(vpc: VpcIdentity, subnetName: string) {
    this.subnetName = subnetName;
    this.subnetId = subnetIdOf(vpc, subnetName);
    this.namespace = vpc.namespace;
  }
}
