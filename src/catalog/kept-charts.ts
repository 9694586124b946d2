import { CatalogData, InstallerFacts, KeptChart, PlatformFacts } from './types';
import { memoize } from '../core/collections';
import { FileMap } from '../core/file-tree';
import { own } from '../core/json';

/** The fingerprints of the charts whose logic `src/cozystack/platform` mirrors. */
export const MIRRORED_CHARTS: Readonly<Record<string, string>> = {
  '45454620b1b859416a7a802f34a488b0b42f965f11406592f4aae89b87f4264a': 'the platform of v1.5.4',
  b2176c8ad11077fa7c7b1cbe02a1f239c701cb1649518bd9d82103b4231eb705: 'the installer of v1.5.4',
  '8ad48e0ae2394024dd63ae2ed58a301f1ae9208eb46befc75861c4dc1e09fc39': 'the platform of v1.6.2',
  cf4b7c826e8c04903bd01fb2a2bbbc72c51a57a013bb3fcfe881329ea3b6003f: 'the installer of v1.6.2',
};

/** Whether the model mirrors the chart with this fingerprint. */
export function isMirrored(digest: string | undefined): boolean {
  return own(MIRRORED_CHARTS, digest ?? '') !== undefined;
}

/** The files of the platform or the installer chart, where Helm must render it because the model does not mirror it. */
export function chartForHelm({ chart, templatesDigest }: PlatformFacts | InstallerFacts): FileMap | undefined {
  return chart && !isMirrored(templatesDigest) ? filesOf(chart) : undefined;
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
