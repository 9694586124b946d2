import { fewerServers } from '../shared/risks';
import { KindDescription } from '../../kind-description';

/** What only the chart's `lookup`s of the running release bring out. */
export const risks: Pick<KindDescription, 'risks' | 'riskWordings' | 'repairs'> = {
  risks: [
    {
      paths: ['topology'],
      kind: 'immutable',
      outcome: 'The chart refuses a change of topology, so the release fails.',
    },
  ],
  riskWordings: [
    fewerServers(
      'volume.replicas',
      'volume.pools.*.replicas',
      'volume.zones.*.replicas',
      'volume.zones.*.pools.*.replicas',
    ),
  ],
  repairs: [
    {
      kind: 'StatefulSet',
      name: /-volume(?:-|$)/,
      field: 'spec.volumeClaimTemplates.*.spec.resources.requests.storage',
      harm: 'immutable',
      reason: 'A hook grows the claims and recreates the StatefulSet: templates/volume/volume-resize-hook.yaml.',
    },
  ],
};
