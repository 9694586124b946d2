import { subnetIdOf, VpcIdentity } from '../../cozystack/kinds/virtual-private-cloud/subnets';

/** A subnet of a `VirtualPrivateCloud`, which a `VMInstance` can join. */
export class Subnet {
  /** A subnet of a VPC that is declared elsewhere. */
  public static fromNames(namespace: string, vpcName: string, subnetName: string): Subnet {
    return new Subnet({ name: vpcName, namespace }, subnetName);
  }

  /** The name that the VPC gives it. */
  public readonly subnetName: string;

  /** Its ID, such as `subnet-1a2b3c4d`: the name of its network attachment. Renaming the subnet changes it. */
  public readonly subnetId: string;

  /** The namespace of its VPC. */
  public readonly namespace: string;

  private constructor(vpc: VpcIdentity, subnetName: string) {
    this.subnetName = subnetName;
    this.subnetId = subnetIdOf(vpc, subnetName);
    this.namespace = vpc.namespace;
  }
}
