import type { Agent } from 'node:http';
import { BlockList, isIP } from 'node:net';
import { trustedAuthorities } from './certificates';

/** Whether a host, with or without a port, is this machine. */
export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/.test(host);
}

/**
 * The proxy that the environment names for a URL, by the rules of Go's `httpproxy` package, which Helm and oras use.
 * Node's libraries for this know no address ranges, and do not take `example.com` to cover its subdomains.
 */
export function proxyFor(url: URL, env: NodeJS.ProcessEnv = process.env): URL | undefined {
  const setting = (name: string) => (env[name] || env[name.toLowerCase()] || '').trim();
  const variable = url.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = setting(variable);
  const exemptions = setting('NO_PROXY').toLowerCase().split(',');
  if (!proxy || isLoopback(url.host) || exemptions.some((entry) => covers(entry.trim(), url))) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  // The value is not shown, because it may hold a password.
  if (!/^(?:https?|socks5h?):/i.test(address) || !URL.canParse(address))
    throw new Error(`${variable} is not an http://, https:// or socks5:// URL`);
  return new URL(address);
}

/** Whether an entry of NO_PROXY covers a URL. */
function covers(entry: string, url: URL): boolean {
  if (entry === '*') return true;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const [, network, bits] = /^(.*)\/(\d+)$/.exec(entry) ?? [];
  if (network) return isInRange(host, network, Number(bits));
  const [, name = entry, port] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (!name || (port && port !== (url.port || (url.protocol === 'https:' ? '443' : '80')))) return false;
  if (isIP(name) || isIP(host)) return isInRange(host, name);
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInRange(address: string, network: string, bits?: number): boolean {
  const [family, size] = isIP(network) === 4 ? (['ipv4', 32] as const) : (['ipv6', 128] as const);
  if (!isIP(network) || isIP(address) !== isIP(network) || (bits ?? size) > size) return false;
  const range = new BlockList();
  range.addSubnet(network, bits ?? size, family);
  return range.check(address, family);
}

/* eslint-disable @typescript-eslint/no-require-imports -- few runs need a proxy, and none needs all three kinds */
/** What carries a request for a URL through a proxy. */
export function proxyAgent(proxy: URL, url: URL): Agent {
  if (proxy.protocol.startsWith('socks')) {
    const { SocksProxyAgent } = require('socks-proxy-agent') as typeof import('socks-proxy-agent');
    // Go always lets the proxy look up the host's name.
    return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'));
  }
  const options = proxy.protocol === 'https:' ? { secureContext: trustedAuthorities() } : {};
  if (url.protocol === 'https:') {
    const { HttpsProxyAgent } = require('https-proxy-agent') as typeof import('https-proxy-agent');
    return new HttpsProxyAgent(proxy.href, options);
  }
  const { HttpProxyAgent } = require('http-proxy-agent') as typeof import('http-proxy-agent');
  return new HttpProxyAgent(proxy.href, options);
}
