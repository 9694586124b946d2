import { CRD, immutable } from '../rows';
import { Project } from '../types';

export const project: Project = {
  name: 'Cluster API Provider KubeVirt',
  repository: 'kubernetes-sigs/cluster-api-provider-kubevirt',
  version: 'v0.1.10',
  groups: {
    'infrastructure.cluster.x-k8s.io': {
      kinds: {
        KubevirtCluster: { holds: 'what ties a Kubernetes cluster to its machines' },
        KubevirtClusterTemplate: { changes: [immutable(['spec'], CRD)] },
        KubevirtMachine: { holds: 'what its own disks hold' },
        KubevirtMachineTemplate: {
          changes: [immutable(['spec'], 'pkg/webhookhandler/validator.go', { asWhole: true })],
        },
      },
    },
  },
};
