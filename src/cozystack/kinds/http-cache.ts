import { releaseService } from './shared/outputs';
import { KindDescription } from '../kind-description';
import { valueAt } from '../../core/json';

/** Mirrors packages/apps/http-cache. */
export const description: KindDescription = {
  kind: 'HTTPCache',
  summary: 'A caching proxy in front of HTTP servers.',
  manualPage: 'networking/http-cache',
  longestName: (values) =>
    Number(valueAt(values, ['nginx', 'replicas'])) > 0 ? ['Service', '-nginx-cache-0'] : undefined,
  neededKeys: ['external', 'haproxy', 'nginx'],

  outputs: {
    port: { doc: 'The port of `host`.', port: 80 },
    host: {
      doc: 'The in-cluster host name of the load balancer in front of the caches.',
      text: releaseService('-haproxy'),
    },
  },

  fieldDocs: {
    endpoints: 'The servers whose answers are cached, each as `address:port`.',
    haproxy: 'The HAProxy pods, which receive the requests and spread them over the caches.',
    nginx: 'The nginx pods, which hold the cached answers and ask `endpoints` for the rest.',
  },
};
