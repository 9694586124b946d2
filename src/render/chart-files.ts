import { createHash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import * as path from 'node:path';
import { parseYamlMap } from './documents';
import { compareText } from '../core/collections';
import { JsonMap } from '../core/json';
import { toYaml } from '../core/yaml-writer';
import { CHART_FILE, unpackChart } from '../tools/chart-archive';

/** File contents by relative path, with `/` between folders. */
export type FileMap = ReadonlyMap<string, Buffer>;

/** A chart in memory. */
export interface Chart {
  /** By path from the folder of `Chart.yaml`. */
  readonly files: FileMap;
  /** Whether Flux loads it from a folder, where `.helmignore` counts. In an archive it does not. */
  readonly isFolder: boolean;
  readonly digest: string;
}

/** A chart with the digest of its content. */
export function chartOf(files: FileMap, isFolder = false): Chart {
  const hash = createHash('sha256').update(String(isFolder));
  for (const [name, content] of [...files].sort(([a], [b]) => compareText(a, b)))
    hash.update(`\0${name}\0${content.length}\0`).update(content);
  return { files, isFolder, digest: hash.digest('hex') };
}

/** The files below a folder. Links are left out, as Flux drops them. */
export function readFolder(folder: string): Map<string, Buffer> {
  const files = new Map<string, Buffer>();
  const walk = (prefix: string) => {
    for (const entry of readdirSync(path.join(folder, prefix), { withFileTypes: true })) {
      if (entry.isFile()) files.set(prefix + entry.name, readFileSync(path.join(folder, prefix, entry.name)));
      else if (entry.isDirectory() && entry.name !== '.git') walk(`${prefix}${entry.name}/`);
    }
  };
  walk('');
  return files;
}

/** Writes files below a folder. */
export function writeFolder(folder: string, files: FileMap): void {
  for (const [name, content] of files) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** The files below a folder, by their paths from there. */
export function below(files: FileMap, folder: string): Map<string, Buffer> {
  const inside = [...files].filter(([name]) => name.startsWith(`${folder}/`));
  return new Map(inside.map(([name, content]) => [name.slice(folder.length + 1), content]));
}

/** The chart among these files: they are one, or hold it in a folder, as a chart's archive does. */
export function chartRoot(files: FileMap): FileMap {
  if (files.has(CHART_FILE)) return files;
  const roots = [...files.keys()].filter((name) => /^[^/]+\/Chart\.yaml$/.test(name));
  if (roots.length !== 1) throw new Error(roots.length === 0 ? 'it has no Chart.yaml' : 'it holds several charts');
  return below(files, path.posix.dirname(roots[0]));
}

/** The charts in a chart's `charts/` folder, packed or not. Helm passes over names that begin with `_` or `.`. */
export function subchartsOf(files: FileMap): FileMap[] {
  return [...files].flatMap(([name, content]) => {
    if (/^charts\/[^/_.][^/]*\.tgz$/.test(name)) return [unpackChart(content, name)];
    return /^charts\/[^/_.][^/]*\/Chart\.yaml$/.test(name) ? [below(files, path.posix.dirname(name))] : [];
  });
}

/** A chart's own templates. */
export function templatesOf(files: FileMap): Buffer[] {
  return [...files].flatMap(([name, content]) => (name.startsWith('templates/') ? [content] : []));
}

/** The templates of a chart and of every chart inside it. */
export function allTemplatesOf(files: FileMap): Buffer[] {
  return [...templatesOf(files), ...subchartsOf(files).flatMap(allTemplatesOf)];
}

/** The map in one of a chart's YAML files, which is empty where the file is missing. */
export function yamlOf(files: FileMap, name: string): JsonMap {
  return parseYamlMap(files.get(name)?.toString() ?? '', name);
}

/** Whether a chart may call a function whose name matches: in a template, or through `tpl` in any file or value. */
export function callsFunction({ files }: Chart, names: RegExp, values: JsonMap): boolean {
  const templates = allTemplatesOf(files);
  if (hasCall(templates, names)) return true;
  return hasCall(templates, /tpl/) && hasCall([...allFilesOf(files), Buffer.from(toYaml(values))], names);
}

function hasCall(texts: readonly Buffer[], names: RegExp): boolean {
  const call = new RegExp(`[\\s({|=](?:${names.source})[\\s)}|.]`);
  return texts.some((text) => actionsOf(text).some((action) => call.test(action)));
}

function allFilesOf(files: FileMap): Buffer[] {
  const own = [...files].flatMap(([name, content]) => (name.startsWith('charts/') ? [] : [content]));
  return [...own, ...subchartsOf(files).flatMap(allFilesOf)];
}

/** What stands between `{{` and `}}` in a template, less the comments. */
export function actionsOf(template: Buffer): string[] {
  const actions = template.toString().match(/\{\{-?\s*\/\*[^]*?\*\/|\{\{[^]*?\}\}/g) ?? [];
  return actions.filter((action) => !/^\{\{-?\s*\/\*/.test(action));
}
