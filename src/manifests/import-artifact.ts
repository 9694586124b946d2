import { cpSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { INSTALLER_CHART, isCheckout } from '../catalog/importer/import-catalog';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { overlay } from '../core/merge';
import { withoutCredentials } from '../core/secrets/urls';
import { readText, readYamlMap } from '../core/text-file';
import { editDocument } from '../core/yaml-edit';
import { toYaml } from '../core/yaml-writer';
import { pullArtifact } from '../render/sources';
import { withScratch } from '../tools/cache';
import { isExactVersion, isOciUrl } from '../tools/chart-names';
import { OciRepository, parseOciReference } from '../tools/oci';

const HELM_CONFIG = 'application/vnd.cncf.helm.config.v1+json';
const WITH_LOGIN = /^oci:\/\/[^/]*@/;

/** Whether a source is a release's package artifact. A Helm chart has the same kind of URL, so the registry may be asked. */
export async function isPackageArtifact(source: string): Promise<boolean> {
  if (!isOciUrl(source)) return false;
  if (/\/cozystack-packages\/*(?:[:@][^/]*)?$/.test(source)) return true;
  const reference = parseOciReference(source);
  const wanted = reference.digest ?? reference.tag;
  if (wanted === undefined || WITH_LOGIN.test(source)) return false;
  // Where the registry does not answer, the import of a chart asks again and reports why.
  const manifest = await new OciRepository(reference).manifest(wanted).catch(() => undefined);
  return manifest !== undefined && manifest.config?.mediaType !== HELM_CONFIG;
}

/** The release that an artifact's tag names. Its images may have other tags: a release keeps those of its last candidate. */
export function releaseOfArtifact(url: string): string | undefined {
  const { tag } = parseOciReference(url);
  return isExactVersion(tag) ? tag.replace(/^v?/, 'v') : undefined;
}

/** Lends a package artifact in the layout of a checkout, of which it is the folder `packages`. */
export async function withArtifactAsCheckout<T>(url: string, work: (folder: string) => Promise<T>): Promise<T> {
  const { registry, repository, tag, digest } = parseOciReference(url);
  const platformSourceUrl = `oci://${registry}/${repository}`;
  const refuse = (code: 'invalid-source' | 'source-unavailable' | 'nothing-to-import', message: string, next: string) =>
    new DiagnosticError({ code, message: withoutCredentials(`${url} ${message}`), next });
  if (WITH_LOGIN.test(url))
    throw refuse('invalid-source', 'holds a login', 'Leave it out, and sign in with helm registry login.');
  if ((tag ?? digest) === undefined)
    throw refuse('invalid-source', 'names no release', 'Add its tag, such as :v1.6.2, or its digest.');
  const { folder, revision } = await pullArtifact({ url: platformSourceUrl, ref: { tag, digest } }).catch((error) => {
    const [cause] = error instanceof DiagnosticError ? error.diagnostics : [];
    const next = cause?.next ?? 'Check the address, or import a checkout.';
    throw refuse('source-unavailable', `cannot be fetched: ${cause?.message ?? messageOf(error)}`, next);
  });
  return withScratch((checkout) => {
    cpSync(folder, path.join(checkout, 'packages'), { recursive: true });
    if (!isCheckout(checkout)) {
      const next = 'Name the artifact cozystack-packages of a release, or a Helm chart.';
      throw refuse('nothing-to-import', "is neither Cozystack's package artifact nor a Helm chart", next);
    }
    // An artifact cannot hold its own digest. Its installer still pins an earlier build, whose charts a cluster would get.
    const values = path.join(checkout, INSTALLER_CHART, 'values.yaml');
    for (const [key, set] of Object.entries({ platformSourceUrl, platformSourceRef: `digest=${revision}` })) {
      // The edit keeps the comments, which become those of the platform's props.
      const edited = editDocument(readText(values), { path: ['cozystackOperator', key], set });
      writeFileSync(
        values,
        edited ?? toYaml(overlay(readYamlMap(values).value, { cozystackOperator: { [key]: set } })),
      );
    }
    return work(checkout);
  });
}
