import { proxyFor } from '../../src/tools/http/proxy';
import { retryDelay } from '../../src/tools/http/retry';

describe('the proxy', () => {
  const proxyOf = (url: string, env: NodeJS.ProcessEnv) => proxyFor(new URL(url), env)?.href;

  test.each([
    ['https://a.example', { HTTPS_PROXY: 'http://p:1', https_proxy: 'http://q:1' }, 'http://p:1/'],
    ['https://a.example', { HTTPS_PROXY: '', https_proxy: 'u:secret@q:1' }, 'http://u:secret@q:1/'],
    ['https://a.example', { HTTP_PROXY: 'http://p:1', ALL_PROXY: 'http://p:1' }, undefined],
    ['http://a.example', { HTTPS_PROXY: 'http://p:1', http_proxy: 'socks5://q:1' }, 'socks5://q:1'],
    ['https://localhost:5000', { HTTPS_PROXY: 'http://p:1' }, undefined],
    ['https://[::1]', { HTTPS_PROXY: 'http://p:1' }, undefined],
  ])('of %s under %j is %s', (url, env, expected) => expect(proxyOf(url, env)).toBe(expected));

  test.each([
    ['*', 'a.example', true],
    ['other, EXAMPLE ', 'a.example', true],
    ['a.example', 'a.example:5000', true],
    ['a.example', 'beta.example', false],
    ['.a.example', 'a.example', false],
    ['*.a.example', 'b.a.example', true],
    ['a.example:443', 'a.example', true],
    ['a.example:443', 'a.example:5000', false],
    ['10.0.0.0/8', '10.1.2.3:5000', true],
    ['10.0.0.0/8', '11.1.2.3', false],
    ['10.0.0.0/99,a/1,,', '10.0.0.0', false],
    ['10.1.2.3:5000', '10.1.2.3:5000', true],
    ['2.3', '10.1.2.3', false],
    ['fd00::/8', '[fd00::1]', true],
    ['fd00:0::1', '[fd00::1]', true],
    ['[fd00::1]:80', '[fd00::1]', false],
  ])('with NO_PROXY=%s, %s is reached directly: %s', (exemptions, host, isDirect) => {
    expect(proxyOf(`https://${host}`, { HTTPS_PROXY: 'p:1', no_proxy: exemptions }) === undefined).toBe(isDirect);
  });

  test('that is no URL is named, and not shown', () => {
    expect(() => proxyOf('https://a.example', { HTTPS_PROXY: 'ftp://u:secret@p' })).toThrow(
      /^HTTPS_PROXY is not an http:\/\/, https:\/\/ or socks5:\/\/ URL$/,
    );
  });
});

test.each([
  [429, 0, '2', 2000],
  [503, 0, 'Thu, 01 Jan 1970 00:00:30 GMT', 20_000],
  [503, 0, 'Thu, 01 Jan 1970 00:00:01 GMT', 0],
  [502, 0, undefined, 250],
  [500, 3, 'soon', 2000],
  [500, 4, '1', undefined],
  [429, 0, '61', undefined],
  [404, 0, '1', undefined],
])('the status %d after %d retries, with Retry-After %s, is waited out for %s ms', (status, retries, after, delay) => {
  expect(retryDelay(status, retries, after, 10_000)).toBe(delay);
});
