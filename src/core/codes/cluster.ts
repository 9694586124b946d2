import { fatal, warning } from './definition';

/** Bootstrap and adoption. */
export const CLUSTER_CODES = {
  'cluster-unreachable': fatal('kubectl has no such context, cannot reach the cluster, or may not read from it.'),
  'cluster-runs-other-release': fatal('`bootstrap` met a cluster that already runs another release of Cozystack.'),
  'cluster-runs-other-mode': fatal('`bootstrap` met a cluster whose platform is in the other mode.'),
  'cluster-follows-other-folder': fatal('`bootstrap` met a cluster that Flux runs from another repository or folder.'),
  'bootstrap-incomplete': fatal("Flux would lack the repository's address, its credentials or the decryption key."),
  'bootstrap-refused': fatal('The cluster refused an object, or a Job failed, and waiting would not help.'),
  'bootstrap-timed-out': fatal('Something was still not ready when the time ran out.'),
  'nothing-to-adopt': fatal('The cluster or the dump holds nothing that a user declared.'),
  'not-adopted': warning('Something on the cluster has no place in what `adopt` wrote.'),
  'adopted-as-found': warning('An object is adopted in an unusual form, or with a waiver, so that it does not change.'),
  'adoption-changes': warning('Applying what `adopt` wrote would change something on the cluster.'),
  'adoption-has-rival': warning('Something else on the cluster will go on overwriting an adopted setting.'),
  'release-assumed': warning('`adopt` could not tell the release of Cozystack, and took the default.'),
  'credentials-written': warning('`adopt` wrote a credential in plain text.'),
};
