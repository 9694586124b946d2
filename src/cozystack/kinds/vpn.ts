import { addresses, ADDRESS } from './shared/addresses';
import { userKeys } from './shared/names';
import { releaseHost, releaseSecret, userKey } from './shared/outputs';
import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/vpn. */
export const description: KindDescription = {
  kind: 'VPN',
  summary: 'A Shadowsocks server for Outline clients.',
  manualPage: 'networking/vpn',
  derivedNames: userKeys,
  refusals: (values) => addresses(values, 'externalIPs.*', ADDRESS),
  neededKeys: ['resourcesPreset'],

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
