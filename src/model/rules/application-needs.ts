import { unique } from '../../core/collections';
import { ENGINE_PACKAGE } from '../../catalog/conventions';
import { ApplicationKind } from '../../catalog/types';
import { Fault } from '../../core/diagnostic';
import { JsonMap } from '../../core/json';
import {
  Application,
  describeApplication,
  effectiveValues,
  isModule,
  MODULE_KINDS,
  TENANT_KIND,
} from '../../cozystack/applications';
import { Cluster, hasPackage } from '../../cozystack/cluster';
import { isTenantNamespace, lineage, tenantName } from '../../cozystack/tenants';
import { describeKind } from '../../cozystack/describe-kind';

function packagesNeeded(kind: ApplicationKind, values: JsonMap, { form }: Application, cluster: Cluster): string[] {
  return unique([
    ...packagesOfKind(kind, values),
    ...(kind.kind === TENANT_KIND ? packagesOfModules(values, cluster) : []),
    // An apps.cozystack.io object needs Cozystack's API. Before v1.6, a kind's Package does not declare that.
    ...(form === 'api-object' ? [ENGINE_PACKAGE] : []),
  ]);
}

function packagesOfKind(kind: ApplicationKind, values: JsonMap): string[] {
  return [...(kind.package ? [kind.package] : []), ...(describeKind(kind.kind).neededPackages?.(values) ?? [])];
}

/** A tenant's chart installs the modules that it switches on, so it needs what they need. */
function packagesOfModules(values: JsonMap, { kinds }: Cluster): string[] {
  return Object.entries(MODULE_KINDS).flatMap(([module, name]) => {
    const kind = values[module] === true ? kinds.get(name) : undefined;
    return kind ? packagesOfKind(kind, effectiveValues({}, kind)) : [];
  });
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
  const packages = cluster.complete ? packagesNeeded(kind, values, application, cluster) : [];
  for (const name of packages.filter((each) => !hasPackage(cluster, each))) {
    const next =
      "Enable the package's bundle, or install the package with platform.addPackage() or a Package of that name.";
    yield {
      code: 'kind-not-installed',
      path: ['kind'],
      message: `${subject} needs the package ${name}, which is not installed`,
      next,
    };
  }
  const { platformConflicts, neededServices } = describeKind(kind.kind);
  yield* platformConflicts?.({ application, values }, cluster) ?? [];
  if (!isTenantNamespace(namespace)) return;

  if (
    isModule(application) &&
    application.name !== 'info' &&
    cluster.tenants.runs(namespace, application.name) === false
  ) {
    const message = `${subject} sets values for a module that the tenant ${tenantName(namespace)} does not enable`;
    yield {
      code: 'module-off',
      message,
      next: `Set ${application.name}: true on that tenant, or remove these values.`,
    };
  }
  for (const choices of neededServices?.(values) ?? []) {
    if (!choices.every((service) => cluster.tenants.inherits(namespace, service) === false)) continue;
    const message = `${subject} needs ${choices.join(' or ')}, which neither its own tenant nor any parent tenant enables`;
    yield {
      code: 'missing-service',
      message,
      next: `Set ${choices[0]}: true on one of the tenants ${lineage(namespace).map(tenantName).join(', ')}.`,
    };
  }
}
