import { createHash, createPublicKey, diffieHellman, generateKeyPairSync, KeyObject, sign } from 'node:crypto';
import { once } from 'node:events';
import { AddressInfo, createServer, Socket } from 'node:net';

const VERSION = 'SSH-2.0-test';
const KEY_TYPE = 'ssh-ed25519';
const [KEXINIT, KEX_ECDH_REPLY] = [20, 31];

/** An SSH server on loopback that proves its host key and hangs up, which is all that a key scan needs (RFC 8731). */
export async function startSshHost() {
  const { publicKey, privateKey } = generateKeyPairSync('ed25519');
  const hostKey = strings(KEY_TYPE, raw(publicKey));
  const server = createServer((socket) => exchangeKeys(socket, hostKey, privateKey)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    address: `127.0.0.1:${port}`,
    knownHosts: `[127.0.0.1]:${port} ${KEY_TYPE} ${hostKey.toString('base64')}\n`,
    stop: () => void server.close(),
  };
}

function exchangeKeys(socket: Socket, hostKey: Buffer, hostSecret: KeyObject): void {
  const eachWay = ['aes128-ctr', 'hmac-sha2-256', 'none', ''].flatMap((algorithm) => [algorithm, algorithm]);
  const algorithms = strings('curve25519-sha256', KEY_TYPE, ...eachWay);
  const offer = Buffer.concat([Buffer.of(KEXINIT), Buffer.alloc(16), algorithms, Buffer.alloc(5)]);
  socket.write(Buffer.concat([Buffer.from(`${VERSION}\r\n`), packet(offer)]));

  let received = Buffer.alloc(0);
  socket.on('error', () => {});
  socket.on('data', (piece) => {
    received = Buffer.concat([received, piece]);
    const lineEnd = received.indexOf('\r\n');
    const [theirOffer, request] = lineEnd < 0 ? [] : payloadsIn(received.subarray(lineEnd + 2));
    if (!request || socket.writableEnded) return;
    const [theirKey, ours] = [request.subarray(5), generateKeyPairSync('x25519')];
    const jwk = { kty: 'OKP', crv: 'X25519', x: theirKey.toString('base64url') };
    const shared = diffieHellman({ ...ours, publicKey: createPublicKey({ key: jwk, format: 'jwk' }) });
    const said = [received.subarray(0, lineEnd), VERSION, theirOffer, offer, hostKey, theirKey, raw(ours.publicKey)];
    const hash = createHash('sha256').update(strings(...said, asInteger(shared)));
    const signature = strings(KEY_TYPE, sign(null, hash.digest(), hostSecret));
    socket.end(packet(Buffer.concat([Buffer.of(KEX_ECDH_REPLY), strings(hostKey, raw(ours.publicKey), signature)])));
  });
}

function raw(publicKey: KeyObject): Buffer {
  return publicKey.export({ format: 'der', type: 'spki' }).subarray(-32);
}

/** Each part behind its length. */
function strings(...parts: (string | Buffer)[]): Buffer {
  return Buffer.concat(
    parts.flatMap((part) => {
      const length = Buffer.alloc(4);
      length.writeUInt32BE(Buffer.byteLength(part));
      return [length, Buffer.from(part)];
    }),
  );
}

/** The shortest form that is still positive. */
function asInteger(bytes: Buffer): Buffer {
  const digits = bytes.subarray(bytes.findIndex(Boolean));
  return digits[0] >= 0x80 ? Buffer.concat([Buffer.of(0), digits]) : digits;
}

function packet(payload: Buffer): Buffer {
  const padding = 16 - ((payload.length + 5) % 8);
  return strings(Buffer.concat([Buffer.of(padding), payload, Buffer.alloc(padding)]));
}

function payloadsIn(bytes: Buffer): Buffer[] {
  const end = bytes.length < 4 ? Infinity : 4 + bytes.readUInt32BE();
  return end > bytes.length ? [] : [bytes.subarray(5, end - bytes[4]), ...payloadsIn(bytes.subarray(end))];
}
