import { isSet } from './shared/values';
import { addresses, AddressFormat, RANGE } from './shared/addresses';
import { releaseService } from './shared/outputs';
import { KindDescription } from '../kind-description';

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
  *refusals(values) {
    const hasFrontend = ['http', 'https'].some((port) => isSet(values, `httpAndHttps.targetPorts.${port}`));
    if (!values.whitelistHTTP || !hasFrontend) return;
    yield* addresses(values, 'whitelist.*', SOURCES);
    if (isSet(values, 'whitelist')) return;
    const problem = 'has whitelistHTTP and an empty whitelist, so HAProxy does not start';
    yield [['whitelistHTTP'], problem, 'List the ranges under whitelist, or switch whitelistHTTP off.', 'cannot-run'];
  },
  neededKeys: ['external', 'resourcesPreset'],

  outputs: {
    httpPort: { doc: 'The port that forwards HTTP.', port: 80 },
    httpsPort: { doc: 'The port that forwards HTTPS.', port: 443 },
    host: { doc: 'The in-cluster host name of the load balancer.', text: releaseService('-haproxy') },
  },
};
