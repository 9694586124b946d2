import * as path from 'node:path';
import { openCluster } from './open-cluster';
import { Exit, Invocation } from '../cli/io';
import { printDiagnostics } from '../cli/report';
import { findBuiltInCatalog } from '../catalog/built-in';
import { loadCatalog } from '../catalog/catalog-file';
import { CatalogData } from '../catalog/types';
import { Diagnostic, DiagnosticError, hasErrors, inReportOrder, printable } from '../core/diagnostic';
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

/** The flags of `cozy8s adopt`. */
export interface AdoptFlags extends KubeTarget {
  readonly file?: string[];
  readonly output?: string;
  readonly stdout?: boolean;
  readonly format: 'yaml' | 'typescript';
  readonly cozystack?: string;
}

/** The work of `cozy8s adopt`, apart from its definition so that other commands do not load it. */
export async function runAdopt(flags: AdoptFlags, invocation: Invocation): Promise<void> {
  const { output, format } = flags;
  const input = flags.file ? readInput(flags.file) : await readCluster(await openCluster(flags, invocation));
  if (hasErrors(input.diagnostics)) throw new DiagnosticError(input.diagnostics);
  const dump = input.objects.filter(({ served }) => served !== 'deleting').map(({ manifest }) => manifest);
  const leaving = input.objects
    .filter(({ served }) => served === 'deleting')
    .map(({ manifest }) => beingDeleted(manifest));

  const adoption = adopt(dump, catalogOf(dump, flags.cozystack));
  const findings: Diagnostic[] = [...input.diagnostics, ...leaving, ...adoption.findings];
  if (adoption.objects.length === 0) {
    const message = `none of the ${counted(input.objects.length, 'object')} that were read is a platform, a Package, an application or a Flux object of your own`;
    throw new DiagnosticError(findings, { code: 'nothing-to-adopt', message, next: 'Check the context, or the dump.' });
  }
  if ((flags.cozystack ?? releaseOfDump(dump)) === undefined) findings.push(assumedRelease(adoption.catalog));
  // What is written is run from its own folder.
  const release =
    flags.cozystack && !findBuiltInCatalog(flags.cozystack)
      ? path.relative(output ?? '.', flags.cozystack)
      : adoption.catalog.version;
  const files = (format === 'yaml' ? asYaml : asTypeScript)(adoption, release);
  const placeOf = (file: AdoptedFile) => (output ? path.join(output, file.name) : '<stdout>');
  const credentials = new Map(files.map((file) => [file, credentialsIn(file, placeOf(file))]));
  if (output) writeNewFiles(output, files, (file) => Boolean(credentials.get(file)?.length));
  else invocation.stdout.write(asOneText(files));

  printDiagnostics(inReportOrder([findings, ...credentials.values()].flat()), invocation.stderr);
  const next = format === 'yaml' ? synthCommandLine(adoption, release) : 'npx ts-node main.ts';
  invocation.stderr.write(
    `Adopted ${counted(adoption.objects.length, 'object')} of Cozystack ${printable(adoption.catalog.version)}\n` +
      (output ? `To synthesize them, run in ${printable(output)}:\n  ${next}\n` : ''),
  );
  if (hasErrors(findings)) invocation.exitCode = Exit.wrongInput;
}

function catalogOf(dump: readonly Manifest[], chosen: string | undefined): CatalogData {
  const release = releaseOfDump(dump);
  if (chosen !== undefined || release === undefined || findBuiltInCatalog(release))
    return loadCatalog(chosen ?? release);
  throw new DiagnosticError({
    code: 'invalid-catalog',
    message: `the cluster runs Cozystack ${release}, of which there is no catalog`,
    next: 'Import one with cozy8s import, or name the nearest release with --cozystack: the operator keeps its image and its packages.',
  });
}

function assumedRelease({ version }: CatalogData): Diagnostic {
  return {
    code: 'release-assumed',
    message: `no operator's image tells the cluster's release, so it is taken to be Cozystack ${version}`,
    next: 'Another release has other defaults, so applications could change. Adopt with --cozystack to name it.',
  };
}

/** The same that `sync` would refuse to commit. */
function credentialsIn({ objects }: AdoptedFile, file: string): Diagnostic[] {
  const next =
    'Do not commit the file as it is: encrypt the value with sops, or take it out if the chart can do without.';
  const found = plaintextCredentials({ declared: objects }, new Set());
  return Array.from(found, (finding) => ({ ...finding, code: 'credentials-written', file, next }));
}

function beingDeleted(object: Manifest): Diagnostic {
  const message = `${describe(object)} is left out: it is being deleted`;
  return { code: 'not-adopted', object, message, next: 'Declaring it would create it again.' };
}

function asOneText(files: readonly AdoptedFile[]): string {
  if (!files.some((file) => file.name === INSTALLER_FILE)) return files.map((file) => file.text).join('');
  const message = 'the operator has settings of its own, which go into a file beside the manifests';
  throw new DiagnosticError({ code: 'output-failed', message, next: 'Give -o <dir>, or --format typescript.' });
}
