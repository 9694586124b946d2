import { chmodSync } from 'node:fs';
import { createServer, IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import * as path from 'node:path';
import { text } from 'node:stream/consumers';
import { digestOf, OciRepository } from '../../src/tools/oci';
import { Login, loginsFor } from '../../src/tools/registry/logins';
import { tempFolder } from '../support/files';
import { listening } from '../support/servers';

const PAIR = { username: 'ada', password: 'open:sesame' };
const AUTH = btoa('ada:open:sesame');
const BLOB = Buffer.from('content');

function useConfig(docker: object | string, helm: object = {}): void {
  process.env.DOCKER_CONFIG = tempFolder({
    'config.json': typeof docker === 'string' ? docker : JSON.stringify(docker),
  });
  process.env.HELM_CONFIG_HOME = tempFolder({ 'registry/config.json': JSON.stringify(helm) });
  delete process.env.HELM_REGISTRY_CONFIG;
}
beforeEach(() => useConfig({}));

const serve = (answer: RequestListener) => listening(createServer(answer));
const repositoryAt = (registry: string) => new OciRepository({ registry, repository: 'acme/app' });
const failureOf = (work: Promise<unknown>) => work.then(() => 'no failure', String);

describe('the logins', () => {
  async function found(registry: string) {
    const [logins, problems]: [Login[], string[]] = [[], []];
    for await (const login of loginsFor({ registry, repository: 'acme/app' }, (problem) => problems.push(problem)))
      logins.push(login);
    return { logins, problems };
  }

  test.each([
    ['r.example', 'r.example'],
    ['r.example:5000', 'https://r.example:5000'],
    ['r.example', 'http://R.example/v2/'],
    ['r.example', 'r.example/acme'],
    ['docker.io', 'https://index.docker.io/v1/'],
    ['docker.io', 'registry-1.docker.io'],
    ['registry-1.docker.io', 'https://index.docker.io/v1/'],
    ['index.docker.io', 'docker.io'],
  ])('of %s are found under %s', async (registry, key) => {
    const other = { auth: btoa('other:other') };
    useConfig({ auths: { 'r.example:1': other, 'r.example.org': other, [key]: { auth: AUTH } } });
    expect((await found(registry)).logins).toEqual([PAIR]);
  });

  test("come by how well their keys fit, and Helm's after Docker's", async () => {
    const named = (...keys: string[]) => Object.fromEntries(keys.map((key) => [key, { username: key }]));
    useConfig({ auths: named('r.example/ac', 'r.example', 'r.example/acme') }, { auths: named('https://r.example') });
    expect((await found('r.example')).logins.map(({ username }) => username)).toEqual([
      'r.example/acme',
      'r.example',
      'r.example/ac',
      'https://r.example',
    ]);
  });

  test('are read from a file with a byte order mark, and a broken file is named and not quoted', async () => {
    useConfig(`\ufeff${JSON.stringify({ auths: { 'r.example': PAIR } })}\r\n`);
    expect((await found('r.example')).logins).toEqual([PAIR]);
    useConfig('{"auth": sesame}');
    expect(await found('r.example')).toEqual({
      logins: [{}],
      problems: [`${path.join(String(process.env.DOCKER_CONFIG), 'config.json')} cannot be read: it is not JSON`],
    });
  });

  describe('of a credential helper', () => {
    beforeAll(() => {
      const scripts = {
        'docker-credential-store': `case $(cat) in
          r.example|https://old.example) echo '{"Username":"ada","Secret":"open:sesame"}';;
          https://index.docker.io/v1/) echo '{"Username":"<token>","Secret":"refresh"}';;
          *) echo credentials not found in native keychain; exit 1;; esac`,
        'docker-credential-garbled': 'echo sesame',
        'docker-credential-locked': 'echo sesame; exit 1',
      };
      const folder = tempFolder(
        Object.fromEntries(Object.entries(scripts).map(([name, code]) => [name, `#!/bin/sh\n${code}`])),
      );
      for (const name of Object.keys(scripts)) chmodSync(path.join(folder, name), 0o755);
      process.env.PATH = `${folder}${path.delimiter}${process.env.PATH}`;
    });

    test.each([
      ['r.example', { credsStore: 'store' }, PAIR, []],
      ['r.example', { credsStore: 'locked', credHelpers: { 'r.example': 'store' } }, PAIR, []],
      ['old.example', { credsStore: 'store', auths: { 'https://old.example': {} } }, PAIR, []],
      ['docker.io', { credHelpers: { 'docker.io': 'store' } }, { identityToken: 'refresh' }, []],
      ['new.example', { credsStore: 'store' }, {}, []],
      ['r.example', { credsStore: 'garbled' }, {}, ['docker-credential-garbled does not answer in JSON']],
      ['r.example', { credsStore: 'locked' }, {}, ['"docker-credential-locked get" fails for r.example']],
      ['r.example', { credsStore: 'gone' }, {}, ['docker-credential-gone is not installed, or not on the PATH']],
    ])('for %s under %j', async (registry, config, login, problems) => {
      useConfig(config);
      expect(await found(registry)).toEqual({ logins: [login], problems });
    });
  });
});

describe('a registry with a token service', () => {
  let registry: string;
  beforeAll(async () => {
    const tokens = await serve(async (request, response) => {
      const sent = request.method === 'POST' ? await text(request) : `${request.url} ${request.headers.authorization}`;
      const accepted = [
        `/?service=s&scope=a%3Apull&scope=b%3Apull%2Cpush Basic ${AUTH}`,
        'grant_type=refresh_token&refresh_token=fresh%2F1&client_id=cozy8s&service=s&scope=a%3Apull+b%3Apull%2Cpush',
      ];
      if (accepted.includes(sent)) response.end('{"access_token":"granted"}');
      else response.writeHead(request.method === 'POST' ? 400 : 401).end(JSON.stringify({ details: `bad: ${sent}` }));
    });
    registry = await serve(({ headers }, response) => {
      const challenge = `Bearer realm="http://${tokens}/", service=s, scope="a:pull b:pull,push"`;
      if (headers.authorization === 'Bearer granted') response.end(BLOB);
      else response.writeHead(401, { 'www-authenticate': challenge }).end();
    });
  });
  const pull = () => repositoryAt(registry).blob(digestOf(BLOB));

  test.each([{ auth: AUTH }, PAIR, { auth: btoa('0000:'), identitytoken: 'fresh/1' }, { registrytoken: 'granted' }])(
    'takes the login %j',
    async (login) => {
      useConfig({ auths: { [registry]: login } });
      expect(await pull()).toEqual(BLOB);
    },
  );

  test("takes Helm's login where Docker's has expired", async () => {
    useConfig({ auths: { [registry]: { identitytoken: 'expired' } } }, { auths: { [registry]: PAIR } });
    expect(await pull()).toEqual(BLOB);
  });

  test.each([{ auth: btoa('ada:expired/1') }, { identitytoken: 'expired/1' }])(
    'says why it refuses %j, without the login that it repeats',
    async (login) => {
      useConfig({ credsStore: 'gone', auths: { [registry]: login } });
      const failure = await failureOf(pull());
      expect(failure).toMatch(
        /answers 40[01] .*: bad: .*\*\*\*[^]*docker-credential-gone is not installed.*docker login/,
      );
      expect(failure).not.toMatch(new RegExp(`expired|${btoa('ada:expired/1')}`));
    },
  );
});

describe('a redirect to another host', () => {
  /** A registry that wants a login and then redirects, and what the other host is sent. */
  async function redirecting(login: object, answer: (response: ServerResponse) => void) {
    const seen: string[] = [];
    const other = await serve(async (request, response) => {
      seen.push(`${request.method} ${request.headers.authorization} ${await text(request)}`);
      answer(response);
    });
    const registry = await serve(({ url, headers }, response) => {
      const challenge = 'identitytoken' in login ? `Bearer realm="http://${headers.host}/token"` : 'Basic realm="r"';
      if (headers.authorization || url === '/token')
        response.writeHead(307, { location: `http://${other}/?sig=x` }).end();
      else response.writeHead(401, { 'www-authenticate': challenge }).end();
    });
    useConfig({ auths: { [registry]: login } });
    return { seen, pull: repositoryAt(registry).blob(digestOf(BLOB)) };
  }

  test('is followed without the login', async () => {
    const { seen, pull } = await redirecting(PAIR, (response) => response.end(BLOB));
    expect(await pull).toEqual(BLOB);
    expect(seen).toEqual(['GET undefined ']);
  });

  test('gets no login by asking for one', async () => {
    const { seen, pull } = await redirecting(PAIR, (response) =>
      response.writeHead(401, { 'www-authenticate': 'Basic realm="r"' }).end(),
    );
    expect(await failureOf(pull)).toMatch(/: 127\.0\.0\.1:\d+ answers 401 Unauthorized for sha256:\w+\n/);
    expect(seen).toEqual(['GET undefined ']);
  });

  test('is not followed with a refresh token', async () => {
    const { seen, pull } = await redirecting({ identitytoken: 'fresh' }, (response) => response.end());
    expect(await failureOf(pull)).toContain('redirects the login to another host');
    expect(seen).toEqual([]);
  });
});

describe('a registry that fails', () => {
  test('once at each step of an upload still gets the whole blob', async () => {
    const seen: string[] = [];
    const registry = await serve(async (request, response) => {
      const isRepeat = seen.at(-1)?.startsWith(String(request.method));
      seen.push(`${request.method} ${await text(request)}`);
      if (!isRepeat) response.writeHead(request.method === 'POST' ? 429 : 503, { 'retry-after': '0' }).end();
      else response.writeHead(request.method === 'HEAD' ? 404 : 202, { location: 'upload-1' }).end();
    });
    await repositoryAt(registry).putBlob(digestOf(BLOB), async () => BLOB);
    expect(seen).toEqual(['HEAD ', 'HEAD ', 'POST ', 'POST ', 'PUT content', 'PUT content']);
  });

  const errors = (code: string, message: string) => JSON.stringify({ errors: [{ code, message, detail: {} }] });
  test.each([
    [403, {}, errors('DENIED', 'quota\nexceeded'), 1, /403 Forbidden for the manifest 1: DENIED: quota exceeded\n/],
    [429, { 'retry-after': '3600' }, errors('TOOMANYREQUESTS', 'daily limit'), 1, /daily limit\n.*in 3600 seconds/],
    [503, { 'retry-after': '0' }, 'read-only for now', 5, /Unavailable for the manifest 1: read-only for now\n.*later/],
    [400, { 'content-type': 'text/html' }, '<html>', 1, /400 Bad Request for the manifest 1\n/],
    [302, { location: '/' }, '', 11, /redirects more than 10 times/],
  ])('with %d is reported in its own words', async (status, headers, body, requests, expected) => {
    const answer = jest.fn((_: IncomingMessage, response: ServerResponse) =>
      response.writeHead(status, headers).end(body),
    );
    expect(await failureOf(repositoryAt(await serve(answer)).has('1'))).toMatch(expected);
    expect(answer).toHaveBeenCalledTimes(requests);
  });

  test('by redirecting an upload to a page is not believed', async () => {
    const registry = await serve(({ method }, response) =>
      response.writeHead(method === 'PUT' ? 302 : 200, { location: '/sign-in' }).end(),
    );
    const manifest = { digest: '', mediaType: 'a/b', bytes: BLOB, layers: [], manifests: [] };
    await expect(repositoryAt(registry).putManifest('1', manifest)).rejects.toThrow('302 Found for an upload');
  });
});
