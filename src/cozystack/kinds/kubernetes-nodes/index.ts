import { healthCheck } from '../shared/workers';
import { references } from './references';
import { refusals } from './refusals';
import { newMachineTemplate } from '../shared/workers';
import { KindDescription } from '../../kind-description';

/** Mirrors packages/apps/kubernetes-nodes. */
export const description: KindDescription = {
  kind: 'KubernetesNodes',
  summary: 'A pool of nodes for a `Kubernetes`. Name it `CLUSTER-POOL`, such as `main-gpu` for the cluster `main`.',
  manualPage: 'kubernetes',
  refusals,
  references,
  neededKeys: ['images', 'talos', 'version'],
  chartObjects: (values) => [healthCheck(values, [])],
  risks: [newMachineTemplate()],
  riskWordings: [{ paths: ['cluster'], derived: 'drop', kind: 'replace' }],
  requiredFields: ['cluster'],
  constructFields: { cluster: 'Kubernetes' },

  outputs: {},

  fieldDocs: {
    cluster: 'The cluster that the nodes join, in the same tenant.',
    resources: 'The CPU and memory of each node, in place of the instance type. Set both or neither.',
    roles: 'The roles that the nodes are labelled with, such as `ingress-nginx`.',
    version: "The Kubernetes version, which must be the cluster's.",
    'images.kubectl':
      "The image with kubectl for the Job that writes the nodes' Talos configuration. If empty, the one that Cozystack pins.",
  },
};
