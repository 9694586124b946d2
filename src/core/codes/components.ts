import { error, fatal, warning } from './definition';

/** Helm charts: where they come from, the components rendered from them, their lock and their mirror. */
export const COMPONENTS_CODES = {
  'invalid-chart': fatal("A chart's address is malformed, or what it leads to is not a Helm chart."),
  'chart-unavailable': fatal('A repository cannot be reached, or does not have a chart at that version.'),
  'chart-digest-mismatch': fatal('A chart has another digest than the one it is pinned to.'),
  'unpinned-chart': fatal("A component's chart has a range, or no version, in place of an exact one."),
  'no-such-chart-object': fatal(
    'A selector matches nothing that the chart renders, or more than the one object asked for.',
  ),
  'empty-component': fatal('A component has no object at all.'),
  'chart-hook': fatal('A chart has a Helm hook that Flux would apply at the wrong moment.'),
  'chart-hook-dropped': warning('A delete or rollback hook is left out, because Flux has no such moment.'),
  'chart-lookup': warning("A component's chart asks the cluster for an object, and gets no answer."),
  'duplicate-crd': fatal('Two components bring the same CRD, or one chart brings two different ones under one name.'),
  'unstable-output': error(
    "A component's object is different at every synthesis: it holds something random, or the time.",
  ),
  'expiring-job': warning("A component's chart renders a Job that expires, which Flux would run again and again."),
  'rendered-secret': warning("A component's chart renders a Secret, which is written in plain text."),
  'invalid-lock': fatal('The lockfile is damaged, or of a newer format.'),
  'stale-lock': fatal('The fleet asks for a chart, or a patched copy of one, that the lockfile does not have.'),
  'not-mirrored': error('A cluster has a mirror, and a chart or the package artifact has not been copied there.'),
  'packages-stay-upstream': warning(
    "Cozystack's operator could not pull from the mirror, so its packages are not copied.",
  ),
  'mirror-conflict': fatal('The mirror holds something else under the version of a locked chart.'),
  'invalid-chart-patch': fatal('A patch matches nothing or breaks its chart, or no mirror would hold the result.'),
};
