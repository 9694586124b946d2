import { BUILT_IN_RELEASES } from './releases';
import { CatalogData, InstallerFacts, KeptChart, PlatformFacts } from './types';
import { memoize } from '../core/collections';
import { FileMap } from '../core/file-tree';

/** Whether the model mirrors the chart with this fingerprint. */
export function isMirrored(digest: string | undefined): boolean {
  return [...BUILT_IN_RELEASES.values()].some(({ charts }) => charts.includes(digest ?? ''));
}

/** The files of the platform or the installer chart, where Helm must render it because the model does not mirror it. */
export function chartForHelm(facts: PlatformFacts | InstallerFacts): FileMap | undefined {
  // A catalog that was imported before the model mirrored its chart lacks the bundles that the model needs.
  const isModelled = isMirrored(facts.templatesDigest) && !('variants' in facts && facts.bundles === undefined);
  return facts.chart && !isModelled ? filesOf(facts.chart) : undefined;
}

/** Whether the model or Helm can tell what the platform chart creates. An earlier importer kept no charts. */
export function knowsPlatformChart({ platform }: CatalogData): boolean {
  return platform.bundles !== undefined || chartForHelm(platform) !== undefined;
}

/** Files as a catalog stores them. */
export function keptChartOf(files: FileMap): KeptChart {
  const stored = (content: Buffer) => {
    const text = content.toString();
    // Git on Windows checks text out with CRLF.
    return Buffer.from(text).equals(content) ? text.replaceAll('\r\n', '\n') : { base64: content.toString('base64') };
  };
  return Object.fromEntries([...files.keys()].sort().map((name) => [name, stored(files.get(name) as Buffer)]));
}

/** The files of a stored chart. */
export const filesOf = memoize(
  (chart: KeptChart): FileMap =>
    new Map(
      Object.entries(chart).map(([name, content]) => [
        name,
        typeof content === 'string' ? Buffer.from(content) : Buffer.from(content.base64, 'base64'),
      ]),
    ),
);
