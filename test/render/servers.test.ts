import { once } from 'node:events';
import { createServer, RequestListener } from 'node:http';
import { AddressInfo } from 'node:net';
import { LookupApi, withLookupServer } from '../../src/render/lookup';
import { ObjectStore } from '../../src/render/object-store';
import { digestOf, OciRepository } from '../../src/tools/oci';
import { tempFolder } from '../support/files';

test('the lookup server answers only a GET under its own secret path', async () => {
  const store = new ObjectStore();
  store.add([{ apiVersion: 'v1', kind: 'Secret', metadata: { name: 's' }, stringData: { a: 'b' } }], 'acme');
  const secret = '/api/v1/namespaces/acme/secrets/s';
  const [, paths] = await withLookupServer(new LookupApi(store, '1.33.0', []), async (url) => {
    expect(new URL(url).hostname).toBe('127.0.0.1');
    expect(await (await fetch(url + secret)).json()).toMatchObject({ data: { a: btoa('b') } });
    expect((await fetch(new URL(url).origin + secret)).status).toBe(404);
    expect((await fetch(url + secret, { method: 'DELETE' })).status).toBe(404);
  });
  expect(paths).toEqual([secret]);
});

describe('a registry', () => {
  async function withRegistry(answer: RequestListener, work: (repository: OciRepository) => Promise<void>) {
    process.env.DOCKER_CONFIG = tempFolder();
    const server = createServer(answer);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const registry = `127.0.0.1:${(server.address() as AddressInfo).port}`;
    await work(new OciRepository({ registry, repository: 'acme/app' })).finally(() =>
      server.close().closeAllConnections(),
    );
  }

  test('that hands out anonymous tokens is read with one, page by page', () =>
    withRegistry(
      ({ url, headers }, response) => {
        const challenge = `Bearer realm="http://${headers.host}/token",scope="repository:acme/app:pull"`;
        if (url === '/token?scope=repository%3Aacme%2Fapp%3Apull') response.end('{"token":"t"}');
        else if (headers.authorization !== 'Bearer t') response.writeHead(401, { 'www-authenticate': challenge }).end();
        else if (url?.includes('last=')) response.end('{"tags":["2"]}');
        else response.writeHead(200, { link: '</v2/acme/app/tags/list?last=1>; rel="next"' }).end('{"tags":["1"]}');
      },
      async (repository) => expect(await repository.tags()).toEqual(['1', '2']),
    ));

  test('that sends other bytes than a digest names is not believed', () =>
    withRegistry(
      (_, response) => response.end('other'),
      (repository) =>
        expect(repository.blob(digestOf(Buffer.from('wanted')))).rejects.toThrow('does not match that digest'),
    ));
});
