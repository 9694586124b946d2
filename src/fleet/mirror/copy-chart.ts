import { readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { patchChart } from './patch-chart';
import { ChartTarget, isChartAt, isPatched } from './targets';
import { DiagnosticError } from '../../core/diagnostic';
import { compact, mapValues } from '../../core/json';
import { withScratchSync } from '../../tools/cache';
import { chartMetadata, packChart, unpackChart } from '../../tools/chart-archive';
import { chartAddress, tagOfVersion } from '../../tools/chart-names';
import { HELM, helmError, helmTemplate } from '../../tools/helm';
import { ChartClient } from '../../tools/helm-charts';
import { digestOf, OciManifest, OciRepository, parseOciReference } from '../../tools/oci';
import { runProgramSync } from '../../tools/process';
import { MirrorDefinition, ReleaseDefinition } from '../definition';
import { LockedChart } from '../lock/lock-file';

const MANIFEST_TYPE = 'application/vnd.oci.image.manifest.v1+json';
const CONFIG_TYPE = 'application/vnd.cncf.helm.config.v1+json';
const CHART_TYPE = 'application/vnd.cncf.helm.chart.content.v1.tar+gzip';

/** One chart to put in a mirror. */
export interface ChartJob {
  readonly release: ReleaseDefinition;
  readonly locked: LockedChart;
  readonly mirror: MirrorDefinition;
  readonly target: ChartTarget;
}

/** What a mirror holds after a job. */
export interface Copied {
  /** Of the manifest. */
  readonly digest: string;
  readonly wasThere: boolean;
}

/** Puts a chart in a mirror, unless it is there. A version that is there is never replaced. */
export async function copyChart(job: ChartJob, charts: ChartClient, dryRun: boolean): Promise<Copied> {
  const { release, locked, mirror, target } = job;
  const address = chartAddress({ ...target, name: locked.name });
  const repository = new OciRepository(parseOciReference(address), mirror);
  const tag = tagOfVersion(target.version);
  if (!(await repository.has(tag))) {
    const { manifest, blobs } = chartArtifact(archiveOf(job, charts), target.version);
    if (!dryRun) {
      // The manifest goes last, so the tag never names a chart that is only partly there.
      for (const blob of blobs) await repository.putBlob(digestOf(blob), async () => blob);
      await repository.putManifest(tag, manifest);
    }
    return { digest: manifest.digest, wasThere: false };
  }

  const { digest, layers } = await repository.manifest(tag);
  const layer = layers.find(({ mediaType }) => mediaType === CHART_TYPE)?.digest;
  const isRecorded = locked.mirrors?.some((copy) => isChartAt(copy, target) && copy.manifestDigest === digest);
  // Another version of zlib compresses the same files to other bytes, so a patched chart is packed anew to compare.
  const holdsPatched = async (found: string) =>
    packChart(unpackChart(await repository.blob(found), address)).equals(archiveOf(job, charts));
  if (layer && (isPatched(release) ? isRecorded || (await holdsPatched(layer)) : layer === locked.digest))
    return { digest, wasThere: true };
  throw new DiagnosticError({
    code: 'mirror-conflict',
    message: `${address}:${tag} already exists in the mirror, and is not the chart that the lockfile names`,
    next: 'The tag is not overwritten, because a cluster may be running that chart. Delete that tag yourself, or use another path of the registry.',
  });
}

function archiveOf({ release, locked, target }: ChartJob, charts: ChartClient): Buffer {
  const { file } = charts.pull({ ...locked, insecure: release.repository.insecure });
  const original = readFileSync(file);
  if (!isPatched(release)) return original;
  const archive = packChart(patchChart(unpackChart(original, file), release, target.version));
  refuseBreakage(release, file, archive);
  return archive;
}

/** A chart may need secret values or a cluster to render, so only a failure that the patches bring about counts. */
function refuseBreakage(release: ReleaseDefinition, original: string, archive: Buffer): void {
  const { name: releaseName, namespace, values } = release;
  const template = (chart: string) =>
    runProgramSync(HELM, ...helmTemplate({ chart, releaseName, namespace, values: values.value }));
  const result = withScratchSync((folder) => {
    writeFileSync(path.join(folder, 'patched.tgz'), archive);
    return template(path.join(folder, 'patched.tgz'));
  });
  const isSyntax = /parse error at \(/.test(result.stderr);
  // An extra template may be the first to need a secret value.
  if (result.ok || (!isSyntax && (release.secretValuesFiles.length > 0 || !template(original).ok))) return;
  throw new DiagnosticError({
    code: 'invalid-chart-patch',
    message: `the patched chart of the release ${release.name} does not render: ${helmError(result)}`,
    next: 'Correct the patch, or the extra template.',
    ...[...release.patches, ...release.extraTemplates][0].location,
  });
}

/** What `helm push` would upload, without the time of the push: the same chart gets the same digest anywhere. */
function chartArtifact(archive: Buffer, version: string): { manifest: OciManifest; blobs: Buffer[] } {
  const { apiVersion, name, description, appVersion } = chartMetadata(unpackChart(archive, 'the chart'));
  const config = Buffer.from(
    JSON.stringify(mapValues(compact({ name, version, description, apiVersion, appVersion }), String)),
  );
  const descriptor = (mediaType: string, blob: Buffer) => ({ mediaType, digest: digestOf(blob), size: blob.length });
  const body = {
    mediaType: MANIFEST_TYPE,
    config: descriptor(CONFIG_TYPE, config),
    layers: [descriptor(CHART_TYPE, archive)],
  };
  const bytes = Buffer.from(JSON.stringify({ schemaVersion: 2, ...body }));
  return { manifest: { ...body, bytes, digest: digestOf(bytes), manifests: [] }, blobs: [config, archive] };
}
