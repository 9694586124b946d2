import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { ApiResource, guessedResource } from '../core/api-resources';
import { ReleaseBlockedError } from './release-blocked-error';
import { callsFunction, Chart } from './chart-files';
import { LookupApi, parseApiPath, withLookupServer } from './lookup';
import { postRender, PostRendering } from './post-render';
import { unique } from '../core/collections';
import { writeFolder } from '../core/file-tree';
import { Manifest } from '../core/manifest';
import { cacheKey, readCached, withScratch, writeCached } from '../tools/cache';
import { packChart } from '../tools/chart-archive';
import { HELM, helmError, helmTemplate, TemplateRequest } from '../tools/helm';
import { runProgram, RunResult } from '../tools/process';

/** Everything that decides what a chart renders to, and so everything in the cache's key. */
export interface TemplateJob {
  readonly chart: Chart;
  readonly request: Omit<TemplateRequest, 'chart' | 'server'>;
  readonly postRendering: PostRendering;
  readonly helmVersion: string;
  /** Set for a second render of the same input, which shows what the chart generates. */
  readonly isSecondSample: boolean;
}

/** What a chart rendered to. */
export interface HelmOutput {
  readonly objects: readonly Manifest[];
  /** Tells this run of Helm from every other. */
  readonly id: string;
  readonly fromCache: boolean;
}

/** Helm ran, and refused the chart with these values. */
export class HelmFailure extends Error {}

/** A cache entry. Without objects, it records that the chart needs `lookup`. */
interface Entry {
  readonly id: string;
  readonly objects?: Manifest[];
  readonly lookups?: { readonly paths: string[]; readonly digest: string; readonly more: ApiResource[] };
}

type LoadedEntry = Pick<Entry, 'lookups'> & { readonly output?: HelmOutput };

const SECTION = 'renders';
/** Raise it when the same job would give other objects. */
const ENTRY_VERSION = 3;
const TIMEOUT = 5 * 60_000;
const LOOKUP_FLAGS = ['--take-ownership', '--qps=10000', '--burst-limit=10000'];
const ONLY_AT_RUN_TIME = ['nodes', 'pods', 'endpoints', 'endpointslices', 'persistentvolumes'];

/** Runs Helm, through the cache. What it has read or made once, it keeps in memory. */
export class HelmRunner {
  private readonly known = new Map<string, LoadedEntry>();
  private readonly failures = new Map<string, Error>();

  /** Renders with no server, so that `lookup` finds nothing. Undefined means that the chart fails and may need one. */
  public async withoutLookup(job: TemplateJob): Promise<HelmOutput | undefined> {
    const key = keyOf(job, 'alone');
    const cached = this.read(key);
    if (cached) return cached.output;
    if (this.failures.has(key)) throw this.failures.get(key);
    const result = await runHelm(job);
    if (result.ok) return this.write(key, { objects: await objectsOf(result, job) });
    if (result.status !== null && callsFunction(job.chart, /lookup/, job.request.values)) return this.write(key, {});
    this.failures.set(key, new HelmFailure(helmError(result, job.request.values)));
    throw this.failures.get(key);
  }

  /**
   * Renders against a server on loopback. A cached result counts while the server would give the same answers.
   * @param apiWith the API, with further resources
   */
  public async withLookup(job: TemplateJob, apiWith: (more: readonly ApiResource[]) => LookupApi) {
    const key = keyOf(job, 'lookup');
    const { lookups, output } = this.read(key) ?? {};
    if (lookups && apiWith(lookups.more).digest(lookups.paths) === lookups.digest) return output;
    for (const more: ApiResource[] = []; ;) {
      const api = apiWith(more);
      const [result, paths] = await withLookupServer(api, (server) => runHelm(job, server));
      if (result.ok) {
        const asked = { paths: unique(paths).sort(), digest: api.digest(paths), more };
        return this.write(key, { objects: await objectsOf(result, job), lookups: asked });
      }
      // Helm 4 wants every kind that it prints to be served, and many have no CRD until an operator runs.
      const unserved = Array.from(result.stderr.matchAll(/no matches for kind "(\w+)" in version "([^"]+)"/g))
        .map(([, kind, apiVersion]) => guessedResource({ apiVersion, kind }))
        .filter(({ apiVersion, kind }) => !more.some((each) => each.kind === kind && each.apiVersion === apiVersion));
      if (unserved.length === 0) throw lookupFailure(helmError(result, job.request.values), paths);
      more.push(...unserved);
    }
  }

  private read(key: string): LoadedEntry | undefined {
    if (this.known.has(key)) return this.known.get(key);
    const bytes = readCached(SECTION, key);
    try {
      return bytes && this.keep(key, JSON.parse(bytes.toString()), true);
    } catch {
      // An entry that a crash cut short is made again.
      return undefined;
    }
  }

  private write(key: string, content: Omit<Entry, 'id'>): HelmOutput | undefined {
    const entry = { id: randomUUID(), ...content };
    writeCached(SECTION, key, JSON.stringify(entry));
    return this.keep(key, entry, false).output;
  }

  private keep(key: string, { id, objects, lookups }: Entry, fromCache: boolean): LoadedEntry {
    const known = { lookups, output: objects && { objects, id, fromCache } };
    this.known.set(key, known);
    return known;
  }
}

function lookupFailure(reason: string, paths: readonly string[]): Error {
  const { plural = '' } = parseApiPath(paths.at(-1) ?? '');
  if (!ONLY_AT_RUN_TIME.includes(plural)) return new HelmFailure(reason);
  return new ReleaseBlockedError(`its chart looks up ${plural}, which only a running cluster has: ${reason}`);
}

function keyOf(job: TemplateJob, way: string): string {
  return cacheKey(ENTRY_VERSION, way, { ...job, chart: job.chart.digest });
}

function objectsOf({ stdout }: RunResult, job: TemplateJob): Promise<Manifest[]> {
  return postRender(stdout.toString(), job.postRendering);
}

function runHelm({ chart, request }: TemplateJob, server?: string): Promise<RunResult> {
  return withScratch((folder) => {
    const target = path.join(folder, chart.isFolder ? 'chart' : 'chart.tgz');
    if (chart.isFolder) writeFolder(target, chart.files);
    else writeFileSync(target, packChart(chart.files, 0));
    const flags = [...(request.flags ?? []), ...(server ? LOOKUP_FLAGS : [])];
    const [args, options] = helmTemplate({ ...request, chart: target, server, flags });
    // Otherwise each server would leave its discovery in the user's ~/.kube.
    const env = { ...options.env, KUBECACHEDIR: path.join(folder, 'discovery') };
    return runProgram(HELM, args, { ...options, env, timeout: TIMEOUT });
  });
}
