import { fatal } from './definition';

/** Helm charts: where they come from, the components rendered from them, their lock and their mirror. */
export const COMPONENTS_CODES = {
  'invalid-chart': fatal("A chart's address is malformed, or what it leads to is not a Helm chart."),
  'chart-unavailable': fatal('A repository cannot be reached, or does not have a chart at that version.'),
  'chart-digest-mismatch': fatal('A chart has another digest than the one it is pinned to.'),
};
