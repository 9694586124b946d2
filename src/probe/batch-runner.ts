import { writeFileSync } from 'node:fs';
import * as path from 'node:path';
import {
  BATCH_SIZE,
  BatchChart,
  batchChartOf,
  BatchOutput,
  DRIVER_FILE,
  failedRelease,
  readBatchOutput,
} from '../tools/batch-chart';
import { JsonMap } from '../core/json';
import { askedApiVersions } from '../render/capabilities';
import { chartOf } from '../render/chart-files';
import { cacheKey, readCached, withScratch, writeCached } from '../tools/cache';
import { ChartFiles, packChart } from '../tools/chart-archive';
import { HELM, helmError, helmTemplate } from '../tools/helm';
import { runProgram } from '../tools/process';

/** The text of each of a chart's templates, or Helm's error. */
export type Printed = { readonly texts: readonly string[] } | { readonly error: string };

/** All that has been rendered of one chart. Most releases share most of their texts. */
interface Stored {
  readonly texts: BatchOutput['texts'];
  /** The digests of the texts, or the error. */
  readonly releases: Record<string, string[] | string>;
}

interface Request {
  readonly key: string;
  readonly input: string;
}

const TIMEOUT = 10 * 60_000;

/** Renders one chart. The releases that are asked for while Helm runs are rendered together in its next run. */
export class BatchRunner {
  private readonly chart: BatchChart;
  private readonly apiVersions: readonly string[];
  private readonly cacheEntry: string;
  private readonly stored: Stored;
  private waiting = new Map<string, Request>();
  private nextRun?: Promise<void>;
  private lastRun: Promise<void> = Promise.resolve();
  private archive?: Buffer;

  constructor(files: ChartFiles, helmVersion: string) {
    this.chart = batchChartOf(files);
    // Whatever a chart asks for is served, so that it renders all that it can. OpenShift is never the host.
    this.apiVersions = askedApiVersions(chartOf(files)).filter((version) => !version.includes('openshift'));
    this.cacheEntry = cacheKey('batch', helmVersion, chartOf(this.chart.files).digest, this.apiVersions);
    this.stored = JSON.parse(readCached('renders', this.cacheEntry)?.toString() ?? '{"texts":{},"releases":{}}');
  }

  /** The chart's `values.yaml`. */
  public get defaults(): JsonMap {
    return this.chart.defaults;
  }

  /** Renders a release. The values must hold the chart's defaults already. */
  public async print(name: string, namespace: string, values: JsonMap): Promise<Printed> {
    const input = this.chart.describeRelease(name, namespace, values);
    const key = cacheKey(input).slice(0, 24);
    if (!this.stored.releases[key]) {
      this.waiting.set(key, { key, input });
      await (this.nextRun ??= this.lastRun = this.lastRun.then(() => this.runWaiting()));
    }
    const result = this.stored.releases[key];
    return typeof result === 'string' ? { error: result } : { texts: result.map((each) => this.stored.texts[each]) };
  }

  private async runWaiting(): Promise<void> {
    // The callers that the last run has woken get their turn to ask for more.
    await new Promise(setImmediate);
    const requests = [...this.waiting.values()].filter(({ key }) => !this.stored.releases[key]);
    [this.waiting, this.nextRun] = [new Map(), undefined];
    while (requests.length > 0) requests.unshift(...(await this.run(requests.splice(0, BATCH_SIZE))));
    writeCached('renders', this.cacheEntry, JSON.stringify(this.stored));
  }

  /** Returns the requests that are still to be rendered, because another one ended the run. */
  private async run(requests: readonly Request[]): Promise<Request[]> {
    const result = await withScratch((folder) => {
      const chart = path.join(folder, 'chart.tgz');
      writeFileSync(chart, (this.archive ??= packChart(withoutUnreadFiles(this.chart.files), 0)));
      const request = { chart, releaseName: 'batch', namespace: 'batch', apiVersions: this.apiVersions, values: {} };
      const [args, options] = helmTemplate(request);
      const input = JSON.stringify({ releases: requests.map((each) => each.input) });
      // A batch outgrows the memory that suits a single release, and Helm would then do little but collect garbage.
      const env = { ...options.env, GOGC: '400', GOMEMLIMIT: undefined };
      return runProgram(HELM, args, { env, input, timeout: TIMEOUT });
    });
    if (result.ok) {
      const { texts, releases } = readBatchOutput(result.stdout.toString());
      Object.assign(this.stored.texts, texts);
      requests.forEach(({ key }, index) => (this.stored.releases[key] = releases[index]));
      return [];
    }
    const failed = failedRelease(result.stderr);
    if (failed === undefined) throw new Error(helmError(result));
    // The error begins with the way through the batch chart's own templates.
    this.stored.releases[requests[failed].key] = helmError(result).replace(/^.*_batch\./, '');
    return [...requests.slice(failed + 1), ...requests.slice(0, failed)];
  }
}

/** A template that calls `deepCopy $` copies every file of its chart byte by byte, which can take most of its time. */
function withoutUnreadFiles(files: ChartFiles): ChartFiles {
  const isTemplate = (name: string) => /(?:^|\/)(?:templates\/|Chart\.yaml$)/.test(name);
  const templates = [...files]
    .flatMap(([name, content]) => (isTemplate(name) && name !== DRIVER_FILE ? content.toString() : []))
    .join('');
  const read = Array.from(templates.matchAll(/\.Files\b(?:\.Get "([^"]+)")?/g), ([, name]) => name);
  if (read.some((name) => name === undefined)) return files;
  return new Map([...files].filter(([name]) => isTemplate(name) || read.some((each) => name.endsWith(each))));
}
