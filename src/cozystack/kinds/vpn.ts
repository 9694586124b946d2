import { addresses, ADDRESS } from './shared/addresses';
import { userKeys } from './shared/names';
import { releaseHost, releaseSecret, userKey } from './shared/outputs';
import { KindDescription } from '../kind-description';
import { listAt } from '../../core/json';

/** Mirrors packages/apps/vpn. */
export const description: KindDescription = {
  kind: 'VPN',
  summary: 'A Shadowsocks server for Outline clients.',
  manualPage: 'networking/vpn',
  derivedNames: userKeys,
  refusals: (values) => addresses(values, 'externalIPs.*', ADDRESS),
  neededKeys: ['resourcesPreset'],
  *openings(values) {
    // The chart makes a load balancer whether or not `external` is on.
    const listed = listAt(values, ['externalIPs']).map((address) => `the address ${address}`);
    for (const address of listed.length > 0 ? listed : ['a load balancer'])
      yield ['exposure', `Clients outside the cluster reach it through ${address}.`];
  },
  concerns: [
    {
      path: /^external$/,
      kind: 'address',
      outcome:
        "This changes only the load balancer's externalTrafficPolicy. The VPN stays open to clients outside the cluster.",
    },
  ],

  outputs: {
    port: { doc: 'The port for clients, in TCP and UDP.', port: 40000 },
    publicHost: { doc: "The host in the users' access URLs.", text: releaseHost },
    credentials: {
      doc: "The Secret that has each user's access URL under the user's name.",
      secret: releaseSecret('-urls'),
    },
    accessUrlOf: {
      doc: "A user's `ss://` URL, as an environment variable for a container.",
      perUser: true,
      secret: releaseSecret('-urls'),
      key: userKey,
    },
  },

  fieldDocs: {
    externalIPs:
      "Addresses of the cluster's nodes at which the VPN is reached. If empty, it gets a LoadBalancer Service.",
  },
};
