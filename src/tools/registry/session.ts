import { errorMessageOf } from './error-message';
import { DOCKER_HUB, Login, loginsFor, RepositoryName } from './logins';
import { DiagnosticError, messageOf } from '../../core/diagnostic';
import { isLoopback } from '../http/proxy';
import { HttpRequest, HttpResponse, sendRequest, statusLine } from '../http/request';
import { isTemporary } from '../http/retry';

type Request = Pick<HttpRequest, 'method' | 'headers' | 'body'>;

/** Speaks to one repository of a registry: it logs in when asked to, and turns a failure into a diagnostic. */
export class RegistrySession {
  private readonly base: URL;
  private challenge?: string;
  private authorization?: string;
  private refusal?: HttpResponse;
  private readonly secrets = new Set<string>();
  private readonly loginProblems = new Set<string>();

  /** Plain HTTP is spoken only to loopback, or where `insecure` says so. */
  constructor(
    private readonly name: RepositoryName,
    private readonly insecure = false,
  ) {
    const { registry, repository } = name;
    const scheme = insecure || isLoopback(registry) ? 'http' : 'https';
    const url = `${scheme}://${registry === DOCKER_HUB ? 'registry-1.docker.io' : registry}/v2/${repository}/`;
    if (!URL.canParse(url) || !/^[\w.:[\]-]+\/[a-z0-9][\w./-]*$/.test(`${registry}/${repository}`))
      throw this.failure('this is not a valid name for an OCI repository', 'Write it as HOST/PATH.');
    this.base = new URL(url);
  }

  /** Sends a request for a path below the repository, or for a URL. Only the registry itself is sent the login. */
  public async send(target: string, request: Request): Promise<HttpResponse> {
    let response = await this.sendInEitherScheme(target, request);
    if (!isRefusal(response) || response.url.origin !== this.base.origin) return response;
    this.challenge = response.headers['www-authenticate'] ?? this.challenge;
    if (this.challenge === undefined && response.status === 403) return response;

    // The first login is the one that the user expects to work, so its refusal is the one to show.
    let refusal: HttpResponse | undefined;
    for await (const login of loginsFor(this.name, (problem) => this.loginProblems.add(problem))) {
      const granted = await this.authorize(login, this.challenge ?? '');
      if (typeof granted === 'string') {
        this.authorization = granted;
        response = await this.sendToRegistry(target, request);
        if (!isRefusal(response)) return response;
      }
      refusal ??= typeof granted === 'object' ? granted : response;
    }
    return (this.refusal = refusal ?? response);
  }

  /** The body of an answer, which must be a success. */
  public bodyOf(response: HttpResponse, wanted: string): Buffer {
    if (response.ok) return response.body;
    const said = errorMessageOf(response, this.secrets);
    const server = response.url.origin === this.base.origin ? 'the registry' : response.url.host;
    const message = `${server} answers ${statusLine(response.status)} for ${wanted}${said && `: ${said}`}`;
    throw this.failure(message, this.adviceFor(response));
  }

  /** The value of an answer in JSON, which must be a success. */
  public jsonOf(response: HttpResponse, wanted: string) {
    const text = this.bodyOf(response, wanted).toString();
    try {
      return JSON.parse(text) ?? {};
    } catch {
      throw this.failure("the registry's answer is not JSON", 'Check that this address is an OCI registry.');
    }
  }

  /** An error that names the repository. */
  public failure(message: string, next: string): DiagnosticError {
    const name = `${this.name.registry.replace(/^.*@/, '')}/${this.name.repository}`;
    return new DiagnosticError({ code: 'registry-failed', message: `${name}: ${message}`, next });
  }

  private adviceFor(response: HttpResponse): string {
    const { status, headers } = response;
    const login = `Check the repository's name and your permissions, or run docker login ${this.name.registry}.`;
    if (isRefusal(response) || response === this.refusal) return [...this.loginProblems, login].join('. ');
    if (status === 407) return 'Put the login of the proxy in HTTP_PROXY, as http://USER:PASSWORD@HOST:PORT.';
    if (!isTemporary(status)) return status === 404 ? 'Check the name.' : "Check the name, and the registry's log.";
    return Number(headers['retry-after']) > 1
      ? `Run again in ${headers['retry-after']} seconds, as the registry asks.`
      : 'Run again later.';
  }

  /** A registry on loopback may serve TLS, as a forwarded port does. It then rejects plain HTTP, or hangs up. */
  private async sendInEitherScheme(target: string, request: Request): Promise<HttpResponse> {
    const first = this.sendToRegistry(target, request);
    if (this.insecure || this.base.protocol === 'https:' || this.authorization) return first;
    const isRejected = await first.then(({ status, body }) => status === 400 && body.includes('HTTPS'), hasHungUp);
    if (!isRejected) return first;
    this.base.protocol = 'https:';
    return this.sendToRegistry(target, request);
  }

  private async sendToRegistry(target: string, request: Request): Promise<HttpResponse> {
    const url = new URL(target, this.base);
    return this.reach({
      ...request,
      url,
      authorization: url.origin === this.base.origin ? this.authorization : undefined,
    });
  }

  private async reach(request: HttpRequest): Promise<HttpResponse> {
    try {
      return await sendRequest(request);
    } catch (error) {
      const isUntrusted = /SELF_SIGNED|UNABLE_TO_(?:GET_ISSUER|VERIFY_LEAF)/.test((error as { code: string }).code);
      const next = isUntrusted
        ? "Add the registry's certificate authority to the system's, or name its file in SSL_CERT_FILE."
        : 'Check the address, the network, and HTTPS_PROXY if you need a proxy.';
      throw this.failure(`the registry cannot be reached: ${messageOf(error)}`, next);
    }
  }

  /** The `Authorization` header with which a login answers a challenge, or the refusal of the token service. */
  private async authorize(login: Login, challenge: string): Promise<string | HttpResponse | undefined> {
    const { username = '', password = '', identityToken, registryToken } = login;
    const pair = username || password ? Buffer.from(`${username}:${password}`).toString('base64') : undefined;
    this.hide(password, pair, identityToken, registryToken);
    const basic = pair && `Basic ${pair}`;
    const { realm = '', service, scope } = parametersOf(challenge);
    if (!/^bearer /i.test(challenge)) return basic;
    if (registryToken) return `Bearer ${registryToken}`;
    if (!URL.canParse(realm)) return basic;

    const url = new URL(realm);
    if (url.protocol !== 'https:' && !this.insecure && !isLoopback(url.host))
      throw this.failure(
        `the registry asks for a login over plain HTTP, at ${url.host}`,
        "Serve the registry's token endpoint over HTTPS.",
      );
    const response = await this.reach(
      identityToken ? refreshRequest(url, identityToken, service, scope) : tokenRequest(url, basic, service, scope),
    );
    // OAuth 2 refuses an expired refresh token with 400.
    if (isRefusal(response) || response.status === 400) return response;
    const granted = this.jsonOf(response, 'a token');
    const token: unknown = granted.access_token || granted.token;
    if (typeof token !== 'string')
      throw this.failure(`${url.host} answers the login without a token`, 'Check the registry.');
    this.hide(token);
    return `Bearer ${token}`;
  }

  private hide(...secrets: (string | undefined)[]): void {
    for (const secret of secrets) if (secret) this.secrets.add(secret).add(encodeURIComponent(secret));
  }
}

function isRefusal({ status }: HttpResponse): boolean {
  return status === 401 || status === 403;
}

function hasHungUp(error: unknown): boolean {
  return /socket hang up|ECONNRESET/.test(messageOf(error));
}

/** The parameters of a `WWW-Authenticate` header, whose values may be quoted. */
function parametersOf(challenge: string): Partial<Record<string, string>> {
  const parameters = challenge.matchAll(/(\w+)\s*=\s*(?:"([^"]*)"|([^\s,]*))/g);
  return Object.fromEntries(Array.from(parameters, ([, key, quoted, bare]) => [key.toLowerCase(), quoted ?? bare]));
}

/** Asks for a token with a password, or anonymously: distribution's docs/spec/auth/token.md. */
function tokenRequest(realm: URL, authorization?: string, service?: string, scope?: string): HttpRequest {
  const url = new URL(realm);
  if (service) url.searchParams.set('service', service);
  for (const each of scope?.match(/\S+/g) ?? []) url.searchParams.append('scope', each);
  return { method: 'GET', url, authorization };
}

/** Asks for a token with a refresh token: distribution's docs/spec/auth/oauth.md. */
function refreshRequest(url: URL, refreshToken: string, service = '', scope?: string): HttpRequest {
  const form = { grant_type: 'refresh_token', refresh_token: refreshToken, client_id: 'cozy8s', service };
  const body = Buffer.from(new URLSearchParams({ ...form, ...(scope && { scope }) }).toString());
  const headers = { 'content-type': 'application/x-www-form-urlencoded' };
  return { method: 'POST', url, headers, body, isBodySecret: true };
}
