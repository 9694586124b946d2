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
import { fallsBelow } from '../shared/concerns';

const groupsIn = (values: JsonMap) => entries(values, 'nodeGroups').map(({ path }) => path);

/** Mirrors packages/apps/kubernetes. */
export const description: KindDescription = {
  kind: 'Kubernetes',
  summary: 'A Kubernetes cluster whose control plane runs as pods and whose nodes are virtual machines.',
  manualPage: 'kubernetes',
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
  *openings(values) {
    yield ['exposure', "Its Kubernetes API is published through the tenant's ingress."];
    if (
      isSet(values, 'addons.ingressNginx.enabled') &&
      valueAt(values, ['addons', 'ingressNginx', 'exposeMethod']) === 'LoadBalancer'
    )
      yield ['exposure', 'addons.ingressNginx gets a load balancer that is open to clients outside the cluster.'];
  },
  concerns: [
    { path: /^oidc\.mode$/, kind: 'authentication', outcome: 'Users log in to the cluster in another way.' },
    {
      path: /^nodeGroups\.[^.]+\.maxReplicas$/,
      when: fallsBelow(2),
      kind: 'redundancy',
      outcome: 'No other node of the group takes over when the last one fails.',
    },
  ],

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
    'addons.certManager': 'Installs cert-manager in the guest cluster, which issues and renews TLS certificates.',
    'addons.cilium': "Cilium, the guest cluster's pod network. It is always installed.",
    'addons.coredns': "CoreDNS, which answers the guest cluster's DNS queries. It is always installed.",
    'addons.fluxcd': 'Installs Flux in the guest cluster, so that it can apply manifests from Git by itself.',
    'addons.gatewayAPI':
      "Installs the Gateway API's CRDs in the guest cluster, and turns on Cilium's support for them.",
    'addons.gpuOperator':
      "Installs NVIDIA's GPU operator in the guest cluster, which makes the nodes' GPUs available to pods.",
    'addons.ingressNginx':
      'Installs ingress-nginx in the guest cluster. Give at least one node group the role `ingress-nginx`.',
    'addons.ingressNginx.exposeMethod':
      "How requests reach the guest's ingress: `Proxied` through the tenant's ingress on the host, or `LoadBalancer` at an address of its own.",
    'addons.ingressNginx.hosts':
      "The host names that the tenant's ingress forwards to the guest cluster. Only `Proxied` uses them.",
    'addons.velero': "Installs Velero in the guest cluster, which backs up that cluster's objects and volumes.",
    'addons.verticalPodAutoscaler':
      "The autoscaler that sizes the guest cluster's pods. It is installed together with `monitoringAgents`.",
    'controlPlane.apiServer': "The guest cluster's kube-apiserver, which runs in pods on the host.",
    'controlPlane.apiServer.extraArgs':
      'Further flags for kube-apiserver, such as `--feature-gates=…`. Unless `oidc.mode` is `None`, the chart refuses `--oidc-…` and `--authentication-config`.',
    'controlPlane.apiServer.extraVolumeMounts':
      "Where kube-apiserver's container mounts the volumes of `extraVolumes`, written as in a pod.",
    'controlPlane.apiServer.extraVolumes':
      "Further volumes for the control plane's pods, written as in a pod. Each must be a `configMap` or a `secret` of the tenant's namespace.",
    'controlPlane.controllerManager': "The CPU and memory of the guest cluster's kube-controller-manager.",
    'controlPlane.konnectivity':
      "Konnectivity, the tunnel through which the guest's API server reaches its nodes and pods.",
    'controlPlane.konnectivity.server': "The CPU and memory of the tunnel's end in the control plane.",
    'controlPlane.scheduler': "The CPU and memory of the guest cluster's kube-scheduler.",
    'images.kubectl': "The image with kubectl that the chart's Jobs run. If empty, the one that Cozystack pins.",
    'images.talosCsrSigner':
      "The image of the control plane's sidecar that signs the Talos nodes' certificates. If empty, the one that Cozystack pins.",
    'images.waitForKubeconfig':
      "The image of the init container that holds pods back until the guest's kubeconfig exists. If empty, the one that Cozystack pins.",
    nodeHealthCheck: 'When a node counts as failed and is replaced, for every node group.',
    'oidc.customConfig.config':
      "The API server's `AuthenticationConfiguration`, as YAML text. Give either this or `secretRef`.",
    'oidc.customConfig.secretRef':
      "A Secret of the tenant that has the API server's `AuthenticationConfiguration` under the key `config.yaml`. Give either this or `config`.",
    'oidc.users.*.role':
      'What the user may do in the whole guest cluster: `admin` is bound to `cluster-admin`, and `view` may only read.',
  },
};
