import { platformChartRules } from './rendered-charts';
import { platformValueRules } from './values';
import { ENGINE_PACKAGE, PLATFORM_SOURCE, ROOT_NAMESPACE } from '../../../catalog/conventions';
import { Finding } from '../../../core/diagnostic';
import { valueAt } from '../../../core/json';
import { Kinds } from '../../../core/kinds';
import { identity, idOf } from '../../../core/manifest';
import { Cluster, hasPackage, hasPackagesSource } from '../../cluster';
import { bundlePackages } from '../bundles';
import { GPU_OPERATOR } from '../component-values';
import { disablesTelemetry, OPERATOR } from '../operator-objects';
import { PLATFORM, PlatformSettings, VALUES_PATH } from '../settings';
import { sourceFromArguments } from '../source-ref';

const OUROBOROS = 'cozystack.ouroboros';
const GATEWAY_ISSUERS = ['letsencrypt-prod', 'letsencrypt-stage'];

/** The platform agrees with the rest of the cluster. */
export function* platformRules(cluster: Cluster): Iterable<Finding> {
  if (cluster.settings) yield* managedRules(cluster, cluster.settings);
  yield* telemetry(cluster);
  yield* gatewayIssuer(cluster);
  yield* rootInStep(cluster);
  yield* exposedWithoutIngress(cluster);
  yield* gpuTakeover(cluster);
}

function* managedRules(cluster: Cluster, settings: PlatformSettings): Iterable<Finding> {
  const { values } = settings;
  const bundled = bundlePackages(settings);
  yield* settings.findings;
  yield* platformValueRules(settings, bundled, 'managed');
  yield* platformChartRules(settings, 'managed');
  if (hasPackagesSource(new Set(cluster.declared.map(idOf)))) {
    const message =
      'the input has both the platform Package (managed mode) and an expanded platform, and the two would overwrite each other';
    yield {
      code: 'multiple-platforms',
      object: PLATFORM,
      message,
      next: 'Remove either the platform Package or the expanded platform.',
    };
  }
  const operatorsKind = sourceFromArguments(cluster.operatorArguments, cluster.catalog).kind;
  if (operatorsKind === Kinds.GitRepository.kind || values.sourceRef.kind === Kinds.GitRepository.kind) {
    yield {
      code: 'git-source-managed',
      object: PLATFORM,
      message: `the packages come from a GitRepository, but Cozystack's operator looks for the platform chart at the repository's root and every PackageSource names an OCIRepository`,
      next: `Use expanded mode, which repairs both, or publish ${PLATFORM_SOURCE} as an OCI artifact.`,
    };
  }
  const { proxyProtocol, proxyProtocolAcknowledgeUnclean } = values.publishing;
  if (
    values.bundles.system.enabled &&
    hasPackage(cluster, OUROBOROS) &&
    !proxyProtocol &&
    !proxyProtocolAcknowledgeUnclean
  ) {
    const message = `the platform chart refuses to render while ${OUROBOROS} exists and publishing.proxyProtocol is off`;
    const next = 'Set publishing.proxyProtocol, or publishing.proxyProtocolAcknowledgeUnclean.';
    yield {
      code: 'invalid-value',
      object: PLATFORM,
      path: [...VALUES_PATH, 'publishing', 'proxyProtocol'],
      message,
      next,
    };
  }
}

function* telemetry(cluster: Cluster): Iterable<Finding> {
  const engine = cluster.packages.get(ENGINE_PACKAGE);
  if (!engine || !cluster.objects.has(idOf(OPERATOR))) return;
  const operatorOff = disablesTelemetry(cluster.operatorArguments);
  const controllerOff =
    valueAt(engine, [
      'spec',
      'components',
      'cozystack-controller',
      'values',
      'cozystackController',
      'disableTelemetry',
    ]) === true;
  if (operatorOff === controllerOff) return;
  yield {
    code: 'telemetry-still-on',
    object: engine,
    message: `telemetry is off in the ${operatorOff ? 'operator' : 'controller'}, but the ${operatorOff ? 'controller' : 'operator'} still sends it`,
    next: operatorOff
      ? `Set cozystackController.disableTelemetry in the values of component cozystack-controller of ${ENGINE_PACKAGE}.`
      : "Set the installer's cozystackOperator.disableTelemetry.",
  };
}

/** Any tenant's gateway needs this, whether or not the platform's own is on. */
function* gatewayIssuer({ clusterValues, tenants }: Cluster): Iterable<Finding> {
  if (
    !clusterValues ||
    clusterValues['wildcard-secret-name'] ||
    GATEWAY_ISSUERS.includes(String(clusterValues['issuer-name']))
  )
    return;
  if (
    clusterValues['gateway-enabled'] !== 'true' &&
    ![...tenants.all.keys()].some((namespace) => tenants.runs(namespace, 'gateway'))
  )
    return;
  yield {
    code: 'certificate-settings',
    object: PLATFORM,
    path: [...VALUES_PATH, 'publishing', 'certificates', 'issuerName'],
    message: `a gateway cannot use the issuer ${clusterValues['issuer-name']}`,
    next: `Use ${GATEWAY_ISSUERS.join(' or ')}, or bring a certificate with publishing.certificates.wildcardSecretName.`,
  };
}

/** Only where the root's values are declared: otherwise they may well be set in the dashboard. */
function* rootInStep(cluster: Cluster): Iterable<Finding> {
  const root = cluster.tenants.all.get(ROOT_NAMESPACE);
  const pairs = [
    { module: 'monitoring', key: 'monitoring-enabled', setting: 'monitoring.rootEnabled' },
    { module: 'gateway', key: 'gateway-enabled', setting: 'gateway.enabled' },
  ];
  for (const { module, key, setting } of pairs) {
    const platform = cluster.clusterValues?.[key];
    const runs = cluster.tenants.runs(ROOT_NAMESPACE, module);
    if (!root || platform === undefined || platform === String(runs)) continue;
    const message = `the platform's ${setting} is ${platform}, but the root tenant's ${module} is ${runs}`;
    yield {
      code: 'root-out-of-step',
      object: root.manifest,
      path: [...root.valuesPath, module],
      message,
      next: 'Give both settings the same value.',
    };
  }
}

/** Without the gateway, an exposed service gets an Ingress of the class that `publishing.ingressName` names. */
function* exposedWithoutIngress({ clusterValues, tenants }: Cluster): Iterable<Finding> {
  const services = clusterValues?.['expose-services'];
  const namespace = String(clusterValues?.['expose-ingress']);
  const tenant = tenants.all.get(namespace);
  if (!services || !tenant || tenants.runs(namespace, 'ingress') || clusterValues['gateway-enabled'] === 'true') return;
  yield {
    code: 'no-effect',
    object: tenant.manifest,
    path: [...tenant.valuesPath, 'ingress'],
    message: `the platform exposes ${services} through the ingress of tenant ${tenant.name}, which runs none`,
    next: 'Set ingress: true on that tenant, or empty publishing.exposedServices.',
  };
}

/** Taking over the GPU operator's Package also takes the device settings from KubeVirt's. */
function* gpuTakeover(cluster: Cluster): Iterable<Finding> {
  const gpu = cluster.packages.get(GPU_OPERATOR);
  const kubevirt = cluster.objects.get(idOf(identity(Kinds.Package, 'cozystack.kubevirt')));
  const gates = valueAt(kubevirt, ['spec', 'components', 'kubevirt', 'values', 'extraFeatureGates']);
  if (!cluster.complete || !gpu || !kubevirt || gates !== undefined || gpu.spec?.variant === 'container') return;
  yield {
    code: 'no-effect',
    object: gpu,
    message: `${GPU_OPERATOR} is installed outside its bundle, so KubeVirt is not given the host devices and no VM gets a GPU`,
    next: 'List it in enabledPackages and not in disabledPackages, or set extraFeatureGates and permittedHostDevices on cozystack.kubevirt.',
  };
}
