import { readdirSync, readFileSync, statSync } from 'node:fs';
import * as path from 'node:path';
import { gzipSync } from 'node:zlib';
import { Header, Parser, Pax } from 'tar';
import { compareText } from '../core/collections';
import { DiagnosticError } from '../core/diagnostic';
import { JsonMap, mapAt } from '../core/json';
import { parseYamlValues } from '../core/yaml-reader';

/** A chart's files by their path inside the chart, with `/` between folders. */
export type ChartFiles = ReadonlyMap<string, Buffer>;

/** The file that makes a folder a chart. */
export const CHART_FILE = 'Chart.yaml';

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
  // Links are followed, as Helm follows them.
  const below = (folder: string): [string, Buffer][] =>
    readdirSync(path.join(location, folder)).flatMap((entry) => {
      const [name, file] = [folder + entry, path.join(location, folder, entry)];
      const stats = entry === '.git' ? undefined : statSync(file, { throwIfNoEntry: false });
      return stats?.isDirectory() ? below(`${name}/`) : stats?.isFile() ? [[name, readFileSync(file)]] : [];
    });
  return new Map(below(''));
}

/** What `Chart.yaml` says. */
export function chartMetadata(files: ChartFiles): JsonMap & { readonly name: string; readonly version: string } {
  const metadata = mapAt(parseYamlValues(new TextDecoder().decode(files.get(CHART_FILE)), CHART_FILE), [0]);
  return { ...metadata, name: String(metadata.name), version: String(metadata.version) };
}

/** The same chart with every packaged subchart, at any depth, as a folder. Helm renders both alike. */
export function withSubchartsUnpacked(files: ChartFiles): ChartFiles {
  return new Map(
    [...files].flatMap(([name, content]): [string, Buffer][] => {
      const folder = /^((?:charts\/[^/]+\/)*charts\/[^/_.][^/]*)\.tgz$/.exec(name)?.[1];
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
