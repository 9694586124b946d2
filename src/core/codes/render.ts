import { fatal, warning } from './definition';

/** Rendering. */
export const RENDER_CODES = {
  'cache-unusable': fatal('The cache folder cannot be written, or belongs to another user.'),
  'registry-failed': fatal('An OCI registry cannot be reached, refuses a request, or sends something else than asked.'),
  'helm-version-differs': warning("The installed Helm is known to render otherwise than the cluster's."),
  'source-unavailable': fatal('The files of a Flux source cannot be had, or `--source` names no source or no folder.'),
  'source-shared': warning('A source changes between the sides of a diff, and one folder stands for it on both.'),
  'render-failed': fatal('A chart cannot be assembled, its values cannot be read, or Helm fails on it.'),
  'render-blocked': warning('A release needs something that exists only in a running cluster.'),
  'unmentioned-value': warning("Neither a chart's values, its schema nor its templates mention a component's value."),
  'rendered-input': fatal('The output of `render` is given as input. It is for review only.'),
  'render-among-stages': fatal('`render` is told to write into the stages, or into a folder that it reads.'),
};
