import { fewerServers, removedServers } from '../shared/risks';
import { ValueRisk } from '../../kind-description';
import { isMap, JsonMap, mapAt, mapValues } from '../../../core/json';

/** The changes to a SeaweedFS that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  removedServers('volume.pools.*', 'volume.zones.*', 'volume.zones.*.pools.*'),
  { ...fewerServers('volume.replicas', 'volume.pools.*.replicas'), while: ({ topology }) => topology === 'Simple' },
  fewerServers('volume.zones.*.replicas', 'volume.zones.*.pools.*.replicas'),
  {
    paths: ['topology'],
    kind: 'immutable',
    outcome: 'The chart refuses a change of topology, so the release fails.',
  },
];

/** A pool or a zone that sets no size or replicas has those of the level above. Mirrors packages/extra/seaweedfs/templates. */
export function withInheritedVolumes(values: JsonMap): JsonMap {
  const inherit = (level: JsonMap, above: JsonMap): JsonMap => {
    const settings = { size: level.size || above.size, replicas: level.replicas ?? above.replicas };
    const below = (key: string) =>
      mapValues(mapAt(level, [key]), (inner) => (isMap(inner) ? inherit(inner, settings) : inner));
    return { ...level, ...settings, pools: below('pools'), zones: below('zones') };
  };
  return { ...values, volume: inherit(mapAt(values, ['volume']), {}) };
}
