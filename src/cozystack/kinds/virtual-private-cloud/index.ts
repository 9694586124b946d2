import { chartObject } from '../shared/chart-objects';
import { addresses, ADDRESS, commaSeparated, RANGE } from '../shared/addresses';
import { references } from './references';
import { vpcIdOf } from './subnets';
import { entries, named } from '../shared/names';
import { describeApplication } from '../../applications';
import { KindDescription } from '../../kind-description';
import { isMap, listAt } from '../../../core/json';

/** Mirrors packages/apps/vpc. */
export const description: KindDescription = {
  kind: 'VirtualPrivateCloud',
  summary: 'An isolated network with subnets, for virtual machines.',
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

  outputs: {
    vpcId: { doc: "The VPC's ID, such as `vpc-1a2b3c`, which is the name of its object in Kube-OVN.", text: vpcIdOf },
  },

  fieldDocs: {
    peers: "The VPCs to peer with. If you pass a construct, this VPC is also added to that VPC's peers.",
    routes: 'Static routes.',
    subnets: 'The subnets. Renaming one deletes it and creates another.',
  },
};
