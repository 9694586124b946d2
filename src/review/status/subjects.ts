/** Sorts what manifests declare into the things that a status has a row for. */
import { SubjectStatus } from './types';
import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { sortedBy } from '../../core/collections';
import { compact } from '../../core/json';
import { isFluxSource, Kinds } from '../../core/kinds';
import { groupOf, isType, Manifest } from '../../core/manifest';
import { Application, applicationOf, isRootTenant, TENANT_KIND } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { isOperatorObject } from '../../cozystack/platform/operator-objects';
import { isTenantNamespace, lineage, tenantName, tenantNamespace } from '../../cozystack/tenants';
import { isIgnoredByFlux } from '../../model/flux-settings';
import { isBuiltInStage, stageOf } from '../../model/stages';

/** A row of the status, before the cluster is read. */
export interface Subject {
  readonly name: Pick<SubjectStatus, 'type' | 'kind' | 'namespace' | 'name' | 'tenant'>;
  /** The declared objects that must have been applied. */
  readonly objects: Manifest[];
  readonly application?: Application;
}

/**
 * The platform, then each tenant with its applications, then the user's other releases and workloads.
 * @param top the namespace of the only tenant to include, with those below it
 */
export function subjectsOf(cluster: Cluster, top?: string): Subject[] {
  const platform: Subject = { name: { type: 'platform', kind: 'Platform', name: 'platform' }, objects: [] };
  const tenants = new Map<string, Subject>();
  const tenantAt = (namespace: string): Subject => {
    const name = { type: 'tenant' as const, kind: TENANT_KIND, name: tenantName(namespace), tenant: namespace };
    if (!tenants.has(namespace))
      tenants.set(namespace, { name, objects: [], application: cluster.tenants.all.get(namespace) });
    return tenants.get(namespace) as Subject;
  };
  if (cluster.mode) tenantAt(ROOT_NAMESPACE);
  const others: Subject[] = [];
  for (const object of cluster.declared.filter((each) => !isIgnoredByFlux(each))) {
    const { kind, name, namespace } = applicationOf(object) ?? { kind: object.kind, ...object.metadata };
    const application = applicationOf(object);
    const tenant = isTenantNamespace(namespace) ? namespace : undefined;
    if (application?.kind === TENANT_KIND) {
      const owned = isRootTenant(application) ? ROOT_NAMESPACE : tenantNamespace(application.namespace, name);
      tenantAt(owned).objects.push(object);
    } else if (application || (reportsHealth(object) && !isOfPlatform(object))) {
      const type = application ? 'application' : 'object';
      others.push({ name: compact({ type, kind, namespace, name, tenant }), objects: [object], application });
    } else {
      (tenant ? tenantAt(tenant) : platform).objects.push(object);
    }
  }
  const all = [...(platform.objects.length > 0 ? [platform] : []), ...tenants.values(), ...others];
  const chosen = top ? all.filter(({ name }) => name.tenant && lineage(name.tenant).includes(top)) : all;
  return sortedBy(chosen, rank);
}

/** Whether the status reads objects of this kind, and so knows whether one exists and is ready. */
export function reportsHealth(object: Manifest): boolean {
  const isWorkload = groupOf(object) === 'apps' && /^(?:Deployment|StatefulSet|DaemonSet)$/.test(object.kind);
  const kinds = [Kinds.HelmRelease, Kinds.Kustomization, Kinds.Package, Kinds.PackageSource];
  const isSource = isFluxSource(object) && /Repository$|^Bucket$/.test(object.kind);
  return isWorkload || isSource || kinds.some((kind) => isType(object, kind));
}

function isOfPlatform(object: Manifest): boolean {
  if (isOperatorObject(object) || groupOf(object) === groupOf(Kinds.Package)) return true;
  return isFluxSource(object) && isBuiltInStage(stageOf(object)) && !isTenantNamespace(object.metadata.namespace);
}

function rank({ name: { type, tenant, kind, namespace, name } }: Subject): string {
  if (type === 'platform') return '0';
  const place = tenant ? `1${lineage(tenant).reverse().join('/')}` : `2${namespace ?? ''}`;
  return type === 'tenant' ? place : `${place} ${kind} ${name}`;
}
