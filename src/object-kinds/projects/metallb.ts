import { isIP } from 'node:net';
import { CRD, immutable, refuseIf, spec } from '../rows';
import { Project, Refusal } from '../types';
import { listAt } from '../../core/json';
import { Manifest } from '../../core/manifest';

export const project: Project = {
  name: 'MetalLB',
  repository: 'metallb/metallb',
  version: 'v0.16.1',
  groups: {
    'metallb.io': {
      settings: ['BFDProfile', 'BGPAdvertisement', 'Community', 'L2Advertisement'],
      kinds: {
        IPAddressPool: {
          holds: 'the addresses that Services have from it',
          changes: [
            {
              fields: spec('addresses'),
              when: 'range-narrows',
              kind: 'address-range',
              detail: [],
              outcome: 'Services with an address outside the new ranges lose it.',
            },
          ],
          refusals: [
            {
              what: 'An address that is neither a CIDR nor a range',
              source: 'internal/config/config.go',
              find: badRanges,
            },
          ],
        },
        BGPPeer: { changes: [immutable(spec('enableGracefulRestart'), CRD, { when: 'changes-once-set' })] },
      },
    },
    'frrk8s.metallb.io': { settings: 'all' },
  },
};

function badRanges(pool: Manifest): Refusal[] {
  return listAt(pool, ['spec', 'addresses']).flatMap((range, index) => {
    const text = String(range);
    const next = isIP(text)
      ? `For one address, write ${text}/${isIP(text) === 4 ? 32 : 128}.`
      : 'Write a CIDR such as 192.0.2.0/24, or a range such as 192.0.2.10-192.0.2.20.';
    return refuseIf(!isRange(text), ['spec', 'addresses', index], `"${text}" is not a range of addresses.`, next);
  });
}

/** Mirrors `ParseCIDR`. */
function isRange(text: string): boolean {
  const ends = text.split('-');
  if (ends.length > 1) return ends.length === 2 && ends.every((end) => isIP(end.trim()));
  const [, address = '', bits] = /^(.+)\/(\d+)$/.exec(text) ?? [];
  return isIP(address) !== 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}
