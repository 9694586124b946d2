import { hasReplicas, serviceHost } from './shared/outputs';
import { DOWNGRADE } from './shared/risks';
import { KindDescription, OutputSource } from '../kind-description';

/** Mirrors packages/apps/redis. */
export const description: KindDescription = {
  kind: 'Redis',
  summary: 'A Redis master with its replicas and sentinels.',
  longestName: (values) => (values.external === true ? ['Service', '-external-lb'] : undefined),
  risks: [DOWNGRADE],

  outputs: {
    port: { doc: 'The port of `host` and `readOnlyHost`.', port: 6379 },
    sentinelPort: { doc: 'The port of `sentinelHost`.', port: 26379 },
    host: { doc: 'The master, inside the cluster.', text: (app) => serviceHost(app, `rfrm-${app.releaseName}`) },
    readOnlyHost: {
      doc: 'The replicas, or the master where there is only one instance.',
      text: (app) => serviceHost(app, `${hasReplicas(app) ? 'rfrs' : 'rfrm'}-${app.releaseName}`),
    },
    sentinelHost: {
      doc: 'The sentinels, for clients that find the master themselves.',
      text: (app) => serviceHost(app, `rfs-${app.releaseName}`),
    },
    credentials: { doc: 'The Secret with the key `password`.', secret: authSecret },
    password: { doc: "The password, for a container's environment.", secret: authSecret, key: 'password' },
  },

  fieldDocs: {
    authEnabled: 'Whether clients need the generated password.',
  },
};

function authSecret(app: OutputSource): string {
  const problem = 'has no password, because authEnabled is off';
  app.require('authEnabled', (values) => values.authEnabled === true, problem, 'Switch it on, or connect without one.');
  return `${app.releaseName}-auth`;
}
