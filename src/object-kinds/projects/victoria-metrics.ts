import { shrinkIgnored, spec } from '../rows';
import { ChangeRule, KindEntry, Project } from '../types';

export const project: Project = {
  name: 'VictoriaMetrics Operator',
  repository: 'VictoriaMetrics/operator',
  version: 'v0.68.4',
  groups: {
    'operator.victoriametrics.com': {
      settings: [
        'VLAgent',
        'VMAgent',
        'VMAlert',
        'VMAlertmanagerConfig',
        'VMAuth',
        'VMNodeScrape',
        'VMPodScrape',
        'VMProbe',
        'VMRule',
        'VMScrapeConfig',
        'VMServiceScrape',
        'VMStaticScrape',
        'VMUser',
      ],
      kinds: {
        VMCluster: store('its metrics', 'v1beta1/vmcluster', {
          retention: 'retentionPeriod',
          byDefault: '1',
          nodes: 'vmstorage',
        }),
        VMSingle: store('its metrics', 'v1beta1/vmsingle', { retention: 'retentionPeriod', byDefault: '1' }),
        VLCluster: store('its logs', 'v1/vlcluster', {
          retention: 'vlstorage.retentionPeriod',
          byDefault: '7d',
          nodes: 'vlstorage',
        }),
        VLSingle: store('its logs', 'v1/vlsingle', { retention: 'retentionPeriod', byDefault: '7d' }),
        VLogs: store('its logs', 'v1beta1/vlogs', { retention: 'retentionPeriod', byDefault: '7d' }),
        VMAlertmanager: { holds: 'its silences', holdsOnlyWith: 'spec.storage' },
      },
    },
  },
};

function store(
  holds: string,
  types: string,
  { retention, byDefault, nodes }: { retention: string; byDefault: string; nodes?: string },
): KindEntry {
  const source = `api/operator/${types}_types.go`;
  const changes: ChangeRule[] = [
    {
      fields: spec(retention),
      when: 'retention-falls',
      kind: 'drop',
      source,
      outcome: 'What is older than the new retention is deleted.',
    },
  ];
  if (nodes) {
    changes.push(
      shrinkIgnored(
        spec(`${nodes}.storage.volumeClaimTemplate.spec.resources.requests.storage`),
        'internal/controller/operator/factory/reconcile/statefulset_pvc_expand.go',
      ),
      {
        fields: spec(`${nodes}.replicaCount`),
        when: 'count-falls',
        kind: 'shrink',
        outcome: 'The last storage nodes stop, and what only they hold is out of reach.',
      },
    );
  }
  return { holds, defaults: { [`spec.${retention}`]: byDefault }, changes };
}
