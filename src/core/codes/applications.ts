import { error, warning } from './definition';

/** Faults of tenants and applications. */
export const APPLICATION_CODES = {
  'reserved-key': error("A top-level key begins with `_`. Those are the platform's."),
  'empty-entry': warning('An entry of a map, or a setting, is empty (`null`), so Helm drops it.'),
  'database-without-roles': warning(
    'A Postgres, MariaDB or MongoDB has a database without `roles`, on which its chart fails.',
  ),
  'chart-name-clash': warning(
    "Two entries of an application's values give one object, so that at most one takes effect.",
  ),
  'not-a-tenant-namespace': error("An application is outside every tenant's namespace."),
  'kind-not-installed': error('The platform lacks a Package that the kind needs.'),
  'missing-service': error('No tenant at or above an application runs a service that it needs.'),
  'module-off': error('A module is tuned, but its tenant does not switch it on.'),
  'host-too-long': error("A tenant's host passes 63 characters, the limit of the label that holds it."),
  'namespace-too-long-to-delete': warning(
    "A tenant's namespace passes 55 characters, so its cleanup Job cannot be named.",
  ),
  'quota-exceeded': error('Tenants together ask for more than their parent has.'),
  'root-quota': warning("The root tenant has quotas, which Cozystack's API counts against the root itself."),
  'api-objects': warning(
    '`apps.cozystack.io` objects are emitted. A dry run really writes them, and a removed key stays.',
  ),
};
