import { error, fatal, warning } from './definition';

/** Helm charts: where they come from, the components rendered from them, their lock and their mirror. */
export const COMPONENTS_CODES = {
  'invalid-chart': fatal("A chart's path or URL is malformed, or does not lead to a Helm chart."),
  'chart-unavailable': fatal(
    "A chart's repository cannot be reached, or does not have the chart at the requested version.",
  ),
  'chart-digest-mismatch': fatal("A pulled chart's digest differs from the digest that it is pinned or locked to."),
  'unpinned-chart': fatal('The chart of a `RenderedComponent` needs an exact version, but has a range or no version.'),
  'no-such-chart-object': fatal(
    'A selector matches no object of a `RenderedComponent`, or `findObject` matches more than one.',
  ),
  'empty-component': fatal('A `RenderedComponent` has no objects.'),
  'chart-hook': fatal('The chart of a `RenderedComponent` has a Helm hook, which Flux would apply at the wrong time.'),
  'chart-hook-dropped': warning(
    'A `RenderedComponent` leaves out a delete or rollback hook, because Flux cannot run such hooks.',
  ),
  'chart-lookup': warning(
    "The chart of a `RenderedComponent` calls Helm's `lookup`, which finds nothing without a cluster.",
  ),
  'duplicate-crd': fatal(
    'Two rendered components include the same CRD, or one chart has two different CRDs with the same name.',
  ),
  'unstable-output': error(
    'An object of a `RenderedComponent` changes at every synthesis, because it holds a random value or the time.',
  ),
  'expiring-job': warning(
    'A `RenderedComponent` has a Job with `ttlSecondsAfterFinished`. Flux would run the Job again each time it expires.',
  ),
  'rendered-secret': warning(
    'The chart of a `RenderedComponent` renders a Secret, which is written to the output unencrypted.',
  ),
  'invalid-lock': fatal('The lockfile is damaged, or of a newer format.'),
  'stale-lock': fatal('The lockfile has no entry for a chart, or a patched chart, that the fleet uses.'),
  'not-mirrored': error(
    "A cluster has a `mirror`, but `cozy8s mirror` has not yet copied a chart or Cozystack's packages there.",
  ),
  'packages-stay-upstream': warning(
    "Cozystack's packages are not mirrored, because Cozystack's operator could not pull from this mirror.",
  ),
  'mirror-conflict': fatal('The mirror already holds a different chart under the name and version of a locked chart.'),
  'invalid-chart-patch': fatal(
    "A release's chart patch matches nothing or breaks the chart, or there is no mirror to hold the patched chart.",
  ),
};
