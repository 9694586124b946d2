import { error, fatal, warning } from './definition';

/** Workloads in guest clusters, and what a tenant's role may apply. */
export const GUEST_CODES = {
  'invalid-guest': fatal(
    'An object cannot go to the guest cluster that it names, or its stage also holds objects of another cluster.',
  ),
  'lands-on-host': warning(
    'An object is created inside an `apps.Kubernetes`, but is applied to the host because it is not in a `GuestWorkloads`.',
  ),
  'beyond-tenant-role': warning("An app uses the API form, and holds an object that no tenant's role may apply."),
  'secret-not-copied': error('Flux cannot copy a Secret of the host into a guest cluster.'),
  'unresolvable-host': error(
    "An object in a guest cluster names a host's Service by a name that does not resolve there.",
  ),
  'guest-needs-key': warning("An encrypted object of a guest cluster needs the SOPS key in the tenant's namespace."),
  'guest-left-out': warning("A command that applies or prints the host's objects left out those of guest clusters."),
};
