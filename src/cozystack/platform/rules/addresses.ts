import { isIP } from 'node:net';
import type { PackageSpec } from '../../../../imports/cozystack.io';
import { AddressRange, overlaps, parseAddress, parseRange } from '../../../core/address-range';
import { Fault } from '../../../core/diagnostic';
import { formatPath, Path, sameJson, valueAt } from '../../../core/json';
import { isDnsSubdomain, MAX_LABEL_LENGTH } from '../../../core/names';
import { show } from '../../../core/sensitive';
import { NETWORKING, usesKubeOvn } from '../component-values';
import { DEFAULT_API_PORT, parseEndpoint } from '../endpoint';
import { PlatformSettings } from '../settings';
import { PlatformValues } from '../values';

const RANGES = ['podCIDR', 'serviceCIDR', 'joinCIDR'] as const;

const malformed = (path: Path, value: string, next: string): Fault => ({
  code: 'invalid-address',
  path,
  message: `${formatPath(path)} is ${show(value)}`,
  next,
});

/** Host names, addresses and ranges are well formed, and fit together. */
export function* addressFaults(
  settings: PlatformSettings,
  packages: ReadonlyMap<string, PackageSpec>,
): Iterable<Fault> {
  const { publishing, networking } = settings.values;
  const domainRule = 'It must be a domain name in lower case, with no scheme or port.';
  if (!isDnsSubdomain(publishing.host)) yield malformed(['publishing', 'host'], publishing.host, domainRule);
  else if (publishing.host.length > MAX_LABEL_LENGTH) {
    const message = `publishing.host ${publishing.host} has ${publishing.host.length} characters`;
    yield {
      code: 'host-too-long',
      path: ['publishing', 'host'],
      message,
      next: `Use at most ${MAX_LABEL_LENGTH} characters: the host becomes a label value.`,
    };
  }
  if (!isDnsSubdomain(networking.clusterDomain))
    yield malformed(['networking', 'clusterDomain'], networking.clusterDomain, domainRule);
  for (const [index, address] of (publishing.externalIPs ?? []).entries()) {
    if (!isIP(address)) yield malformed(['publishing', 'externalIPs', index], address, 'It must be an IP address.');
  }

  const variant = packages.get(NETWORKING)?.variant;
  yield* endpointFaults(publishing.apiServerEndpoint, Boolean(variant?.endsWith('-generic')));
  if (usesKubeOvn(variant)) yield* rangeFaults(networking);
  else yield* unusedRanges(settings);
}

function* endpointFaults(url: string | undefined, feedsCilium: boolean): Iterable<Fault> {
  const path = ['publishing', 'apiServerEndpoint'];
  const endpoint = parseEndpoint(url);
  if (url && !endpoint) yield malformed(path, url, 'It must be a URL such as https://api.example.org:6443.');
  if (!feedsCilium) return;
  if (!url) {
    const message =
      'publishing.apiServerEndpoint is not set, so Cilium could not reach the API server of a generic cluster';
    yield {
      code: 'api-address-required',
      path,
      message,
      next: 'Set it to a URL that every node reaches, such as https://192.0.2.10:6443.',
    };
  } else if (endpoint?.isIPv6) {
    const message = `publishing.apiServerEndpoint ${url} is an IPv6 address, which the platform chart cuts at its first colon`;
    yield { code: 'api-address-required', path, message, next: 'Use a host name or an IPv4 address.' };
  } else if (endpoint && !endpoint.port) {
    const message = `publishing.apiServerEndpoint ${url} has no port, so Cilium will use ${DEFAULT_API_PORT}`;
    yield {
      code: 'api-port-assumed',
      path,
      message,
      next: 'Add the port to the URL, as in https://api.example.org:443.',
    };
  }
}

function* rangeFaults(networking: PlatformValues['networking']): Iterable<Fault> {
  const ranges = new Map<(typeof RANGES)[number], AddressRange>();
  for (const key of RANGES) {
    const range = parseRange(networking[key]);
    if (!range) {
      yield malformed(['networking', key], networking[key], 'It must be an IPv4 range such as 10.244.0.0/16.');
      continue;
    }
    for (const [other] of [...ranges].filter(([, earlier]) => overlaps(range, earlier))) {
      const message = `${other} ${networking[other]} and ${key} ${networking[key]} overlap`;
      yield {
        code: 'address-conflict',
        path: ['networking', other],
        message,
        next: 'Choose ranges that share no address.',
      };
    }
    ranges.set(key, range);
  }
  const [gateway, pods] = [parseAddress(networking.podGateway), ranges.get('podCIDR')];
  if (gateway === undefined)
    yield malformed(['networking', 'podGateway'], networking.podGateway, 'It must be an IPv4 address.');
  else if (pods && !overlaps(pods, { first: gateway, last: gateway })) {
    const message = `podGateway ${networking.podGateway} is outside podCIDR ${networking.podCIDR}`;
    yield {
      code: 'address-conflict',
      path: ['networking', 'podGateway'],
      message,
      next: 'Set networking.podGateway to an address in the pod range.',
    };
  }
  const masters = networking.kubeovn.MASTER_NODES;
  if (masters && !masters.split(',').every((address) => isIP(address.trim()))) {
    yield malformed(['networking', 'kubeovn', 'MASTER_NODES'], masters, 'It must be IP addresses, joined by commas.');
  }
}

function* unusedRanges({ values, preset }: PlatformSettings): Iterable<Fault> {
  const keys = [...RANGES, 'podGateway', 'kubeovn'] as const;
  const changed = keys.filter((key) => !sameJson(values.networking[key], valueAt(preset, ['networking', key])));
  if (changed.length === 0) return;
  const message = `nothing reads networking.${changed.join(', ')}, because the platform does not install Kube-OVN`;
  yield {
    code: 'no-effect',
    path: ['networking', changed[0]],
    message,
    next: "Remove the setting, and configure the cluster's own network.",
  };
}
