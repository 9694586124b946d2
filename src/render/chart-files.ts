import { createHash } from 'node:crypto';
import { compareText, memoize } from '../core/collections';
import { FileMap } from '../core/file-tree';
import { JsonMap } from '../core/json';
import { toYaml } from '../core/yaml-writer';
import { subchartsOf } from '../tools/chart-archive';

/** A chart in memory. */
export interface Chart {
  /** By path from the folder of `Chart.yaml`. */
  readonly files: FileMap;
  /** Whether Flux loads it from a folder, where `.helmignore` counts. In an archive it does not. */
  readonly isFolder: boolean;
  readonly digest: string;
}

/** A chart with the digest of its content. Many charts are only searched, so the digest is computed on first use. */
export function chartOf(files: FileMap, isFolder = false): Chart {
  let digest: string | undefined;
  return {
    files,
    isFolder,
    get digest() {
      return (digest ??= digestOf(files, isFolder));
    },
  };
}

function digestOf(files: FileMap, isFolder: boolean): string {
  const hash = createHash('sha256').update(String(isFolder));
  for (const [name, content] of [...files].sort(([a], [b]) => compareText(a, b)))
    hash.update(`\0${name}\0${content.length}\0`).update(content);
  return hash.digest('hex');
}

const contentsOf = memoize((chart: Chart) => allFilesOf(chart.files));

/** Whether one file of a chart, or of a chart inside it, has all of these texts. */
export function mentions(chart: Chart, ...texts: string[]): boolean {
  return contentsOf(chart).some((content) => texts.every((text) => content.includes(text)));
}

/** Whether a chart may print an object of a kind. */
export function mentionsKind(chart: Chart, kind: string): boolean {
  const stated = new RegExp(`\\bkind"?:? +["']?${kind}\\b|"kind":"${kind}"`);
  return contentsOf(chart).some((content) => content.includes(kind) && stated.test(content.toString('latin1')));
}

/** The kinds that a chart's templates give to `lookup`. `*` stands for one that a template computes. */
export const kindsLookedUp = memoize((chart: Chart): ReadonlySet<string> => {
  const actions = allTemplatesOf(chart.files).flatMap((template) =>
    template.includes('lookup') ? actionsOf(template) : [],
  );
  const calls = actions.join('\n').matchAll(/[\s({|=]lookup\s+(?:"[^"]*"\s+"(\w+)")?/g);
  return new Set(Array.from(calls, ([, kind]) => kind ?? '*'));
});

/** A chart's own templates. */
export function templatesOf(files: FileMap): Buffer[] {
  return [...files].flatMap(([name, content]) => (name.startsWith('templates/') ? [content] : []));
}

/** The templates of a chart and of every chart inside it. */
export function allTemplatesOf(files: FileMap): Buffer[] {
  return [...templatesOf(files), ...subchartsOf(files).flatMap(allTemplatesOf)];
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
