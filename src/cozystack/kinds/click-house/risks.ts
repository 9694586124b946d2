import { falls } from '../shared/changes';
import { fewerServers, storageSwitchedOff } from '../shared/risks';
import { ValueRisk } from '../../kind-description';

/** The changes to a ClickHouse that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  {
    paths: ['shards'],
    when: falls,
    kind: 'drop',
    outcome: 'The last shards are deleted, and their rows are not moved.',
  },
  fewerServers('replicas'),
  storageSwitchedOff('clickhouseKeeper.enabled'),
];
