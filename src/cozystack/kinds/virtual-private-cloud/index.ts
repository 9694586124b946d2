import { chartObject } from '../shared/chart-objects';
import { addresses, ADDRESS, commaSeparated, RANGE } from '../shared/addresses';
import { references } from './references';
import { vpcIdOf } from './subnets';
import { entries, named } from '../shared/names';
import { describeApplication } from '../../applications';
import { KindDescription } from '../../kind-description';
import { isMap, listAt } from '../../../core/json';
import { gainsItem } from '../shared/concerns';

/** Mirrors packages/apps/vpc. */
export const description: KindDescription = {
  kind: 'VirtualPrivateCloud',
  summary: 'An isolated network with subnets, for virtual machines.',
  manualPage: 'networking/vpc',
  derivedNames: (values) => [named(entries(values, 'subnets'), (name) => name, 'label')],
  *platformConflicts({ application }, cluster) {
    const networking = cluster.installations.get('cozystack.networking')?.variant.name;
    if (networking === undefined || networking.includes('kubeovn')) return;
    yield {
      code: 'missing-platform-feature',
      path: ['kind'],
      message: `${describeApplication(application)} needs Kube-OVN, and cozystack.networking has the variant ${networking}`,
      next: 'Use a variant with kubeovn, or remove the VPC.',
    };
  },
  *refusals(values) {
    yield* addresses(values, 'routes.*.cidr', RANGE);
    yield* addresses(values, 'routes.*.nextHopIP', commaSeparated(ADDRESS));
  },
  chartObjects: (values) =>
    listAt(values, ['subnets']).map((_, index) =>
      chartObject(values, 'kubeovn.io/v1', 'Subnet', [['spec.cidrBlock', ['subnets', index, 'cidr']]]),
    ),
  references,
  retiredKeys: [{ path: /^subnets$/, when: isMap, advice: 'It is a list now: give each subnet a name.' }],
  riskWordings: [
    {
      paths: ['subnets.*'],
      derived: 'drop',
      kind: 'delete',
      outcome: 'The subnet is deleted. A renamed subnet gets a new ID, and its machines still name the old one.',
    },
  ],
  constructFields: { 'peers.*': 'VirtualPrivateCloud' },
  concerns: [
    {
      path: /^peers$/,
      when: gainsItem,
      kind: 'exposure',
      outcome: 'Another VPC can reach its subnets once both name each other.',
    },
  ],

  outputs: {
    vpcId: {
      doc: "The VPC's ID, such as `vpc-1a2b3c`, which is the name of its object in Kube-OVN.",
      text: vpcIdOf,
      object: 'Vpc',
    },
  },

  fieldDocs: {
    peers: "The VPCs to peer with. If you pass a construct, this VPC is also added to that VPC's peers.",
    routes: 'Static routes.',
    subnets: 'The subnets. Renaming one deletes it and creates another.',
    'subnets.*.cidr': 'The addresses of the subnet, such as `172.16.0.0/24`.',
    'subnets.*.name': 'The name that you pass to `subnet(name)`. The ID of the subnet is derived from it.',
    'peers.*.tenantNamespace': 'The namespace that the other VPC is in, such as `tenant-shop`.',
    'peers.*.vpcName': 'The `name` of the other `VirtualPrivateCloud`, which must list this one in return.',
    'routes.*.cidr': 'The addresses that the route leads to, such as `0.0.0.0/0`.',
    'routes.*.nextHopIP': 'The router that receives the traffic for those addresses.',
  },
};
