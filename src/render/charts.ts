import { existsSync, readdirSync, readFileSync } from 'node:fs';
import * as path from 'node:path';
import {
  assembleArtifact,
  CopyOperation,
  mergeValuesFiles,
  withoutIgnoredFiles,
  readFromSource,
  SourceTree,
} from './assemble-artifact';
import { withDigestInVersion, withHelmChartVersion } from './chart-version';
import { ReleaseBlockedError } from './release-blocked-error';
import { Chart, chartOf } from './chart-files';
import { ObjectStore } from './object-store';
import { FetchedSource, SourceRef, Sources, specOf, unavailable } from './sources';
import type { ArtifactGeneratorSpec, HelmReleaseSpec } from '../../imports/toolkit.fluxcd.io';
import { FileMap, readFolder } from '../core/file-tree';
import { compact, listAt, valueAt } from '../core/json';
import { fluxSourceType, Kinds } from '../core/kinds';
import { describe, identity, Identity, idOf, Manifest } from '../core/manifest';
import { withoutCredentials } from '../core/secrets/urls';
import { newestInRange } from '../core/version-range';
import {
  CHART_FILE,
  chartMetadata,
  chartRoot,
  readChart,
  subchartsOf,
  unpackChart,
  yamlFileOf,
} from '../tools/chart-archive';
import { chartAddress } from '../tools/chart-names';
import { ChartClient, ChartRequest } from '../tools/helm-charts';

/** Something that a cluster fetches to get a chart. */
export interface Artifact {
  readonly type: 'oci' | 'git' | 'chart';
  readonly url: string;
  /** The tag, branch, range or version that is asked for. */
  readonly version?: string;
  /** The digest or commit that the input pins it to. */
  readonly pinned?: string;
  /** The digest or commit that was fetched for this render. */
  readonly resolved?: string;
}

type ChartSpec = NonNullable<HelmReleaseSpec['chart']>['spec'];
type Reference = { readonly kind: string; readonly name: string; readonly namespace?: string };

/** The name of a release's chart, for messages. */
export function chartName({ spec }: Manifest<HelmReleaseSpec>): string {
  return String(spec?.chartRef?.name ?? spec?.chart?.spec?.chart ?? 'none');
}

/** What a source of the input or of a chart stands for. */
export function artifactOf({ kind, spec }: Manifest): Artifact | undefined {
  const ref = (key: string) => valueAt(spec, ['ref', key]) as string | undefined;
  const type = ({ OCIRepository: 'oci', GitRepository: 'git' } as const)[kind];
  const version = ref('name') ?? ref('semver') ?? ref('tag') ?? ref('branch');
  const url = withoutCredentials(String(valueAt(spec, ['url'])));
  return type && compact({ type, url, version, pinned: ref('digest') ?? ref('commit') });
}

/** Gets the charts of releases the way Flux's controllers do. */
export class Charts {
  /** What was fetched, or would be, by the id of its source or the address of its chart. */
  public readonly artifacts = new Map<string, Artifact>();
  private readonly client = new ChartClient();
  private readonly assembled = new Map<string, Chart>();

  /** @param knownGenerators what every Cozystack cluster has, for an input that is only a part of one */
  constructor(
    private readonly sources: Sources,
    private readonly knownGenerators: readonly Manifest[],
  ) {}

  /** The chart of a release. */
  public async of({ metadata, spec }: Manifest<HelmReleaseSpec>, store: ObjectStore): Promise<Chart> {
    if (spec?.chart?.spec) return this.ofChartSpec(spec.chart.spec, metadata.namespace, store);
    if (!spec?.chartRef) throw new Error('it has neither chart nor chartRef');
    const source = sourceAt(spec.chartRef, metadata.namespace, store);
    if (source.kind === 'HelmChart')
      return this.ofChartSpec(specOf(source) as ChartSpec, source.metadata.namespace, store);
    if (source.kind === 'ExternalArtifact' && !this.sources.givenFor(source)) return this.ofArtifact(source, store);
    const tree = await this.treeOf(source);
    return chartOf(withDigestInVersion(chartRoot(readFolder(tree.folder, 'skip')), tree));
  }

  private async treeOf(source: SourceRef): Promise<FetchedSource> {
    const tree = await this.sources.tree(source);
    const artifact = source.manifest && artifactOf(source.manifest);
    if (artifact) this.artifacts.set(idOf(source), compact({ ...artifact, resolved: tree.revision }));
    return { ...tree, revision: tree.revision ?? artifact?.pinned };
  }

  private async ofArtifact(wanted: Identity, store: ObjectStore): Promise<Chart> {
    const { name, namespace } = wanted.metadata;
    for (const generator of [...store.list(Kinds.ArtifactGenerator), ...this.knownGenerators]) {
      const { artifacts = [], sources = [] } = (generator.spec ?? {}) as Partial<ArtifactGeneratorSpec>;
      const artifact = generator.metadata.namespace === namespace && artifacts.find((each) => each.name === name);
      if (!artifact) continue;
      const trees = new Map<string, FetchedSource>();
      for (const source of sources) trees.set(source.alias, await this.treeOf(sourceAt(source, namespace, store)));
      const key = JSON.stringify([artifact.copy, artifact.revision, [...trees]]);
      const assemble = () => chartRoot(assembleArtifact(artifact.copy as CopyOperation[], trees));
      // An artifact has the digest of its own archive, unless it takes the revision of one of its sources.
      const revision = trees.get(artifact.revision?.replace(/^@/, '') ?? '') ?? {};
      const chart = this.assembled.get(key) ?? chartOf(withDigestInVersion(assemble(), revision));
      this.assembled.set(key, chart);
      return chart;
    }
    throw new ReleaseBlockedError(`no PackageSource or ArtifactGenerator makes ${describe(wanted)}`);
  }

  private async ofChartSpec(spec: ChartSpec, namespace: string | undefined, store: ObjectStore): Promise<Chart> {
    const source = sourceAt(spec.sourceRef, namespace, store);
    if (source.kind === 'HelmRepository')
      return chartOf(withHelmChartVersion(withValuesFiles(this.fromRepository(spec, source), spec), spec));
    const tree = await this.treeOf(source);
    const found = readFromSource(tree, spec.chart);
    if (!found) throw new Error(`${describe(source)} has nothing at ${spec.chart}`);
    // The values files of a chart in a folder are named from the root of its source.
    const files = Buffer.isBuffer(found)
      ? withValuesFiles(unpackChart(found, spec.chart), spec)
      : withValuesFiles(this.withDependencies(withoutIgnoredFiles(found), tree, [spec.chart]), spec, (name) =>
          readFromSource(tree, name),
        );
    return chartOf(withHelmChartVersion(files, spec, tree), !Buffer.isBuffer(found));
  }

  private fromRepository({ chart: name, version = '*' }: ChartSpec, source: SourceRef): FileMap {
    const given = this.sources.givenFor(source);
    if (given) return chartInFolder(given.folder, name, version);
    const { url, insecure } = specOf(source);
    try {
      return this.pull({ repository: String(url), name, version, insecure: insecure === true });
    } catch (error) {
      throw unavailable(source, error);
    }
  }

  private pull(request: ChartRequest): FileMap {
    const { file, version, digest, manifestDigest } = this.client.pull(request);
    const url = chartAddress(request);
    this.artifacts.set(`${url} ${version}`, { type: 'chart', url, version, resolved: manifestDigest ?? digest });
    return unpackChart(readFileSync(file), url);
  }

  /**
   * Flux fetches the dependencies that a chart in a folder lacks, at the versions in its lock where it has one.
   * @param trail the chart's folder, after those of the charts that led to it
   */
  private withDependencies(files: FileMap, tree: SourceTree, trail: readonly string[]): FileMap {
    const folder = trail.at(-1) as string;
    if (!files.has(CHART_FILE)) throw new Error(`${folder} has no ${CHART_FILE}`);
    const present = new Set(subchartsOf(files).map((subchart) => chartMetadata(subchart).name));
    const complete = new Map(files);
    for (const dependency of listAt(yamlFileOf(files, files.has('Chart.lock') ? 'Chart.lock' : CHART_FILE), [
      'dependencies',
    ])) {
      const { name, version, repository = '' } = dependency as Record<string, string>;
      if (present.has(name) || repository === '') continue;
      const local = repository.startsWith('file://') && path.posix.join(folder, repository.slice('file://'.length));
      const found = local
        ? readFromSource(tree, local)
        : this.pull({ repository, name, version: String(version ?? '*') });
      if (!found || Buffer.isBuffer(found) || (local && trail.includes(local)))
        throw new Error(`its dependency ${name} cannot be read from ${repository}`);
      const subchart = local ? this.withDependencies(found, tree, [...trail, local]) : found;
      for (const [file, content] of subchart)
        complete.set(path.posix.join('charts', path.posix.basename(name), file), content);
    }
    return complete;
  }
}

function sourceAt({ kind, name, namespace }: Reference, fallback: string | undefined, store: ObjectStore): SourceRef {
  const wanted = identity(fluxSourceType(kind), name, namespace || fallback);
  return { ...wanted, manifest: store.find(wanted) };
}

/** A folder that stands for a Helm repository holds `NAME/`, or archives as `helm pull` names them. */
function chartInFolder(folder: string, name: string, range: string): FileMap {
  if (existsSync(path.join(folder, name, CHART_FILE))) return readChart(path.join(folder, name));
  const archives = readdirSync(folder).filter((file) => file.startsWith(`${name}-`) && file.endsWith('.tgz'));
  const versions = archives.map((file) => file.slice(name.length + 1, -'.tgz'.length));
  const version = versions.includes(range) ? range : newestInRange(versions, range || '*');
  if (version === undefined)
    throw new Error(`${folder} has neither a folder ${name} nor an archive of ${name} ${range}`);
  const file = path.join(folder, `${name}-${version}.tgz`);
  return unpackChart(readFileSync(file), file);
}

/** The files that a release lists take the place of the chart's `values.yaml`. */
function withValuesFiles(
  files: FileMap,
  { valuesFiles = [], ignoreMissingValuesFiles }: ChartSpec,
  read: (name: string) => unknown = (name) => files.get(path.posix.normalize(name)),
): FileMap {
  const found = valuesFiles.flatMap((name) => {
    const content = read(name);
    if (Buffer.isBuffer(content)) return [[name, content] as const];
    if (ignoreMissingValuesFiles) return [];
    throw new Error(`its values file ${name} does not exist`);
  });
  return found.length === 0 ? files : new Map(files).set('values.yaml', mergeValuesFiles(found));
}
