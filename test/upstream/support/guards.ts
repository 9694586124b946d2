import * as fs from 'node:fs';
import * as path from 'node:path';
import { catalog, chartOf, CHECKOUT } from './checkout';
import { TEMPLATE_COMMENT } from '../../../src/catalog/importer/stock';
import { unique } from '../../../src/core/collections';
import { shortHash } from '../../../src/core/names';
import { runProgram } from '../../../src/tools/process';
import { objectsIn } from '../../support/cli';
import { tempFolder } from '../../support/files';

// A guard is a `fail` or a `required` in a template. Its ID is its file under `packages` and a digest of its text, such
// as `apps/nats/templates/certmanager.yaml 1a2b3c`. That survives shifted lines, and changes when the guard is reworded.

const PACKAGES = path.join(CHECKOUT, 'packages');
const LIBRARY = 'library/cozy-lib';
const TEXT = /"(?:[^"\\]|\\.)*"|`[^`]*`/g;
const ACTION = new RegExp(`\\{\\{(?:${TEXT.source}|[^"\`])*?\\}\\}`, 'g');
const CALL = /(?<![\w.$])(?:fail|required)\b/g;
const MARK = /<guard (\S+ \S+)>/;

/** The chart of each kind, and that of the gateway, which a Tenant switches on. */
export const APPLICATION_CHARTS = [
  ...Object.values(catalog.kinds).map(({ chartRef }) => chartOf(chartRef.name)),
  'extra/gateway',
];

/** The charts that those install on the host, through a HelmRelease that has no `kubeConfig`. */
export const NESTED_CHARTS = unique(
  APPLICATION_CHARTS.flatMap(templatesOf)
    .flatMap((file) => read(file).split(/^---/m))
    .filter((document) => !document.includes('kubeConfig:'))
    .flatMap((document) => /kind: ExternalArtifact\s+name: ([\w-]+)/.exec(document)?.[1] ?? [])
    .map(chartOf),
).filter((chart) => !APPLICATION_CHARTS.includes(chart));

/** The ID of every guard in those charts, in their subcharts and in the library that they share. */
export function allGuards(): string[] {
  return [...APPLICATION_CHARTS, ...NESTED_CHARTS, LIBRARY].flatMap(templatesOf).flatMap((file) => marked(file).guards);
}

function read(file: string): string {
  return fs.readFileSync(path.join(PACKAGES, file), 'utf8');
}

/** Links are not followed, so the library is not among them. */
function templatesOf(folder: string): string[] {
  return fs.readdirSync(path.join(PACKAGES, folder), { withFileTypes: true }).flatMap((entry) => {
    const file = `${folder}/${entry.name}`;
    return entry.isDirectory() ? templatesOf(file) : entry.isFile() && file.includes('/templates/') ? [file] : [];
  });
}

/** A template's guards, and its text with each guard's ID at the start of its message. Nothing else changes. */
function marked(file: string): { guards: string[]; text: string } {
  const guards: string[] = [];
  const mark = (action: string) => {
    const code = action.replace(TEXT, (text) => '"'.padEnd(text.length));
    const digest = shortHash(action.replace(/^\{\{-?|-?\}\}$/g, '').trim(), 6);
    return [...code.matchAll(CALL)].reduceRight((text, { index }) => {
      const twins = guards.filter((each) => each.includes(` ${digest}`)).length;
      guards.push(`${file} ${digest}${twins > 0 ? `-${twins + 1}` : ''}`);
      // In a pipeline, the message comes before the call.
      const quote = code.includes('"', index) ? code.indexOf('"', index) : code.indexOf('"');
      return quote < 0 ? text : `${text.slice(0, quote + 1)}<guard ${guards.at(-1)}>${text.slice(quote + 1)}`;
    }, action);
  };
  const commentOrAction = new RegExp(`(${TEMPLATE_COMMENT.source})|${ACTION.source}`, 'g');
  const text = read(file).replace(commentOrAction, (match, comment) => comment ?? mark(match));
  return { guards, text };
}

const copies = new Map<string, string>();

/** A copy of a chart with its guards marked. With `only`, it has no other templates than those and the helpers. */
function markedCopy(chart: string, only: readonly string[] = []): string {
  const key = [chart, ...only].join();
  const known = copies.get(key);
  if (known) return known;
  const copy = path.join(tempFolder(), path.basename(chart));
  copies.set(key, copy);
  fs.cpSync(path.join(PACKAGES, chart), copy, { recursive: true, dereference: true, filter: isNotLibrary });
  fs.cpSync(path.join(PACKAGES, LIBRARY), path.join(copy, 'charts/cozy-lib'), { recursive: true });
  for (const file of templatesOf(LIBRARY))
    fs.writeFileSync(path.join(copy, 'charts/cozy-lib', path.relative(LIBRARY, file)), marked(file).text);
  for (const file of templatesOf(chart)) {
    const target = path.join(copy, path.relative(chart, file));
    const isWanted = only.length === 0 || file.endsWith('.tpl') || only.some((each) => file.endsWith(`/${each}`));
    if (isWanted) fs.writeFileSync(target, marked(file).text);
    else fs.rmSync(target);
  }
  return copy;
}

const isNotLibrary = (source: string) => path.basename(source) !== 'cozy-lib';

/** One run of Helm. */
export interface Release {
  readonly chart: string;
  readonly name: string;
  readonly namespace: string;
  readonly values: Record<string, unknown>;
  /** The templates to render. By default, all of them, and then the releases that they create. */
  readonly only?: readonly string[];
  readonly flags?: readonly string[];
}

/** How Helm fails on a release, and at which guard if it is at one. The schema is skipped, so that every guard can be reached. */
export async function helmFailure(release: Release): Promise<{ message: string; guard?: string } | undefined> {
  return (await runHelm(release)).failure;
}

/** The objects of a release and of those that it creates on the host, up to the first that fails. */
export async function runHelm(
  release: Release,
): Promise<{ objects: any[]; failure?: { message: string; guard?: string } }> {
  const { chart, name, namespace, values, only, flags = [] } = release;
  const args = ['template', name, markedCopy(chart, only), '-n', namespace, '-f', '-', '--skip-schema-validation'];
  const { ok, stdout, stderr } = await runProgram('helm', [...args, ...flags], { input: JSON.stringify(values) });
  if (!ok) return { objects: [], failure: { message: stderr, guard: MARK.exec(stderr)?.[1] } };
  const objects = objectsIn(stdout.toString());
  for (const { kind, metadata, spec } of only ? [] : [...objects]) {
    if (kind !== 'HelmRelease' || spec.kubeConfig) continue;
    const { _cluster, _namespace } = values;
    const inner = {
      chart: chartOf(spec.chartRef.name),
      name: metadata.name,
      values: { _cluster, _namespace, ...spec.values },
    };
    const nested = await runHelm({ ...release, ...inner });
    objects.push(...nested.objects);
    if (nested.failure) return { objects, failure: nested.failure };
  }
  return { objects };
}
