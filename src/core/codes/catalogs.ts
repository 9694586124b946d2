import { error, fatal, warning } from './definition';

/** Catalogs and typed applications. */
export const CATALOGS_CODES = {
  'no-such-output': fatal('An output names a user, a subnet or a Secret that the chart will not create.'),
  'stale-output': fatal('Values were added that change an output which was already read.'),
  'wrong-reference': error('An application refers to something declared that it cannot use.'),
  'doubtful-reference': warning('A reference names nothing that is declared or shipped, and looks like a mistake.'),
  'one-sided-peering': error('A VPC lists a peer that does not list it.'),
  'missing-addon': error('An addon of a Kubernetes cluster needs another one that is off.'),
  'missing-platform-feature': error('An application needs OIDC or Kube-OVN, which the platform does not have.'),
  'refused-by-chart': error("The values fit the kind's schema, but its chart fails on them."),
  'version-skew': warning('A pool of nodes has another Kubernetes version than its cluster.'),
  'retired-setting': warning('A key, a preset or a default still works, but has been replaced.'),
  'inline-password': warning('A password or another credential is written into the manifests.'),
  'unchecked-kind': warning('A finished HelmRelease is of a kind that is not known, so its values are not checked.'),
  'no-backup-strategy': error("A Plan's BackupClass cannot back up the application."),
  'duplicate-kind': error('Two ApplicationDefinitions declare one kind.'),
  'nothing-to-import': fatal('A source is neither a Cozystack checkout nor holds an ApplicationDefinition.'),
  'templated-definition': fatal('An ApplicationDefinition is a Helm template, and must be rendered first.'),
  'unknown-platform-chart': warning(
    'An imported platform chart is not one whose logic is known: only managed mode works.',
  ),
};
