import { fatal, warning } from './definition';

/** Bootstrap, the switch of modes, and adoption. */
export const CLUSTER_CODES = {
  'cluster-unreachable': fatal(
    'kubectl does not know the context, cannot reach the cluster, or is not allowed to read from it.',
  ),
  'cluster-runs-other-release': fatal(
    '`bootstrap` stopped because the cluster already runs a different Cozystack release.',
  ),
  'cluster-runs-other-mode': fatal(
    '`bootstrap` stopped because the cluster runs in managed mode and the input is expanded, or the reverse.',
  ),
  'cluster-follows-other-folder': fatal(
    "`bootstrap`, `status` or `diff --context` stopped because the cluster's Flux follows a different repository, branch or folder.",
  ),
  'bootstrap-incomplete': fatal(
    "`bootstrap` lacks something that Flux needs: the repository's URL, its credentials or the decryption key.",
  ),
  'bootstrap-refused': fatal(
    'During `bootstrap`, the cluster refused an object or a Job failed. Waiting longer would not help.',
  ),
  'bootstrap-timed-out': fatal('`bootstrap` reached its `--timeout` before everything was ready.'),
  'not-live': fatal('`status` cannot tell whether the commit given with `--revision` is applied.'),
  'switch-changes-platform': fatal(
    '`switch-mode` stopped because the input differs from the cluster in more than its mode.',
  ),
  'switch-upgrades-releases': fatal(
    "`switch-mode` stopped because the cluster's CA would enter or leave the cluster values, which upgrades releases.",
  ),
  'switch-incomplete': fatal('`switch-mode` reached its `--timeout`, or the cluster refused one of its steps.'),
  'nothing-to-adopt': fatal('`adopt` found nothing that a user declared in the cluster or the dump.'),
  'not-adopted': warning('`adopt` left an object or a setting of the cluster out of the files that it wrote.'),
  'adopted-as-found': warning(
    '`adopt` wrote an object in an unusual form, or with a waiver, so that applying it changes nothing.',
  ),
  'adoption-changes': warning('Applying what `adopt` wrote would change something on the cluster.'),
  'adoption-has-rival': warning(
    'Something else on the cluster, such as a Flux Kustomization, will keep overwriting an adopted setting.',
  ),
  'release-assumed': warning(
    '`adopt` could not tell which Cozystack release the cluster runs, and assumed the default release.',
  ),
  'credentials-written': warning('`adopt` wrote a credential in plain text.'),
};
