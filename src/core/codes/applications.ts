import { error, warning } from './definition';

/** Faults of tenants and applications. */
export const APPLICATION_CODES = {
  'reserved-key': error(
    "A top-level key of an application's values begins with `_`. Cozystack reserves such keys for itself.",
  ),
  'empty-entry': warning(
    "A key in an application's values has nothing after it, such as `users:`. Helm drops such a `null`.",
  ),
  'database-without-roles': error(
    'A Postgres, MariaDB or MongoDB has a database without `roles`, on which its chart fails.',
  ),
  'cannot-run': error("An application's chart accepts the values, but what it makes of them cannot run."),
  'wrong-unit': error('A quantity has a unit on which nothing can run, such as `512m` of memory.'),
  'doubtful-value': warning("An application's value is accepted, and most likely does not do what its author meant."),
  'host-denied': error("Cozystack's admission policy does not let the tenant publish a host."),
  'chart-name-clash': warning(
    "Two entries in an application's values would get the same object name, so at most one takes effect.",
  ),
  'not-a-tenant-namespace': error('An application is in a namespace that does not belong to a tenant.'),
  'kind-not-installed': error(
    'The platform does not install a Package that the kind of an application or of another object needs.',
  ),
  'missing-service': error(
    'An application needs a tenant module, such as etcd, that neither its tenant nor an ancestor runs.',
  ),
  'module-off': error('Values are set for a tenant module, such as `ingress`, that the tenant does not switch on.'),
  'host-too-long': error(
    "A tenant's host is longer than 63 characters, the limit of the label that Cozystack stores it in.",
  ),
  'namespace-too-long-to-delete': warning(
    "A tenant's namespace is longer than 55 characters, so the Job that cleans up on deletion gets an invalid name.",
  ),
  'quota-exceeded': error("The `resourceQuotas` of child tenants add up to more than their parent's."),
  'over-quota': warning("A tenant's applications and modules take more than its `resourceQuotas` allow."),
  'no-room-to-start': warning(
    "A tenant's applications fit its quota, but leave no room for a Job or a disk import that one of them needs.",
  ),
  'quota-without-defaults': warning(
    "A tenant shares the CPU or memory quota of a tenant above it, and an application's containers state no limits. Its pods are never created.",
  ),
  'default-limit-too-low': warning(
    "A tenant's quota brings a default memory limit of 128Mi, which is too little for a container of one of its applications.",
  ),
  'root-quota': warning(
    "The root tenant has `resourceQuotas`, so Cozystack's API refuses the same quotas for its child tenants.",
  ),
  'api-objects': warning(
    "The output has `apps.cozystack.io` objects. Cozystack's API really writes them on a dry run, and keeps keys that you remove.",
  ),
};
