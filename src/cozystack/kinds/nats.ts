import { systemRelease, userKeys } from './shared/names';
import { releaseService, secretOfUsers, userKey } from './shared/outputs';
import { fewerServers, storageSwitchedOff } from './shared/risks';
import { isSet } from './shared/values';
import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/nats. */
export const description: KindDescription = {
  kind: 'NATS',
  summary: 'A NATS cluster.',
  derivedNames: userKeys,
  nestedReleases: systemRelease,
  risks: [
    { ...fewerServers('replicas'), while: (values) => isSet(values, 'jetstream.enabled') },
    storageSwitchedOff('jetstream.enabled'),
  ],

  outputs: {
    port: { doc: 'The port for clients.', port: 4222 },
    host: { doc: 'The in-cluster host name of the servers.', text: releaseService() },
    credentials: { doc: "The Secret that has each user's password under the user's name.", secret: secretOfUsers },
    passwordOf: {
      doc: "A user's password, as an environment variable for a container.",
      perUser: true,
      secret: secretOfUsers,
      key: userKey,
    },
  },
};
