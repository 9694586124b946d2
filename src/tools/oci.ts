import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import * as path from 'node:path';
import { runProgram } from './process';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { mapAt, valueAt } from '../core/json';
import { readYamlMap } from '../core/text-file';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
];
const DOCKER_HUB = 'docker.io';
const TIMEOUT = 10 * 60_000;

/** Something in a registry. */
export interface OciReference {
  /** The host, with its port. */
  readonly registry: string;
  readonly repository: string;
  readonly tag?: string;
  readonly digest?: string;
}

/** How a manifest names a blob or another manifest. */
export interface OciDescriptor {
  readonly mediaType: string;
  readonly digest: string;
  readonly size: number;
}

/** A manifest or an index, with the bytes that its digest is of. */
export interface OciManifest {
  readonly digest: string;
  readonly mediaType: string;
  readonly bytes: Buffer;
  readonly config?: OciDescriptor;
  readonly layers: readonly OciDescriptor[];
  /** What an index lists. */
  readonly manifests: readonly OciDescriptor[];
}

/** Reads `[oci://][HOST/]PATH[:TAG][@DIGEST]`, with Docker's defaults for a name without a host. */
export function parseOciReference(text: string): OciReference {
  const [, name, tag, digest] = /^(?:oci:\/\/)?(.*?)\/*(?::([^:/@]+))?(?:@(.*))?$/s.exec(text) as RegExpExecArray;
  const [first, ...rest] = name.split('/');
  const hasHost = text.startsWith('oci://') || (rest.length > 0 && (/[.:]/.test(first) || first === 'localhost'));
  const [registry, repository] = hasHost ? [first, rest.join('/')] : [DOCKER_HUB, name];
  const isOfficial = registry === DOCKER_HUB && !repository.includes('/');
  return { registry, repository: isOfficial ? `library/${repository}` : repository, tag, digest };
}

/** A reference in full, without a scheme. */
export function formatOciReference({ registry, repository, tag, digest }: OciReference): string {
  return `${registry}/${repository}${tag ? `:${tag}` : ''}${digest ? `@${digest}` : ''}`;
}

/** Whether a host, with or without a port, is this machine. */
export function isLoopback(host: string): boolean {
  return /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/.test(host);
}

/** The digest of some bytes, as registries write it. */
export function digestOf(bytes: Buffer, algorithm = 'sha256'): string {
  return `${algorithm}:${createHash(algorithm).update(bytes).digest('hex')}`;
}

/** One repository of a registry. Logins come from Docker's configuration. Whatever is read by digest is verified. */
export class OciRepository {
  private readonly base: URL;
  private authorization?: string;

  /** Plain HTTP is spoken only to loopback, or where `insecure` says so. */
  constructor(
    private readonly reference: OciReference,
    private readonly options: { readonly insecure?: boolean } = {},
  ) {
    const { registry, repository } = reference;
    const scheme = options.insecure || isLoopback(registry) ? 'http' : 'https';
    const url = `${scheme}://${registry === DOCKER_HUB ? 'registry-1.docker.io' : registry}/v2/${repository}/`;
    if (!URL.canParse(url) || !/^[\w.:[\]-]+\/[a-z0-9][\w./-]*$/.test(`${registry}/${repository}`))
      throw this.failure('this is not the name of a repository', 'Write it as HOST/PATH.');
    this.base = new URL(url);
  }

  /** The manifest under a tag or a digest. */
  public async manifest(tagOrDigest: string): Promise<OciManifest> {
    const response = await this.send('GET', `manifests/${tagOrDigest}`, { accept: MANIFEST_TYPES.join(', ') });
    const bytes = await this.body(response, tagOrDigest);
    const { mediaType, config, layers, manifests } = this.json(bytes);
    return {
      digest: digestOf(bytes),
      mediaType: mediaType ?? response.headers.get('content-type'),
      bytes,
      config,
      layers: layers ?? [],
      manifests: manifests ?? [],
    };
  }

  /** Whether there is a manifest under a tag or a digest. */
  public async has(tagOrDigest: string): Promise<boolean> {
    const response = await this.send('HEAD', `manifests/${tagOrDigest}`, { accept: MANIFEST_TYPES.join(', ') });
    if (response.status !== 404) await this.body(response, `the manifest ${tagOrDigest}`);
    return response.ok;
  }

  /** The content of a blob. */
  public async blob(digest: string): Promise<Buffer> {
    return this.body(await this.send('GET', `blobs/${digest}`), digest);
  }

  /** Every tag. */
  public async tags(): Promise<string[]> {
    const tags: string[] = [];
    for (let page: string | undefined = 'tags/list'; page;) {
      const response = await this.send('GET', page);
      tags.push(...(this.json(await this.body(response, 'the list of tags')).tags ?? []));
      page = /<([^>]+)>;\s*rel="?next/.exec(response.headers.get('link') ?? '')?.[1];
    }
    return tags;
  }

  /** Uploads a blob unless the repository has it, in which case `read` is not called. */
  public async putBlob(digest: string, read: () => Promise<Buffer>): Promise<void> {
    if ((await this.send('HEAD', `blobs/${digest}`)).ok) return;
    const started = await this.send('POST', 'blobs/uploads/');
    await this.body(started, 'an upload');
    const target = new URL(started.headers.get('location') ?? '', this.base);
    target.searchParams.set('digest', digest);
    const headers = { 'content-type': 'application/octet-stream' };
    await this.body(await this.send('PUT', target.href, headers, await read()), 'an upload');
  }

  /** Stores a manifest byte for byte, so that its digest stays. */
  public async putManifest(tagOrDigest: string, { mediaType, bytes }: OciManifest): Promise<void> {
    const response = await this.send('PUT', `manifests/${tagOrDigest}`, { 'content-type': mediaType }, bytes);
    await this.body(response, 'an upload');
  }

  private async send(method: string, target: string, headers: Record<string, string> = {}, body?: Buffer) {
    const url = new URL(target, this.base);
    const isRegistry = url.origin === this.base.origin;
    const attempt = () =>
      this.fetch(url, {
        method,
        body,
        headers: isRegistry && this.authorization ? { ...headers, authorization: this.authorization } : headers,
      });
    const response = await attempt();
    if (response.status !== 401 || !isRegistry) return response;
    await response.body?.cancel();
    this.authorization = await this.answer(response.headers.get('www-authenticate') ?? '');
    return attempt();
  }

  private async answer(challenge: string): Promise<string | undefined> {
    const login = await dockerLogin(this.reference.registry);
    const basic = login && `Basic ${login}`;
    const { realm, ...query } = Object.fromEntries(
      Array.from(challenge.matchAll(/(realm|service|scope)="([^"]*)"/g), ([, key, value]) => [key, value]),
    );
    if (!/^bearer /i.test(challenge) || !URL.canParse(realm)) return basic;
    const url = new URL(realm);
    if (url.protocol !== 'https:' && !this.options.insecure && !isLoopback(url.host))
      throw this.failure(`the registry asks for a login over plain HTTP, at ${url.host}`, 'Serve its tokens over TLS.');
    for (const [key, value] of Object.entries(query)) url.searchParams.set(key, value);
    const response = await this.fetch(url, { headers: basic ? { authorization: basic } : {} });
    const granted = this.json(await this.body(response, 'a token'));
    return `Bearer ${granted.token ?? granted.access_token}`;
  }

  private fetch(url: URL, init: RequestInit): Promise<Response> {
    return this.reaching(fetch(url, { ...init, signal: AbortSignal.timeout(TIMEOUT) }));
  }

  private reaching<T>(transfer: Promise<T>): Promise<T> {
    return transfer.catch((error: Error) => {
      const reason = messageOf(error.cause ?? error) || error.message;
      throw this.failure(`the registry cannot be reached: ${reason}`, 'Check the address and the network.');
    });
  }

  private async body(response: Response, wanted: string): Promise<Buffer> {
    const bytes = Buffer.from(await this.reaching(response.arrayBuffer()));
    if (!response.ok) {
      const isRefusal = response.status === 401 || response.status === 403;
      const next = isRefusal ? `Check the name, or run docker login ${this.reference.registry}.` : 'Check the name.';
      throw this.failure(`the registry answers ${response.status} ${response.statusText} for ${wanted}`, next);
    }
    const algorithm = /^(sha256|sha512):/.exec(wanted)?.[1];
    if (algorithm && digestOf(bytes, algorithm) !== wanted)
      throw this.failure(`what the registry sent for ${wanted} has another digest`, 'Check the registry.');
    return bytes;
  }

  private json(bytes: Buffer) {
    try {
      return JSON.parse(bytes.toString()) ?? {};
    } catch {
      throw this.failure('the answer is not JSON', 'Check that this address is an OCI registry.');
    }
  }

  private failure(message: string, next: string): DiagnosticError {
    const name = `${this.reference.registry.replace(/^.*@/, '')}/${this.reference.repository}`;
    return new DiagnosticError({ code: 'registry-failed', message: `${name}: ${message}`, next });
  }
}

/** `user:password` in base64, from Docker's configuration or the credential helper that it names. */
async function dockerLogin(registry: string): Promise<string | undefined> {
  const file = path.join(process.env.DOCKER_CONFIG || path.join(homedir(), '.docker'), 'config.json');
  if (!existsSync(file)) return undefined;
  const config = readYamlMap(file).value;
  const server = registry === DOCKER_HUB ? 'https://index.docker.io/v1/' : registry;
  const encode = (user: unknown, password: unknown) => Buffer.from(`${user}:${password}`).toString('base64');
  const helper = valueAt(config, ['credHelpers', server]) ?? config.credsStore;
  const stored = helper ? await runProgram(`docker-credential-${helper}`, ['get'], { input: server }) : undefined;
  if (stored?.ok) {
    const { Username, Secret } = JSON.parse(stored.stdout.toString());
    return encode(Username, Secret);
  }
  const { auth, username, password } = {
    ...mapAt(config, ['auths', `https://${server}`]),
    ...mapAt(config, ['auths', server]),
  };
  return auth ? String(auth) : username ? encode(username, password) : undefined;
}
