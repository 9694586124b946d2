import { hasReplicas, serviceHost } from './shared/outputs';
import { KindDescription, OutputSource } from '../kind-description';
import { externalAddress } from './shared/concerns';

/** Mirrors packages/apps/redis. */
export const description: KindDescription = {
  kind: 'Redis',
  summary: 'A Redis master with its replicas and sentinels.',
  manualPage: 'applications/redis',
  longestName: (values) => (values.external === true ? ['Service', '-external-lb'] : undefined),
  neededKeys: ['resourcesPreset', 'version'],
  *openings(values) {
    yield* externalAddress(values);
    if (!values.authEnabled) yield ['authentication', 'authEnabled is off, so clients need no password.'];
  },

  outputs: {
    port: { doc: 'The port of `host` and `readOnlyHost`.', port: 6379 },
    sentinelPort: { doc: 'The port of `sentinelHost`.', port: 26379 },
    host: {
      doc: 'The in-cluster host name of the Redis master.',
      text: (app) => serviceHost(app, `rfrm-${app.releaseName}`),
    },
    readOnlyHost: {
      doc: 'The in-cluster host name of the read-only replicas, or of the master if there is only one instance.',
      text: (app) => serviceHost(app, `${hasReplicas(app) ? 'rfrs' : 'rfrm'}-${app.releaseName}`),
    },
    sentinelHost: {
      doc: 'The in-cluster host name of the sentinels, for clients that find the master themselves.',
      text: (app) => serviceHost(app, `rfs-${app.releaseName}`),
    },
    credentials: { doc: 'The Secret with the key `password`.', secret: authSecret },
    password: { doc: 'The password, as an environment variable for a container.', secret: authSecret, key: 'password' },
  },

  fieldDocs: {
    authEnabled: 'Whether clients need the generated password.',
  },
};

function authSecret(app: OutputSource): string {
  const problem = 'has no password, because authEnabled is off';
  app.require(
    'authEnabled',
    (values) => values.authEnabled === true,
    problem,
    'Set authEnabled to true, or connect without a password.',
  );
  return `${app.releaseName}-auth`;
}
