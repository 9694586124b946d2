import { createHash } from 'node:crypto';
import { HttpResponse } from './http/request';
import { DOCKER_HUB, RepositoryName } from './registry/logins';
import { RegistrySession } from './registry/session';

const MANIFEST_TYPES = [
  'application/vnd.oci.image.manifest.v1+json',
  'application/vnd.oci.image.index.v1+json',
  'application/vnd.docker.distribution.manifest.v2+json',
  'application/vnd.docker.distribution.manifest.list.v2+json',
];

/** Something in a registry. */
export interface OciReference extends RepositoryName {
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

/** The digest of some bytes, as registries write it. */
export function digestOf(bytes: Buffer, algorithm = 'sha256'): string {
  return `${algorithm}:${createHash(algorithm).update(bytes).digest('hex')}`;
}

/** One repository of a registry, reached with the user's logins. Whatever is read by digest is verified. */
export class OciRepository {
  private readonly session: RegistrySession;

  /** Plain HTTP is spoken only to loopback, or where `insecure` says so. */
  constructor(reference: OciReference, options: { readonly insecure?: boolean } = {}) {
    this.session = new RegistrySession(reference, options.insecure);
  }

  /** The manifest under a tag or a digest. */
  public async manifest(tagOrDigest: string): Promise<OciManifest> {
    const response = await this.getManifest(tagOrDigest);
    const bytes = this.verified(response, tagOrDigest);
    const { mediaType, config, layers, manifests } = this.session.jsonOf(response, tagOrDigest);
    return {
      digest: digestOf(bytes),
      mediaType: mediaType ?? response.headers['content-type'],
      bytes,
      config,
      layers: layers ?? [],
      manifests: manifests ?? [],
    };
  }

  /** Whether there is a manifest under a tag or a digest. */
  public async has(tagOrDigest: string): Promise<boolean> {
    // The answer to a HEAD would have no body, and so no reason for a refusal.
    const response = await this.getManifest(tagOrDigest);
    if (response.status !== 404) this.session.bodyOf(response, `the manifest ${tagOrDigest}`);
    return response.ok;
  }

  /** The content of a blob. */
  public async blob(digest: string): Promise<Buffer> {
    return this.verified(await this.session.send(`blobs/${digest}`, { method: 'GET' }), digest);
  }

  /** Every tag. */
  public async tags(): Promise<string[]> {
    const tags: string[] = [];
    for (let page: string | undefined = 'tags/list'; page;) {
      const response = await this.session.send(page, { method: 'GET' });
      tags.push(...(this.session.jsonOf(response, 'the list of tags').tags ?? []));
      const next = /<([^>]+)>;\s*rel="?next/.exec(String(response.headers.link))?.[1];
      page = next && new URL(next, response.url).href;
    }
    return tags;
  }

  /** Uploads a blob unless the repository has it, in which case `read` is not called. */
  public async putBlob(digest: string, read: () => Promise<Buffer>): Promise<void> {
    if ((await this.session.send(`blobs/${digest}`, { method: 'HEAD' })).ok) return;
    const started = await this.session.send('blobs/uploads/', { method: 'POST' });
    this.session.bodyOf(started, 'an upload');
    const target = new URL(started.headers.location ?? '', started.url);
    target.searchParams.set('digest', digest);
    await this.put(target.href, 'application/octet-stream', await read());
  }

  /** Stores a manifest byte for byte, so that its digest stays. */
  public putManifest(tagOrDigest: string, { mediaType, bytes }: OciManifest): Promise<void> {
    return this.put(`manifests/${tagOrDigest}`, mediaType, bytes);
  }

  private getManifest(tagOrDigest: string): Promise<HttpResponse> {
    const headers = { accept: MANIFEST_TYPES.join(', ') };
    return this.session.send(`manifests/${tagOrDigest}`, { method: 'GET', headers });
  }

  private async put(target: string, type: string, body: Buffer): Promise<void> {
    const response = await this.session.send(target, { method: 'PUT', headers: { 'content-type': type }, body });
    this.session.bodyOf(response, 'an upload');
  }

  private verified(response: HttpResponse, wanted: string): Buffer {
    const bytes = this.session.bodyOf(response, wanted);
    const algorithm = /^(sha256|sha512):/.exec(wanted)?.[1];
    if (algorithm && digestOf(bytes, algorithm) !== wanted)
      throw this.session.failure(
        `the content that the registry sent for ${wanted} does not match that digest`,
        'Check the registry.',
      );
    return bytes;
  }
}
