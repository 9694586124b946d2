import { shortHash } from '../core/names';

// Mirrors packages/apps/vpc/templates/vpc.yaml.

/** A VirtualPrivateCloud, by where it is. */
export interface VpcIdentity {
  readonly name: string;
  readonly namespace: string;
}

/** The name of a VPC's object in Kube-OVN. */
export function vpcIdOf({ name, namespace }: VpcIdentity): string {
  return `vpc-${shortHash(`${namespace}/virtualprivatecloud-${name}`, 6)}`;
}

/** The name of a subnet's object in Kube-OVN, and of the network attachment that a machine names. */
export function subnetIdOf(vpc: VpcIdentity, subnet: string): string {
  return `subnet-${shortHash(`${vpc.namespace}/${vpcIdOf(vpc)}/${subnet}`, 8)}`;
}
