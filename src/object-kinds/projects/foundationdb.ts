import { spec } from '../rows';
import { Project } from '../types';

export const project: Project = {
  name: 'FoundationDB Operator',
  repository: 'FoundationDB/fdb-kubernetes-operator',
  version: 'v2.30.0',
  groups: {
    'apps.foundationdb.org': {
      settings: ['FoundationDBBackup', 'FoundationDBRestore'],
      kinds: {
        FoundationDBCluster: {
          holds: 'its keys',
          changes: [
            {
              fields: spec('version'),
              when: 'minor-falls',
              kind: 'downgrade',
              source: 'api/v1beta2/foundationdb_version.go',
              outcome: 'The operator refuses an older version of FoundationDB, unless only the patch number differs.',
            },
          ],
        },
      },
    },
  },
};
