import {
  Labels,
  PLATFORM_PACKAGE,
  PLATFORM_SOURCE,
  SYSTEM_NAMESPACE,
  VALUES_SECRET,
  VERSION_CONFIG_MAP,
} from '../../catalog/conventions';
import { Finding } from '../../core/diagnostic';
import { isFluxSource, Kinds } from '../../core/kinds';
import { describe, groupOf, idOf, isType, Manifest } from '../../core/manifest';
import { show } from '../../core/sensitive';
import { Annotations } from '../../cozystack/annotations';
import { applicationOf, describeApplication, isModule, isRootTenant, TENANT_KIND } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { operatorNamespaces } from '../expand';
import { isRetained } from '../retention';
import { predecessorsOf, stageOf } from '../stages';
import { isTenantNamespace } from '../../cozystack/tenants';

/** Nothing is declared that belongs to a controller or a chart, and nothing of theirs can be pruned. */
export function* ownershipRules(cluster: Cluster): Iterable<Finding> {
  const madeByOperator = new Set(
    operatorNamespaces(cluster)
      .filter((each) => !cluster.objects.has(idOf(each)))
      .map((each) => each.metadata.name),
  );
  for (const object of cluster.declared) {
    const owner = ownerOf(object, cluster);
    if (owner)
      yield {
        code: 'not-yours',
        object,
        message: `${describe(object)} belongs to ${owner}`,
        next: 'Remove it from the input.',
      };
    yield* shardLabel(object);
    yield* removalPolicyFindings(object, cluster);
    const { namespace = '' } = object.metadata;
    const alwaysExists = namespace === SYSTEM_NAMESPACE || /^(?:kube-.*|default)$/.test(namespace);
    if (madeByOperator.has(namespace) && !alwaysExists && predecessorsOf('packages').includes(stageOf(object))) {
      yield {
        code: 'stage-deadlock',
        object,
        path: ['metadata', 'namespace'],
        message: `${describe(object)} is applied before the Package that creates its namespace`,
        next: `Declare the Namespace ${namespace}, or move the object to ${SYSTEM_NAMESPACE}.`,
      };
    }
  }
}

function ownerOf(object: Manifest, cluster: Cluster): string | undefined {
  const { name, namespace } = object.metadata;
  const inSystem = namespace === SYSTEM_NAMESPACE;
  if (isType(object, Kinds.ConfigMap) && name === VERSION_CONFIG_MAP && inSystem) {
    return "Cozystack's migrations: applying it would mark pending migrations as done";
  }
  if (isType(object, Kinds.Secret) && name === VALUES_SECRET && !inSystem) {
    return "the operator or the tenant's chart, which keep it in step with the platform";
  }
  if (isType(object, Kinds.Namespace) && isTenantNamespace(name))
    return "the tenant's chart, which creates it with the Tenant";
  if (
    (isFluxSource(object) && name === PLATFORM_SOURCE && inSystem) ||
    (isType(object, Kinds.PackageSource) && name === PLATFORM_PACKAGE)
  ) {
    return 'the operator, which replaces it at every start';
  }
  if (!isType(object, Kinds.Package) && cluster.fromChart.has(idOf(object)))
    return 'the platform chart in managed mode';
  const application = applicationOf(object);
  if (application?.form === 'helm-release' && (isRootTenant(application) || isModule(application))) {
    return "one of Cozystack's charts, and only its spec.values can be declared";
  }
  return undefined;
}

function* shardLabel(object: Manifest): Iterable<Finding> {
  if (object.metadata.labels?.[Labels.shard] === undefined || !groupOf(object).endsWith('.toolkit.fluxcd.io')) return;
  yield {
    code: 'not-yours',
    object,
    path: ['metadata', 'labels', Labels.shard],
    message: `${describe(object)} has the label ${Labels.shard}, which Cozystack's shard operator sets`,
    next: "Remove the label. Otherwise your value and the shard operator's overwrite each other, or the object is never reconciled.",
  };
}

function* removalPolicyFindings(object: Manifest, cluster: Cluster): Iterable<Finding> {
  const policy = object.metadata.annotations?.[Annotations.removalPolicy];
  const path = ['metadata', 'annotations', Annotations.removalPolicy];
  if (policy !== undefined && policy !== 'retain' && policy !== 'destroy') {
    yield {
      code: 'invalid-value',
      object,
      path,
      message: `${describe(object)} has the removal policy ${show(policy)}`,
      next: 'Use retain or destroy.',
    };
  }
  const optsIntoPruning = object.metadata.annotations?.[Annotations.fluxPrune] !== undefined && !isRetained(object);
  if (policy !== 'destroy' && !optsIntoPruning) return;

  const application = applicationOf(object);
  const subject = application ? describeApplication(application) : describe(object);
  if ((application && (isRootTenant(application) || isModule(application))) || cluster.fromChart.has(idOf(object))) {
    const message = `${subject} belongs to a chart, and pruning it would delete that chart's release and its volumes`;
    yield {
      code: 'removal-not-allowed',
      object,
      path,
      message,
      next: 'Remove the removal policy. To return the object to its defaults, set its values to {}.',
    };
  } else if (
    application?.kind === TENANT_KIND ||
    (isType(object, Kinds.Package) && object.metadata.name === PLATFORM_PACKAGE)
  ) {
    const loss = application
      ? 'every application, volume and tenant below it'
      : `every PackageSource and ${VALUES_SECRET}`;
    const message = `when ${subject} leaves the manifests, ${loss} will be deleted`;
    yield {
      code: 'removal-destroys-much',
      object,
      path,
      message,
      next: 'Keep the removal policy destroy only if you are about to delete this object.',
    };
  }
}
