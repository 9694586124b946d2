import { once } from 'node:events';
import { AddressInfo, Server, Socket } from 'node:net';

const stops: (() => void)[] = [];
afterAll(() => stops.forEach((stop) => stop()));

/** Starts a server on loopback, which ends with the test file, and gives its `127.0.0.1:PORT`. */
export async function listening(server: Server): Promise<string> {
  server.on('connection', (socket: Socket) => stops.push(() => socket.destroy()));
  stops.push(() => server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
