import { statSync } from 'node:fs';
import { Listener } from '../listener';
import type { CatalogData } from '../../catalog/types';
import type { Synthesis } from '../../constructs/private/synthesis';
import { Diagnostic, DiagnosticError, Finding, inReportOrder, severityOf } from '../../core/diagnostic';
import { isFluxSource } from '../../core/kinds';
import { idOf, Manifest } from '../../core/manifest';
import { nearest } from '../../core/suggest';
import { counted } from '../../core/wording';
import { viewCluster } from '../../model/view-cluster';
import { Waiver, waiverFault, waiversOf } from '../../model/waivers';
import { applicationOf } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import type { Rendering, RenderOptions } from '../../render/types';
import type { RenderedSides } from '../../review/types';
import { sweepCache } from '../../tools/cache';

/** How to run Helm. Each option is the command-line flag of the same name. */
export interface HelmOptions {
  readonly source?: ReadonlyMap<string, string>;
  readonly sourceBefore?: ReadonlyMap<string, string>;
  readonly kubeVersion?: string;
  readonly apiVersions?: readonly string[];
  readonly jobs?: number;
  readonly waive?: Waiver[];
}

/** One side of a change. */
export interface RenderSide {
  readonly manifests: readonly Manifest[];
  readonly catalog?: CatalogData;
}

/** Both sides of a change, rendered and masked, as a review takes them. */
export interface RenderedChange {
  readonly rendered: RenderedSides;
  /** Blocked and failed releases, and warnings. Only a failure of the new side is an error: the change may be its cure. */
  readonly diagnostics: readonly Diagnostic[];
}

/** Renders a checked input. The findings come back traced to its files, less those that are waived. */
export async function renderSynthesis(
  { cluster, trace }: Pick<Synthesis, 'trace'> & { cluster: Cluster },
  options: HelmOptions,
  listener: Listener = {},
): Promise<{ rendering: Rendering; diagnostics: Diagnostic[] }> {
  checkSources(options.source, [cluster]);
  const { renderCluster } = require('../../render/render') as typeof import('../../render/render');
  const rendering = await withProgress(listener, (onProgress) =>
    renderCluster(cluster, renderOptionsOf(options, onProgress)),
  );
  // Only now, so that what this run needed counts as used.
  sweepCache();
  const diagnostics = trace?.(rendering.findings) ?? rendering.findings;
  return { rendering, diagnostics: inReportOrder([...diagnostics, ...unusedSources(options.source, [rendering])]) };
}

/**
 * Adds to the findings of a synthesis what Helm and the cluster make of its releases. An application with an error does not
 * keep the others from being judged. Any other error does.
 */
export async function checkWithHelm(
  { cluster, trace, diagnostics }: Omit<Synthesis, 'stages'>,
  options: HelmOptions,
  listener: Listener = {},
): Promise<{ diagnostics: readonly Diagnostic[]; notes: readonly string[]; isRendered: boolean }> {
  const faulty = diagnostics
    .filter((each) => severityOf(each) === 'error')
    .map(({ object }) => object && cluster?.objects.get(idOf(object)));
  if (!cluster || !faulty.every((object): object is Manifest => Boolean(object && applicationOf(object))))
    return { diagnostics, notes: [], isRendered: false };
  try {
    checkSources(options.source, [cluster]);
    const { checkRendered } = require('../../render/check') as typeof import('../../render/check');
    const { rendering, findings, notes } = await withProgress(listener, (onProgress) =>
      checkRendered(cluster, renderOptionsOf(options, onProgress), faulty),
    );
    sweepCache();
    listener.onProgress?.(summaryOf(rendering));
    const found = [...(trace?.(findings) ?? findings), ...unusedSources(options.source, [rendering])];
    return { diagnostics: inReportOrder([...diagnostics, ...found]), notes, isRendered: true };
  } catch (error) {
    if (!(error instanceof DiagnosticError)) throw error;
    return { diagnostics: inReportOrder([...diagnostics, ...error.diagnostics]), notes: [], isRendered: false };
  }
}

/**
 * Renders what a change reaches on both sides, and tells the listener what was rendered.
 * @param rendersAll whether the other releases are rendered too
 */
export async function renderChange(
  before: RenderSide,
  after: RenderSide,
  options: HelmOptions,
  listener: Listener = {},
  rendersAll = false,
): Promise<RenderedChange> {
  const [earlier, later] = [before, after].map(({ manifests, catalog }) => viewCluster(manifests, catalog));
  const sourceBefore = new Map([...(options.source ?? []), ...(options.sourceBefore ?? [])]);
  for (const given of [options.source, options.sourceBefore]) checkSources(given, [earlier, later]);
  const { renderSides } = require('../../render/compare') as typeof import('../../render/compare');
  const sides = await withProgress(listener, (onProgress) =>
    renderSides(
      { cluster: earlier, options: renderOptionsOf({ ...options, source: sourceBefore }, onProgress) },
      { cluster: later, options: renderOptionsOf(options, onProgress) },
      rendersAll,
    ),
  );
  sweepCache();
  listener.onProgress?.(summaryOf(sides.after));
  const ofAfter = new Set(sides.after.findings.map(({ message }) => message));
  const ofBefore = sides.before.findings
    .filter(({ code, message }) => /^(?:render|source)-/.test(code) && !ofAfter.has(message))
    .map(({ message }): Finding => ({
      code: 'render-blocked',
      message: `before the change, ${message}`,
      next: 'The report leaves out the objects that this concerns.',
    }));
  const findings = [...ofBefore, ...sides.after.findings, ...sides.findings];
  // A source that the input has may be read by a release that the change does not reach.
  const unused = unusedSources(new Map([...sourceBefore].filter(([name]) => !isSourceOf([earlier, later], name))), [
    sides.before,
    sides.after,
  ]);
  const isWaived = ({ code, object }: Finding) => {
    const declared = object && later.objects.get(idOf(object));
    return [...(options.waive ?? []), ...(declared ? waiversOf(declared) : [])].some(
      (each) => each.code === code && !waiverFault(each),
    );
  };
  return {
    rendered: sides.rendered,
    diagnostics: inReportOrder([...findings.filter((each) => !isWaived(each)), ...unused]),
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

function renderOptionsOf(options: HelmOptions, onProgress: RenderOptions['onProgress']): RenderOptions {
  return {
    sources: options.source,
    kubeVersion: options.kubeVersion,
    apiVersions: options.apiVersions,
    jobs: options.jobs,
    onProgress,
  };
}

async function withProgress<T>(
  { onStatus: show }: Listener,
  work: (onProgress: RenderOptions['onProgress']) => Promise<T>,
): Promise<T> {
  if (!show) return work(undefined);
  show('Getting the charts');
  return work((done, known) => show(`Rendering ${done} of ${counted(known, 'release')}`)).finally(() => show(''));
}

/** A misspelt name would make the real source be fetched. Any other unknown name may be of a source that a chart creates. */
function checkSources(given: HelmOptions['source'], clusters: readonly Cluster[]): void {
  const known = sourcesOf(clusters).map(({ metadata }) => metadata.name);
  const faults = [...(given ?? [])].flatMap(([name, folder]): Finding[] => {
    const fault = (message: string, next: string): Finding[] => [{ code: 'source-unavailable', message, next }];
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      return fault(`${folder}, given for the source ${name}, is not a folder`, 'Check the path.');
    const isKnown = name.includes('/') || isSourceOf(clusters, name);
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

function sourcesOf(clusters: readonly Cluster[]): Manifest[] {
  return clusters.flatMap((cluster) => [...cluster.objects.values()].filter(isFluxSource));
}

function isSourceOf(clusters: readonly Cluster[], name: string): boolean {
  const names = sourcesOf(clusters).flatMap(({ metadata }) => [
    metadata.name,
    `${metadata.namespace}/${metadata.name}`,
  ]);
  return names.includes(name) || /^cozystack-(?:packages|platform)$/.test(name);
}

function unusedSources(given: HelmOptions['source'], renderings: readonly Rendering[]): Finding[] {
  return [...(given?.keys() ?? [])]
    .filter((name) => !renderings.some(({ usedSources }) => usedSources.has(name)))
    .map((name) => ({
      code: 'no-effect',
      message: `no release reads the source ${name}`,
      next: 'Check its name, or leave it out.',
    }));
}
