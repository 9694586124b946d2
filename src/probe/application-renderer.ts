import { REFUSAL_MARK } from '../tools/batch-chart';
import { BatchRunner } from './batch-runner';
import { ROOT_NAMESPACE } from '../catalog/conventions';
import { ApplicationKind } from '../catalog/types';
import { messageOf } from '../core/diagnostic';
import { JsonMap, mapAt, valueAt } from '../core/json';
import { Kinds } from '../core/kinds';
import { isType, Manifest } from '../core/manifest';
import { coalesce, overlay } from '../core/merge';
import { describeKind } from '../cozystack/describe-kind';
import { isKnownKind } from '../object-kinds';
import { ChartFiles } from '../tools/chart-archive';
import { parseObjects } from '../tools/chart-yaml';

/** What an application's chart, and those of its releases on the host, make of some values. */
export interface Rendered {
  /** Two renders share the objects of a template whose text is the same. */
  readonly objects: readonly Manifest[];
  /** Those of them of which the table cannot tell what a change does: unknown kinds, and releases that were not rendered. */
  readonly opaque: readonly Manifest[];
  readonly texts: readonly string[];
  /** How often the charts called `fail`. */
  readonly refusals: number;
  /** Why there are no objects. */
  readonly error?: string;
}

/** The chart of a nested release, by the name in its `chartRef`. */
export type ChartFinder = (name: string) => ChartFiles | undefined;

const HOST = 'example.org';

/** An ordinary cluster with every service. The effects that hold only under other settings are not found. */
export const PLATFORM_VALUES = {
  _cluster: {
    'root-host': HOST,
    'bundle-name': 'isp-full',
    'cluster-domain': 'cozy.local',
    'api-server-endpoint': `https://api.${HOST}`,
    'oidc-enabled': 'true',
    'kube-root-ca': 'Y2E=',
    'expose-ingress': ROOT_NAMESPACE,
    solver: 'http01',
    'issuer-name': 'letsencrypt-prod',
    'cpu-allocation-ratio': '10',
    'memory-allocation-ratio': '1',
    'ephemeral-storage-allocation-ratio': '40',
  },
  _namespace: {
    host: HOST,
    ...Object.fromEntries(['etcd', 'ingress', 'monitoring', 'seaweedfs'].map((service) => [service, ROOT_NAMESPACE])),
  },
};

const DEEPEST_NESTING = 3;

/** Renders one application with any values. */
export class ApplicationRenderer {
  /** The application that is rendered, and the domain of its tenant. */
  public readonly application: Readonly<Record<'name' | 'namespace' | 'releaseName' | 'tenantHost', string>>;
  private readonly runner: BatchRunner;
  private readonly nestedRunners = new Map<string, BatchRunner | undefined>();
  private readonly renders = new Map<string, Promise<Rendered>>();
  private readonly parsed = new Map<string, Manifest[] | Error>();

  constructor(
    kind: ApplicationKind,
    chart: ChartFiles,
    private readonly findChart: ChartFinder,
    private readonly helmVersion: string,
  ) {
    const { fixedName, fixedNamespace } = describeKind(kind.kind);
    this.runner = new BatchRunner(chart, helmVersion);
    const name = fixedName ?? (kind.prefix ? 'app' : kind.kind.toLowerCase());
    const namespace = fixedNamespace ?? 'tenant-probe';
    this.application = { name, namespace, releaseName: kind.prefix + name, tenantHost: HOST };
  }

  /** The chart's `values.yaml`. */
  public get defaults(): JsonMap {
    return this.runner.defaults;
  }

  /**
   * Renders the values as they are: a default that they leave out is unset.
   * @param cluster what differs from the ordinary cluster's `_cluster`
   */
  public render(values: JsonMap, cluster?: JsonMap): Promise<Rendered> {
    return this.renderOnce(this.runner, this.application.releaseName, values, 0, cluster);
  }

  /** From now on, treats the nested releases that fail on these values as ones whose charts are not at hand. */
  public async leaveOutFailingReleases(values: JsonMap): Promise<void> {
    for (const release of (await this.renderAlone(this.runner, this.application.releaseName, values)).objects) {
      if ((await this.renderNested(release, 1))?.error) this.nestedRunners.set(chartNameOf(release), undefined);
    }
  }

  private renderOnce(
    runner: BatchRunner,
    name: string,
    values: JsonMap,
    depth: number,
    cluster?: JsonMap,
  ): Promise<Rendered> {
    const key = JSON.stringify([depth, name, values, cluster]);
    const known = this.renders.get(key) ?? this.renderWithNested(runner, name, values, depth, cluster);
    this.renders.set(key, known);
    return known;
  }

  private async renderWithNested(
    runner: BatchRunner,
    name: string,
    values: JsonMap,
    depth: number,
    cluster?: JsonMap,
  ): Promise<Rendered> {
    const own = await this.renderAlone(runner, name, values, cluster);
    const nested = await Promise.all(own.objects.map((object) => this.renderNested(object, depth + 1, cluster)));
    const opaque = own.objects.filter(
      (object, index) => !isKnownKind(object) || (isType(object, Kinds.HelmRelease) && !nested[index]),
    );
    const all = [{ ...own, opaque }, ...nested.filter((each) => each !== undefined)];
    return {
      objects: all.flatMap((each) => each.objects),
      opaque: all.flatMap((each) => each.opaque),
      texts: all.flatMap((each) => each.texts),
      refusals: all.reduce((sum, each) => sum + each.refusals, 0),
      error: all.find((each) => each.error)?.error,
    };
  }

  private async renderAlone(runner: BatchRunner, name: string, values: JsonMap, cluster?: JsonMap): Promise<Rendered> {
    const printed = await runner.print(
      name,
      this.application.namespace,
      overlay(values, PLATFORM_VALUES, { _cluster: cluster }),
    );
    const nothing = { objects: [], opaque: [], texts: [], refusals: 0 };
    if ('error' in printed) return { ...nothing, error: printed.error };
    const parsed = printed.texts.map((text) => this.parse(text));
    const failure = parsed.find((each) => each instanceof Error);
    if (failure) return { ...nothing, error: failure.message };
    const refusals = printed.texts.reduce((sum, text) => sum + text.split(REFUSAL_MARK).length - 1, 0);
    return { objects: (parsed as Manifest[][]).flat(), opaque: [], texts: printed.texts, refusals };
  }

  private renderNested(object: Manifest, depth: number, cluster?: JsonMap): Promise<Rendered> | undefined {
    if (!isType(object, Kinds.HelmRelease) || valueAt(object.spec, ['kubeConfig']) || depth > DEEPEST_NESTING)
      return undefined;
    const chartName = chartNameOf(object);
    if (!this.nestedRunners.has(chartName)) {
      const files = this.findChart(chartName);
      this.nestedRunners.set(chartName, files && new BatchRunner(files, this.helmVersion));
    }
    const runner = this.nestedRunners.get(chartName);
    const name = String(valueAt(object.spec, ['releaseName']) ?? object.metadata.name);
    return (
      runner && this.renderOnce(runner, name, coalesce(runner.defaults, mapAt(object.spec, ['values'])), depth, cluster)
    );
  }

  private parse(text: string): Manifest[] | Error {
    let objects = this.parsed.get(text);
    if (objects) return objects;
    try {
      objects = parseObjects(text.replaceAll(REFUSAL_MARK, '').replaceAll('<no value>', ''), 'its output');
    } catch (error) {
      objects = new Error(messageOf(error));
    }
    this.parsed.set(text, objects);
    return objects;
  }
}

function chartNameOf(release: Manifest): string {
  return String(valueAt(release.spec, ['chartRef', 'name']));
}
