import { immutable } from '../rows';
import { Project } from '../types';

export const project: Project = {
  name: 'Cluster API Bootstrap Provider Talos',
  repository: 'siderolabs/cluster-api-bootstrap-provider-talos',
  version: 'v0.6.12',
  groups: {
    'bootstrap.cluster.x-k8s.io': {
      kinds: {
        TalosConfig: { changes: [immutable(['spec'], 'api/v1alpha3/talosconfig_webhook.go', { asWhole: true })] },
        TalosConfigTemplate: {
          changes: [immutable(['spec'], 'api/v1alpha3/talosconfigtemplate_webhook.go', { asWhole: true })],
        },
      },
    },
  },
};
