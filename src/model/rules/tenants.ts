import { ROOT_NAMESPACE } from '../../catalog/conventions';
import { groupBy } from '../../core/collections';
import { Fault, Finding, findingsOf } from '../../core/diagnostic';
import { own, unlessEmpty, valueAt } from '../../core/json';
import { isDnsSubdomain, MAX_LABEL_LENGTH } from '../../core/names';
import { parseQuantity } from '../../core/quantity';
import { show } from '../../core/sensitive';
import { listed } from '../../core/wording';
import { Application, isRootTenant, TENANT_KIND } from '../../cozystack/applications';
import { Cluster } from '../../cozystack/cluster';
import { quotasOf } from '../../cozystack/quotas';
import { lineage, TenantTree } from '../../cozystack/tenants';

// The cleanup Job is named `<namespace>-cleanup`.
const LONGEST_DELETABLE_NAMESPACE = MAX_LABEL_LENGTH - '-cleanup'.length;

/** Every tenant gets a valid namespace and host, and a quota that its parent can give. */
export function* tenantRules({ tenants, applications }: Cluster): Iterable<Finding> {
  for (const [namespace, tenant] of tenants.all) {
    const faults = isRootTenant(tenant) ? rootFaults(tenant) : childFaults(tenant, namespace, tenants);
    yield* findingsOf(tenant.manifest, faults);
  }
  const children = applications.filter((each) => each.kind === TENANT_KIND && !isRootTenant(each));
  for (const [namespace, siblings] of groupBy(children, (child) => child.namespace)) {
    const parent = tenants.all.get(namespace);
    if (parent) yield* findingsOf(parent.manifest, quotaFaults(parent, siblings));
  }
}

function* rootFaults(root: Application): Iterable<Fault> {
  for (const key of ['host', 'schedulingClass'].filter((each) => valueAt(root.values, [each]))) {
    const next =
      key === 'host' ? "Set the platform's publishing.host." : 'Set schedulingClass on the child tenants instead.';
    yield {
      code: 'no-effect',
      path: [...root.valuesPath, key],
      message: `the root tenant's ${key} is never read`,
      next,
    };
  }
  if (unlessEmpty(quotasOf(root))) {
    yield {
      code: 'root-quota',
      path: [...root.valuesPath, 'resourceQuotas'],
      message: `the root tenant has quotas (${Object.keys(quotasOf(root)).join(', ')}), so Cozystack's API gives no tenant in ${ROOT_NAMESPACE} a quota for the same keys`,
      next: 'Put the quotas on the child tenants instead.',
    };
  }
}

function* childFaults(tenant: Application, namespace: string, tenants: TenantTree): Iterable<Fault> {
  const size = `the namespace ${namespace} of tenant ${tenant.name} has ${namespace.length} characters`;
  const path = ['metadata', 'name'];
  if (namespace.length > MAX_LABEL_LENGTH) {
    yield {
      code: 'invalid-name',
      path,
      message: size,
      next: `Shorten the name of the tenant or of its parents: a namespace has at most ${MAX_LABEL_LENGTH} characters.`,
    };
  } else if (namespace.length > LONGEST_DELETABLE_NAMESPACE) {
    const next = `Keep the namespace to ${LONGEST_DELETABLE_NAMESPACE} characters. Otherwise the cleanup Job cannot be created when the tenant is deleted.`;
    yield { code: 'namespace-too-long-to-delete', path, message: size, next };
  }

  const hostPath = [...tenant.valuesPath, 'host'];
  const [given, host] = [valueAt(tenant.values, ['host']), tenants.hostOf(namespace)];
  if (typeof given === 'string' && given !== '' && !isDnsSubdomain(given)) {
    const message = `tenant ${tenant.name} has the host ${show(given)}`;
    yield {
      code: 'invalid-address',
      path: hostPath,
      message,
      next: 'It must be a domain name in lower case, with no scheme or port.',
    };
  } else if (host && host.length > MAX_LABEL_LENGTH) {
    const message = `the host ${host} of tenant ${tenant.name} has ${host.length} characters`;
    yield {
      code: 'host-too-long',
      path: hostPath,
      message,
      next: `Set a host of at most ${MAX_LABEL_LENGTH} characters: it becomes a label value.`,
    };
  }

  // Mirrors packages/system/cozystack-basics/templates/gateway-hostname-policy.yaml.
  if (given && tenant.form === 'api-object') {
    yield {
      code: 'doubtful-value',
      path: hostPath,
      message: `tenant ${tenant.name} sets its host in an apps.cozystack.io object, where admission lets no tenant's own role set or change one`,
      next: "Have a cluster administrator or Cozystack's own Flux apply it, or leave the host out.",
    };
  }

  const classOf = (each: string) =>
    each === ROOT_NAMESPACE ? undefined : valueAt(tenants.all.get(each)?.values, ['schedulingClass']);
  const inherited = lineage(namespace).map(classOf).filter(Boolean).at(-1);
  if (classOf(namespace) && classOf(namespace) !== inherited) {
    const message = `tenant ${tenant.name} gets the scheduling class ${show(inherited)} of a tenant above it, not its own`;
    yield {
      code: 'no-effect',
      path: [...tenant.valuesPath, 'schedulingClass'],
      message,
      next: 'Remove schedulingClass from this tenant or from the tenant above it.',
    };
  }
}

/** Cozystack's API makes this check, but a HelmRelease that is written directly passes it by. */
function* quotaFaults(parent: Application, children: readonly Application[]): Iterable<Fault> {
  for (const [key, limit] of Object.entries(quotasOf(parent))) {
    const available = parseQuantity(limit);
    const shares = children.flatMap((child) => {
      const written = own(quotasOf(child), key);
      const amount = parseQuantity(written);
      return amount === undefined ? [] : [{ amount, label: `${child.name} ${written}` }];
    });
    if (available === undefined || shares.reduce((sum, share) => sum + share.amount, 0n) <= available) continue;
    const labels = shares.map((share) => share.label).sort();
    yield {
      code: 'quota-exceeded',
      path: [...parent.valuesPath, 'resourceQuotas', key],
      message: `tenant ${parent.name} has a ${key} quota of ${limit}, and the quotas of its child tenants add up to more: ${listed(labels, 8)}`,
      next: "Raise the parent's quota, or lower those of the child tenants.",
    };
  }
}
