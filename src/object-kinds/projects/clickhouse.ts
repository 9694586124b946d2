import { shrinkIgnored, spec } from '../rows';
import { ChangeRule, KindEntry, Project } from '../types';

export const project: Project = {
  name: 'Altinity Operator for ClickHouse',
  repository: 'Altinity/clickhouse-operator',
  version: 'release-0.25.2',
  groups: {
    'clickhouse.altinity.com': {
      settings: ['ClickHouseInstallationTemplate', 'ClickHouseOperatorConfiguration'],
      kinds: {
        ClickHouseInstallation: installation('its databases', [
          fewerHosts(
            'shardsCount',
            'chi',
            'The last shards are deleted with their volumes. Their rows do not move to the others.',
          ),
          fewerHosts(
            'replicasCount',
            'chi',
            'The last replicas are deleted with their volumes, and with every table that is not replicated.',
          ),
        ]),
      },
    },
    'clickhouse-keeper.altinity.com': {
      kinds: {
        ClickHouseKeeperInstallation: installation('the state of every replicated table', [
          fewerHosts(
            'replicasCount',
            'chk',
            'The last Keeper servers are deleted with their volumes, and the quorum may be lost.',
          ),
        ]),
      },
    },
  },
};

function installation(holds: string, counts: ChangeRule[]): KindEntry {
  return {
    holds,
    defaults: {
      'spec.configuration.clusters.*.layout.shardsCount': 1,
      'spec.configuration.clusters.*.layout.replicasCount': 1,
    },
    changes: [
      ...counts,
      {
        fields: spec('configuration.clusters.* templates.volumeClaimTemplates.*'),
        when: 'goes',
        kind: 'drop',
        source: 'pkg/model/common/volume/volumer.go',
        outcome: 'Its volumes are deleted, unless their reclaimPolicy is Retain.',
      },
      shrinkIgnored(spec('templates.volumeClaimTemplates.*.spec.resources.requests.storage')),
    ],
  };
}

function fewerHosts(count: string, controller: string, outcome: string): ChangeRule {
  const source = `pkg/controller/${controller}/worker-deleter.go`;
  return {
    fields: spec(`configuration.clusters.*.layout.${count}`),
    when: 'count-falls',
    kind: 'shrink',
    source,
    outcome,
  };
}
