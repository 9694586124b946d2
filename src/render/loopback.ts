import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { AddressInfo } from 'node:net';

/** "Not found" as a Kubernetes client expects it. */
const NOT_FOUND = JSON.stringify({
  kind: 'Status',
  apiVersion: 'v1',
  status: 'Failure',
  reason: 'NotFound',
  code: 404,
});

/**
 * Serves text from memory to another program while the work lasts.
 * @param answer the body for a GET of a path below the URL, or undefined for "not found"
 */
export async function withLoopbackServer<T>(
  answer: (path: string) => string | undefined,
  work: (url: string) => Promise<T>,
): Promise<T> {
  // Other users of this machine can reach the port too, and the answers hold Secrets.
  const secretPrefix = `/${randomUUID()}`;
  const server = createServer(({ method, url = '' }, response) => {
    const isOurs = method === 'GET' && url.startsWith(`${secretPrefix}/`) && !url.includes('%');
    const body = isOurs ? answer(url.slice(secretPrefix.length).split('?')[0]) : undefined;
    response.writeHead(body ? 200 : 404, { 'content-type': 'application/json' }).end(body ?? NOT_FOUND);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    return await work(`http://127.0.0.1:${(server.address() as AddressInfo).port}${secretPrefix}`);
  } finally {
    server.close();
    server.closeAllConnections();
  }
}
