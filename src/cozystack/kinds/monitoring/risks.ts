import { shortens } from '../shared/changes';
import { daysKept } from '../shared/periods';
import { removedServers } from '../shared/risks';
import { ValueRisk } from '../../kind-description';

/** The changes to a Monitoring that destroy something or cannot be applied. */
export const risks: readonly ValueRisk[] = [
  {
    paths: ['metricsStorages.*.retentionPeriod', 'logsStorages.*.retentionPeriod'],
    when: shortens(daysKept),
    kind: 'drop',
    outcome: 'Metrics or logs that are older than the new period are deleted.',
  },
  removedServers('metricsStorages.*', 'logsStorages.*'),
];
