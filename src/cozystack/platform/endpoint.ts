import { isIP, isIPv6 } from 'node:net';
import { isDnsSubdomain } from '../../core/names';

/** The port that the platform chart takes for a URL with none, whatever its scheme. */
export const DEFAULT_API_PORT = '6443';

/** The address in the API server's URL. */
export interface Endpoint {
  readonly host: string;
  readonly port?: string;
  readonly isIPv6: boolean;
}

/** Whether text is a host name or an IP address. */
export function isHost(text: string): boolean {
  return isIP(text) !== 0 || isDnsSubdomain(text.toLowerCase().replace(/\.$/, ''));
}

/** Whether text is a TCP port. */
export function isPort(text: string): boolean {
  return /^[1-9]\d{0,4}$/.test(text) && Number(text) <= 65535;
}

/** Splits the API server's URL. The `URL` class will not do: it drops `:443`, which here differs from no port. */
export function parseEndpoint(url: string | undefined): Endpoint | undefined {
  const [, bracketed, name, port] =
    /^https?:\/\/(?:\[([^\]]+)\]|([^/:]+))(?::([^/]*))?(?:\/\S*)?$/.exec(url ?? '') ?? [];
  const isValidHost = bracketed ? isIPv6(bracketed) : name !== undefined && isHost(name);
  return isValidHost && (port === undefined || isPort(port))
    ? { host: bracketed ?? name, port, isIPv6: Boolean(bracketed) }
    : undefined;
}
