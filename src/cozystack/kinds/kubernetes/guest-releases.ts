import { valueAt } from '../../../core/json';

/** What the Kubernetes chart adds to its own name for the releases of the guest cluster. */
const GUEST_RELEASES = ['cilium', 'coredns', 'csi', 'metrics-server', 'prometheus-operator-crds', 'vsnap-crd'];
const ADDON_RELEASES = {
  certManager: ['cert-manager', 'cert-manager-crds'],
  fluxcd: ['fluxcd', 'fluxcd-operator'],
  gatewayAPI: ['gateway-api-crds'],
  gpuOperator: ['gpu-operator'],
  hami: ['hami'],
  ingressNginx: ['ingress-nginx'],
  monitoringAgents: [
    'monitoring-agents',
    'cozy-victoria-metrics-operator',
    'vertical-pod-autoscaler',
    'vertical-pod-autoscaler-crds',
  ],
  ouroboros: ['ouroboros'],
  velero: ['velero'],
};

/** The suffixes of the HelmReleases that install the guest cluster's components and its enabled addons. */
export function guestReleases(values: unknown): string[] {
  const enabled = Object.entries(ADDON_RELEASES).filter(([addon]) => valueAt(values, ['addons', addon, 'enabled']));
  return [...GUEST_RELEASES, ...enabled.flatMap(([, suffixes]) => suffixes)];
}
