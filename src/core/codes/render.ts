import { error, fatal, warning } from './definition';

/** The codes that `check --render` can find on output in which `synth` found nothing. */
export const FOUND_BY_RENDERING: readonly string[] = [
  'render-failed',
  'render-blocked',
  'object-refused',
  'object-doubtful',
  'unmentioned-value',
  'invalid-label',
];

/** Rendering. */
export const RENDER_CODES = {
  'cache-unusable': fatal('The cache folder cannot be written, or belongs to another user.'),
  'registry-failed': fatal(
    'An OCI registry cannot be reached, refuses a request, or returns something other than what was requested.',
  ),
  'helm-version-differs': warning(
    "The installed Helm version is known to render charts differently from the Helm in the cluster's Flux.",
  ),
  'source-unavailable': fatal(
    'A Flux source cannot be fetched, or `--source` names a source or a folder that does not exist.',
  ),
  'source-shared': warning(
    'A Flux source differs between the two sides of a diff, but `--source` gives both the same folder. Add `--source-before`.',
  ),
  'render-failed': error('A chart cannot be assembled, its values cannot be read, or Helm fails on it.'),
  'render-blocked': warning(
    'A release cannot be rendered offline, because it needs something that only a running cluster has.',
  ),
  'unmentioned-value': warning(
    "A component's value is probably misspelt: it appears nowhere in the chart's values, schema or templates.",
  ),
  'rendered-input': fatal('The output of `cozy8s render` was given as input. That output is for review only.'),
  'render-among-stages': fatal(
    'The output folder of `cozy8s render` is among the stages, or in a folder that the command reads.',
  ),
};
