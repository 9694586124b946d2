import { isSet } from './shared/values';
import { addresses, AddressFormat, RANGE } from './shared/addresses';
import { releaseService } from './shared/outputs';
import { KindDescription } from '../kind-description';
import { widerWhitelist } from './shared/concerns';
import { turnsOff } from './shared/changes';

/** HAProxy also takes a host name, a dotted netmask, and several sources with spaces between them. */
const SOURCES: AddressFormat = {
  expected: RANGE.expected,
  fits: (text) =>
    text
      .trim()
      .split(/\s+/)
      .every((each) => RANGE.fits(each.replace(/\/\d+(?:\.\d+){3}$/, '')) || /^[\w.-]*[a-z][\w.-]*$/i.test(each)),
};

/** Mirrors packages/apps/tcp-balancer. */
export const description: KindDescription = {
  kind: 'TCPBalancer',
  summary: 'A load balancer for TCP.',
  manualPage: 'networking/tcp-balancer',
  *refusals(values) {
    const hasFrontend = ['http', 'https'].some((port) => isSet(values, `httpAndHttps.targetPorts.${port}`));
    if (!values.whitelistHTTP || !hasFrontend) return;
    yield* addresses(values, 'whitelist.*', SOURCES);
    if (isSet(values, 'whitelist')) return;
    const problem = 'has whitelistHTTP and an empty whitelist, so HAProxy does not start';
    yield [['whitelistHTTP'], problem, 'List the ranges under whitelist, or switch whitelistHTTP off.', 'cannot-run'];
  },
  neededKeys: ['external', 'resourcesPreset'],
  concerns: [
    widerWhitelist(/^whitelist$/),
    { path: /^whitelistHTTP$/, when: turnsOff, kind: 'exposure', outcome: 'Every address can connect over HTTP.' },
  ],

  outputs: {
    httpPort: { doc: 'The port that forwards HTTP.', port: 80 },
    httpsPort: { doc: 'The port that forwards HTTPS.', port: 443 },
    host: { doc: 'The in-cluster host name of the load balancer.', text: releaseService('-haproxy') },
  },

  fieldDocs: {
    httpAndHttps:
      "The servers that connections are forwarded to: for HTTP and HTTPS, and on the ports 6443 and 50000 for Kubernetes's and Talos's APIs.",
    'httpAndHttps.endpoints':
      "The servers' addresses, without a port. A connection goes to the one that has the fewest.",
    'httpAndHttps.mode':
      "With `tcp-with-proxy`, each connection to a server begins with a PROXY v2 header, which carries the client's address.",
    'httpAndHttps.targetPorts': 'The ports that the servers listen on.',
    'httpAndHttps.targetPorts.http': "The servers' port that receives the balancer's HTTP connections.",
    'httpAndHttps.targetPorts.https': "The servers' port that receives the balancer's HTTPS connections.",
  },
};
