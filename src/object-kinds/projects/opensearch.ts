import { olderServer, shrinkIgnored, spec } from '../rows';
import { Project } from '../types';

const SCALER = 'opensearch-operator/pkg/reconcilers/scaler.go';
const UPGRADE = 'opensearch-operator/pkg/reconcilers/upgrade.go';
const UNDRAINED = 'Nodes are removed. Unless confMgmt.smartScaler is on, their shards are not moved first.';

export const project: Project = {
  name: 'OpenSearch Operator',
  repository: 'opensearch-project/opensearch-k8s-operator',
  version: 'v2.8.0',
  groups: {
    'opensearch.opster.io': {
      settings: [
        'OpensearchActionGroup',
        'OpensearchComponentTemplate',
        'OpensearchIndexTemplate',
        'OpenSearchISMPolicy',
        'OpensearchRole',
        'OpensearchSnapshotPolicy',
        'OpensearchUser',
        'OpensearchUserRoleBinding',
      ],
      kinds: {
        OpenSearchCluster: {
          holds: 'its indices',
          changes: [
            { fields: spec('nodePools.*'), when: 'goes', kind: 'drop', source: SCALER, outcome: UNDRAINED },
            {
              fields: spec('nodePools.*.replicas'),
              when: 'count-falls',
              kind: 'shrink',
              source: SCALER,
              outcome: UNDRAINED,
            },
            shrinkIgnored(spec('nodePools.*.diskSize')),
            {
              fields: spec('general.version'),
              when: 'patch-falls',
              kind: 'downgrade',
              source: UPGRADE,
              outcome: 'The operator refuses every older version of OpenSearch.',
            },
            {
              fields: spec('general.version'),
              when: 'skips-major',
              kind: 'refused',
              source: UPGRADE,
              outcome: 'The operator refuses to skip a major version of OpenSearch.',
            },
            olderServer(spec('general.image'), 'OpenSearch'),
          ],
        },
      },
    },
  },
};
