import { releaseService } from './shared/outputs';
import { KindDescription } from '../kind-description';

/** Mirrors packages/apps/tcp-balancer. */
export const description: KindDescription = {
  kind: 'TCPBalancer',
  summary: 'A load balancer for TCP.',

  outputs: {
    httpPort: { doc: 'The port that forwards HTTP.', port: 80 },
    httpsPort: { doc: 'The port that forwards HTTPS.', port: 443 },
    host: { doc: 'The in-cluster host name of the load balancer.', text: releaseService('-haproxy') },
  },
};
