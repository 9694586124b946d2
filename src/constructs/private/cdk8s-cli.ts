/**
 * What `cdk8s synth` expects of an app's output folder. It takes every `*.yaml` file there for Kubernetes objects, prints
 * them with `--stdout`, and hands them to its validation plug-ins. Mirrors src/cli/cmds/synth.ts of cdk8s-cli.
 */
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { ApiObject } from 'cdk8s';
import { IConstruct } from 'constructs';
import { groupBy } from '../../core/collections';
import { DiagnosticError, formatDiagnostic } from '../../core/diagnostic';
import { CONSTRUCT_METADATA_FILE, earlierOutputIn, writeOutputFolder } from '../../core/output-folder';
import { replaceFiles } from '../../core/replace-files';
import { unlistedManifestWarnings } from '../../core/unlisted-manifests';
import { listed } from '../../core/wording';
import { Delivery, stageFiles, stageStream } from '../../model/stage-files';
import { Stage } from '../../model/stages';
import { Waiver } from '../../model/waivers';
import { guestsLeftOut } from '../../model/guest-stages';

const MOST_PATHS_SHOWN = 5;

/** Whether `cdk8s synth --stdout` will print a folder. Its only sign is the temporary folder that it gives the app. */
function isPrintedByCdk8s(outdir: string): boolean {
  const isTemporary = path.dirname(outdir) === tmpdir() && /^cdk8s-\w{6}$/.test(path.basename(outdir));
  return isTemporary && outdir === process.env.CDK8S_OUTDIR;
}

/** What a program has synthesized for one cluster. */
export interface ClusterOutput {
  /** The folder below the output folder that holds the stages. A `StagedApp` has none. */
  readonly subfolder?: string;
  readonly stages: readonly Stage[];
  readonly delivery?: Delivery;
  readonly waivers?: readonly Waiver[];
}

/** Writes a program's output, whether or not `cdk8s synth` runs the program. */
export function writeProgramOutput(
  outdir: string,
  clusters: readonly ClusterOutput[],
  scopes: readonly IConstruct[],
): void {
  const isValidated = process.env.CDK8S_RECORD_CONSTRUCT_METADATA === 'true';
  const isPrinted = isPrintedByCdk8s(outdir);
  if (isPrinted && clusters.length > 1) {
    const message = `cdk8s synth --stdout would print the objects of ${clusters.length} clusters as one stream`;
    throw new DiagnosticError({ code: 'cluster-needed', message, next: 'Use cozy8s synth --stdout with --cluster.' });
  }
  const metadata = isValidated ? constructMetadata(scopes) : undefined;
  for (const { subfolder, stages, delivery, waivers } of clusters) {
    const folder = subfolder ? path.join(outdir, subfolder) : outdir;
    // cdk8s prints several files all at once, in no fixed order. It passes over `.yml`, which Kustomize and Flux read.
    const files = isPrinted
      ? new Map([['stages.yaml', stageStream(stages)]])
      : stageFiles(stages, delivery, earlierOutputIn(folder), isValidated ? 'kustomization.yml' : undefined);
    if (metadata && !subfolder) files.set(CONSTRUCT_METADATA_FILE, metadata);
    writeOutputFolder(folder, files);
    const warnings = [...(isPrinted ? guestsLeftOut(stages) : []), ...unlistedManifestWarnings(folder, waivers)];
    for (const warning of warnings) console.warn(formatDiagnostic(warning));
  }
  if (metadata && clusters.some(({ subfolder }) => subfolder))
    replaceFiles(new Map([[path.join(outdir, CONSTRUCT_METADATA_FILE), metadata]]));
}

/** cdk8s looks an object up by its name alone, so a name that several objects have gets the paths of them all. */
function constructMetadata(scopes: readonly IConstruct[]): string {
  const objects = scopes.flatMap((scope) => scope.node.findAll()).filter(ApiObject.isApiObject);
  const resources = Array.from(
    groupBy(objects, (object) => object.toJson().metadata.name),
    ([name, sharers]) => [
      name,
      {
        path: listed(
          sharers.map(({ node }) => node.path),
          MOST_PATHS_SHOWN,
        ),
      },
    ],
  );
  return `${JSON.stringify({ version: '1.0.0', resources: Object.fromEntries(resources) }, undefined, 2)}\n`;
}
