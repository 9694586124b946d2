import { HelmOptions, renderSynthesis, summaryOf } from './helm';
import { Diagnostic, hasErrors } from '../../core/diagnostic';
import { writeOutputFolder } from '../../core/output-folder';
import { renderedFiles, requireApartFromStages } from '../../render/output';
import { Rendering } from '../../render/types';
import { buildInput, InputOptions, requireSound } from '../input';
import { Listener } from '../listener';

/** How to render an input. */
export interface RenderInputOptions extends InputOptions, HelmOptions {
  /** The folder to write. Without it, nothing is written. */
  readonly output?: string;
}

/** What Helm made of an input. */
export interface RenderOutcome {
  readonly rendering: Rendering;
  /** Failed and blocked releases, and warnings. */
  readonly diagnostics: readonly Diagnostic[];
  /** How many objects the output folder now holds. Absent where it was not written. */
  readonly objectsWritten?: number;
}

/** Runs Helm on every release of an input. A release that fails does not stop the others. */
export async function renderInput(
  paths: readonly string[],
  options: RenderInputOptions,
  listener: Listener = {},
): Promise<RenderOutcome> {
  const { output } = options;
  if (output) requireApartFromStages(output, paths);
  const outcome = await renderSynthesis(requireSound(buildInput(paths, options), listener), options, listener);
  const { rendering, diagnostics } = outcome;
  listener.onDiagnostics?.(diagnostics);
  listener.onProgress?.(summaryOf(rendering));
  const count = rendering.releases.reduce((sum, { objects }) => sum + objects.length, 0);
  // Where nothing came of it, as with a registry that is down, the last output is worth more than an empty one.
  if (!output || (hasErrors(diagnostics) && count === 0)) return outcome;
  writeOutputFolder(output, renderedFiles(rendering));
  return { ...outcome, objectsWritten: count };
}
