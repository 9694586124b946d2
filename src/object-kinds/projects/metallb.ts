import { CRD, immutable, spec } from '../rows';
import { Project } from '../types';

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
        },
        BGPPeer: { changes: [immutable(spec('enableGracefulRestart'), CRD, { when: 'changes-once-set' })] },
      },
    },
    'frrk8s.metallb.io': { settings: 'all' },
  },
};
