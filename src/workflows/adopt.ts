import * as path from 'node:path';
import { Listener } from './listener';
import { openCluster } from './open-cluster';
import { findBuiltInCatalog } from '../catalog/built-in';
import { loadCatalog } from '../catalog/catalog-file';
import { CatalogData } from '../catalog/types';
import { Diagnostic, DiagnosticError, hasErrors, inReportOrder } from '../core/diagnostic';
import { describe, Manifest } from '../core/manifest';
import { counted } from '../core/wording';
import { plaintextCredentials } from '../fleet/secrets/plaintext';
import { AdoptedFile, writeNewFiles } from '../manifests/adopt/adopted-files';
import { adopt } from '../manifests/adopt/adoption';
import { asTypeScript } from '../manifests/adopt/as-typescript';
import { asYaml, INSTALLER_FILE, synthCommandLine } from '../manifests/adopt/as-yaml';
import { readCluster } from '../manifests/adopt/read-cluster';
import { readInput } from '../manifests/read';
import { releaseOfDump } from '../model/live';
import { KubeTarget } from '../tools/kubectl';

/** Which cluster to adopt, and how to write it down. */
export interface AdoptOptions extends KubeTarget {
  /** Dumps to read in place of a cluster. */
  readonly file?: string[];
  /** The folder to write. Without it, the result is returned as one text. */
  readonly output?: string;
  readonly format: 'yaml' | 'typescript';
  readonly cozystack?: string;
}

/** A cluster, written down as input. */
export interface AdoptOutcome {
  /** The manifests or the app. Absent where a folder was written. */
  readonly text?: string;
  readonly objectCount: number;
  /** The Cozystack release. */
  readonly version: string;
  /** The command that synthesizes the files, run in their folder. */
  readonly synthCommand: string;
  readonly diagnostics: readonly Diagnostic[];
}

/** Writes the input that describes a running cluster. It only reads from the cluster. */
export async function adoptCluster(options: AdoptOptions, listener: Listener = {}): Promise<AdoptOutcome> {
  const { output, format } = options;
  const input = options.file ? readInput(options.file) : await readCluster(await openCluster(options, listener));
  if (hasErrors(input.diagnostics)) throw new DiagnosticError(input.diagnostics);
  const dump = input.objects.filter(({ served }) => served !== 'deleting').map(({ manifest }) => manifest);
  const leaving = input.objects
    .filter(({ served }) => served === 'deleting')
    .map(({ manifest }) => beingDeleted(manifest));

  const adoption = adopt(dump, catalogOf(dump, options.cozystack));
  const findings: Diagnostic[] = [...input.diagnostics, ...leaving, ...adoption.findings];
  if (adoption.objects.length === 0) {
    const message = `none of the ${counted(input.objects.length, 'object')} that were read is a platform, a Package, an application or a Flux object of your own`;
    throw new DiagnosticError(findings, {
      code: 'nothing-to-adopt',
      message,
      next: 'Check the kubectl context, or the dump file.',
    });
  }
  if ((options.cozystack ?? releaseOfDump(dump)) === undefined) findings.push(assumedRelease(adoption.catalog));
  // What is written is run from its own folder.
  const release =
    options.cozystack && !findBuiltInCatalog(options.cozystack)
      ? path.relative(output ?? '.', options.cozystack)
      : adoption.catalog.version;
  const files = (format === 'yaml' ? asYaml : asTypeScript)(adoption, release);
  const placeOf = (file: AdoptedFile) => (output ? path.join(output, file.name) : '<stdout>');
  const credentials = new Map(files.map((file) => [file, credentialsIn(file, placeOf(file))]));
  if (output) writeNewFiles(output, files, (file) => Boolean(credentials.get(file)?.length));
  return {
    text: output ? undefined : asOneText(files),
    objectCount: adoption.objects.length,
    version: adoption.catalog.version,
    synthCommand: format === 'yaml' ? synthCommandLine(adoption, release) : 'npx ts-node main.ts',
    diagnostics: inReportOrder([findings, ...credentials.values()].flat()),
  };
}

function catalogOf(dump: readonly Manifest[], chosen: string | undefined): CatalogData {
  const release = releaseOfDump(dump);
  if (chosen !== undefined || release === undefined || findBuiltInCatalog(release))
    return loadCatalog(chosen ?? release);
  throw new DiagnosticError({
    code: 'invalid-catalog',
    message: `the cluster runs Cozystack ${release}, for which there is no catalog`,
    next: 'Import a catalog with cozy8s import, or name the nearest release with --cozystack: the operator keeps its image and its packages.',
  });
}

function assumedRelease({ version }: CatalogData): Diagnostic {
  return {
    code: 'release-assumed',
    message: `the cluster's release could not be read from the operator's image, so adopt assumes Cozystack ${version}`,
    next: "Another release has other defaults, so applications could change. Run adopt again with --cozystack set to the cluster's release.",
  };
}

/** The same that `sync` would refuse to commit. */
function credentialsIn({ objects }: AdoptedFile, file: string): Diagnostic[] {
  const next =
    'Do not commit the file as it is: encrypt the value with sops, or take it out if the chart can do without.';
  const found = plaintextCredentials({ declared: objects, guests: new Map() }, new Set());
  return Array.from(found, (finding) => ({ ...finding, code: 'credentials-written', file, next }));
}

function beingDeleted(object: Manifest): Diagnostic {
  const message = `${describe(object)} is left out: it is being deleted`;
  return { code: 'not-adopted', object, message, next: 'Declaring it would create it again.' };
}

function asOneText(files: readonly AdoptedFile[]): string {
  if (!files.some((file) => file.name === INSTALLER_FILE)) return files.map((file) => file.text).join('');
  const message =
    'the operator has settings of its own, which need a second file, so the result cannot be printed as one YAML stream';
  throw new DiagnosticError({ code: 'output-failed', message, next: 'Give -o <dir>, or --format typescript.' });
}
