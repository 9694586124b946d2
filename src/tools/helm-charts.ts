import * as fs from 'node:fs';
import * as path from 'node:path';
import { cacheKey, cacheSection, readCached, withScratchSync, writeCached } from './cache';
import { chartMetadata, unpackChart } from './chart-archive';
import { chartAddress, isExactVersion, isOciUrl, RemoteChart, versionOfTag, withoutEndSlash } from './chart-names';
import { HELM, helmEnvironment, helmError } from './helm';
import { isLoopback } from './http/proxy';
import { retryDelay } from './http/retry';
import { digestOf, OciRepository, parseOciReference } from './oci';
import { runProgramSync, RunResult } from './process';
import { DiagnosticError } from '../core/diagnostic';
import { compact } from '../core/json';
import { show } from '../core/sensitive';
import { newestFirst } from '../core/version-range';

const ARCHIVES = 'charts';
const VERSIONS = 'chart-versions';
const INDEXES = 'chart-indexes';
const PLAIN_HTTP = '--plain-http';
const TIMEOUT = 10 * 60_000;

/** Which version of a chart to pull. */
export interface ChartRequest extends RemoteChart {
  /** An exact version, a range as Helm and Flux read it, or `latest`, which is the default. */
  readonly version?: string;
  /** `sha256:…` of the archive, or of its manifest in a registry. A chart with another digest is refused. */
  readonly digest?: string;
}

/** A chart in the cache. */
export interface PulledChart {
  /** The absolute path of its archive. */
  readonly file: string;
  readonly version: string;
  /** The digest of the archive, which is the same wherever the chart is served. */
  readonly digest: string;
  /** The digest of its manifest, where it was pulled from a registry. */
  readonly manifestDigest?: string;
}

/** Pulls one chart. Several charts of one repository are faster through one `ChartClient`. */
export function pullChart(request: ChartRequest): PulledChart {
  return new ChartClient().pull(request);
}

/**
 * Gets charts with the user's `helm`, and so with their logins, certificates and proxies, and with Helm's own reading
 * of a range. A client downloads each repository's index once. It changes nothing in Helm's configuration.
 */
export class ChartClient {
  private readonly indexes = new Map<string, Index | Error>();
  private configured?: { name: string; url: string }[];

  /** A chart from the cache, or else from its repository. A digest or an exact version needs the network only once. */
  public pull(request: ChartRequest): PulledChart {
    checkRequest(request);
    return cached(request) ?? this.download(request);
  }

  /** A chart as its repository serves it now, whatever the cache holds. */
  public download(request: ChartRequest): PulledChart {
    checkRequest(request);
    const { archive, manifestDigest, tag } = this.fetchArchive(request);
    const [address, digest] = [chartAddress(request), digestOf(archive)];
    const metadata = chartMetadata(unpackChart(archive, address));
    // A registry knows a chart by its tag, which only `helm push` keeps equal to its version.
    const version = tag ? versionOfTag(tag) : metadata.version;
    if (request.digest && request.digest !== digest && request.digest !== manifestDigest) {
      throw new DiagnosticError({
        code: 'chart-digest-mismatch',
        message: `${address} ${version} has the digest ${digest}, and is pinned to ${request.digest}`,
        next: 'The chart was published again, or the pinned digest belongs to another version. Review the chart before you pin the new digest.',
      });
    }
    const file = writeCached(ARCHIVES, archiveName(digest), archive);
    const record = compact({ version, digest, manifestDigest });
    for (const name of new Set([version, isExactVersion(request.version) ? request.version : version]))
      writeCached(VERSIONS, cacheKey(address, name), JSON.stringify(record));
    return { ...record, file };
  }

  /** The versions that a repository has of a chart, the newest first. */
  public async versions(chart: RemoteChart): Promise<string[]> {
    checkRequest(chart);
    if (!isOciUrl(chart.repository)) return this.indexedVersions(chart);
    const tags = await new OciRepository(parseOciReference(chartAddress(chart)), chart).tags();
    return newestFirst(tags.map(versionOfTag));
  }

  private indexedVersions(chart: RemoteChart): string[] {
    const { alias, flags } = this.indexOf(chart);
    const search = [
      'search',
      'repo',
      '--versions',
      '--devel',
      '--output=json',
      ...flags,
      '--',
      `${alias}/${chart.name}`,
    ];
    const found: { name: string; version: string }[] = JSON.parse(helm(chart, search).stdout.toString());
    return found.filter(({ name }) => name === `${alias}/${chart.name}`).map(({ version }) => version);
  }

  private fetchArchive(request: ChartRequest): { archive: Buffer; manifestDigest?: string; tag?: string } {
    const { name, repository, insecure, version = 'latest' } = request;
    const index = isOciUrl(repository) ? undefined : this.indexOf(request);
    const flags = index?.flags ?? (insecure || isLoopback(new URL(repository).host) ? [PLAIN_HTTP] : []);
    return withScratchSync((folder) => {
      const { stdout, stderr } = helm(request, [
        'pull',
        `--version=${version === 'latest' ? '*' : version}`,
        `--destination=${folder}`,
        ...flags,
        '--',
        index ? `${index.alias}/${name}` : chartAddress(request),
      ]);
      const [, tag, manifestDigest] = /^Pulled: .*:(\S+)\s+Digest: (sha256:\w+)/m.exec(`${stdout}\n${stderr}`) ?? [];
      return { archive: fs.readFileSync(path.join(folder, fs.readdirSync(folder)[0])), manifestDigest, tag };
    });
  }

  /** A failure is kept too, so that a repository that is down is waited for once. */
  private indexOf(chart: RemoteChart): Index {
    const url = withoutEndSlash(chart.repository);
    try {
      if (!this.indexes.has(url)) this.indexes.set(url, this.downloadIndex(chart, url));
    } catch (error) {
      this.indexes.set(url, error as Error);
    }
    const index = this.indexes.get(url) as Index | Error;
    if ('alias' in index) return index;
    throw index;
  }

  private downloadIndex(chart: RemoteChart, url: string): Index {
    const folder = cacheSection(INDEXES, cacheKey(url));
    const flags = [`--repository-cache=${folder}`];
    // A repository that the user has added brings its login with it.
    const added = this.addedRepositories().find((each) => withoutEndSlash(each.url) === url);
    if (added) {
      helm(chart, ['repo', 'update', ...flags, '--', added.name]);
      return { alias: added.name, flags };
    }
    flags.push(`--repository-config=${path.join(folder, 'repositories.yaml')}`);
    helm(chart, ['repo', 'add', '--force-update', ...flags, '--', 'repository', url]);
    return { alias: 'repository', flags };
  }

  private addedRepositories(): { name: string; url: string }[] {
    if (this.configured) return this.configured;
    const { ok, stdout } = runProgramSync(HELM, ['repo', 'list', '--output=json'], { env: helmEnvironment() });
    // Helm 3 fails where none has been added.
    return (this.configured = ok ? JSON.parse(stdout.toString()) : []);
  }
}

/** How Helm is told of a repository whose index has been downloaded. */
interface Index {
  readonly alias: string;
  readonly flags: readonly string[];
}

function cached(request: ChartRequest): PulledChart | undefined {
  if (!isExactVersion(request.version)) return undefined;
  const text = readCached(VERSIONS, cacheKey(chartAddress(request), request.version));
  const known: Omit<PulledChart, 'file'> | undefined = text && JSON.parse(text.toString());
  const digest = !request.digest || request.digest === known?.manifestDigest ? known?.digest : request.digest;
  const archive = digest && readCached(ARCHIVES, archiveName(digest));
  if (!archive || digestOf(archive) !== digest) return undefined;
  const file = path.join(cacheSection(ARCHIVES), archiveName(digest));
  if (digest === known?.digest) return { ...known, file };
  // A version that was raised while its digest was not must not go on giving the old chart.
  const { name, version } = chartMetadata(unpackChart(archive, file));
  return version === request.version && name === path.posix.basename(request.name)
    ? { file, version, digest }
    : undefined;
}

function helm(chart: ChartRequest, args: readonly string[], retries = 0): RunResult {
  const result = runProgramSync(HELM, args, { env: helmEnvironment(), timeout: TIMEOUT });
  if (result.ok) return result;
  // `repo update` gives its reason on standard output.
  const reason = /Unable to get an update[^\n]*\n\s*(.*)/.exec(result.stdout.toString())?.[1] ?? helmError(result);
  // A registry on loopback may serve TLS, as a forwarded port does. It then rejects plain HTTP, or hangs up.
  if (args.includes(PLAIN_HTTP) && !chart.insecure && /status code 400|: EOF$|connection reset/.test(reason))
    return helm(
      chart,
      args.filter((arg) => arg !== PLAIN_HTTP),
    );
  // Helm repeats no request to a Helm repository, and tells the status of the answer but not its Retry-After.
  const delay = retryDelay(Number(/failed to fetch \S+ : (\d{3})/.exec(reason)?.[1]), retries);
  if (delay !== undefined) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    return helm(chart, args, retries + 1);
  }
  const subject = args[0] === 'pull' ? `${chartAddress(chart)} ${chart.version ?? 'latest'}` : chart.repository;
  const login = isOciUrl(chart.repository) ? 'helm registry login' : 'helm repo add';
  throw new DiagnosticError({
    code: 'chart-unavailable',
    message: `${subject} cannot be fetched: ${reason}`,
    next: `Check the address, the version and the network. Where a login is needed, run ${login} first.`,
  });
}

function checkRequest({ repository, name, digest }: ChartRequest): void {
  const refuse = (message: string, next: string) => new DiagnosticError({ code: 'invalid-chart', message, next });
  if (!/^(?:https?|oci):\/\/[^\s/]\S*$/.test(repository) || !URL.canParse(repository))
    throw refuse(`${show(repository)} is not the URL of a repository`, 'Begin it with https://, http:// or oci://.');
  if (new URL(repository).username)
    throw refuse(
      `${show(repository)} contains credentials`,
      'Remove them from the URL, and log in with helm repo add or helm registry login.',
    );
  if (typeof name !== 'string' || !/^\w[\w.-]*(?:\/\w[\w.-]*)*$/.test(name))
    throw refuse(`${show(name)} is not the name of a chart`, 'Use letters, digits and inner -_. only.');
  if (digest !== undefined && !/^sha256:[0-9a-f]{64}$/.test(digest))
    throw refuse(`${show(digest)} is not a digest`, 'Write sha256: and 64 hex digits.');
}

function archiveName(digest: string): string {
  return `${digest.replace(':', '-')}.tgz`;
}
