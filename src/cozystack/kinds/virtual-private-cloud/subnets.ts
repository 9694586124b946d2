import { Cluster } from '../../cluster';
import { append, memoize } from '../../../core/collections';
import { listAt, valueAt } from '../../../core/json';
import { shortHash } from '../../../core/names';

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

/** The subnets of a cluster's declared VPCs. They are indexed once, so that a lookup is as fast in a large cluster. */
export const declaredSubnets = memoize(({ applications }: Cluster) => {
  const byNamespace = new Map<string, { name: string; id: string }[]>();
  const namespaceById = new Map<string, string>();
  for (const vpc of applications.filter(({ kind }) => kind === 'VirtualPrivateCloud')) {
    for (const subnet of listAt(vpc.values, ['subnets'])) {
      const name = String(valueAt(subnet, ['name']));
      const id = subnetIdOf(vpc, name);
      append(byNamespace, vpc.namespace, { name, id });
      namespaceById.set(id, vpc.namespace);
    }
  }
  return { byNamespace, namespaceById };
});
