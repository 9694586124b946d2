import http, { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { checkServerIdentity, PeerCertificate } from 'node:tls';
import { trustedAuthorities } from './certificates';
import { proxyAgent, proxyFor } from './proxy';
import { retryDelay } from './retry';

const TIMEOUT = 10 * 60_000;
const MAX_REDIRECTS = 10;

/** What to send. */
export interface HttpRequest {
  readonly method: 'GET' | 'HEAD' | 'POST' | 'PUT';
  readonly url: URL;
  readonly headers?: Readonly<Record<string, string>>;
  /** The `Authorization` header. It is left behind at a redirect to another scheme, host or port. */
  readonly authorization?: string;
  readonly body?: Buffer;
  /** Whether the body holds a credential, so that a redirect to another scheme, host or port is not followed. */
  readonly isBodySecret?: boolean;
}

/** A whole answer. */
export interface HttpResponse {
  /** Where it came from, after redirects. */
  readonly url: URL;
  readonly status: number;
  readonly ok: boolean;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

/**
 * Sends a request with the user's proxy and certificates, follows redirects, and repeats it after a 429 or a 5xx.
 * It rejects only where no answer comes. Node's `fetch` can be given neither a proxy nor a certificate authority.
 */
export async function sendRequest(request: HttpRequest): Promise<HttpResponse> {
  for (let retries = 0; ; retries++) {
    const response = await followRedirects(request);
    const delay = retryDelay(response.status, retries, response.headers['retry-after']);
    if (delay === undefined) return response;
    await sleep(delay);
  }
}

async function followRedirects(request: HttpRequest, redirects = 0): Promise<HttpResponse> {
  const response = await exchange(request);
  const { location } = response.headers;
  // The other redirects turn an upload into a GET, whose success would read as the upload's.
  const statuses = ['GET', 'HEAD'].includes(request.method) ? [301, 302, 303, 307, 308] : [307, 308];
  if (!location || !statuses.includes(response.status)) return response;
  if (redirects === MAX_REDIRECTS) throw new Error(`it redirects more than ${MAX_REDIRECTS} times`);
  const url = new URL(location, request.url);
  if (url.origin === request.url.origin) return followRedirects({ ...request, url }, redirects + 1);
  if (request.isBodySecret) throw new Error(`it redirects the login to another host, ${url.host}`);
  return followRedirects({ ...request, url, authorization: undefined }, redirects + 1);
}

async function exchange({ method, url, headers, authorization, body }: HttpRequest): Promise<HttpResponse> {
  const proxy = proxyFor(url);
  const isTls = url.protocol === 'https:';
  const options = {
    method,
    headers: { 'user-agent': 'cozy8s', ...headers, ...(authorization && { authorization }) },
    // No connection is kept: while Helm runs, this process cannot notice that a server has closed an idle one.
    agent: proxy ? proxyAgent(proxy, url) : false,
    signal: AbortSignal.timeout(TIMEOUT),
    ...(isTls && {
      secureContext: trustedAuthorities(),
      // Through a proxy, Node would compare the certificate of an IP address with the name `localhost`.
      checkServerIdentity: (_: string, certificate: PeerCertificate) =>
        checkServerIdentity(url.hostname.replace(/^\[|\]$/g, ''), certificate),
    }),
  };
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    (isTls ? https : http)
      .request(url, options, resolve)
      .on('proxyConnect', ({ statusCode }: { statusCode: number }) => {
        if (statusCode !== 200) reject(new Error(`the proxy answers ${statusLine(statusCode)}`));
      })
      .on('error', reject)
      .end(body);
  }).catch((error: NodeJS.ErrnoException) => {
    // A host with several addresses fails with an error that has a code and no message.
    const reason = error.message.trim() || error.code;
    throw Object.assign(new Error(proxy ? `${reason} (through ${proxy.host})` : reason), { code: error.code });
  });
  const status = response.statusCode as number;
  return { url, status, ok: status >= 200 && status < 300, headers: response.headers, body: await buffer(response) };
}

/** A status with its name, such as `404 Not Found`. */
export function statusLine(status: number): string {
  return `${status} ${http.STATUS_CODES[status] ?? ''}`.trim();
}
