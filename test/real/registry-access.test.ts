import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import * as http from 'node:http';
import * as https from 'node:https';
import * as net from 'node:net';
import * as path from 'node:path';
import { packagedChart, pushCharts, useEmptyHome } from './support/chart-repository';
import { output } from './support/programs';
import { Registry, startRegistry } from './support/registry';
import { OciRepository } from '../../src/tools/oci';
import { runProgram } from '../../src/tools/process';
import { CLI } from '../support/cli';
import { tempFolder } from '../support/files';
import { fleetFile } from '../support/fleet';
import { listening } from '../support/servers';

/** Not taken for loopback, and so sent to the proxy, which leads it to the registry whatever its name. */
const NAME = 'registry.localhost';
const PROXY_LOGIN = 'ada:p%40ss';
const certificates = tempFolder();
const [KEY, CERTIFICATE] = ['key', 'ca.pem'].map((name) => path.join(certificates, name));
let registry: Registry;
let archive: string;
let tlsHost: string;
let proxies: Record<string, string>;
let proxied: string[];

/** Passes a request on to docker-registry, which asks for no login itself. */
function forward(request: http.IncomingMessage, response: http.ServerResponse, scheme: string): void {
  const { pathname, search } = new URL(String(request.url), 'http://any');
  const options = { method: request.method, headers: { ...request.headers, 'x-forwarded-proto': scheme } };
  request.pipe(
    http.request(`http://${registry.host}${pathname}${search}`, options, (answer) =>
      answer.pipe(response.writeHead(Number(answer.statusCode), answer.headers)),
    ),
  );
}

function tunnel(client: NodeJS.ReadWriteStream): void {
  const server = net.connect(Number(tlsHost.split(':')[1]), '127.0.0.1');
  client.on('error', () => server.destroy());
  client.pipe(server.on('error', () => client.end())).pipe(client);
}

function asProxy(server: http.Server): http.Server {
  return server
    .on('request', (request, response) => {
      proxied.push(String(request.url));
      forward(request, response, 'http');
    })
    .on('connect', ({ url, headers }, client) => {
      if (headers['proxy-authorization'] !== `Basic ${btoa(decodeURIComponent(PROXY_LOGIN))}`)
        return void client.end('HTTP/1.1 407 No\r\n\r\n');
      proxied.push(String(url));
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      tunnel(client);
    });
}

async function socks(client: net.Socket): Promise<void> {
  await once(client, 'data');
  client.write(Buffer.from([5, 0]));
  const [request] = await once(client, 'data');
  proxied.push(`${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`);
  client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
  tunnel(client);
}

beforeAll(async () => {
  useEmptyHome();
  const names = `subjectAltName=DNS:${NAME},IP:127.0.0.1,IP:0.0.0.0`;
  const newCertificate = 'req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext'.split(' ');
  await output('openssl', [...newCertificate, names, '-keyout', KEY, '-out', CERTIFICATE]);
  [registry, archive] = await Promise.all([startRegistry(), packagedChart('web', '1.0.0')]);
  await pushCharts(`oci://${registry.host}/charts`, archive);
  const tls = { key: readFileSync(KEY), cert: readFileSync(CERTIFICATE) };
  tlsHost = await listening(
    https.createServer(tls, (request, response) => {
      if (request.headers.authorization === `Basic ${btoa('ada:sesame')}`) forward(request, response, 'https');
      else response.writeHead(401, { 'www-authenticate': 'Basic realm="test"' }).end();
    }),
  );
  proxies = {
    http: `http://${PROXY_LOGIN}@${await listening(asProxy(http.createServer()))}`,
    https: `https://${PROXY_LOGIN}@${await listening(asProxy(https.createServer(tls)))}`,
    socks5: `socks5://${await listening(net.createServer((client) => void socks(client)))}`,
  };
});
afterAll(() => registry.stop());

beforeEach(() => {
  useEmptyHome();
  proxied = [];
  for (const name of Object.keys(process.env)) if (/_proxy$|^SSL_CERT_/i.test(name)) delete process.env[name];
  const auths = Object.fromEntries([NAME, tlsHost, '0.0.0.0'].map((host) => [host, { auth: btoa('ada:sesame') }]));
  process.env.DOCKER_CONFIG = tempFolder({ 'config.json': JSON.stringify({ auths }) });
  Object.assign(process.env, { HTTPS_PROXY: proxies.http, SSL_CERT_FILE: CERTIFICATE });
});

const tagsAt = (host: string, insecure = false) =>
  new OciRepository({ registry: host, repository: 'charts/web' }, { insecure }).tags();

/** A process of its own, because Helm is waited for synchronously, which would stall the servers in this one. */
async function cozy8s(...args: string[]): Promise<string> {
  const { stdout, stderr } = await runProgram(process.execPath, [CLI, ...args]);
  return `${stdout}${stderr}`;
}

const fleetOf = (repository: object, mirror?: string) =>
  fleetFile({
    mirror: mirror && { url: mirror },
    repositories: { shop: repository },
    releases: { web: { repository: 'shop', namespace: 'web', version: '^1' } },
    clusters: { prod: {} },
  });

it.each([
  ['behind a proxy', () => NAME],
  ['on loopback', () => tlsHost],
])('locks and mirrors %s, with a private certificate authority and the login of Helm', async (where, host) => {
  process.env.DOCKER_CONFIG = tempFolder();
  await output('helm', ['registry', 'login', host(), '--username=ada', '--password-stdin'], { input: 'sesame' });
  const mirror = `oci://${host()}/${where.replaceAll(' ', '-')}`;
  const fleet = fleetOf({ oci: `oci://${host()}/charts` }, mirror);
  expect(await cozy8s('lock', '-f', fleet)).toContain('1.0.0');
  expect(await cozy8s('mirror', '-f', fleet)).toContain('copied');
  expect(await output('helm', ['show', 'chart', `${mirror}/shop/web`])).toContain('version: 1.0.0');
});

it.each(['http', 'https', 'socks5'])('reaches a registry through a proxy that speaks %s', async (scheme) => {
  process.env.HTTPS_PROXY = proxies[scheme];
  expect(await tagsAt(NAME)).toEqual(['1.0.0']);
  expect(new Set(proxied)).toEqual(new Set([`${NAME}:443`]));
});

it('sends plain HTTP to HTTP_PROXY without a tunnel', async () => {
  process.env.HTTP_PROXY = proxies.http;
  expect(await tagsAt(NAME, true)).toEqual(['1.0.0']);
  expect(proxied).toEqual([`http://${NAME}/v2/charts/web/tags/list`]);
});

it("compares the certificate with the registry's name or address, also through a proxy", async () => {
  expect(await tagsAt('0.0.0.0')).toEqual(['1.0.0']);
  await expect(tagsAt('other.localhost')).rejects.toThrow("does not match certificate's altnames");
});

it('names a proxy that refuses, without its password', async () => {
  process.env.HTTPS_PROXY = proxies.http.replace(PROXY_LOGIN, 'ada:mistaken');
  const failure = await tagsAt(NAME).catch(String);
  expect(failure).toMatch(/the proxy answers 407 Proxy Authentication Required \(through 127\.0\.0\.1:\d+\)/);
  expect(failure).not.toContain('mistaken');
});

it('trusts a certificate authority only once it is named, for which a folder does too', async () => {
  delete process.env.SSL_CERT_FILE;
  await expect(tagsAt(tlsHost)).rejects.toThrow(/self-signed certificate[^]*SSL_CERT_FILE/);
  process.env.SSL_CERT_DIR = [path.join(certificates, 'missing'), certificates].join(path.delimiter);
  expect(await tagsAt(tlsHost)).toEqual(['1.0.0']);
});

it('asks a Helm repository again for an index and a chart that it was too busy to send', async () => {
  await output('helm', ['repo', 'index', path.dirname(archive)]);
  const asked: string[] = [];
  const host = await listening(
    http.createServer(({ url = '' }, response) => {
      if (asked.includes(url)) response.end(readFileSync(path.join(path.dirname(archive), url)));
      else response.writeHead(url.endsWith('.tgz') ? 503 : 429).end();
      asked.push(url);
    }),
  );
  expect(await cozy8s('lock', '-f', fleetOf({ helm: `http://${host}` }))).toContain('1.0.0');
  expect(asked).toEqual(['/index.yaml', '/index.yaml', '/web-1.0.0.tgz', '/web-1.0.0.tgz']);
});

it('leaves it to Helm to ask a busy registry again', async () => {
  let refused = 0;
  const host = await listening(
    http.createServer((request, response) => {
      if (request.url?.includes('/blobs/') && refused++ === 0) response.writeHead(429, { 'retry-after': '1' }).end();
      else forward(request, response, 'http');
    }),
  );
  expect(await cozy8s('lock', '-f', fleetOf({ oci: `oci://${host}/charts` }))).not.toContain('error');
  expect(refused).toBeGreaterThan(1);
});
