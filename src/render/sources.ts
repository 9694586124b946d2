import { existsSync, rmSync } from 'node:fs';
import * as path from 'node:path';
import { extract, ReadEntry } from 'tar';
import { SourceTree } from './assemble-artifact';
import { SourceRevision } from './chart-version';
import { ReleaseBlockedError } from './release-blocked-error';
import { PACKAGES_SOURCE, PLATFORM_SOURCE } from '../catalog/conventions';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { JsonMap, listAt, mapAt, valueAt } from '../core/json';
import { describe, Identity, Manifest } from '../core/manifest';
import { withoutCredentials } from '../core/secrets/urls';
import { newestInRange } from '../core/version-range';
import { cachedFolder, cacheKey } from '../tools/cache';
import { GitArgument, gitFailure, operand, runGit } from '../tools/git';
import { OciRepository, parseOciReference } from '../tools/oci';

/** A Flux source as a release names it, with its manifest where that is known. */
export interface SourceRef extends Identity {
  readonly manifest?: Manifest;
}

/** The files of a source, and for one that was fetched, the digest or commit that they are of. */
export interface FetchedSource extends SourceTree, SourceRevision {}

type Ref = Partial<Record<'digest' | 'semver' | 'semverFilter' | 'tag' | 'commit' | 'name' | 'branch', string>>;

const PLATFORM_SOURCES = [PACKAGES_SOURCE, PLATFORM_SOURCE];

/** The names by which `--source` can mean a source, the most exact first. The platform's two hold the same files. */
export function namesOfSource({ metadata: { name, namespace } }: Identity): string[] {
  return [`${namespace}/${name}`, name, ...(PLATFORM_SOURCES.includes(name) ? PLATFORM_SOURCES : [])];
}

/** Finds the files of Flux sources: in the folders that the user gives, or else by fetching them into the cache. */
export class Sources {
  /** The keys of the given folders that were asked for. */
  public readonly usedNames = new Set<string>();
  private readonly fetches = new Map<string, Promise<FetchedSource>>();

  constructor(private readonly given: ReadonlyMap<string, string>) {}

  /** The folder that the user gives for a source. */
  public givenFor(source: Identity): SourceTree | undefined {
    const name = namesOfSource(source).find((each) => this.given.has(each));
    if (name === undefined) return undefined;
    this.usedNames.add(name);
    const folder = this.given.get(name) as string;
    if (!PLATFORM_SOURCES.includes(source.metadata.name)) return { folder };
    // The OCI artifact is a checkout's `packages` folder, and the Git source the whole checkout. Either folder will do.
    const isCheckout = existsSync(path.join(folder, 'packages'));
    if (source.kind === 'GitRepository') return isCheckout ? { folder } : { folder, mountedAt: 'packages' };
    return { folder: isCheckout ? path.join(folder, 'packages') : folder };
  }

  /** The files of a source. Each source is fetched once. */
  public async tree(source: SourceRef): Promise<FetchedSource> {
    const given = this.givenFor(source);
    if (given) return given;
    const spec = specOf(source);
    const fetch = { OCIRepository: pullArtifact, GitRepository: cloneRepository }[source.kind];
    if (!fetch || listAt(spec, ['include']).length > 0)
      throw new ReleaseBlockedError(
        `${describe(source)} can be read only from a folder: give --source ${flagFor(source)}`,
      );
    const key = cacheKey(source.kind, spec);
    const fetching = this.fetches.get(key) ?? fetch(spec).catch((error) => Promise.reject(unavailable(source, error)));
    this.fetches.set(key, fetching);
    return fetching;
  }
}

/** The spec of a source. Without one, a release is blocked. */
export function specOf(source: SourceRef): JsonMap {
  if (source.manifest) return mapAt(source.manifest, ['spec']);
  throw new ReleaseBlockedError(`${describe(source)} is not in the input: add it, or give --source ${flagFor(source)}`);
}

/** The error for a source that cannot be fetched. */
export function unavailable(source: Identity, error: unknown): DiagnosticError {
  const cause = error instanceof DiagnosticError ? error.diagnostics[0] : { message: messageOf(error), next: '' };
  return new DiagnosticError({
    code: 'source-unavailable',
    object: source,
    message: withoutCredentials(`${describe(source)} cannot be fetched: ${cause.message}`),
    next: `${cause.next} If you have the source's files on disk, give --source ${flagFor(source)}.`.trim(),
  });
}

function flagFor(source: Identity): string {
  return `${source.metadata.name}=DIR`;
}

function newest(versions: readonly string[], range: string): string {
  const version = newestInRange(versions, range);
  if (version === undefined) throw new Error(`no tag matches the range ${range}`);
  return version;
}

/** A source that is pinned by digest needs no network once it is cached. A tag is looked up on every run. */
export async function pullArtifact(spec: JsonMap): Promise<FetchedSource> {
  const repository = new OciRepository(parseOciReference(String(spec.url)), { insecure: spec.insecure === true });
  const { digest, semver, semverFilter = '', tag = 'latest' } = mapAt(spec, ['ref']) as Ref;
  const newestTag = async (range: string) => {
    const tags = (await repository.tags()).filter((each) => new RegExp(semverFilter).test(each));
    return newest(tags, range);
  };
  const chosenTag = semver && !digest ? await newestTag(semver) : tag;
  const revision = digest ?? (await repository.manifest(chosenTag)).digest;
  const mediaType = valueAt(spec, ['layerSelector', 'mediaType']);
  const folder = await cachedFolder('sources', cacheKey(revision, mediaType), async (draft) => {
    const { layers } = await repository.manifest(revision);
    const layer = layers.find((each) => !mediaType || each.mediaType === mediaType);
    if (!layer) throw new Error(`the artifact has no layer${mediaType ? ` of the type ${mediaType}` : ''}`);
    const archive = await repository.blob(layer.digest);
    // Flux drops links. `strict` refuses a path that leads out of the folder.
    const filter = (_: string, entry: unknown) => /File$/.test((entry as ReadEntry).type);
    await new Promise((resolve, reject) =>
      extract({ cwd: draft, strict: true, preserveOwner: false, filter })
        .on('close', () => resolve(draft))
        .on('error', reject)
        .end(archive),
    );
  });
  return { folder, revision, tag: digest ? undefined : chosenTag };
}

async function git(args: readonly GitArgument[], cwd?: string): Promise<string> {
  const result = await runGit(args, { cwd });
  if (!result.ok) throw new Error(gitFailure(result));
  return result.stdout.toString();
}

/** The commit that a ref stands for. Flux prefers `commit`, then `name`, `semver`, `tag` and `branch`. */
async function resolveCommit(url: string, { commit, name, semver, tag, branch = 'master' }: Ref): Promise<string> {
  if (commit) return commit;
  const lines = (await git(['ls-remote', operand(url)])).split('\n').map((line) => line.split('\t'));
  const commits = new Map(lines.map(([id, ref]) => [ref ?? '', id]));
  const tags = [...commits.keys()].flatMap((ref) => /^refs\/tags\/([^^]*)$/.exec(ref)?.[1] ?? []);
  const ref = name ?? (semver || tag ? `refs/tags/${semver ? newest(tags, semver) : tag}` : `refs/heads/${branch}`);
  const found = commits.get(`${ref}^{}`) ?? commits.get(ref);
  if (!found) throw new Error(`the repository has no ${ref}`);
  return found;
}

async function cloneRepository(spec: JsonMap): Promise<FetchedSource> {
  const url = String(spec.url);
  const revision = await resolveCommit(url, mapAt(spec, ['ref']) as Ref);
  const folder = await cachedFolder('sources', cacheKey(url, revision, spec.recurseSubmodules), async (draft) => {
    await git(['init', '--quiet', '--template='], draft);
    await git(['remote', 'add', 'origin', operand(url)], draft);
    // A short commit cannot be asked for by itself, and some servers hand out only what a ref names.
    await git(['fetch', '--quiet', '--depth=1', 'origin', operand(revision)], draft).catch(() =>
      git(['fetch', '--quiet', '--tags', 'origin'], draft),
    );
    await git(['-c', 'core.autocrlf=false', 'checkout', '--quiet', '--detach', operand(revision), '--'], draft);
    if (spec.recurseSubmodules) await git(['submodule', '--quiet', 'update', '--init', '--recursive'], draft);
    rmSync(path.join(draft, '.git'), { recursive: true });
  });
  return { folder, revision };
}
