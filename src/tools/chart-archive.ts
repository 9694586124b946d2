import { readdirSync, readFileSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, Parser, Pax } from 'tar';
import { parseYamlMap } from './chart-yaml';
import { compareText } from '../core/collections';
import { DiagnosticError, messageOf } from '../core/diagnostic';
import { FileMap, filesInside, readFolder } from '../core/file-tree';
import { JsonMap } from '../core/json';
import { toYaml } from '../core/yaml-writer';

/** A chart's files by their path inside the chart, with `/` between folders. */
export type ChartFiles = FileMap;

/** The file that makes a folder a chart. */
export const CHART_FILE = 'Chart.yaml';

/** The path of a subchart's archive, at any depth. The group is the path without `.tgz`. */
export const PACKED_SUBCHART = /^((?:charts\/[^/]+\/)*charts\/[^/_.][^/]*)\.tgz$/;

const BLOCK = 512;
// Helm refuses a chart that unpacks to more.
const MAX_UNPACKED_SIZE = 100 * 2 ** 20;

/**
 * The files of a packaged chart. They stay in memory, so no name in the archive can reach the disk.
 * @param label what messages call the chart
 */
export function unpackChart(archive: Buffer, label: string): ChartFiles {
  const files = new Map<string, Buffer>();
  let size = 0;
  const parser = new Parser({
    strict: true,
    onReadEntry(entry) {
      if ((size += entry.size) > MAX_UNPACKED_SIZE) throw notAChart(label, 'it unpacks to more than 100 MiB');
      const pieces: Buffer[] = [];
      const name = path.posix.normalize(entry.path.replaceAll('\\', '/').split('/').slice(1).join('/'));
      entry.on('end', () => entry.type.endsWith('File') && files.set(name, Buffer.concat(pieces)));
      entry.on('data', (piece: Buffer) => pieces.push(piece));
    },
  });
  let failure: Error | undefined;
  parser.on('error', (error) => (failure ??= error));
  parser.end(archive);
  if (failure) throw failure instanceof DiagnosticError ? failure : notAChart(label, failure.message);
  if (!files.has(CHART_FILE)) throw notAChart(label, `it has no ${CHART_FILE}`);
  return files;
}

/** An archive that Helm reads as this chart. It holds no time and no owner, so equal files give an equal archive. */
export function packChart(files: ChartFiles, compressionLevel?: number): Buffer {
  const folder = chartMetadata(files).name;
  const blocks = [...files.keys()].sort(compareText).flatMap((name) => {
    const content = files.get(name) as Buffer;
    const entry = { path: `${folder}/${name}`, size: content.length };
    const header = new Header({ ...entry, type: 'File', mode: 0o644, mtime: new Date(0) });
    const longName = header.encode() ? [new Pax(entry).encode()] : [];
    return [...longName, header.block as Buffer, content, Buffer.alloc((BLOCK - (content.length % BLOCK)) % BLOCK)];
  });
  return gzipSync(Buffer.concat([...blocks, Buffer.alloc(2 * BLOCK)]), { level: compressionLevel });
}

/** The files of a chart on disk, as a folder or an archive. */
export function readChart(location: string): ChartFiles {
  const found = statSync(location, { throwIfNoEntry: false });
  if (!found) throw notAChart(location, 'there is no such file or folder');
  if (!found.isDirectory()) return unpackChart(readFileSync(location), location);
  if (!readdirSync(location).includes(CHART_FILE)) throw notAChart(location, `it has no ${CHART_FILE}`);
  return readFolder(location, 'follow');
}

/** The chart among these files: they are one, or hold it in a folder, as a chart's archive does. */
export function chartRoot(files: ChartFiles): ChartFiles {
  if (files.has(CHART_FILE)) return files;
  const roots = [...files.keys()].filter((name) => /^[^/]+\/Chart\.yaml$/.test(name));
  if (roots.length !== 1) throw new Error(roots.length === 0 ? 'it has no Chart.yaml' : 'it holds several charts');
  return filesInside(files, path.posix.dirname(roots[0]));
}

/** The charts in a chart's `charts/` folder, packed or not. Helm passes over names that begin with `_` or `.`. */
export function subchartsOf(files: ChartFiles): ChartFiles[] {
  return [...files].flatMap(([name, content]) => {
    if (/^charts\/[^/_.][^/]*\.tgz$/.test(name)) return [unpackChart(content, name)];
    return /^charts\/[^/_.][^/]*\/Chart\.yaml$/.test(name) ? [filesInside(files, path.posix.dirname(name))] : [];
  });
}

/** The map in one of a chart's YAML files, which is empty where the file is missing. */
export function yamlFileOf(files: ChartFiles, name: string): JsonMap {
  return parseYamlMap(files.get(name)?.toString() ?? '', name);
}

/** What `Chart.yaml` says. */
export function chartMetadata(files: ChartFiles): JsonMap & { readonly name: string; readonly version: string } {
  try {
    const metadata = yamlFileOf(files, CHART_FILE);
    return { ...metadata, name: String(metadata.name), version: String(metadata.version) };
  } catch (error) {
    throw new DiagnosticError({
      code: 'invalid-chart',
      message: messageOf(error),
      next: 'Correct the file: Helm refuses it too.',
    });
  }
}

/** The same chart under another version. */
export function withChartVersion(files: ChartFiles, version: string): ChartFiles {
  const withMetadata = (text: string) => new Map(files).set(CHART_FILE, Buffer.from(text));
  // Where it can be, only this line is rewritten, so that the rest stays as its authors wrote it.
  const text = new TextDecoder().decode(files.get(CHART_FILE));
  const edited = withMetadata(text.replace(/^version\s*:.*$/m, `version: ${version}`));
  return chartMetadata(edited).version === version
    ? edited
    : withMetadata(toYaml({ ...chartMetadata(files), version }));
}

/** The same chart with every packaged subchart, at any depth, as a folder. Helm renders both alike. */
export function withSubchartsUnpacked(files: ChartFiles): ChartFiles {
  return new Map(
    [...files].flatMap(([name, content]): [string, Buffer][] => {
      const folder = PACKED_SUBCHART.exec(name)?.[1];
      if (!folder) return [[name, content]];
      const inner = withSubchartsUnpacked(unpackChart(content, name));
      const plain = folder.replace(/[^/]+$/, () => chartMetadata(inner).name);
      // Two versions of one subchart keep their versions in their folders' names.
      const isShared = [...files.keys()].some((other) => other !== name && isFileOfChart(other, plain));
      return Array.from(inner, ([file, bytes]) => [`${isShared ? folder : plain}/${file}`, bytes]);
    }),
  );
}

function isFileOfChart(file: string, folder: string): boolean {
  return file.startsWith(folder) && /^(?:\/|-v?\d[^/]*\.tgz$)/.test(file.slice(folder.length));
}

function notAChart(label: string, reason: string): DiagnosticError {
  const next = 'Give a folder that holds a Chart.yaml, or an archive made by helm package.';
  return new DiagnosticError({ code: 'invalid-chart', message: `${label} is not a Helm chart: ${reason}`, next });
}
