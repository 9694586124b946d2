import { ENGINE_PACKAGE } from '../../catalog/conventions';
import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { JsonMap, own, valueAt } from '../../core/json';
import { Application, describeApplication, isModule } from '../../cozystack/applications';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import { isTenantNamespace, lineage, tenantName, TenantService } from '../../cozystack/tenants';

/** Operators that a kind needs although its package does not declare them. */
const UNDECLARED_PACKAGES: Readonly<Record<string, string>> = {
  Etcd: 'cozystack.etcd-operator',
  MongoDB: 'cozystack.mongodb-operator',
};

function packagesNeeded(kind: ApplicationKind, values: JsonMap, { form }: Application): string[] {
  const copiesImage = kind.kind === 'VMDisk' && valueAt(values, ['source', 'image']) !== undefined;
  return [
    kind.package,
    own(UNDECLARED_PACKAGES, kind.kind),
    // Before v1.6, the packages of the kinds do not declare what serves them.
    form === 'api-object' ? ENGINE_PACKAGE : undefined,
    copiesImage ? 'cozystack.vm-default-images' : undefined,
  ].filter((name) => name !== undefined);
}

function* platformFeatures(application: Application, values: JsonMap, cluster: Cluster): Iterable<Fault> {
  const subject = describeApplication(application);
  const signsIn =
    ['Kubernetes', 'Monitoring'].includes(application.kind) && valueAt(values, ['oidc', 'mode']) === 'System';
  if (signsIn && cluster.clusterValues && cluster.clusterValues['oidc-enabled'] !== 'true') {
    yield {
      code: 'missing-platform-feature',
      path: [...application.valuesPath, 'oidc', 'mode'],
      message: `${subject} has oidc.mode System, and the platform has no OIDC`,
      next: "Set the platform's authentication.oidc.enabled, or use the mode CustomConfig.",
    };
  }
  const isPublishing = cluster.clusterValues?.['expose-ingress'] === application.namespace;
  if (application.kind === 'Ingress' && isPublishing) {
    const refuse = (key: string, next: string): Fault => ({
      code: 'refused-by-chart',
      path: [...application.valuesPath, key],
      message: `${subject} publishes the platform, and so cannot have ${key}`,
      next,
    });
    if (values.proxyProtocol)
      yield refuse('proxyProtocol', "Set the platform's publishing.proxyProtocol in its place.");
    if (values.cloudflareProxy && cluster.clusterValues?.['proxy-protocol'] === 'true')
      yield refuse('cloudflareProxy', "Switch it off, or else the platform's publishing.proxyProtocol.");
  }
  const networking = cluster.installations.get('cozystack.networking')?.variant.name;
  if (application.kind === 'VirtualPrivateCloud' && networking !== undefined && !networking.includes('kubeovn')) {
    yield {
      code: 'missing-platform-feature',
      path: ['kind'],
      message: `${subject} needs Kube-OVN, and cozystack.networking has the variant ${networking}`,
      next: 'Use a variant with kubeovn, or remove the VPC.',
    };
  }
}

const PUBLISHING: readonly TenantService[] = ['ingress', 'gateway'];

/** For each need of a kind, the services of which any one will do. */
function servicesNeeded(kind: string, values: JsonMap): (readonly TenantService[])[] {
  switch (kind) {
    case 'Bucket':
      return [['seaweedfs']];
    case 'Harbor':
      return [['seaweedfs'], PUBLISHING];
    case 'Monitoring':
      return [PUBLISHING];
    case 'Kubernetes':
      return [
        ['etcd'],
        ['ingress'],
        ...(valueAt(values, ['addons', 'monitoringAgents', 'enabled']) ? [['monitoring'] as const] : []),
      ];
    default:
      return [];
  }
}

/** The packages, the features and the tenant services that an application needs, where the manifests show that they are missing. */
export function* needsOf(
  application: Application,
  kind: ApplicationKind,
  values: JsonMap,
  cluster: Cluster,
): Iterable<Fault> {
  const { namespace } = application;
  const subject = describeApplication(application);
  const packages = cluster.complete ? packagesNeeded(kind, values, application) : [];
  for (const name of packages.filter((each) => !hasPackage(cluster, each))) {
    const next = 'Switch on its bundle, or install it with platform.addPackage() or a Package of that name.';
    yield {
      code: 'kind-not-installed',
      path: ['kind'],
      message: `${subject} needs the package ${name}, which is not installed`,
      next,
    };
  }
  yield* platformFeatures(application, values, cluster);
  if (!isTenantNamespace(namespace)) return;

  if (
    isModule(application) &&
    application.name !== 'info' &&
    cluster.tenants.runs(namespace, application.name) === false
  ) {
    const message = `${subject} tunes a module that the tenant ${tenantName(namespace)} does not switch on`;
    yield {
      code: 'module-off',
      message,
      next: `Set ${application.name}: true on that tenant, or remove these values.`,
    };
  }
  for (const choices of servicesNeeded(kind.kind, values)) {
    if (!choices.every((service) => cluster.tenants.inherits(namespace, service) === false)) continue;
    const message = `${subject} needs ${choices.join(' or ')}, and no tenant at or above it runs that`;
    yield {
      code: 'missing-service',
      message,
      next: `Set ${choices[0]}: true on one of the tenants ${lineage(namespace).map(tenantName).join(', ')}.`,
    };
  }
}
