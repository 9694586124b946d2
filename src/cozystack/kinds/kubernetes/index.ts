import { hostAt, isSet } from '../shared/values';
import { guestReleases } from './guest-releases';
import { unlistedDefaultGroup, withDefaultNodeGroup } from './node-groups';
import { refusals } from './refusals';
import { risks, riskWordings } from './risks';
import { entries, named } from '../shared/names';
import { systemOidc } from '../shared/oidc';
import { releaseHost, releaseSecret } from '../shared/outputs';
import { gpusWithoutDriver, healthCheck, workerMachines } from '../shared/workers';
import { KindDescription } from '../../kind-description';
import { JsonMap, listAt, valueAt } from '../../../core/json';

const groupsIn = (values: JsonMap) => entries(values, 'nodeGroups').map(({ path }) => path);

/** Mirrors packages/apps/kubernetes. */
export const description: KindDescription = {
  kind: 'Kubernetes',
  summary: 'A Kubernetes cluster whose control plane runs as pods and whose nodes are virtual machines.',
  longestName: (values) => (values.talos ? ['Job', '-bootstrap-token-tenant'] : ['label', '-cluster-autoscaler']),
  derivedNames: (values, release) =>
    (['object', 'label'] as const).map((form) =>
      named(entries(values, 'nodeGroups'), (group) => `${release}-${group}`, form),
    ),
  nestedReleases: guestReleases,

  refusals,
  neededKeys: ['addons', 'controlPlane', 'nodeHealthCheck', 'oidc', 'talos', 'version'],
  *doubts(values, { schema }) {
    if (!isSet(values, 'addons.gpuOperator.enabled')) return;
    for (const group of groupsIn(values)) yield* gpusWithoutDriver(values, group, schema);
  },
  chartObjects: (values) => [['nodeHealthCheck'], ...groupsIn(values)].map((at) => healthCheck(values, at)),
  *publishedHosts(values) {
    yield* hostAt(values, 'host');
    const at = ['addons', 'ingressNginx'];
    if (valueAt(values, [...at, 'exposeMethod']) !== 'Proxied') return;
    for (const [index, host] of listAt(values, [...at, 'hosts']).entries())
      yield [[...at, 'hosts', index], String(host)];
  },
  neededServices: (values) => [
    ['etcd'],
    ['ingress'],
    ...(valueAt(values, ['addons', 'monitoringAgents', 'enabled']) ? [['monitoring'] as const] : []),
  ],
  platformConflicts: systemOidc,
  *references(from, declared) {
    for (const group of groupsIn(from.values)) yield* workerMachines(from, group, declared);
  },

  retiredKeys: [
    { path: /^nodeGroups\..*\.ephemeralStorage$/, advice: 'It was replaced by diskSize.' },
    { path: /^version$/, when: (value) => value === 'v1.30', advice: 'v1.30 was dropped: use v1.31 or later.' },
  ],
  deprecations: unlistedDefaultGroup,

  risks,
  riskWordings,
  withTemplateDefaults: withDefaultNodeGroup,

  outputs: {
    publicHost: { doc: "The host under which the cluster's API is published, on port 443.", text: releaseHost },
    kubeconfig: {
      doc: "The Secret with the administrator's kubeconfig: `admin.conf` from outside, `admin.svc` from the tenant's pods.",
      secret: releaseSecret('-admin-kubeconfig'),
    },
  },

  fieldDocs: {
    addons: 'The addons to install in the guest cluster.',
    'addons.hami': 'Shares GPUs between pods. It needs `gpuOperator`.',
    'addons.monitoringAgents': "Sends metrics and logs to the nearest tenant's monitoring.",
    'addons.ouroboros': "Lets pods reach the cluster's own Ingresses. It needs `ingressNginx`.",
    controlPlane: "The settings of the control plane's pods.",
    nodeGroups: 'The groups of nodes, by name. Without any, there is one group `md0` of up to ten nodes.',
    'nodeGroups.*.resources': 'The CPU and memory of each node, in place of the instance type. Set both or neither.',
    'nodeGroups.*.roles': 'The roles that the nodes are labelled with, such as `ingress-nginx`.',
  },
};
