import { statSync } from 'node:fs';
import { Command, InvalidArgumentError } from 'commander';
import { Output } from '../cli/io';
import type { CatalogData } from '../catalog/types';
import type { Synthesis } from '../constructs/private/synthesis';
import { Diagnostic, DiagnosticError, Finding, inReportOrder } from '../core/diagnostic';
import { isFluxSource } from '../core/kinds';
import type { Manifest } from '../core/manifest';
import { nearest } from '../core/suggest';
import { counted } from '../core/wording';
import { viewCluster } from '../model/view-cluster';
import { Cluster } from '../cozystack/cluster';
import type { Rendering, RenderOptions } from '../render/types';
import type { ReviewOptions } from '../review/types';
import { sweepCache } from '../tools/cache';

/** The flags that say how to render. */
export interface RenderFlags {
  readonly source?: ReadonlyMap<string, string>;
  readonly sourceBefore?: ReadonlyMap<string, string>;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly jobs?: number;
}

/** One side of a change. */
export interface RenderSide {
  readonly manifests: readonly Manifest[];
  readonly catalog?: CatalogData;
  /** Where it is given, findings are traced to their files and can be waived. */
  readonly trace?: Synthesis['trace'];
}

/** Both sides of a change, rendered and masked, as a review takes them. */
export interface RenderedChange {
  readonly rendered: NonNullable<ReviewOptions['rendered']>;
  /** Blocked and failed releases, and warnings. Only a failure of the new side is an error: the change may be its cure. */
  readonly diagnostics: readonly Diagnostic[];
}

function sourceFolder(text: string, earlier: ReadonlyMap<string, string> = new Map()): Map<string, string> {
  const [, name, folder] = /^([^=]+)=(.+)$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as NAME=DIR.');
  if (earlier.has(name)) throw new InvalidArgumentError(`${name} is given twice.`);
  return new Map(earlier).set(name, folder);
}

function kubeVersion(text: string): string {
  const [, minor, patch = '.0'] = /^v?(\d+\.\d+)(\.\d+(?:[-+][\w.+-]+)?)?$/.exec(text) ?? [];
  if (!minor) throw new InvalidArgumentError('Write it as 1.33.12.');
  return minor + patch;
}

function apiVersions(text: string, earlier: readonly string[] = []): string[] {
  const names = text.split(',').map((name) => name.trim());
  if (names.every((name) => /^[\w.-]+(?:\/\w+){0,2}$/.test(name))) return [...earlier, ...names];
  throw new InvalidArgumentError('Write each as GROUP/VERSION or GROUP/VERSION/Kind.');
}

function jobs(text: string): number {
  if (!/^[1-9]\d{0,2}$/.test(text)) throw new InvalidArgumentError('Give a number from 1 to 999.');
  return Number(text);
}

/** Adds the flags that say how to render. */
export function withRenderOptions(command: Command): Command {
  return command
    .option('--source <name=dir>', 'read a Flux source from a folder, and do not fetch it; repeats', sourceFolder)
    .option('--kube-version <version>', "the cluster's Kubernetes version (default: 1.33.12)", kubeVersion)
    .option('--api-versions <list>', 'further API versions that charts are told of; repeats', apiVersions)
    .option('--jobs <count>', 'how many Helm processes run at once (default: by the cores, at most 8)', jobs);
}

/** Adds those flags, and the one that only a comparison has. */
export function withRenderChangeOptions(command: Command): Command {
  return withRenderOptions(command).option(
    '--source-before <name=dir>',
    'the folder of a source for the old side, where it differs from --source; repeats',
    sourceFolder,
  );
}

/** Renders a checked input. The findings come back traced to its files, less those that are waived. */
export async function renderInput(
  { cluster, trace }: Synthesis & { cluster: Cluster },
  flags: RenderFlags,
  stderr: Output,
): Promise<{ rendering: Rendering; diagnostics: Diagnostic[] }> {
  checkSources(flags.source, [cluster]);
  const { renderCluster } = require('../render/render') as typeof import('../render/render');
  const rendering = await withProgress(stderr, (onProgress) => renderCluster(cluster, optionsOf(flags, onProgress)));
  // Only now, so that what this run needed counts as used.
  sweepCache();
  const diagnostics = trace?.(rendering.findings) ?? rendering.findings;
  return { rendering, diagnostics: inReportOrder([...diagnostics, ...unusedSources(flags.source, [rendering])]) };
}

/** Renders both sides of a change, and tells on `stderr` what was rendered. */
export async function renderChange(
  before: RenderSide,
  after: RenderSide,
  flags: RenderFlags,
  stderr: Output,
): Promise<RenderedChange> {
  const [earlier, later] = [before, after].map(({ manifests, catalog }) => viewCluster(manifests, catalog));
  const sourceBefore = new Map([...(flags.source ?? []), ...(flags.sourceBefore ?? [])]);
  for (const given of [flags.source, flags.sourceBefore]) checkSources(given, [earlier, later]);
  const { renderSides } = require('../render/compare') as typeof import('../render/compare');
  const sides = await withProgress(stderr, (onProgress) =>
    renderSides(
      { cluster: earlier, options: optionsOf({ ...flags, source: sourceBefore }, onProgress) },
      { cluster: later, options: optionsOf(flags, onProgress) },
    ),
  );
  sweepCache();
  stderr.write(`${summaryOf(sides.after)}\n`);
  const ofAfter = new Set(sides.after.findings.map(({ message }) => message));
  const ofBefore = sides.before.findings
    .filter(({ code, message }) => /^(?:render|source)-/.test(code) && !ofAfter.has(message))
    .map(({ message }): Finding => ({
      code: 'render-blocked',
      message: `before the change, ${message}`,
      next: 'The report leaves out the objects that this concerns.',
    }));
  const findings = [...ofBefore, ...sides.after.findings, ...sides.findings];
  const unused = unusedSources(sourceBefore, [sides.before, sides.after]);
  const rendered = ({ releases }: Rendering) => releases.filter(({ objects }) => objects.length > 0);
  return {
    rendered: { before: rendered(sides.before), after: rendered(sides.after) },
    diagnostics: inReportOrder([...(after.trace?.(findings) ?? findings), ...unused]),
  };
}

/** One line on what was rendered, and with what. */
export function summaryOf({ releases, helmVersion, kubeVersion }: Rendering): string {
  const rendered = releases.filter(({ status }) => status === 'rendered');
  const notes = Object.entries({
    cached: rendered.filter(({ fromCache }) => fromCache).length,
    blocked: releases.filter(({ status }) => status === 'blocked').length,
    failed: releases.filter(({ status }) => status === 'failed').length,
  }).flatMap(([label, count]) => (count > 0 ? `${count} ${label}` : []));
  const tools = `Helm ${helmVersion} for Kubernetes ${kubeVersion}`;
  return `Rendered ${counted(rendered.length, 'release')} with ${tools}${notes.length > 0 ? ` (${notes.join(', ')})` : ''}`;
}

function optionsOf(flags: RenderFlags, onProgress: RenderOptions['onProgress']): RenderOptions {
  return {
    sources: flags.source,
    kubeVersion: flags.kubeVersion,
    apiVersions: flags.apiVersions,
    jobs: flags.jobs,
    onProgress,
  };
}

async function withProgress<T>(
  stderr: Output,
  work: (onProgress: RenderOptions['onProgress']) => Promise<T>,
): Promise<T> {
  if (!stderr.isTTY) return work(undefined);
  const show = (text: string) => stderr.write(`\r\x1b[K${text}`);
  show('Getting the charts');
  return work((done, known) => show(`Rendering ${done} of ${counted(known, 'release')}`)).finally(() => show(''));
}

/** A misspelt name would make the real source be fetched. Any other unknown name may be of a source that a chart creates. */
function checkSources(given: RenderFlags['source'], clusters: readonly Cluster[]): void {
  const sources = clusters.flatMap((cluster) => [...cluster.objects.values()].filter(isFluxSource));
  const known = sources.map(({ metadata }) => metadata.name);
  const faults = [...(given ?? [])].flatMap(([name, folder]): Finding[] => {
    const fault = (message: string, next: string): Finding[] => [{ code: 'source-unavailable', message, next }];
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      return fault(`${folder}, given for the source ${name}, is not a folder`, 'Check the path.');
    const isKnown = known.includes(name) || name.includes('/') || /^cozystack-(?:packages|platform)$/.test(name);
    const guess = isKnown ? undefined : nearest(name, known);
    return guess
      ? fault(
          `the input has no source ${name}`,
          `Did you mean ${guess}? For one that a chart creates, write NAMESPACE/NAME.`,
        )
      : [];
  });
  if (faults.length > 0) throw new DiagnosticError(faults);
}

function unusedSources(given: RenderFlags['source'], renderings: readonly Rendering[]): Finding[] {
  return [...(given?.keys() ?? [])]
    .filter((name) => !renderings.some(({ usedSources }) => usedSources.has(name)))
    .map((name) => ({
      code: 'no-effect',
      message: `no release reads the source ${name}`,
      next: 'Check its name, or leave it out.',
    }));
}
