import { createHash } from 'node:crypto';
import { findBuiltInCatalog } from './built-in';
import { storedCatalog } from './catalog-file';
import { CatalogData } from './types';
import { memoize } from '../core/collections';
import { DiagnosticError } from '../core/diagnostic';

/** The file in which an output folder keeps the imported catalog that it was synthesized with. */
export const RECORDED_CATALOG_FILE = '.cozy8s-catalog.json';

/** What a synthesized platform says about its catalog. */
export interface CatalogStamp {
  readonly version: string;
  /** Tells an imported release from any other of the same version. */
  readonly digest?: string;
}

const digestOf = memoize(({ platform, installer, sources }: CatalogData) => {
  const charts = [platform, installer].map(({ templatesDigest, defaults }) => [templatesDigest, defaults]);
  const facts = JSON.stringify([charts, platform.variants, platform.gpuDevices, sources]);
  return createHash('sha256').update(facts).digest('hex').slice(0, 16);
});

/** The stamp of a catalog. A built-in release needs no digest, and a catalog without charts has none. */
export function stampOf(catalog: CatalogData): CatalogStamp {
  const { version, platform, installer } = catalog;
  if (!platform.chart && !installer.chart) return { version };
  const builtIn = findBuiltInCatalog(version);
  return builtIn && digestOf(builtIn) === digestOf(catalog) ? { version } : { version, digest: digestOf(catalog) };
}

/** Whether a catalog is the one that a stamp names. */
export function hasStamp(catalog: CatalogData, { version, digest }: CatalogStamp): boolean {
  return catalog.version === version && stampOf(catalog).digest === digest;
}

/** The first of some catalogs that a stamp names, or else the built-in one. */
export function findStampedCatalog(
  stamp: CatalogStamp,
  candidates: readonly (CatalogData | undefined)[] = [],
): CatalogData | undefined {
  const exact = candidates.find((each) => each && hasStamp(each, stamp));
  if (exact || stamp.digest !== undefined) return exact;
  // An earlier version of this library stamped no digest.
  return findBuiltInCatalog(stamp.version) ?? candidates.find((each) => each?.version === stamp.version);
}

/** The same where another catalog would give wrong answers. Throws a `DiagnosticError` where there is none. */
export function stampedCatalog(stamp: CatalogStamp, candidates?: readonly (CatalogData | undefined)[]): CatalogData {
  const catalog = findStampedCatalog(stamp, candidates);
  if (catalog) return catalog;
  throw new DiagnosticError({
    code: 'invalid-catalog',
    message: `there is no catalog of Cozystack ${stamp.version}${stamp.digest ? ` with the digest ${stamp.digest}` : ''}, which the platform was synthesized with`,
    next: `Name that import's catalog.json with --cozystack, or with --base-cozystack for the earlier side of a diff. A whole output folder needs neither: it has the catalog in ${RECORDED_CATALOG_FILE}.`,
  });
}

/** The text of `RECORDED_CATALOG_FILE`. A built-in catalog needs no such file. */
export function recordedCatalogText(catalog: CatalogData): string | undefined {
  return catalog === findBuiltInCatalog(catalog.version) ? undefined : `${JSON.stringify(storedCatalog(catalog))}\n`;
}
