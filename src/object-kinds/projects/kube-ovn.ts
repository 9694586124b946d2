import { CRD, immutable, refuseIf, spec } from '../rows';
import { Project, Refusal } from '../types';
import { coversRange, parseRange } from '../../core/address-range';
import { mapAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

export const project: Project = {
  name: 'Kube-OVN',
  repository: 'kubeovn/kube-ovn',
  version: 'v1.15.10',
  groups: {
    'kubeovn.io': {
      settings: [
        'IptablesDnatRule',
        'IptablesFIPRule',
        'IptablesSnatRule',
        'OvnDnatRule',
        'OvnFip',
        'OvnSnatRule',
        'QoSPolicy',
        'SecurityGroup',
        'SwitchLBRule',
        'VpcDns',
      ],
      kinds: {
        Vpc: { holds: 'the network that its subnets belong to' },
        Subnet: {
          holds: 'the addresses that it has given out',
          changes: [
            {
              fields: spec('cidrBlock'),
              when: 'range-narrows',
              kind: 'address-range',
              outcome: 'Pods and machines keep addresses that the subnet no longer has.',
            },
            {
              fields: spec('cidrBlock'),
              when: 'changes',
              kind: 'address-range',
              outcome: 'Pods and machines keep the old mask until they are started again.',
            },
            {
              fields: spec('gateway'),
              when: 'changes-once-set',
              kind: 'immutable',
              source: 'pkg/webhook/subnet.go',
              outcome: 'Kube-OVN cannot change the gateway while an address of the subnet is in use.',
            },
          ],
          refusals: [
            {
              what: 'A `cidrBlock` that is not a CIDR, or a gateway outside it',
              source: 'pkg/util/validator.go',
              find: badRange,
            },
          ],
        },
        IPPool: {
          holds: 'the addresses that it has given out',
          changes: [immutable(spec('subnet'), CRD, { when: 'changes-once-set' })],
        },
        VpcEgressGateway: { changes: [immutable(spec('prefix'), CRD, { when: 'changes-once-set' })] },
      },
    },
  },
};

/** IPv6 and dual-stack ranges are taken on trust. */
function badRange(subnet: Manifest): Refusal[] {
  const { cidrBlock, gateway } = mapAt(subnet, ['spec']);
  if (typeof cidrBlock !== 'string' || cidrBlock.includes(':')) return [];
  if (!parseRange(cidrBlock))
    return refuseIf(
      true,
      'spec.cidrBlock',
      `"${cidrBlock}" is not an address range.`,
      'Write it as a CIDR, such as 10.10.0.0/24.',
    );
  return refuseIf(
    gateway && !coversRange(cidrBlock, `${gateway}/32`),
    'spec.gateway',
    `The gateway ${gateway} is not in ${cidrBlock}.`,
    'Choose an address of that range.',
  );
}
