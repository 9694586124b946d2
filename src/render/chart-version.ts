import { FileMap } from '../core/file-tree';
import { parseVersion } from '../core/version-range';
import { chartMetadata, withChartVersion } from '../tools/chart-archive';
import { versionOfTag } from '../tools/chart-names';

const REVISION_DIGITS = 12;
/** A release is rendered as a first install, so its HelmChart has not been changed yet. */
const FIRST_GENERATION = '1';

/** What Flux knows of the files of a source. */
export interface SourceRevision {
  /** Their digest or commit. Unknown for a folder, and for an artifact that Flux has yet to pack. */
  readonly revision?: string;
  /** The OCI tag by which they were pulled. */
  readonly tag?: string;
}

/**
 * The chart as helm-controller changes it where `chartRef` names an OCIRepository or an ExternalArtifact: the version
 * `1.2.3` becomes `1.2.3+DIGEST`. Mirrors mutateChartWithSourceRevision.
 */
export function withDigestInVersion(files: FileMap, { revision, tag = '' }: SourceRevision): FileMap {
  const { version } = chartMetadata(files);
  const [ofTag, ofChart] = [versionOfTag(tag), version].map(parseVersion);
  if (ofTag && ofChart && ofTag.compare(ofChart) !== 0)
    throw new Error(`Flux refuses the tag ${tag}, because the chart in it has the version ${version}`);
  return withBuildMetadata(files, [shortRevision(revision)]);
}

/**
 * The chart as source-controller builds it for a HelmChart. Its version gains the source's revision with
 * `reconcileStrategy: Revision`, and the HelmChart's generation with `valuesFiles`.
 * @param source absent for a Helm repository, which has no revision to add
 */
export function withHelmChartVersion(
  files: FileMap,
  spec: { readonly reconcileStrategy?: string; readonly valuesFiles?: readonly string[] },
  source?: SourceRevision,
): FileMap {
  return withBuildMetadata(files, [
    ...(source && spec.reconcileStrategy === 'Revision' ? [shortRevision(source.revision)] : []),
    ...(spec.valuesFiles?.length ? [FIRST_GENERATION] : []),
  ]);
}

/** Zeros stand for the digits that are unknown, so that the version still has the length that it will have. */
function shortRevision(revision = ''): string {
  return revision.replace(/^.*:/, '').padEnd(REVISION_DIGITS, '0').slice(0, REVISION_DIGITS);
}

/** Helm itself reports a version that cannot be read. */
function withBuildMetadata(files: FileMap, identifiers: readonly string[]): FileMap {
  const parsed = identifiers.length > 0 && parseVersion(chartMetadata(files).version);
  return parsed ? withChartVersion(files, `${parsed.version}+${identifiers.join('.')}`) : files;
}
