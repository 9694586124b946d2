import { valueAt } from '../../core/json';
import { turnsOff } from './shared/changes';
import { systemRelease, userKeys } from './shared/names';
import { releaseService, secretOfUsers, userKey } from './shared/outputs';
import { fewerServers, STORAGE_SWITCHED_OFF } from './shared/risks';
import { isSet } from './shared/values';
import { KindDescription } from '../kind-description';
import { externalAddress, unencryptedFromOutside } from './shared/concerns';

/** Mirrors packages/apps/nats. */
export const description: KindDescription = {
  kind: 'NATS',
  summary: 'A NATS cluster.',
  manualPage: 'applications/nats',
  derivedNames: userKeys,
  nestedReleases: systemRelease,
  *refusals(values) {
    // Flux reads every rendered object with Kustomize, which refuses a key that comes twice.
    const path = ['config', 'merge', 'accounts'];
    if (!isSet(values, 'users') || valueAt(values, path) === undefined) return;
    const problem = 'has both users and config.merge.accounts, so its chart prints the key accounts twice';
    yield [path, problem, 'Declare all the users either under users or under config.merge.accounts.', 'cannot-run'];
  },
  neededKeys: ['config', 'jetstream', 'resourcesPreset'],
  risks: [{ paths: ['jetstream.enabled'], when: turnsOff, ...STORAGE_SWITCHED_OFF }],
  riskWordings: [fewerServers('replicas')],
  *openings(values) {
    yield* externalAddress(values);
    yield* unencryptedFromOutside(values);
    if (['users', 'config.merge', 'config.resolver'].some((key) => isSet(values, key))) return;
    const clients = values.external ? 'clients outside the cluster' : 'clients';
    yield ['authentication', `It has no users, so ${clients} need no password.`];
  },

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

  fieldDocs: {
    jetstream: 'JetStream, which keeps messages on a volume so that consumers can read them later.',
    config: "Additions to the NATS servers' configuration file.",
    'config.merge': 'Settings that are merged into the top level of `nats.conf`, such as `{ max_payload: 2097152 }`.',
    'config.resolver':
      "The settings of the account resolver, which stores the accounts' JWTs. They go to the NATS chart's `config.resolver` unchanged.",
  },
};
